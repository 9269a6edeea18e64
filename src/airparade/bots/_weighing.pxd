from airparade.engine.policy cimport CompiledPolicy
from airparade.engine.rules cimport Rules
from airparade.policy._bot cimport Bot

ctypedef void (*ValueMoves)(const Rules* rules, const void* view, const void* memory,
                            const void* parameters, double* values) noexcept nogil


cdef struct Tempered:
    CompiledPolicy greedy
    ValueMoves value_moves     # writes the legal actions' values, which start as zeros
    bint goes_by_values        # no convention ever picks a move in their place
    double temperature


cdef class WeighingBot(Bot):
    cdef Tempered tempered

    cdef dict with_changes(self, dict given)
    cdef int set_temperature(self, object temperature) except -1
