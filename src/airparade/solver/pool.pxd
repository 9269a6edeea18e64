# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# A bound on room and pace, by the pool of all the hands. A play is always best there, and next to
# it dropping junk, so there is a choice only when every slot holds a wanted card.

from airparade.engine.bits cimport bit, has, pop_lowest, popcount, u64
from airparade.engine.parade.pool cimport Pool, playable_in, pool_key, without
from airparade.engine.parade.position cimport Parade, code_at, pile
from airparade.engine.rules cimport Rules
from airparade.solver.goal cimport Goal, Schedule, comes_too_late


cdef enum:
    JUNK = 0               # the code of no card
    POOLS_KEPT = 1 << 15


cdef inline Pool pool_of(const Rules* rules, const Goal* goal, const Parade* pos) noexcept nogil:
    cdef Pool pool = Pool(0, 0, pos.drawn)
    cdef int suit, seat, slot, played
    for suit in range(rules.suits):
        played = min(pile(rules, pos, suit), goal.heights[suit])
        pool.wanted |= (bit(goal.heights[suit]) - bit(played)) << ((suit + 1) << 3 | 1)
    for seat in range(rules.players):
        for slot in range(rules.hand_size):
            pool.held |= bit(code_at(pos, seat, slot))
    pool.held &= pool.wanted
    return pool


cdef inline u64 cards_to_let_go(const Rules* rules, const Schedule* schedule,
                                Pool pool) noexcept nogil:
    """The order of plays does not matter, so one of them stands for all."""
    cdef u64 playable = playable_in(pool)
    if playable:
        return playable & -playable
    if popcount(pool.held) < rules.players * rules.hand_size:
        return bit(JUNK)
    return pool.held & schedule.to_come[pool.drawn]


cdef inline Pool after_a_draw(const Schedule* schedule, Pool pool) noexcept nogil:
    pool.held |= bit(schedule.deck[pool.drawn]) & pool.wanted
    pool.drawn += 1
    return pool


cdef inline bint pool_reaches(const Rules* rules, const Schedule* schedule, Pool pool,
                              u64* answers) noexcept nogil:
    """False only if no real hands can. `answers` keeps POOLS_KEPT keys, each with its low bit."""
    if popcount(pool.wanted) > rules.card_count - pool.drawn + rules.players:
        return False
    if pool.drawn == rules.card_count:
        return pool.held == pool.wanted
    cdef int last = schedule.deck[rules.card_count - 1]
    if has(pool.wanted & ~pool.held & pool.wanted >> 1, last):
        if comes_too_late(rules, schedule, pool.drawn, last):
            return False
    cdef u64 key = pool_key(pool)
    cdef u64* answer = &answers[(key >> 1) % POOLS_KEPT]
    if answer[0] >> 1 == key >> 1:
        return answer[0] & 1
    cdef u64 choices = cards_to_let_go(rules, schedule, pool)
    cdef bint reaches = False
    cdef Pool after
    while choices and not reaches:
        after = after_a_draw(schedule, without(pool, pop_lowest(&choices)))
        reaches = pool_reaches(rules, schedule, after, answers)
    answer[0] = key >> 1 << 1 | reaches
    return reaches
