# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# Drawing a legal action for each row of a mask. From logits, each row goes into a lane: the loops
# over a group's rows are plain, so that the compiler runs them in vectors.

from libc.math cimport INFINITY, NAN, logf
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memcpy

from airparade.engine.bits cimport popcount, u8, u64
from airparade.engine.kernels.batch_table cimport Draws
from airparade.engine.lanes cimport LANES, Lanes, each, equal, lanes_in
from airparade.engine.layers cimport (
    FLOATS, SIDE_BY_SIDE, Floats, at_least, exponentials, splat, transpose_rows, unless_equal,
    vectors, where_flagged,
)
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
    cdef size_t whole = count * actions // FLOATS
    cdef size_t at, part
    for at in range(whole):
        vectors(flat)[at] = where_flagged(mask + at * FLOATS, vectors(logits)[at], splat(never))
    for at in range(whole * FLOATS, count * actions):
        flat[at] = logits[at] if mask[at] else never
    for at in range(count * actions, GROUP * actions):
        flat[at] = never
    for part in range(GROUP // TRANSPOSED):
        transpose_rows(flat + part * TRANSPOSED * actions, actions,
                       &group.logits[0][part * TRANSPOSED], GROUP)


cdef inline size_t side_by_side() noexcept nogil:
    """The vectors of rows that are weighed at once."""
    return min(<size_t>SIDE_BY_SIDE, <size_t>(GROUP // FLOATS))


cdef inline void weigh_part(size_t actions, Group* group, size_t first) noexcept nogil:
    """A row with NaN or infinity gets a total of NaN, and one with no finite logit 0."""
    cdef Floats never = splat(-INFINITY)
    cdef Floats highest[SIDE_BY_SIDE]
    cdef Floats weights[SIDE_BY_SIDE]
    cdef Floats totals[SIDE_BY_SIDE]
    cdef Floats* logits
    cdef size_t action, at
    for at in range(side_by_side()):
        highest[at] = never
        totals[at] = splat(0)
    for action in range(actions):
        for at in range(side_by_side()):
            highest[at] = at_least(vectors(&group.logits[action][first])[at], highest[at])
    for action in range(actions):
        logits = vectors(&group.logits[action][first])
        for at in range(side_by_side()):
            weights[at] = logits[at] - highest[at]
        exponentials(weights, side_by_side())
        for at in range(side_by_side()):
            logits[at] = unless_equal(logits[at], never, weights[at])
            totals[at] += logits[at]
    for at in range(side_by_side()):
        vectors(&group.highest[first])[at] = highest[at]
        vectors(&group.totals[first])[at] = totals[at]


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


cdef inline int64_t write_group(const Draws* draws, size_t first, size_t count,
                                const Group* group) noexcept nogil:
    """Returns as `draw` does."""
    cdef int64_t* chosen = draws.chosen + first
    cdef int32_t lowest = 0
    cdef size_t row, start
    for row in range(count):
        chosen[row] = group.chosen[row]
        lowest = min(lowest, group.chosen[row])
    if lowest == 0 and not draws.log_chances:
        return -1
    for row in range(count):
        start = (first + row) * draws.actions
        if chosen[row] < 0:
            if legal_in(draws.mask + start, draws.actions):
                return first + row
            if draws.log_chances:
                draws.log_chances[first + row] = NAN
        elif draws.log_chances:
            draws.log_chances[first + row] = (
                draws.logits[start + chosen[row]] - group.highest[row] - logf(group.totals[row]))
    return -1


cdef inline int64_t draw(const Draws* given, Random* stream) noexcept nogil:
    """Returns a row whose logits allow no draw, or -1."""
    cdef Draws draws = given[0]
    cdef Random rng = stream[0]
    cdef Group group
    cdef size_t count, part
    cdef int64_t refused
    cdef size_t first = 0
    if draws.logits == NULL:
        draw_evenly(draws, stream)
        return -1
    while first < draws.rows:
        count = min(draws.rows - first, <size_t>GROUP)
        load_group(&draws, first, count, &group)
        for part in range(GROUP // (side_by_side() * FLOATS)):
            weigh_part(draws.actions, &group, part * side_by_side() * FLOATS)
        choose_in_group(draws.actions, count, &group, &rng)
        refused = write_group(&draws, first, count, &group)
        if refused >= 0:
            return refused
        first += count
    stream[0] = rng
    return -1
