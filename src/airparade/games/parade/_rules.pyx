"""The engine's structs for Air Parade, from checked options and from a checked Setup."""

from libc.string cimport memset

from airparade.engine.abi cimport ap_position, ap_private_load
from airparade.engine.bits cimport byte_at, low_bits, pop_lowest, popcount, u64
from airparade.engine.parade.cards cimport RANKS, SUITS, count_actions, one_copy
from airparade.engine.parade.moves cimport end_of_game
from airparade.engine.parade.position cimport Parade, clear_table, find_hintable, settle_deck
from airparade.engine.parade.tables cimport HintPlan, build_tables
from airparade.engine.parade.view cimport unseen
from airparade.engine.rng cimport bring_forward, dealer
from airparade.engine.rules cimport HINT_SUIT, MAX_ACTIONS, NOBODY, PARADE, Rules
from airparade.engine.sets cimport CardSet

from airparade.errors import MAX_SEED, InvalidOption, whole_number


cdef HintPlan hint_plan(object plan) except *:
    cdef HintPlan made
    memset(&made, 0, sizeof(made))
    for byte, values in enumerate(plan.allowed):
        for value, identities in enumerate(values):
            made.allowed[byte][value] = identities
    for at, touches in enumerate(plan.touches):
        kind, value = (SUITS, at) if at < plan.suit_hints else (RANKS, at - plan.suit_hints)
        made.touches[kind][value] = touches
        made.byte[kind][value] = plan.byte[at]
    return made


def build(dict options not None, deck, bint nonstandard):
    cdef HintPlan plan = hint_plan(deck.plan)
    cdef Rules rules
    memset(&rules, 0, sizeof(rules))
    rules.players = options["players"]
    rules.max_hints = options["hints"] << deck.half_hints
    rules.kind = PARADE
    rules.position_size = sizeof(Parade)
    rules.hand_size = options["hand_size"]
    rules.suits = options["suits"]
    rules.ranks = options["ranks"]
    rules.max_booms = options["booms"]
    rules.empty_hints = options["empty_hints"]
    rules.discard_at_max_hints = options["discard_at_max_hints"]
    rules.suit_returns_hint = options["suit_returns_hint"]
    rules.keep_score_on_boom = options["keep_score_on_boom"]
    rules.end_when_stuck = options["end_when_stuck"]
    rules.random_first = options["random_first"]
    rules.nonstandard = nonstandard
    rules.half_hints = deck.half_hints
    rules.alternating = deck.alternating
    rules.card_cycle = options["card_cycle"]
    rules.deck_plays = options["deck_plays"]
    rules.all_or_nothing = options["all_or_nothing"]
    rules.suit_hints = len(deck.suit_hints)
    rules.rank_hints = len(deck.rank_hints)
    cdef int first_copy = 0
    for identity, copies in enumerate(deck.copies):
        rules.copies_of[identity] = copies
        if deck.cards[identity][0] in deck.inverted:
            rules.inverted |= low_bits(copies) << first_copy
        first_copy += copies
    if count_actions(&rules) > MAX_ACTIONS:
        raise InvalidOption(
            f"{rules.players} players with {rules.hand_size} cards, {rules.suits} suits and "
            f"{rules.ranks} ranks make {count_actions(&rules)} actions; the limit is {MAX_ACTIONS}")
    if sum(deck.copies) < rules.players * rules.hand_size:
        raise InvalidOption(
            f"{rules.players} hands of {rules.hand_size} need {rules.players * rules.hand_size} "
            f"cards, and the deck has only {sum(deck.copies)}")
    build_tables(&rules, &plan)
    return (<char*>&rules)[:sizeof(rules)]


def set_up(bytes rules not None, setup, seed):
    cdef Parade pos
    if len(rules) != sizeof(Rules):
        raise ValueError("these are no rules")
    fill(<const Rules*><char*>rules, &pos, setup, whole_number("seed", seed, 0, MAX_SEED))
    return (<char*>&pos)[:sizeof(pos)]


def knowledge_of(state):
    """The two bytes of each seat's slots, and the kind of hint that is barred, if one is."""
    cdef ap_position room
    cdef const Parade* pos = <const Parade*>&room
    ap_private_load(state, "airparade.State", &room)
    return [
        [(byte_at(pos.hands[seat].known[SUITS], slot), byte_at(pos.hands[seat].known[RANKS], slot))
         for slot in range(len(hand))] for seat, hand in enumerate(state.masks)
    ], pos.barred_kind - HINT_SUIT if pos.barred_kind else None


cdef int fill(const Rules* rules, Parade* pos, object setup, u64 seed) except -1:
    cdef int seat, slot, identity, at
    cdef CardSet deck
    clear_table(rules, pos)
    pos.hints = setup.hints
    pos.booms = setup.booms
    pos.turn.player = setup.player
    pos.turns_left = setup.turns_left
    pos.barred_kind = 0 if setup.last_hint is None else HINT_SUIT + setup.last_hint
    for seat, hand in enumerate(setup.hands):
        for slot, card in enumerate(hand):
            pos.hands[seat].codes |= <u64>rules.code[card.identity] << (8 * slot)
            pos.hands[seat].known[SUITS] |= <u64>card.suits << (8 * slot)
            pos.hands[seat].known[RANKS] |= <u64>card.ranks << (8 * slot)
    for identity in setup.played:
        pos.played |= rules.top_copy[rules.code[identity]]
        pos.playable ^= rules.copies_and_next[rules.code[identity]]
    for identity in setup.discards:
        pos.discards |= one_copy(rules, ~pos.discards, rules.code[identity])

    deck = unseen(rules, pos, NOBODY)
    pos.drawn = pos.settled = rules.card_count - popcount(deck)
    for at in range(rules.card_count):
        pos.deck[at] = 0 if at < pos.drawn else rules.sorted_deck[pop_lowest(&deck)]
    for identity in setup.deck:
        bring_forward(pos.deck, pos.settled, rules.code[identity])
        pos.settled += 1
    pos.shuffler = dealer(seed)
    settle_deck(rules, pos)
    find_hintable(rules, pos)
    pos.turn.end = end_of_game(rules, pos)
    return 0
