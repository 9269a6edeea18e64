"""Growing a belief's candidates by one card, without ever holding more than are kept."""

cimport numpy as cnp
from libc.math cimport INFINITY
from libc.stdint cimport int32_t
from libc.string cimport memcpy, memset

from airparade._core cimport Rng, checked_int, data_of, written_array
from airparade.engine.bits cimport u8
from airparade.engine.rng cimport Random, rng_fraction
from airparade.engine.rules cimport MAX_IDENTITIES

import numpy as np

cnp.import_array()


cdef struct Parents:
    const u8* rows
    const double* weights
    Py_ssize_t count
    int width, kinds
    const u8* copies       # by identity: the unseen copies that fit the new card's hints


cdef inline void copies_left(const Parents* parents, Py_ssize_t row,
                             signed char* left) noexcept nogil:
    cdef int at
    memcpy(left, parents.copies, parents.kinds)
    for at in range(parents.width):
        left[parents.rows[row * parents.width + at]] -= 1


cdef Py_ssize_t count_children(const Parents* parents, u8* by_copies) noexcept nogil:
    """by_copies[row, n]: the identities of which that row leaves n copies, for n up to 3."""
    cdef signed char left[256]
    cdef Py_ssize_t row
    cdef Py_ssize_t children = 0
    cdef int identity
    memset(left, 0, sizeof(left))
    for row in range(parents.count):
        copies_left(parents, row, left)
        for identity in range(parents.kinds):
            by_copies[4 * row + min(max(left[identity], 0), 3)] += 1
        children += parents.kinds - by_copies[4 * row]
    return children


cdef double find_level(const Parents* parents, const u8* by_copies, Py_ssize_t most) noexcept nogil:
    """The weight at which `most` children are kept, if lighter ones stay by chance."""
    cdef double light, weight
    cdef double level = INFINITY
    cdef Py_ssize_t row, heavy
    cdef Py_ssize_t heavy_before = -1
    cdef int copies, _round
    for _round in range(8):
        light = 0
        heavy = 0
        for row in range(parents.count):
            for copies in range(1, 4):
                weight = parents.weights[row] * copies
                heavy += by_copies[4 * row + copies] * (weight >= level)
                light += by_copies[4 * row + copies] * weight * (weight < level)
        if light == 0 or heavy == heavy_before:
            break
        level = light / max(most - heavy, 1)
        heavy_before = heavy
    return level


cdef Py_ssize_t keep_children(const Parents* parents, double level, Py_ssize_t room, Random* rng,
                              int32_t* rows, u8* cards, double* weights) noexcept nogil:
    """Heavy children stay as they are. Of the light ones, one stays for each `level` of weight,
    and stands for them all (Fearnhead and Clifford, 2003). Each of those is drawn on its own,
    since a fixed stride would take the same card from every row."""
    cdef signed char left[256]
    cdef double weight
    cdef double passed = 0
    cdef double point = level * rng_fraction(rng)
    cdef Py_ssize_t row
    cdef Py_ssize_t kept = 0
    cdef Py_ssize_t strata = 0
    cdef int identity
    memset(left, 0, sizeof(left))
    for row in range(parents.count):
        copies_left(parents, row, left)
        for identity in range(parents.kinds):
            weight = parents.weights[row] * max(left[identity], 0)
            if weight < level:
                passed = passed + weight
                weight = 0
                while passed > point:
                    strata += 1
                    weight = weight + level
                    point = level * (strata + rng_fraction(rng))
            if weight > 0 and kept < room:
                rows[kept] = row
                cards[kept] = identity
                weights[kept] = weight
                kept += 1
    return kept


def branch(rows, weights, bytes copies not None, Py_ssize_t most, Rng rng not None):
    """Each row's children, thinned to `most`: (parent rows, new cards, weights, whether all)."""
    cdef Py_ssize_t kept
    cdef Py_ssize_t count = len(rows)
    written_array(rows, "rows", cnp.NPY_UINT8, (count, rows.shape[1]))
    written_array(weights, "weights", cnp.NPY_FLOAT64, (count,))
    cdef Parents parents = Parents(
        <u8*>data_of(rows), <double*>data_of(weights), count, rows.shape[1],
        checked_int("identities", len(copies), 0, MAX_IDENTITIES), copies)
    by_copies = np.zeros((count, 4), np.uint8)
    cdef Py_ssize_t children = count_children(&parents, <u8*>data_of(by_copies))
    cdef double level = 0 if children <= most else find_level(
        &parents, <u8*>data_of(by_copies), most)
    room = min(children, most + 1)
    found = np.empty(room, np.int32), np.empty(room, np.uint8), np.empty(room)
    kept = keep_children(&parents, level, room, &rng.stream, <int32_t*>data_of(found[0]),
                         <u8*>data_of(found[1]), <double*>data_of(found[2]))
    return found[0][:kept], found[1][:kept], found[2][:kept], children <= most


def fractions(Rng rng not None, Py_ssize_t count):
    result = np.empty(count)
    cdef double* values = <double*>data_of(result)
    cdef Py_ssize_t index
    for index in range(count):
        values[index] = rng_fraction(&rng.stream)
    return result
