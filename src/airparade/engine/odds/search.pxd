# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The chance of a target score, for a team that sees all hands but not the order of the deck.
#
# It is expectimax over the distinct draws. Each draw starts from a ceiling, and a move is dropped
# once the ceilings that are left cannot lift it past the best (Ballard's Star1, 1983).
#
# A card is *wanted* while it can still be played, and else it is *junk*.

from airparade.engine.bits cimport u64, u8
from airparade.engine.odds.table cimport Chance, Table
from airparade.engine.rules cimport MAX_CODES, Rules

cdef enum Polling:
    POSITIONS_BETWEEN_POLLS = 1024

cdef extern from *:
    const double ROUNDING "1e-12"

ctypedef int (*Interrupt)(void* context) noexcept nogil


cdef struct Search:
    const Rules* rules
    Table* table
    int target
    bint is_regular
    u8 kinds[MAX_CODES]        # of each card as junk; each is below the first code
    long long budget           # of positions; below 0 once the search has stopped
    Interrupt interrupt        # or NULL; it stops the search by a result other than 0
    void* context


cdef struct Draw:
    u64 key
    Chance chance
    int card, copies


# A move's chance, as a sum over its draws that falls as each one's ceiling is made exact.
cdef struct Tally:
    double total, enough
    int outcomes


cdef inline bint must_stop(Search* search) noexcept nogil:
    search.budget -= 1
    if search.budget > 0 and search.budget % POSITIONS_BETWEEN_POLLS == 0:
        if search.interrupt != NULL and search.interrupt(search.context):
            search.budget = -1
    return search.budget < 0


cdef inline Tally new_tally(const Draw* draws, int count, double to_beat) noexcept nogil:
    cdef Tally tally = Tally(0, 0, 0)
    cdef int at
    for at in range(count):
        tally.total += draws[at].copies * draws[at].chance.value
        tally.outcomes += draws[at].copies
    tally.enough = to_beat * tally.outcomes
    return tally


cdef inline bint is_beaten(const Tally* tally) noexcept nogil:
    return tally.total <= tally.enough + ROUNDING * tally.outcomes


cdef inline void correct(Tally* tally, const Draw* draw, double found) noexcept nogil:
    tally.total -= draw.copies * (draw.chance.value - found)


cdef inline double result_of(const Tally* tally) noexcept nogil:
    """0 for a move that was dropped."""
    return 0 if is_beaten(tally) else tally.total / tally.outcomes
