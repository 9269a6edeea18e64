# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# A trainer's step, as a function table. It is compiled once for each instruction set.

from libc.stdint cimport int64_t

from airparade.engine.bits cimport u8
from airparade.engine.kernels.table cimport Steps
from airparade.engine.rng cimport Random
from airparade.engine.rules cimport Rules


cdef struct Draws:
    size_t rows, actions
    const u8* mask
    const float* logits        # or NULL
    int64_t* chosen
    float* log_chances         # or NULL


# Each function of a block takes its first game's index. `trail` has a row of actions for each step.
cdef struct BatchKernels:
    size_t lanes, block_size
    void (*replay)(const Rules*, void* block, const Steps*, size_t, const u8* trail,
                   int64_t first_step) noexcept nogil
    int64_t (*check)(const Rules*, const void* block, const Steps*, size_t,
                     const int64_t* actions) noexcept nogil
    void (*step)(const Rules*, void* block, const Steps*, size_t) noexcept nogil
    void (*observe)(const Rules*, void* block, const Steps*, size_t) noexcept nogil
    int64_t (*draw)(const Draws*, Random*) noexcept nogil
