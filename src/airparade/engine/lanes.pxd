# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False

from airparade.engine.bits cimport pop_lowest, u8, u64
from airparade.engine.rng cimport Random, rng_below, rng_step_back

# Lanes: a vector with a byte for each of many games, and a generator for each.
#
# A *mask* has 0xFF in the lanes where something holds and 0 elsewhere. As a number that is -1,
# so adding a mask counts down.


cdef extern from "airparade_lanes.h" nogil:
    # Cython takes these for numbers, and so leaves their operators to the C compiler.
    ctypedef unsigned long long Lanes "ap_lanes"
    ctypedef unsigned long long Words "ap_words"
    enum:
        LANES "AP_LANES"
    Lanes each "ap_each"(int value)
    Lanes equal "ap_equal"(Lanes a, Lanes b)
    Lanes less "ap_less"(Lanes a, Lanes b)      # for numbers below 128
    Lanes where "ap_where"(Lanes mask, Lanes yes, Lanes no)
    Lanes only_if "ap_only_if"(Lanes flag, Lanes bits)     # for a flag below 128
    Lanes look_up "ap_look_up"(const u8* table, Lanes index)
    u64 lanes_in "ap_lanes_in"(Lanes mask)
    Lanes up "ap_up"(Lanes bits, int count)     # shifts by which no bit leaves its byte
    Lanes down "ap_down"(Lanes bits, int count)
    Lanes times "ap_times"(Lanes small, int factor)    # and a product that stays in its byte
    void gather "ap_gather"(const u8** sources, size_t offset, Lanes* sixteen_columns)
    void scatter "ap_scatter"(const Lanes* sixteen_columns, u8* out, size_t stride)
    void scatter_four "ap_scatter_four"(const Lanes* four_columns, u8* out, size_t stride)
    void scatter_square "ap_scatter_square"(const Lanes* columns, u8* out, size_t stride)
    Lanes ap_draw_below(Words* streams, Lanes bounds, Lanes* doubt)


cdef extern from *:
    """
    static const uint8_t ap_bit_for[16] = {0, 1, 2, 4, 8, 16, 32};
    static const uint8_t ap_bits_in[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    static const uint8_t ap_low_bits[16] __attribute__((unused)) =
        {0, 1, 3, 7, 15, 31, 63, 127, 255};
    """
    const u8* BIT_FOR "ap_bit_for"      # a suit or a rank, from 1
    const u8* BITS_IN "ap_bits_in"
    const u8* LOW_BITS "ap_low_bits"


cdef struct Generators:
    Words streams[8]


cdef inline u8* bytes_of(Lanes* lanes) noexcept nogil:
    return <u8*>lanes


cdef inline Random* generator_of(Generators* generators, size_t lane) noexcept nogil:
    return <Random*>&generators.streams[lane % 8] + lane // 8


cdef inline Lanes draw_below(Generators* generators, Lanes bounds, u64 wanted) noexcept nogil:
    """`rng_below` in every lane. Only the `wanted` lanes are sure to be exact."""
    cdef Lanes doubt = each(0)
    cdef Lanes digits = ap_draw_below(generators.streams, bounds, &doubt)
    cdef size_t lane
    wanted &= lanes_in(doubt)
    while wanted:
        lane = pop_lowest(&wanted)
        rng_step_back(generator_of(generators, lane))
        bytes_of(&digits)[lane] = rng_below(generator_of(generators, lane), bytes_of(&bounds)[lane])
    return digits
