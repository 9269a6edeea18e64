# Stopping work that runs long. Every long loop calls `check_stop` or `poll_stop`.

MAX_THREADS = 1024


cdef int check_stop() except -1:
    """Raise if Ctrl-C was pressed, or if this work is no longer wanted."""
    PyErr_CheckSignals()
    if get_value(current_stop) is not None:
        raise_if_stopped()
    return 0


cdef int poll_stop() except -1 nogil:
    """`check_stop` without the GIL, which it takes only some twenty times a second."""
    if is_time_to_poll():
        with gil:
            check_stop()
    return 0


ctypedef int (*RangeWork)(object context, Py_ssize_t start, Py_ssize_t stop) except -1


@cython.final
cdef class Shares:
    cdef RangeWork work
    cdef object context
    cdef Py_ssize_t size, count
    cdef object stop
    cdef list errors


cdef void work_on_share(void* context, size_t share) noexcept with gil:
    cdef Shares shares = <Shares>context
    token = current_stop.set(shares.stop)
    try:
        shares.work(shares.context, shares.size * share // shares.count,
                    shares.size * (share + 1) // shares.count)
    except BaseException as error:
        shares.errors.append(error)
        shares.stop.request()
    current_stop.reset(token)


cdef int in_shares(RangeWork work, object context, Py_ssize_t size, Py_ssize_t threads) except -1:
    """Split a range among threads. The first exception stops the rest, and is raised."""
    if min(threads, size) <= 1:
        return work(context, 0, size)
    cdef Shares shares = Shares()
    shares.work = work
    shares.context = context
    shares.size = size
    shares.count = min(threads, size)
    shares.stop = Stop()
    shares.errors = []
    with nogil:
        run_shares(work_on_share, <void*>shares, shares.count)
    if shares.errors:
        raise shares.errors[0]
    return 0
