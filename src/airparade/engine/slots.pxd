# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# Eight lanes of 32 bits: one for each slot of a hand, or for each of some hints to a hand.
#
# A *mask* has all ones in the lanes where something holds, and 0 elsewhere.

from airparade.engine.bits cimport u32, u64
from airparade.engine.sets cimport CardSet


cdef extern from "airparade_slots.h" nogil:
    # Cython takes these for numbers, and so leaves their operators to the C compiler.
    ctypedef int Ints "ap_ints"
    ctypedef float Reals "ap_reals"
    const Ints LANE_NUMBERS "AP_LANE_NUMBERS"
    const Ints LANE_BITS "AP_LANE_BITS"
    Ints each "ap_ints_of"(int value)
    Reals each_real "ap_reals_of"(float value)
    int lane_of "ap_lane"(Ints lanes, int index)
    float real_lane_of "ap_lane"(Reals lanes, int index)
    Ints from_bytes "ap_ints_from_bytes"(u64 word)
    Reals to_reals "ap_to_reals"(Ints numbers)
    Ints truncated "ap_truncated"(Reals numbers)
    Ints bits_of "ap_bits_of_reals"(Reals numbers)
    Reals reals_of "ap_reals_of_bits"(Ints bits)
    Ints equal "ap_ints_equal"(Ints a, Ints b)
    Ints less "ap_ints_less"(Ints a, Ints b)
    Ints real_less "ap_reals_less"(Reals a, Reals b)
    Ints lesser "ap_ints_min"(Ints a, Ints b)
    Ints where "ap_ints_where"(Ints mask, Ints yes, Ints no)
    Ints look_up "ap_ints_look_up"(Ints table, Ints index)
    int lanes_in "ap_ints_in"(Ints mask)
    Ints count_bits "ap_count_bits"(Ints low, Ints high)
    Ints halves_of "ap_halves_of"(const u64* six_words, bint high)


ctypedef int LaneNumber
cdef enum:
    EIGHT = 8
    FRACTION_BITS = 23     # of a float
    EXPONENT_BIAS = 127


cdef inline Ints is_zero(Ints numbers) noexcept nogil:
    return equal(numbers, each(0))


cdef inline Ints one_if(Ints mask) noexcept nogil:
    return mask & 1


cdef inline Ints all_where(bint holds) noexcept nogil:
    return each(-holds)


cdef inline Ints contains(Ints members, Ints member) noexcept nogil:
    """`member` has one bit."""
    return equal(members & member, member)


cdef inline Ints lanes_of(int members) noexcept nogil:
    """The mask that `lanes_in` turns into these bits."""
    return contains(each(members), LANE_BITS)


cdef inline Ints lowest_bits(Ints members) noexcept nogil:
    return members & -members


cdef inline Ints highest_bits(Ints members) noexcept nogil:
    """Of sets below 2**23; 0 for an empty one. A float without its fraction is a power of 2."""
    cdef Ints exponents = bits_of(to_reals(members)) >> <int>FRACTION_BITS
    return truncated(reals_of(exponents << <int>FRACTION_BITS))


cdef inline Ints index_of(Ints member) noexcept nogil:
    return (bits_of(to_reals(member)) >> <int>FRACTION_BITS) - <int>EXPONENT_BIAS


cdef inline Reals real_where(Ints mask, Reals yes, Reals no) noexcept nogil:
    return reals_of(where(mask, bits_of(yes), bits_of(no)))


cdef inline Reals only(Ints mask, Reals numbers) noexcept nogil:
    """0 in the other lanes."""
    return reals_of(mask & bits_of(numbers))


cdef inline Reals worth_if(Ints mask, float worth) noexcept nogil:
    return only(mask, each_real(worth))


cdef inline Reals real_lesser(Reals a, Reals b) noexcept nogil:
    return real_where(real_less(a, b), a, b)


# A card set in each lane.
cdef struct Cards:
    Ints low, high


cdef inline Cards joined(Ints low, Ints high) noexcept nogil:
    """A struct's own constructor would make Cython convert its vectors for Python."""
    cdef Cards cards
    cards.low = low
    cards.high = high
    return cards


cdef inline Cards each_set(CardSet cards) noexcept nogil:
    return joined(each(<u32>cards), each(cards >> 32))


cdef inline Cards by_slot(const CardSet* sets) noexcept nogil:
    """From MAX_SLOTS sets."""
    return joined(halves_of(sets, False), halves_of(sets, True))


cdef inline CardSet set_in(const Cards* cards, int lane) noexcept nogil:
    return <u32>lane_of(cards.low, lane) | <u64><u32>lane_of(cards.high, lane) << 32


cdef inline Cards both(Cards one, Cards other) noexcept nogil:
    return joined(one.low & other.low, one.high & other.high)


cdef inline Cards among(Cards cards, CardSet wanted) noexcept nogil:
    return both(cards, each_set(wanted))


cdef inline Cards cards_where(Ints mask, Cards yes, Cards no) noexcept nogil:
    return joined(where(mask, yes.low, no.low), where(mask, yes.high, no.high))


cdef inline Ints is_empty(Cards cards) noexcept nogil:
    return is_zero(cards.low | cards.high)


cdef inline Ints are_apart(Cards one, Cards other) noexcept nogil:
    return is_empty(both(one, other))


cdef inline Ints none_in(Cards cards, CardSet wanted) noexcept nogil:
    return are_apart(cards, each_set(wanted))


cdef inline Ints any_in(Cards cards, CardSet wanted) noexcept nogil:
    return ~none_in(cards, wanted)


cdef inline Ints all_in(Cards cards, CardSet wanted) noexcept nogil:
    return none_in(cards, ~wanted)


cdef inline Ints count(Cards cards) noexcept nogil:
    return count_bits(cards.low, cards.high)


cdef inline Reals count_in(Cards cards, CardSet wanted) noexcept nogil:
    return to_reals(count(among(cards, wanted)))


cdef inline Reals share_of_one(Ints cards) noexcept nogil:
    """1 / cards, or 0 for none."""
    return only(~is_zero(cards), each_real(1) / to_reals(cards))
