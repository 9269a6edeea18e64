"""How lucky a game's cards were, by a value network. It averages to nothing for any policy.

The idea is that of control variates in poker (Zinkevich and others, 2006; Burch and others, 2018).
"""

from libc.string cimport memset

from airparade._core cimport Lineup, PositionBase, moves_up_to, position_of, read_seed
from airparade.engine.abi cimport ap_position
from airparade.engine.bits cimport u64, u8
from airparade.engine.parade.position cimport Parade, deck_size, put_on_top, settle_deck
from airparade.engine.rng cimport Random, rng_new, rng_next
from airparade.engine.rules cimport MAX_IDENTITIES, PARADE, Move, Rules
from airparade.engine.team cimport Team

cdef int OTHER_DEALS = 64      # that a deal is held against


cdef double value_of_deal(const Team* team, const char* memory, u64 seed) noexcept nogil:
    cdef ap_position pos
    team.rules.call.new_game(team.rules, &pos, seed)
    return team.rules.call.estimate(team, memory, &pos)


cdef double luck_of_deal(const Team* team, const char* memory, u64 seed) noexcept nogil:
    cdef Random rng = rng_new(~seed)
    cdef double total = 0
    cdef int _deal
    for _deal in range(OTHER_DEALS):
        total += value_of_deal(team, memory, rng_next(&rng))
    return value_of_deal(team, memory, seed) - total / OTHER_DEALS


cdef double luck_of_draw(const Team* team, const char* memory_after, const Parade* before,
                         int action) noexcept nogil:
    """The value after the card that came, less its mean over those that could have."""
    cdef const Rules* rules = team.rules
    cdef u8 copies[MAX_IDENTITIES]
    cdef Parade after
    cdef double value
    cdef double luck = 0
    cdef int at, identity
    memset(copies, 0, sizeof(copies))
    for at in range(before.drawn, rules.card_count):
        copies[rules.identity[before.deck[at]]] += 1
    for identity in range(rules.identities):
        if not copies[identity]:
            continue
        after = before[0]
        put_on_top(rules, &after, identity)
        rules.call.apply(rules, &after, action)
        value = rules.call.estimate(team, memory_after, &after)
        luck -= value * copies[identity] / deck_size(rules, before)
        if identity == rules.identity[before.deck[before.drawn]]:
            luck += value
    return luck


cdef double luck_of_game(const Team* team, char* memory, u64 seed, const Move* moves,
                         int turns) except? -1 nogil:
    cdef const Rules* rules = team.rules
    cdef Parade pos, before
    cdef Move made
    cdef int turn
    cdef double luck = luck_of_deal(team, memory, seed)
    if rules.kind != PARADE:       # Tower draws no cards
        return luck
    rules.call.new_game(rules, &pos, seed)
    settle_deck(rules, &pos)
    for turn in range(turns):
        before = pos
        if rules.call.advance(team, memory, &pos, moves[turn].action, &made) < 0:
            raise ValueError("this game was not dealt from that seed")
        if pos.drawn > before.drawn:
            luck += luck_of_draw(team, memory, &before, made.action)
    return luck


def luck(Lineup judge not None, PositionBase end not None, seed):
    """In points, of a game from `new(seed)`. Every seat of `judge` needs a value network."""
    cdef const Team* team = judge.full_team()
    cdef int seat
    position_of(end)
    judge.game.check_same(end.own_game)
    for seat in range(team.rules.players):
        if team.player[seat].insight == NULL:
            raise TypeError(f"the policy at seat {seat} has no value network")
    cdef bytes history = moves_up_to(end.last)
    cdef const Move* moves = <const Move*><char*>history
    cdef int turns = len(history) // sizeof(Move)
    cdef bytearray room = bytearray(team.memory_size)
    cdef char* memory = room
    cdef u64 deal = read_seed(seed)
    cdef double points
    with nogil:
        points = luck_of_game(team, memory, deal, moves, turns)
    return points
