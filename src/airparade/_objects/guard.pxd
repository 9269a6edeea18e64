cimport cython


@cython.final
cdef class Guard:
    cdef str what
    cdef object lock
    cdef int depth         # how often its holder has entered it
    cdef bint changing
    cdef long generation   # the forks that it knows of

    cdef int begin_change(self) except -1
    cdef int recover_from_fork(self) except -1
