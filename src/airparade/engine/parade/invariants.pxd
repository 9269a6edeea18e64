# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# What holds of every position and view that the rules can reach.

from airparade.engine.bits cimport popcount
from airparade.engine.parade.cards cimport one_copy
from airparade.engine.parade.moves cimport end_may_be_hidden, end_of_game
from airparade.engine.parade.position cimport (
    Parade, code_at, deck_size, find_hintable, hand_length, slot_cards,
)
from airparade.engine.parade.view cimport in_play
from airparade.engine.rules cimport HINT_RANK, HINT_SUIT, NOBODY, PLAYING, STUCK, Rules
from airparade.engine.sets cimport CardSet


cdef inline bint counters_are_ok(const Rules* rules, const Parade* pos) noexcept nogil:
    return (pos.turn.player < rules.players and pos.hints <= rules.max_hints
            and pos.booms <= rules.max_booms and pos.drawn <= pos.settled <= rules.card_count
            and pos.turns_left <= rules.players
            and (pos.turns_left == rules.players or pos.drawn == rules.last_round_from)
            and (pos.barred_kind == 0
                 or (rules.alternating and pos.barred_kind in (HINT_SUIT, HINT_RANK))))


cdef inline bint piles_are_ok(const Rules* rules, const Parade* pos) noexcept nogil:
    cdef CardSet played = 0
    cdef CardSet playable = rules.first_cards
    cdef CardSet discards = 0
    cdef int identity, code, _copy
    for identity in range(rules.identities):
        code = rules.code[identity]
        if pos.played & rules.top_copy[code] & playable:
            played |= rules.top_copy[code]
            playable ^= rules.copies_and_next[code]
        for _copy in range(popcount(pos.discards & rules.copies[code])):
            discards |= one_copy(rules, ~discards, code)
    return (played == pos.played and playable == pos.playable and discards == pos.discards
            and not played & discards)


cdef inline bint count_out(const Rules* rules, CardSet* left, int code,
                           CardSet allowed) noexcept nogil:
    cdef CardSet card = one_copy(rules, left[0] & allowed, code) if code < 64 else 0
    left[0] ^= card
    return card != 0


cdef inline int fewest_cards(const Rules* rules, const Parade* pos) noexcept nogil:
    if rules.all_or_nothing and not deck_size(rules, pos):
        return 0
    return rules.hand_size - (pos.turns_left < rules.players)


cdef inline bint cards_are_ok(const Rules* rules, const Parade* pos) noexcept nogil:
    """Every card is in one place, and fits the hints about it."""
    cdef CardSet left = in_play(rules, pos)
    cdef int seat, slot, at, length
    cdef int hidden = 0
    cdef bint is_state = pos.turn.viewer == NOBODY
    for seat in range(rules.players):
        length = hand_length(pos, seat)
        if length > rules.hand_size or pos.hands[seat].codes >> (8 * length):
            return False
        if length < fewest_cards(rules, pos):
            return False
        for slot in range(length):
            if not is_state and code_at(pos, seat, slot) == 0:
                hidden += 1
            elif seat == pos.turn.viewer or not count_out(
                    rules, &left, code_at(pos, seat, slot),
                    slot_cards(rules, &pos.hands[seat], slot)):
                return False
    for at in range(rules.card_count):
        if is_state and at >= pos.drawn:
            if not count_out(rules, &left, pos.deck[at], rules.all_cards):
                return False
        elif pos.deck[at]:
            return False
    return popcount(left) == (0 if is_state else hidden + deck_size(rules, pos))


cdef inline bint is_ok(const Rules* rules, const Parade* pos) noexcept nogil:
    if not (counters_are_ok(rules, pos) and piles_are_ok(rules, pos) and cards_are_ok(rules, pos)):
        return False
    cdef Parade again = pos[0]
    if pos.turn.viewer == NOBODY or pos.turn.viewer == pos.turn.player:
        find_hintable(rules, &again)
    return again.hintable == pos.hintable and (
        pos.turn.end == end_of_game(rules, pos)
        or (end_may_be_hidden(rules, pos) and pos.turn.end in (PLAYING, STUCK)))
