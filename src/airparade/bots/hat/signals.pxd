# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The number that a hint stands for.
#
# Whatever number is wanted, some legal hint must stand for it, and the target must be able to
# read it without seeing their cards. With empty hints, each hint is a number of its own.
# Otherwise the hints to one player fall into classes, none of which can be empty.

from airparade.bots.hat.knowledge cimport Common, is_single
from airparade.engine.bits cimport has, low_bits, popcount
from airparade.engine.parade.cards cimport RANKS, SUITS
from airparade.engine.rules cimport HINT_SUIT, MAX_SLOTS, MAX_SUITS, Action, Rules
from airparade.engine.sets cimport IdentitySet, SlotSet
from airparade.native cimport MAX_PARADE_SEATS


# The classes of the suit hints, or of the rank hints, to one player.
cdef struct Classes:
    int count
    bint by_value      # else by whether the hint touches the focus
    int of_value[MAX_SUITS]


cdef struct Channel:
    int first, count, focus
    Classes kinds[2]


cdef struct Alphabet:
    int modulus
    Channel channels[MAX_PARADE_SEATS]    # by seats from the hinter


cdef inline int values_of(const Rules* rules, IdentitySet could, int kind) noexcept nogil:
    """The suits, or the ranks, among some identities."""
    cdef int suit, ranks
    cdef int found = 0
    for suit in range(rules.suits):
        ranks = (could >> (suit * rules.ranks)) & low_bits(rules.ranks)
        found |= ranks if kind == RANKS else (ranks != 0) << suit
    return found


cdef inline void find_classes(const Common* common, int seat, int kind,
                              Classes* classes) noexcept nogil:
    cdef const Rules* rules = common.rules
    cdef int values[MAX_SLOTS]
    cdef int slot, size, value
    cdef int taken = 0
    cdef int shared = -1
    cdef int sizes = 0
    cdef int count = rules.suits if kind == SUITS else rules.ranks
    classes.by_value = True
    if rules.empty_hints:
        classes.count = count
        for value in range(count):
            classes.of_value[value] = value
        return
    for slot in range(common.slots[seat]):
        values[slot] = values_of(rules, common.could[seat][slot], kind)
        shared &= values[slot]
        sizes |= 1 << popcount(values[slot])
    # Cards that cannot have a value in common each make a class.
    classes.count = 0
    for value in range(count):
        classes.of_value[value] = 0
    for size in range(1, count):
        if not has(sizes, size):
            continue
        for slot in range(common.slots[seat]):
            if popcount(values[slot]) == size and not values[slot] & taken:
                taken |= values[slot]
                for value in range(count):
                    if has(values[slot], value):
                        classes.of_value[value] = classes.count
                classes.count += 1
    if classes.count < 3:
        classes.by_value = False
        classes.count = 1 if shared else 2


cdef inline int find_focus(const Common* common, int seat) noexcept nogil:
    """The card that a hint would do the most good to touch."""
    cdef int slot, worth
    cdef int best = 0
    cdef int focus = 0
    cdef IdentitySet could
    for slot in range(common.slots[seat]):
        could = common.could[seat][slot]
        worth = 0
        if could & common.needed and not is_single(could):
            worth = (3 - is_single(values_of(common.rules, could, SUITS))
                     - is_single(values_of(common.rules, could, RANKS)))
        if worth >= best:
            best = worth
            focus = slot
    return focus


cdef inline void find_alphabet(const Common* common, int hinter, Alphabet* alphabet) noexcept nogil:
    cdef Channel* channel
    cdef int seats, seat
    alphabet.modulus = 0
    for seats in range(1, common.rules.players):
        seat = common.rules.seat_at[hinter + seats]
        channel = &alphabet.channels[seats]
        find_classes(common, seat, SUITS, &channel.kinds[SUITS])
        find_classes(common, seat, RANKS, &channel.kinds[RANKS])
        channel.focus = find_focus(common, seat)
        channel.first = alphabet.modulus
        channel.count = channel.kinds[SUITS].count + channel.kinds[RANKS].count
        # Four cards are never all alike, so some suit or rank misses the focus.
        if channel.count == 2 and common.slots[seat] > 2 and not common.rules.empty_hints:
            channel.count = 3
        alphabet.modulus += channel.count


cdef inline int number_of(const Alphabet* alphabet, const Action* hint,
                          SlotSet touched) noexcept nogil:
    cdef const Channel* channel = &alphabet.channels[hint.ahead]
    cdef int kind = hint.kind - HINT_SUIT
    cdef const Classes* classes = &channel.kinds[kind]
    cdef int first = channel.first + kind * channel.kinds[SUITS].count
    cdef bint misses = not has(touched, channel.focus)
    if classes.by_value:
        return first + classes.of_value[hint.value]
    if misses and channel.count > channel.kinds[SUITS].count + channel.kinds[RANKS].count:
        return channel.first + 2
    return first + (misses and classes.count == 2)
