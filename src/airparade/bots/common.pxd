# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The words that the Air Parade bots share. All sets of cards are card sets.

from airparade.native cimport (
    ALL_OR_NOTHING, DISCARD, DISCARD_AT_MAX_HINTS, KEEP_SCORE_ON_BOOM, MAX_PARADE_SEATS, MAX_SLOTS,
    CardSet, Move, Parade, Rules, action_kind, all_if, booms, cards_like, cards_touched,
    count_identities, deck_size, discard, hint_rank, hint_suit, hints_left, in_play, inverted_cards,
    last_copy_cards, max_hints, needed_cards, play, playable_cards, popcount, rank_hints,
    suit_hints, switches, turns_left,
)


cdef extern from *:
    """
    #define AP_SHARES_4(n) 1.f / (n), 1.f / (n + 1), 1.f / (n + 2), 1.f / (n + 3)
    #define AP_SHARES(n) AP_SHARES_4(n), AP_SHARES_4(n + 4), AP_SHARES_4(n + 8), AP_SHARES_4(n + 12)
    static const float ap_shares[] = {0, AP_SHARES(1), AP_SHARES(17), AP_SHARES(33), AP_SHARES(49)};
    """
    const float* ONE_OVER "ap_shares"      # for up to 64 cards; 0 for none
    const float OUT_OF_THE_QUESTION "(-1000.f)"      # less than any move is worth


# What the piles and the discards tell every seat.
cdef struct Board:
    const Rules* rules
    CardSet live           # in a hand or the deck
    CardSet playable, needed, last_copies
    CardSet claimed        # known to be about to be played, for a bot that follows that
    CardSet next           # playable after those


# A word for each seat and slot: a bot's memory.
cdef struct Notes:
    CardSet of[MAX_PARADE_SEATS][MAX_SLOTS]


# A move, with its worth in the bot's own points and the bot's own number for its reason.
cdef struct Choice:
    int action, reason
    float worth


cdef inline void read_board(const Rules* rules, const Parade* view, Board* board) noexcept nogil:
    board.rules = rules
    board.live = in_play(rules, view)
    board.playable = playable_cards(view)
    board.needed = needed_cards(rules, view)
    board.last_copies = last_copy_cards(rules, view, board.needed)
    board.claimed = 0
    board.next = board.playable


cdef inline bint surely_in(CardSet cards, CardSet wanted) noexcept nogil:
    return (cards & ~wanted) == 0


cdef inline CardSet narrowed(CardSet cards, CardSet wanted) noexcept nogil:
    """A convention yields to facts: if it leaves nothing, it is not applied."""
    return cards & (wanted | all_if((cards & wanted) == 0))


cdef inline float odds(CardSet cards, CardSet wanted) noexcept nogil:
    return popcount(cards & wanted) * ONE_OVER[popcount(cards)]


cdef inline CardSet untouchable_cards(const Rules* rules) noexcept nogil:
    cdef CardSet touched = 0
    cdef int value
    for value in range(suit_hints(rules)):
        touched |= cards_touched(rules, hint_suit(rules, 1, value))
    for value in range(rank_hints(rules)):
        touched |= cards_touched(rules, hint_rank(rules, 1, value))
    return ~touched


cdef inline bint seems_inverted(const Rules* rules, CardSet cards) noexcept nogil:
    return 2 * popcount(cards & inverted_cards(rules)) > popcount(cards)


cdef inline int play_as_believed(const Rules* rules, int slot, CardSet cards) noexcept nogil:
    return discard(rules, slot) if seems_inverted(rules, cards) else play(rules, slot)


cdef inline int discard_as_believed(const Rules* rules, int slot, CardSet cards) noexcept nogil:
    return play(rules, slot) if seems_inverted(rules, cards) else discard(rules, slot)


cdef inline int clamp(int value, int least, int most) noexcept nogil:
    return min(max(value, least), most)


cdef inline void drop_note(Notes* notes, int seat, int slot) noexcept nogil:
    """A card has left: the newer ones' notes move down, and the drawn card has none."""
    cdef int later
    for later in range(slot + 1, MAX_SLOTS):
        notes.of[seat][later - 1] = notes.of[seat][later]
    notes.of[seat][MAX_SLOTS - 1] = 0


cdef inline void cycle_note(Notes* notes, int seat, int slot, int newest) noexcept nogil:
    cdef CardSet note = notes.of[seat][slot]
    drop_note(notes, seat, slot)
    notes.of[seat][newest] = note


cdef inline int pace(const Rules* rules, const Parade* pos, CardSet needed) noexcept nogil:
    """The discards that the team can still afford, if everyone plays in the last round."""
    return deck_size(rules, pos) + turns_left(rules, pos) - count_identities(rules, needed)


cdef inline bint is_last_round(const Rules* rules, const Parade* pos) noexcept nogil:
    return deck_size(rules, pos) == 0 and not switches(rules) & ALL_OR_NOTHING


cdef inline bint throws_away(const Rules* rules, int action, int code) noexcept nogil:
    """Whether a play or a discard sends this card to the discards, with no boom."""
    cdef bint is_inverted = (inverted_cards(rules) & cards_like(rules, code)) != 0
    return (action_kind(rules, action) == DISCARD) != is_inverted


cdef inline bint was_thrown_away(const Rules* rules, const Move* move) noexcept nogil:
    return throws_away(rules, move.action, rules.code[move.card])


cdef inline bint boom_is_free(const Rules* rules, const Parade* pos) noexcept nogil:
    """Whether the mover, on their last turn, can miss at no cost."""
    return booms(rules, pos) > 1 or (switches(rules) & KEEP_SCORE_ON_BOOM
                                     and turns_left(rules, pos) == 1)


cdef inline bint may_discard(const Rules* rules, const Parade* pos) noexcept nogil:
    return hints_left(rules, pos, 0) < max_hints(rules) or switches(rules) & DISCARD_AT_MAX_HINTS
