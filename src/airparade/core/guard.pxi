# Guard: the lock of an object whose positions are read and written without the GIL.

cdef long forks = 0


def _count_fork():
    global forks
    forks += 1


os.register_at_fork(after_in_child=_count_fork)


@cython.final
cdef class Guard:
    """Where a plain lock would wait for ever, it goes on if that is safe, and else raises."""

    cdef str what
    cdef object lock
    cdef int depth         # how often its holder has entered it
    cdef bint changing
    cdef long generation   # the forks that it knows of

    def __cinit__(self, str what):
        self.what = what
        self.lock = threading.RLock()
        self.generation = forks

    def __enter__(self):
        if self.generation != forks:
            self.recover_from_fork()
        self.lock.acquire()
        if self.changing:
            self.lock.release()
            raise AirParadeError(f"this {self.what} was used from inside a call that changes it")
        self.depth += 1

    def __exit__(self, kind, error, traceback):
        self.depth -= 1
        self.changing = False
        self.lock.release()

    cdef int begin_change(self) except -1:
        """Its holder calls this before writing."""
        if self.depth > 1:
            raise AirParadeError(f"this {self.what} was changed from inside a call that reads it")
        self.changing = True
        return 0

    cdef int recover_from_fork(self) except -1:
        """A thread that held the lock is not in this process, and never gives it back."""
        if self.lock.acquire(False):
            self.lock.release()
        elif self.changing:
            raise AirParadeError(
                f"another thread was changing this {self.what} when the process forked")
        else:
            self.lock = threading.RLock()
            self.depth = 0
        self.generation = forks
        return 0
