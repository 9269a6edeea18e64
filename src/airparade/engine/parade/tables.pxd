# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The tables that a game builds when it is loaded.

from airparade.engine.bits cimport EACH_BYTE, bit, has, low_bits, u8, u64
from airparade.engine.parade.cards cimport (
    NAMED, RANKS, SUITS, cards_of, count_actions, deck_discard, deck_play, discard_action,
    hint_action, play_action,
)
from airparade.engine.rules cimport (
    DISCARD, FELL_SHORT, HINT_RANK, HINT_SUIT, OUT_OF_BOOMS, PLAY, Action, Reach, Rules,
)
from airparade.engine.sets cimport ActionMask, IdentitySet


# A game's hints, as games/parade/knowledge.py lays them out.
cdef struct HintPlan:
    IdentitySet allowed[2][128]    # [byte, its value]
    IdentitySet touches[2][6]      # [SUITS or RANKS, value]
    u8 byte[2][6]


cdef inline void build_card_tables(Rules* rules) noexcept nogil:
    cdef int suit, rank, code, count, chosen
    cdef int at = 0
    for suit in range(rules.suits):
        for rank in range(1, rules.ranks + 1):
            code = (suit + 1) << 3 | rank
            rules.identity[code] = suit * rules.ranks + rank - 1
            count = rules.copies_of[rules.identity[code]]
            rules.identity_bit[code] = bit(rules.identity[code])
            rules.code[rules.identity[code]] = code
            rules.copies[code] = low_bits(count) << at
            rules.top_copy[code] = bit(at + count - 1)
            rules.top_copies |= rules.top_copy[code]
            rules.copies_and_next[code] = rules.copies[code]
            rules.returns_hint[code] = rules.suit_returns_hint and rank == rules.ranks
            if rank == 1:
                rules.first_cards |= rules.copies[code]
            else:
                rules.copies_and_next[code - 1] |= rules.copies[code]
            for chosen in range(64):
                if has(chosen, suit):
                    rules.cards_of_suits[chosen] |= rules.copies[code]
                    rules.first_identities[chosen] |= bit(suit * rules.ranks)
                if chosen < 32 and has(chosen, rank - 1):
                    rules.cards_of_ranks[chosen] |= rules.copies[code]
            for chosen in range(count):
                rules.sorted_deck[at + chosen] = code
            at += count
    rules.card_count = at
    rules.all_cards = low_bits(at)
    rules.cards_in_suit = 0 if rules.nonstandard else at // rules.suits
    for chosen in range(1 << rules.cards_in_suit):
        for rank in range(rules.ranks):
            rules.ranks_in[chosen] |= ((chosen & rules.cards_of_ranks[1 << rank]) != 0) << rank


cdef inline void build_knowledge(Rules* rules, const HintPlan* plan, int byte) noexcept nogil:
    cdef u64 known
    cdef u64 everything = 0
    for known in range(128):
        rules.identities_known[byte][known] = plan.allowed[byte][known]
        rules.cards_known[byte][known] = cards_of(rules, plan.allowed[byte][known])
        if plan.allowed[byte][known]:
            everything = known
    rules.unknown[byte] = (EACH_BYTE * everything) & low_bits(8 * rules.hand_size)
    rules.newest_unknown[byte] = everything << (8 * (rules.hand_size - 1))


cdef inline void build_lesson(const IdentitySet* allowed, IdentitySet kept,
                              u8* learnt) noexcept nogil:
    cdef int known, after
    for known in range(128):
        learnt[known] = known
        if allowed[known] & kept:
            for after in range(128):
                if allowed[after] == allowed[known] & kept:
                    learnt[known] = after


cdef inline void build_reach(Rules* rules, const HintPlan* plan, int kind, int value,
                             Reach* reach) noexcept nogil:
    cdef IdentitySet touches = plan.touches[kind][value]
    cdef int identity
    reach.byte = plan.byte[kind][value]
    reach.cards = cards_of(rules, touches)
    for identity in range(rules.identities):
        reach.codes |= <u64>has(touches, identity) << rules.code[identity]
    if rules.nonstandard:
        build_lesson(plan.allowed[reach.byte], ~touches, rules.learnt[kind][value][0])
        build_lesson(plan.allowed[reach.byte], touches, rules.learnt[kind][value][1])


cdef inline void build_hint(Rules* rules, const HintPlan* plan, int seats, int kind,
                            int value) noexcept nogil:
    cdef int code
    cdef int number = hint_action(rules, seats, kind, value)
    cdef Action* action = &rules.actions[number]
    cdef Reach* reach = &rules.reach[number]
    action.kind = HINT_SUIT if kind == SUITS else HINT_RANK
    action.ahead = seats
    action.value = value
    action.field = EACH_BYTE * (0x38 if kind == SUITS else 0x07)
    action.pattern = EACH_BYTE * ((value + 1) << 3 if kind == SUITS else value + 1)
    action.flag = EACH_BYTE << value
    build_reach(rules, plan, kind, value, reach)
    rules.hint_actions |= bit(number)
    rules.hints_of_kind[action.kind] |= bit(number)
    if seats > 1 and kind == SUITS:
        rules.later_suit_hints |= bit(number)
    elif seats > 1:
        rules.later_rank_hints |= bit(number)
    # The hints that a card allows are numbered for the seat that has just moved.
    if seats == rules.players - 1:
        for code in range(64):
            if has(reach.codes, code) or rules.empty_hints or not reach.codes:
                rules.hints_touching[code] |= bit(number)


cdef inline ActionMask build_card_action(Rules* rules, int number, int kind,
                                         int slot) noexcept nogil:
    rules.actions[number].kind, rules.actions[number].slot = kind, slot
    return bit(number)


cdef inline void build_action_tables(Rules* rules, const HintPlan* plan) noexcept nogil:
    cdef int slot, seats, value
    for slot in range(rules.hand_size):
        rules.discard_actions |= build_card_action(
            rules, discard_action(rules, slot), DISCARD, slot)
        rules.play_actions |= build_card_action(rules, play_action(rules, slot), PLAY, slot)
    for seats in range(1, rules.players):
        for value in range(rules.suit_hints):
            build_hint(rules, plan, seats, SUITS, value)
        for value in range(rules.rank_hints):
            build_hint(rules, plan, seats, RANKS, value)
    rules.actions_at_max_hints = rules.play_actions
    if rules.discard_at_max_hints:
        rules.actions_at_max_hints |= rules.discard_actions
    if rules.deck_plays:
        rules.play_actions |= build_card_action(rules, deck_play(rules), PLAY, rules.hand_size)
        if rules.inverted:
            build_card_action(rules, deck_discard(rules), DISCARD, rules.hand_size)


cdef inline void build_encodings(Rules* rules) noexcept nogil:
    """In a plain game, a slot's part of an observation is the AND of an entry for each byte."""
    cdef u64 every_suit = low_bits(rules.suits)
    cdef u64 every_rank = low_bits(rules.ranks)
    cdef int suits_at = rules.identities
    cdef int ranks_at = rules.identities + rules.suits
    cdef u64 suits, ranks
    cdef int mask, named
    for mask in range(256):
        suits = mask & every_suit
        ranks = mask & every_rank
        named = mask >= NAMED
        rules.encoded[SUITS][mask] = (rules.first_identities[suits] * every_rank
                                      | (suits * named) << suits_at | every_rank << ranks_at)
        rules.encoded[RANKS][mask] = (rules.first_identities[every_suit] * ranks
                                      | every_suit << suits_at | (ranks * named) << ranks_at)


cdef inline void build_tables(Rules* rules, const HintPlan* plan) noexcept nogil:
    """Fill in a zeroed Rules whose options, copies and inverted cards are set."""
    cdef int seat, action, ending
    rules.identities = rules.max_score = rules.suits * rules.ranks
    rules.num_actions = count_actions(rules)
    for seat in range(12):
        rules.seat_at[seat] = seat % rules.players
    build_card_tables(rules)
    build_knowledge(rules, plan, SUITS)
    build_knowledge(rules, plan, RANKS)
    build_action_tables(rules, plan)
    build_encodings(rules)
    for seat in range(rules.players):
        for action in range(rules.num_actions):
            rules.target_of[seat][action] = rules.seat_at[seat + rules.actions[action].ahead]
    rules.ends_early = rules.end_when_stuck or rules.all_or_nothing
    rules.last_round_from = -1 if rules.all_or_nothing else rules.card_count
    for ending in range(FELL_SHORT):
        rules.keeps_score[ending] = True
    rules.keeps_score[OUT_OF_BOOMS] = rules.keep_score_on_boom and not rules.all_or_nothing
