# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# A weight for each action, and choosing by such weights.

from libc.math cimport INFINITY

from airparade.engine.bits cimport has, pop_lowest
from airparade.engine.rng cimport Random, rng_fraction
from airparade.engine.sets cimport ActionMask


cdef inline double legal_weight(const double* weights, ActionMask legal) noexcept nogil:
    """The sum of the legal actions' weights; 0 if one is negative or NaN, or the sum infinite."""
    cdef double weight
    cdef double total = 0
    cdef bint sound = True
    while legal:
        weight = weights[pop_lowest(&legal)]
        sound &= weight >= 0
        total += weight
    return total if sound and total < INFINITY else 0


cdef inline int heaviest(const double* weights, ActionMask legal) noexcept nogil:
    """The legal action with the most weight; the lowest of several."""
    cdef int action
    cdef int best = pop_lowest(&legal)
    while legal:
        action = pop_lowest(&legal)
        best = action if weights[action] > weights[best] else best
    return best


cdef inline int drawn(const double* weights, ActionMask legal, double total,
                      Random* rng) noexcept nogil:
    """A legal action, drawn by weight. One without weight is never drawn."""
    cdef double point = total * rng_fraction(rng)
    cdef int action
    cdef int chosen = -1
    while legal and point >= 0:
        action = pop_lowest(&legal)
        point -= weights[action]
        chosen = action if weights[action] > 0 else chosen
    return chosen


cdef inline void write_shares(const double* weights, ActionMask legal, double total, int actions,
                              double* out) noexcept nogil:
    """Each legal action's share of the total, and 0 for the others. `out` may be `weights`."""
    cdef int action
    for action in range(actions):
        out[action] = weights[action] / total if has(legal, action) else 0
