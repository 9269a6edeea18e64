# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# Drawing a legal action for each row of a mask. From logits, each row goes into a lane: the loops
# over a group's rows are plain, so that the compiler runs them in vectors.

from libc.math cimport INFINITY, NAN, logf
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memcpy

from airparade.engine.bits cimport popcount, u8, u64
from airparade.engine.kernels.batch_table cimport Draws
from airparade.engine.lanes cimport LANES, Lanes, each, equal, lanes_in
from airparade.engine.layers cimport exponential, transpose_rows
from airparade.engine.rng cimport Random, rng_next, rng_pick
from airparade.engine.rules cimport MAX_ACTIONS
from airparade.engine.sets cimport ActionMask

ctypedef int GroupSize
cdef enum:
    GROUP = 64     # rows
    IN_REGISTERS = 32  # rows
    TRANSPOSED = 16    # rows at once


cdef struct Group:
    float logits[MAX_ACTIONS][GROUP]       # then their weights
    float highest[GROUP]
    float totals[GROUP]
    int32_t chosen[GROUP]


cdef inline ActionMask legal_in(const u8* flags, size_t actions) noexcept nogil:
    cdef ActionMask legal = 0
    cdef size_t at
    for at in range(actions):
        legal |= <ActionMask>(flags[at] != 0) << at
    return legal


cdef inline ActionMask legal_in_lanes(const u8* flags, size_t actions) noexcept nogil:
    """It reads up to MAX_ACTIONS flags, whatever the row's length."""
    cdef Lanes part = each(0)
    cdef ActionMask barred = 0
    cdef size_t at = 0
    while at < actions:
        memcpy(&part, flags + at, LANES)
        barred |= lanes_in(equal(part, each(0))) << at
        at += LANES
    return ~barred & ~<u64>0 >> (MAX_ACTIONS - actions)


cdef inline void draw_evenly(Draws draws, Random* given) noexcept nogil:
    cdef Random rng = given[0]
    cdef ActionMask legal
    cdef size_t row
    cdef const u8* flags = draws.mask
    cdef const u8* end = flags + draws.rows * draws.actions
    for row in range(draws.rows):
        if end - flags >= MAX_ACTIONS:
            legal = legal_in_lanes(flags, draws.actions)
        else:
            legal = legal_in(flags, draws.actions)
        flags += draws.actions
        draws.chosen[row] = rng_pick(&rng, legal) if legal else -1
        if draws.log_chances:
            draws.log_chances[row] = -logf(popcount(legal)) if legal else NAN
    given[0] = rng


cdef inline void load_group(const Draws* draws, size_t first, size_t count,
                            Group* group) noexcept nogil:
    """Illegal actions, and the rows past `count`, get minus infinity."""
    cdef float flat[MAX_ACTIONS * GROUP + TRANSPOSED]
    cdef size_t actions = draws.actions
    cdef const u8* mask = draws.mask + first * actions
    cdef const float* logits = draws.logits + first * actions
    cdef float never = -INFINITY
    cdef float logit
    cdef size_t at, part
    for at in range(count * actions):
        logit = logits[at]
        flat[at] = logit if mask[at] else never
    for at in range(count * actions, GROUP * actions):
        flat[at] = never
    for part in range(GROUP // TRANSPOSED):
        transpose_rows(flat + part * TRANSPOSED * actions, actions,
                       &group.logits[0][part * TRANSPOSED], GROUP)


cdef inline void weigh_group(size_t actions, Group* group) noexcept nogil:
    """A row with NaN or infinity gets a total of NaN, and one with no finite logit 0."""
    cdef float never = -INFINITY
    cdef float zero = 0
    cdef float logit, weight
    cdef size_t action, row
    for row in range(GROUP):
        group.highest[row] = never
        group.totals[row] = 0
    for action in range(actions):
        for row in range(GROUP):
            group.highest[row] = max(group.highest[row], group.logits[action][row])
    for action in range(actions):
        for row in range(GROUP):
            logit = group.logits[action][row]
            weight = exponential(logit - group.highest[row])
            weight = zero if logit == never else weight
            group.logits[action][row] = weight
            group.totals[row] += weight


cdef inline void choose_in_part(size_t actions, Group* group, size_t first,
                                const float* all_points) noexcept nogil:
    """The last action with any weight that starts at or before a row's point."""
    cdef float points[IN_REGISTERS]
    cdef int32_t chosen[IN_REGISTERS]
    cdef float zero = 0
    cdef float weight
    cdef int32_t action, reached
    cdef size_t row
    for row in range(IN_REGISTERS):
        points[row] = all_points[first + row]
        chosen[row] = 0
    for action in range(<int32_t>actions):
        for row in range(IN_REGISTERS):
            weight = group.logits[action][first + row]
            reached = -((weight > zero) & (points[row] >= zero))
            chosen[row] = max(chosen[row], reached & (action + 1))
            points[row] -= weight
    for row in range(IN_REGISTERS):
        group.chosen[first + row] = chosen[row] - 1


cdef inline void choose_in_group(size_t actions, size_t count, Group* group,
                                 Random* rng) noexcept nogil:
    cdef float points[GROUP]
    cdef float to_fraction = 2.0 ** -24
    cdef size_t row, part
    for row in range(count):
        points[row] = <int32_t>(rng_next(rng) >> 40)
    for row in range(count, GROUP):
        points[row] = 0
    for row in range(GROUP):
        points[row] *= to_fraction * group.totals[row]
    for part in range(GROUP // IN_REGISTERS):
        choose_in_part(actions, group, part * IN_REGISTERS, points)


cdef inline int64_t draw(const Draws* given, Random* stream) noexcept nogil:
    """Returns a row whose logits allow no draw, or -1."""
    cdef Draws draws = given[0]
    cdef Random rng = stream[0]
    cdef Group group
    cdef size_t count, row, index
    cdef size_t first = 0
    if draws.logits == NULL:
        draw_evenly(draws, stream)
        return -1
    while first < draws.rows:
        count = min(draws.rows - first, <size_t>GROUP)
        load_group(&draws, first, count, &group)
        weigh_group(draws.actions, &group)
        choose_in_group(draws.actions, count, &group, &rng)
        for row in range(count):
            index = first + row
            draws.chosen[index] = group.chosen[row]
            if group.chosen[row] < 0:
                if legal_in(draws.mask + index * draws.actions, draws.actions):
                    return index
                if draws.log_chances:
                    draws.log_chances[index] = NAN
            elif draws.log_chances:
                draws.log_chances[index] = (draws.logits[index * draws.actions + group.chosen[row]]
                                            - group.highest[row] - logf(group.totals[row]))
        first += count
    stream[0] = rng
    return -1
