# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# A bound that skips the early game. Up to some depth of the deck the hands are a pool, and there
# the team gets a *head start*: every card that could be on a pile is there, every token is in hand,
# and the other wanted cards lie with whoever suits best and could have them. If even that cannot
# reach the goal, nothing can. It so accounts at once for pace, for who holds the last cards, for
# room in the hands and for the hints that stalling needs.

from libc.string cimport memset

from airparade.engine.bits cimport bit, has, hash_word, pop_lowest, scramble, u8, u64
from airparade.engine.parade.cards cimport RANKS, SUITS
from airparade.engine.parade.pool cimport Pool, playable_in, pool_key, without
from airparade.engine.parade.position cimport Parade, code_at, find_hintable
from airparade.engine.rules cimport MAX_CODES, MAX_PARADE_SEATS, Rules
from airparade.solver.descent cimport (
    GAVE_UP, REACHED, REFUTED, Descent, descend, has_failed, note_failure,
)
from airparade.solver.goal cimport ANY_SEAT
from airparade.solver.pool cimport after_a_draw, cards_to_let_go, pool_of, pool_reaches


cdef struct HeadStart:
    const Parade* start
    int drawn
    u8 may_hold[MAX_CODES]     # the seats that could have each card by then
    u8* holders                # those that do, once a way is found
    Parade pos                 # a slot without a code holds junk
    int held[MAX_PARADE_SEATS]


cdef inline void find_who_may_hold(const Rules* rules, HeadStart* head) noexcept nogil:
    cdef int seat, at
    memset(head.may_hold, 0, MAX_CODES)
    for seat in range(rules.players):
        for at in range(rules.hand_size):
            head.may_hold[code_at(head.start, seat, at)] |= bit(seat)
    for at in range(head.start.drawn, head.drawn):
        head.may_hold[head.start.deck[at]] = ANY_SEAT


cdef inline void lay_out(const Descent* search, HeadStart* head, u64 wanted) noexcept nogil:
    """The piles without the `wanted` cards, and hands of junk."""
    cdef const Rules* rules = search.rules
    cdef Parade* pos = &head.pos
    cdef u64 played = pool_of(rules, &search.goal, head.start).wanted & ~wanted
    cdef int seat, code
    pos[0] = head.start[0]
    pos.drawn = head.drawn
    pos.hints = rules.max_hints
    for seat in range(rules.players):
        head.held[seat] = 0
        pos.hands[seat].codes = 0
        pos.hands[seat].known[SUITS] = rules.unknown[SUITS]
        pos.hands[seat].known[RANKS] = rules.unknown[RANKS]
    while played:
        code = pop_lowest(&played)
        pos.played |= rules.top_copy[code]
        pos.playable ^= rules.copies_and_next[code]


cdef inline int try_every_mover(Descent* search, HeadStart* head) noexcept nogil:
    cdef int mover, found
    for mover in range(search.rules.players):
        head.pos.turn.player = mover
        find_hintable(search.rules, &head.pos)
        found = descend(search, &head.pos, 0)
        if found != REFUTED:
            return found
    return REFUTED


cdef inline int try_every_holder(Descent* search, HeadStart* head, u64 waiting) noexcept nogil:
    """Only one copy of a card is ever played, so one holder is enough."""
    if not waiting:
        return try_every_mover(search, head)
    search.budget -= 1
    if search.budget < 0:
        return GAVE_UP
    cdef const Rules* rules = search.rules
    cdef int code = pop_lowest(&waiting)
    cdef int first = scramble(search.variety + code) % rules.players
    cdef int seats, seat, found
    for seats in range(rules.players):
        seat = rules.seat_at[first + seats]
        if not has(head.may_hold[code], seat) or head.held[seat] == rules.hand_size:
            continue
        head.pos.hands[seat].codes = head.pos.hands[seat].codes << 8 | code
        head.held[seat] += 1
        found = try_every_holder(search, head, waiting)
        head.pos.hands[seat].codes >>= 8
        head.held[seat] -= 1
        if found == REACHED:
            head.holders[code] = bit(seat)
        if found != REFUTED:
            return found
    if has(search.schedule.to_come[head.drawn], code):
        return try_every_holder(search, head, waiting)
    return REFUTED


cdef inline int try_the_last_draw(Descent* search, HeadStart* head, Pool pool) noexcept nogil:
    cdef u64 playable = playable_in(pool)
    while playable:
        pool = without(pool, pop_lowest(&playable))
        playable = playable_in(pool)
    pool = after_a_draw(&search.schedule, pool)
    lay_out(search, head, pool.wanted)
    return try_every_holder(search, head, pool.held)


cdef inline int try_every_pool(Descent* search, HeadStart* head, Pool pool) noexcept nogil:
    cdef u64 key = scramble(hash_word(search.salt + head.drawn, pool_key(pool)))
    if has_failed(search, key, 0):
        return REFUTED
    if not pool_reaches(search.rules, &search.schedule, pool, search.pools):
        return REFUTED
    cdef u64 choices = cards_to_let_go(search.rules, &search.schedule, pool)
    cdef int found = REFUTED
    cdef Pool left
    while choices and found == REFUTED:
        left = without(pool, pop_lowest(&choices))
        if pool.drawn + 1 == head.drawn:
            found = try_the_last_draw(search, head, left)
        else:
            found = try_every_pool(search, head, after_a_draw(&search.schedule, left))
    if found == REFUTED:
        note_failure(search, key, 0)
    return found


cdef inline int from_head_start(Descent* search, const Parade* start, int drawn,
                                u8* holders) noexcept nogil:
    """The search must be RELAXED, with `pools`, and `drawn` past the start's.

    On REACHED, `holders` has for each code the seats that may hold it on the way that was found.
    """
    cdef HeadStart head
    head.start = start
    head.drawn = drawn
    head.holders = holders
    memset(holders, ANY_SEAT, MAX_CODES)
    find_who_may_hold(search.rules, &head)
    return try_every_pool(search, &head, pool_of(search.rules, &search.goal, start))
