# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The same game with its suits renamed: suit s becomes names[s].

from airparade.engine.bits cimport (
    BYTE_TOPS, EACH_BYTE, equal_bytes, low_bits, popcount, scramble, u8, u64,
)
from airparade.engine.parade.cards cimport SUITS
from airparade.engine.parade.position cimport Parade, find_hintable
from airparade.engine.rng cimport Random, dealer, shuffle_step
from airparade.engine.rules cimport HINT_SUIT, NO_ACTION, Action, Rules
from airparade.engine.sets cimport CardSet, SlotBytes


cdef inline void draw_names(const Rules* rules, u64 seed, u8* names) noexcept nogil:
    """A renaming for each seat, from a stream that the game's seed gives to nothing else."""
    cdef Random rng = dealer(scramble(seed) ^ <u64>0x7375697473ULL)
    cdef int seat, suit
    for seat in range(rules.players):
        for suit in range(rules.suits):
            names[seat * rules.suits + suit] = suit
        for suit in range(rules.suits - 1):
            shuffle_step(&rng, names + seat * rules.suits, suit, rules.suits)


cdef inline int renamed_action(const Rules* rules, int number, const u8* names) noexcept nogil:
    cdef const Action* action = &rules.actions[number]
    return number - action.value + names[action.value] if action.kind == HINT_SUIT else number


cdef inline int true_action(const Rules* rules, int number, const u8* names) noexcept nogil:
    cdef const Action* action = &rules.actions[number]
    cdef int suit = 0
    if action.kind != HINT_SUIT:
        return number
    while names[suit] != action.value:
        suit += 1
    return number - action.value + suit


cdef inline CardSet renamed_cards(const Rules* rules, CardSet cards,
                                  const u8* names) noexcept nogil:
    cdef int suit
    cdef int width = popcount(rules.cards_of_suits[1])
    cdef CardSet renamed = 0
    for suit in range(rules.suits):
        renamed |= ((cards >> (suit * width)) & low_bits(width)) << (names[suit] * width)
    return renamed


cdef inline SlotBytes renamed_codes(const Rules* rules, SlotBytes codes,
                                    const u8* names) noexcept nogil:
    cdef SlotBytes renamed = codes & (EACH_BYTE * 0x07)
    cdef SlotBytes suits = codes ^ renamed
    cdef int suit
    for suit in range(rules.suits):
        renamed |= equal_bytes(suits, EACH_BYTE * ((suit + 1) << 3)) * ((names[suit] + 1) << 3)
    return renamed


cdef inline void rename_suits(const Rules* rules, const Parade* pos, const u8* names,
                              Parade* out) noexcept nogil:
    """All that an observation and the legal moves read, which leaves out the deck."""
    cdef int seat, suit
    out[0] = pos[0]
    out.discards = renamed_cards(rules, pos.discards, names)
    out.played = renamed_cards(rules, pos.played, names)
    if pos.last_action != NO_ACTION:
        if not rules.actions[pos.last_action].ahead:
            out.last_shown = renamed_codes(rules, pos.last_shown, names)
        out.last_action = renamed_action(rules, pos.last_action, names)
    for seat in range(rules.players):
        out.hands[seat].codes = renamed_codes(rules, pos.hands[seat].codes, names)
        out.hands[seat].known[SUITS] &= BYTE_TOPS
        for suit in range(rules.suits):
            out.hands[seat].known[SUITS] |= (
                (pos.hands[seat].known[SUITS] >> suit) & EACH_BYTE) << names[suit]
    find_hintable(rules, out)
