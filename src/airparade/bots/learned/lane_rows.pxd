# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# Features in lanes: a row for each slot of a hand, or for each of some moves.

from airparade.bots.learned.question cimport Cursor
from airparade.engine.slots cimport Ints, lane_of


cdef extern from * nogil:
    """
    #define ap_row_1(rows, a) ((ap_ints){0} + (a) + (int)(&(rows)[0] - ap_layout_origin))
    #define ap_row_2(rows, a, b) (ap_row_1((rows)[0], b) + (a) * (int)sizeof((rows)[0]))
    #define ap_row_3(rows, a, b, c) (ap_row_2((rows)[0], b, c) + (a) * (int)sizeof((rows)[0]))
    #define ap_row_4(rows, a, b, c, d) (ap_row_3((rows)[0], b, c, d) + (a) * (int)sizeof((rows)[0]))
    """
    # The places of rows[a], rows[a][b] and so on. An index may be lanes or one number.
    Ints row_1 "ap_row_1"(const void* rows, Ints a)
    Ints row_2 "ap_row_2"(const void* rows, Ints a, Ints b)
    Ints row_3 "ap_row_3"(const void* rows, Ints a, Ints b, Ints c)
    Ints row_4 "ap_row_4"(const void* rows, Ints a, Ints b, Ints c, Ints d)
    void copy_lanes "__builtin_memcpy"(void* to, const Ints* lanes, size_t size)


cdef inline void add_lanes(Cursor* features, int count, Ints rows) noexcept nogil:
    """The first so many."""
    copy_lanes(features.at, &rows, sizeof(rows))
    features.at += count


cdef inline void add_lanes_in(Cursor* features, int count, int lanes, Ints rows) noexcept nogil:
    cdef int lane
    for lane in range(count):
        features.at[0] = lane_of(rows, lane)
        features.at += lanes >> lane & 1
