# Running the engine's odds for States, against the clock.

cdef size_t ODDS_BYTES = 101_000_000       # 2**21 pairs of entries, and the table's start
cdef int64_t NO_BUDGET = 1LL << 62


cdef int is_late_or_stopped(void* deadline) except -1 nogil:
    poll_stop()
    return seconds_now() > (<double*>deadline)[0]


@cython.final
cdef class OpenHands:
    """It keeps the positions that it has solved, for the next state. It is for one thread."""

    cdef object room
    cdef double deadline

    def __cinit__(self, double seconds):
        self.room = np.zeros(ODDS_BYTES, np.uint8)
        self.deadline = seconds_now() + seconds

    def chances(self, state, int target):
        """An array by action, and whether it is exact and not a ceiling."""
        cdef const Rules* rules = rules_of(state.game)
        cdef Parade pos
        cdef int is_exact
        load_state(state, &pos)
        chances = np.empty(rules.num_actions)
        cdef double* out = <double*>data_of(chances)
        cdef void* room = data_of(self.room)
        with nogil:
            is_exact = rules.call.odds(rules, &pos, target, room, ODDS_BYTES, NO_BUDGET, out,
                                       <Interrupt>is_late_or_stopped, &self.deadline)
        raise_if_set()
        return chances, is_exact == 1


cdef int raise_if_set() except -1:
    return -1 if PyErr_Occurred() else 0
