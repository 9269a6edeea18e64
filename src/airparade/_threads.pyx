"""Work on several threads, and stopping work that runs long.

All threads come from `run_shares` in airparade_threads.h. Native work calls it directly, and
Python work through `map_on_threads`. Every long loop calls `check_stop` or `poll_stop`.
"""

cimport cython
from cpython.contextvars cimport get_value
from cpython.exc cimport PyErr_CheckSignals

from airparade.engine.threads cimport is_time_to_poll, run_shares

import contextvars
import threading

MAX_THREADS = 1024
cdef object current_stop = contextvars.ContextVar("current_stop")


class Stopped(BaseException):
    """Ends work whose Stop was requested. As with Ctrl-C, `except Exception` lets it by."""


@cython.final
cdef class Stop:
    """Lets one thread end what another does inside `run`. It obeys the Stop that it was made in."""

    cdef Stop outer
    cdef bint requested

    def __cinit__(self):
        self.outer = get_value(current_stop)

    def request(self):
        self.requested = True

    def run(self, function, /, *arguments):
        token = current_stop.set(self)
        try:
            check_stop()
            return function(*arguments)
        finally:
            current_stop.reset(token)


cdef int check_stop() except -1:
    """Raise if Ctrl-C was pressed, or if this work is no longer wanted."""
    PyErr_CheckSignals()
    cdef Stop stop = get_value(current_stop)
    while stop is not None:
        if stop.requested:
            raise Stopped
        stop = stop.outer
    return 0


cdef int poll_stop() except -1 nogil:
    """`check_stop` without the GIL, which it takes only some twenty times a second."""
    if is_time_to_poll():
        with gil:
            check_stop()
    return 0


def raise_if_stopped():
    """`check_stop` for a loop in Python."""
    check_stop()


@cython.final
cdef class Tasks:
    """The items of one `map_on_threads`, which the threads take in turn. The GIL guards it."""

    cdef object function, all_done
    cdef list items, results, failures
    cdef Py_ssize_t begun, ended
    cdef Stop stop

    def __cinit__(self, function, list items):
        self.function = function
        self.items = items
        self.results = [None] * len(items)
        self.failures = []
        self.stop = Stop()
        self.all_done = threading.Event()

    cdef int work(self) except -1:
        cdef Py_ssize_t index
        while self.begun < len(self.items) and not self.failures:
            index = self.begun
            self.begun += 1
            self.results[index] = self.stop.run(self.function, self.items[index])
            self.ended += 1
            if self.ended == len(self.items):
                self.all_done.set()
        return 0


cdef void work_on_tasks(void* context, size_t share) noexcept with gil:
    cdef Tasks tasks = <Tasks>context
    try:
        tasks.work()
        if share == 0:     # the caller's thread, which must go on hearing Ctrl-C
            tasks.all_done.wait()
    except BaseException as error:
        tasks.failures.append(error)
        tasks.stop.requested = True
        tasks.all_done.set()


def map_on_threads(function, items, size_t threads):
    """`[function(item) for item in items]`. The first exception stops the rest, and is raised."""
    cdef list listed = list(items)
    threads = min(threads, <size_t>len(listed))
    if threads <= 1:
        return [function(item) for item in listed]
    cdef Tasks tasks = Tasks(function, listed)
    with nogil:
        run_shares(work_on_tasks, <void*>tasks, threads)
    if tasks.failures:
        raise tasks.failures[0]
    return tasks.results
