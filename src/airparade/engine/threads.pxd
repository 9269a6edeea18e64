# Work that is split into shares, one for each thread.

ctypedef void (*Work)(void* context, size_t share) noexcept nogil


cdef extern from "airparade_threads.h" nogil:
    void run_shares "ap_run_shares"(Work work, void* context, size_t count)
    double seconds_now "ap_seconds_now"()
    bint is_time_to_poll "ap_is_time_to_poll"()
