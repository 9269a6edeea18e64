# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The rules that only variants and hanab.live's options have. A plain game never comes here.

from airparade.engine.bits cimport (
    BYTE_TOPS, bit, byte_at, has, low_bits, lowest_index, u8, with_byte, without_byte,
)
from airparade.engine.parade.cards cimport RANKS, SUITS, deck_discard, deck_play, play_action
from airparade.engine.parade.position cimport Hand, Parade, deck_size, hand_length
from airparade.engine.rules cimport CYCLED, HINT_SUIT, Reach, Rules
from airparade.engine.sets cimport ActionMask, SlotBytes


cdef inline int whole_hints(const Rules* rules, const Parade* pos) noexcept nogil:
    return pos.hints >> rules.half_hints


cdef inline ActionMask variant_moves(const Rules* rules, const Parade* pos,
                                     ActionMask legal) noexcept nogil:
    """The legal moves, from those of a plain game."""
    cdef ActionMask hints = rules.hint_actions & ~rules.hints_of_kind[pos.barred_kind & 3]
    cdef ActionMask slots
    if not whole_hints(rules, pos):
        hints = 0
    legal &= hints | ~rules.hint_actions
    if rules.deck_plays and deck_size(rules, pos) == 1:
        legal |= bit(deck_play(rules))
        if rules.inverted:
            legal |= bit(deck_discard(rules))
    if rules.all_or_nothing:
        slots = low_bits(hand_length(pos, pos.turn.player))
        legal &= slots | slots << play_action(rules, 0) | ~low_bits(2 * rules.hand_size)
        # A seat with no card must be able to move, so its hint may touch nothing.
        return legal or hints
    return legal


cdef inline bint has_fallen_short(const Rules* rules, const Parade* pos) noexcept nogil:
    """Whether every copy of a card is discarded, or the mover has neither a card nor a token."""
    return (pos.discards & rules.top_copies) != 0 or not (
        pos.hands[pos.turn.player].known[SUITS] or whole_hints(rules, pos))


cdef inline SlotBytes reached_slots(const Rules* rules, SlotBytes codes,
                                    const Reach* reach) noexcept nogil:
    """1 in the byte of each slot that a hint touches."""
    cdef SlotBytes matching = 0
    cdef int slot
    for slot in range(rules.hand_size):
        matching |= <SlotBytes>has(reach.codes, byte_at(codes, slot) & 63) << (8 * slot)
    return matching


cdef inline void learn_by_table(const Rules* rules, Hand* hand, size_t hint,
                                SlotBytes matching) noexcept nogil:
    cdef int slot
    cdef int kind = rules.actions[hint].kind - HINT_SUIT
    cdef const u8* learnt = &rules.learnt[kind][rules.actions[hint].value][0][0]
    cdef SlotBytes* known = &hand.known[rules.reach[hint].byte]
    cdef SlotBytes asked = (known[0] & ~BYTE_TOPS) | matching << 7
    cdef SlotBytes after = known[0] & BYTE_TOPS
    for slot in range(rules.hand_size):
        after |= <SlotBytes>learnt[byte_at(asked, slot)] << (8 * slot)
    known[0] = after
    hand.known[kind] |= matching << 7


cdef inline SlotBytes with_moved_byte(SlotBytes word, int old, int new) noexcept nogil:
    return with_byte(without_byte(word, low_bits(8 * old)), new, byte_at(word, old))


cdef inline void move_card(Hand* hand, int old, int new) noexcept nogil:
    hand.codes = with_moved_byte(hand.codes, old, new)
    hand.known[SUITS] = with_moved_byte(hand.known[SUITS], old, new)
    hand.known[RANKS] = with_moved_byte(hand.known[RANKS], old, new)


cdef inline int cycle_hand(Parade* pos, int seat) noexcept nogil:
    """The oldest card that no hint has touched becomes the newest. Returns the move's outcome."""
    cdef Hand* hand = &pos.hands[seat]
    cdef int newest = hand_length(pos, seat) - 1
    cdef int oldest = lowest_index(~(hand.known[SUITS] | hand.known[RANKS]) & BYTE_TOPS) >> 3
    if oldest >= newest:
        return 0
    move_card(hand, oldest, newest)
    return CYCLED * (oldest + 1)


cdef inline int cycled_slot(int outcome) noexcept nogil:
    """-1 if none."""
    return outcome // CYCLED - 1
