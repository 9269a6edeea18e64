# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The position, its deck and its deal.

from libc.string cimport memchr, memcpy, memmove, memset

from airparade.engine.bits cimport (
    BYTE_TOPS, bit, byte_at, hash_bytes, hash_word, popcount, scramble, u8, u64,
)
from airparade.engine.parade.cards cimport KNOWN_BITS, NAMED, RANKS, SUITS
from airparade.engine.rng cimport Random, bring_forward, dealer, rng_below, shuffle_step
from airparade.engine.rules cimport MAX_PARADE_SEATS, NOBODY, NO_ACTION, Rules, Turn
from airparade.engine.sets cimport ActionMask, CardSet, IdentitySet, SlotBytes


# A byte for each slot, the oldest card lowest.
cdef struct Hand:
    SlotBytes codes
    SlotBytes known[2]       # the suits, and the ranks, that hints still allow


# 256 bytes. A view is a Parade too, with the viewer's cards and the deck blanked.
cdef struct Parade:
    Turn turn
    u8 hints, booms
    u8 turns_left      # starts to fall once the deck is empty
    u8 drawn           # deck[:drawn] is gone, and zeroed
    u8 settled         # deck[settled:] is not shuffled yet: most games end before they need it
    u8 last_action
    u8 last_shown      # the code of the card that left, or the slots that the hint touched
    u8 last_outcome
    u8 barred_kind     # with alternating hints, the kind of the last one
    u8 deck[60]
    Random shuffler
    CardSet discards, played
    CardSet playable       # every copy of each pile's next card
    ActionMask hintable       # the mover's hints, tokens aside, as action bits
    Hand hands[MAX_PARADE_SEATS]


cdef inline int deck_size(const Rules* rules, const Parade* pos) noexcept nogil:
    return rules.card_count - pos.drawn


cdef inline int hand_length(const Parade* pos, int seat) noexcept nogil:
    # Every card keeps at least one possible suit, so the filled slots are the bytes above zero.
    return popcount(((pos.hands[seat].known[SUITS] & ~BYTE_TOPS) + ~BYTE_TOPS) & BYTE_TOPS)


cdef inline int code_at(const Parade* pos, int seat, int slot) noexcept nogil:
    return byte_at(pos.hands[seat].codes, slot)


cdef inline CardSet slot_cards(const Rules* rules, const Hand* hand, int slot) noexcept nogil:
    """The cards that fit every hint about a slot."""
    return (rules.cards_known[SUITS][byte_at(hand.known[SUITS], slot) & KNOWN_BITS]
            & rules.cards_known[RANKS][byte_at(hand.known[RANKS], slot) & KNOWN_BITS])


cdef inline IdentitySet slot_identities(const Rules* rules, const Hand* hand,
                                        int slot) noexcept nogil:
    return (rules.identities_known[SUITS][byte_at(hand.known[SUITS], slot) & KNOWN_BITS]
            & rules.identities_known[RANKS][byte_at(hand.known[RANKS], slot) & KNOWN_BITS])


cdef inline int named(const Hand* hand, int slot) noexcept nogil:
    return ((byte_at(hand.known[SUITS], slot) >= NAMED)
            | (byte_at(hand.known[RANKS], slot) >= NAMED) << 1)


cdef inline int pile(const Rules* rules, const Parade* pos, int suit) noexcept nogil:
    return popcount(pos.played & rules.cards_of_suits[bit(suit)])


cdef inline int score(const Rules* rules, const Parade* pos) noexcept nogil:
    return popcount(pos.played) * rules.keeps_score[pos.turn.end & 7]


cdef inline void settle_top_card(const Rules* rules, Parade* pos) noexcept nogil:
    """The shuffle runs one card ahead of the draws, so that no draw waits for it."""
    cdef size_t top = pos.drawn
    if top == pos.settled and top < <size_t>rules.card_count:
        shuffle_step(&pos.shuffler, pos.deck, top, rules.card_count)
        pos.settled = top + 1


cdef inline u64 take_top_card(const Rules* rules, Parade* pos) noexcept nogil:
    """Call settle_top_card before the next draw."""
    cdef u64 code = pos.deck[pos.drawn]
    pos.deck[pos.drawn] = 0
    pos.drawn += 1
    return code


cdef inline void settle_deck(const Rules* rules, Parade* pos) noexcept nogil:
    """Finish the shuffle. The order is the one that drawing would have found."""
    cdef Random shuffler = pos.shuffler
    cdef int index
    cdef int count = rules.card_count
    for index in range(pos.settled, count):
        shuffle_step(&shuffler, pos.deck, index, count)
    pos.settled = count
    pos.shuffler.state = 0


cdef inline int put_on_top(const Rules* rules, Parade* pos, int identity) noexcept nogil:
    """Make this card the next draw. Returns the cards that lay above it; -1 if there is none."""
    settle_deck(rules, pos)
    cdef u8* top = &pos.deck[pos.drawn]
    cdef const u8* found = <const u8*>memchr(top, rules.code[identity], deck_size(rules, pos))
    if found == NULL:
        return -1
    bring_forward(top, 0, rules.code[identity])
    return found - top


cdef inline void put_back(Parade* pos, int passed_over) noexcept nogil:
    """Take back `put_on_top`."""
    cdef u8* top = &pos.deck[pos.drawn]
    cdef u8 code = top[0]
    memmove(top, top + 1, passed_over)
    top[passed_over] = code


cdef inline ActionMask hints_after(const Rules* rules, ActionMask hintable,
                                   const Hand* hand) noexcept nogil:
    """The next mover's hints: every seat comes one nearer, and the holder of `hand` is last."""
    cdef const u8* codes = <const u8*>&hand.codes
    cdef const ActionMask* touching = &rules.hints_touching[0]
    return (((hintable & rules.later_suit_hints) >> rules.suit_hints)
            | ((hintable & rules.later_rank_hints) >> rules.rank_hints)
            | touching[codes[0]] | touching[codes[1]] | touching[codes[2]]
            | touching[codes[3]] | touching[codes[4]] | touching[codes[5]])


cdef inline void find_hintable(const Rules* rules, Parade* pos) noexcept nogil:
    cdef ActionMask hintable = 0
    cdef int seats
    for seats in range(1, rules.players):
        hintable = hints_after(rules, hintable, &pos.hands[rules.seat_at[pos.turn.player + seats]])
    pos.hintable = hintable


cdef inline void clear_table(const Rules* rules, Parade* pos) noexcept nogil:
    cdef int seat
    memset(&pos.turn, 0, sizeof(Turn))
    pos.turn.viewer = NOBODY
    pos.hints = rules.max_hints
    pos.booms = rules.max_booms
    pos.turns_left = rules.players
    pos.drawn = pos.settled = pos.last_shown = pos.last_outcome = pos.barred_kind = 0
    pos.last_action = NO_ACTION
    memcpy(pos.deck, rules.sorted_deck, sizeof(pos.deck))
    pos.discards = pos.played = 0
    pos.playable = rules.first_cards
    for seat in range(MAX_PARADE_SEATS):
        pos.hands[seat].codes = pos.hands[seat].known[SUITS] = pos.hands[seat].known[RANKS] = 0


cdef inline void deal(const Rules* rules, Parade* pos, u64 seed, const u8* front, int given,
                      int first) noexcept nogil:
    """Deal a deck that starts with `given` identities. A `first` below 0 follows the rules."""
    cdef Random shuffler = dealer(seed)
    cdef Random lot
    cdef int seat, slot
    cdef int players = rules.players
    cdef int slots = rules.hand_size
    cdef int count = rules.card_count
    cdef int top = 0
    cdef SlotBytes codes, code
    clear_table(rules, pos)
    for slot in range(given):
        if given == count:
            pos.deck[slot] = rules.code[front[slot]]
        else:
            bring_forward(pos.deck, slot, rules.code[front[slot]])
    for seat in range(players):
        codes = 0
        for slot in range(slots):
            code = shuffle_step(&shuffler, pos.deck, top, count) if top >= given else pos.deck[top]
            codes |= code << (8 * slot)
            pos.deck[top] = 0
            top += 1
        pos.hands[seat].codes = codes
        pos.hands[seat].known[SUITS] = rules.unknown[SUITS]
        pos.hands[seat].known[RANKS] = rules.unknown[RANKS]
    pos.drawn = top
    pos.settled = max(top, given)
    pos.shuffler = shuffler
    settle_top_card(rules, pos)
    if first >= 0:
        pos.turn.player = first
    elif rules.random_first:
        # A stream of its own, so that the cards do not depend on who starts.
        lot = dealer(scramble(seed))
        pos.turn.player = rng_below(&lot, players)
    find_hintable(rules, pos)


cdef inline u64 key(const Rules* rules, const Parade* position) noexcept nogil:
    """Leaves out the last move and what was named, so that transpositions meet."""
    cdef Parade pos = position[0]
    cdef int seat
    settle_deck(rules, &pos)
    cdef u64 mixed = hash_bytes(<u64>pos.barred_kind << 56, &pos, &pos.settled - <u8*>&pos)
    mixed = hash_bytes(mixed, pos.deck, sizeof(pos.deck))
    mixed = hash_word(hash_word(mixed, pos.discards), pos.played)
    for seat in range(rules.players):
        mixed = hash_word(mixed, pos.hands[seat].codes)
        mixed = hash_word(mixed, pos.hands[seat].known[SUITS] & ~BYTE_TOPS)
        mixed = hash_word(mixed, pos.hands[seat].known[RANKS] & ~BYTE_TOPS)
    return scramble(mixed)


cdef inline u64 loose_key(const Rules* rules, const Parade* position, bint deck_order,
                          bint knowledge) noexcept nogil:
    """`key`, without the order of the deck, or without the hints and the order of slots."""
    cdef Parade pos = position[0]
    cdef u64 hands = 0
    cdef int seat, slot
    if not deck_order:
        memset(pos.deck, 0, sizeof(pos.deck))      # the other cards say which ones it holds
        pos.settled = rules.card_count
    if not knowledge:
        for seat in range(rules.players):
            for slot in range(hand_length(position, seat)):
                hands += scramble(seat << 8 | code_at(position, seat, slot))
        memset(pos.hands, 0, sizeof(pos.hands))
    return key(rules, &pos) ^ hands
