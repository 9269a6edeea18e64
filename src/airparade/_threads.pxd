cdef int check_stop() except -1
cdef int poll_stop() except -1 nogil
