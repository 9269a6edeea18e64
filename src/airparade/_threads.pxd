cdef int check_stop() except -1
cdef int poll_stop() except -1 nogil


cdef enum Polling:
    STEPS_BETWEEN_POLLS = 16


cdef inline int poll_now_and_then(size_t step) except -1 nogil:
    """`poll_stop` for a loop whose steps may be as short as a look at the clock."""
    if step % STEPS_BETWEEN_POLLS == STEPS_BETWEEN_POLLS - 1:
        poll_stop()
    return 0
