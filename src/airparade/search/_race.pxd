cimport cython

from airparade.engine.bits cimport u64
from airparade.engine.rules cimport MAX_ACTIONS

ctypedef int RoundSize
cdef enum:
    LONGEST_ROUND = 256    # between rounds Ctrl-C is heard


cdef struct Pacing:
    int first_round    # worlds before any move is dropped
    double drop_at     # standard errors behind the leader
    double sure_at     # standard errors by which the blueprint's move must be beaten
    double caution     # and so many points for each squared point of that error
    double doubt       # a squared gap added to each pair's, since a few worlds may all agree


@cython.final
cdef class Race:
    cdef Pacing pacing
    cdef bint equal
    cdef long long budget, spent, worlds
    cdef double started, deadline, lowest, highest
    cdef int count
    cdef u64 running, guests       # sets of the moves' numbers
    cdef int actions[MAX_ACTIONS]
    cdef double handicaps[MAX_ACTIONS]
    cdef long long met[MAX_ACTIONS]
    cdef double totals[MAX_ACTIONS]
    cdef double squares[MAX_ACTIONS]
    # [a][b] for b < a: the sums of a's score less b's, and of its square, where both ran
    cdef double gaps[MAX_ACTIONS][MAX_ACTIONS]
    cdef double squared_gaps[MAX_ACTIONS][MAX_ACTIONS]

    cdef int plan_round(self) noexcept nogil
    cdef void add_world(self, const double* scores) noexcept nogil
    cdef void end_round(self) noexcept nogil
    cdef int leader(self) noexcept nogil
    cdef double gap(self, int one, int other) noexcept nogil
    cdef double gap_error(self, int one, int other, double doubt) noexcept nogil
    cdef double margin_of_doubt(self, int move) noexcept nogil
    cdef int winner(self) noexcept nogil
