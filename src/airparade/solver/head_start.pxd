# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# A bound that skips the early game. At some depth of the deck, the team gets a *head start*: every
# card that could be on a pile is there, every token is in hand, and the other wanted cards lie
# wherever suits best. If even that cannot reach the goal, nothing can. It so accounts at once for
# pace, for who holds the last cards, for room in the hands and for the hints that stalling needs.

from libc.string cimport memset

from airparade.engine.bits cimport bit, pop_lowest, popcount, u8, u64
from airparade.engine.parade.cards cimport RANKS, SUITS
from airparade.engine.parade.position cimport Parade, code_at, find_hintable, pile
from airparade.engine.rules cimport MAX_CODES, MAX_IDENTITIES, MAX_PARADE_SEATS, Rules
from airparade.solver.descent cimport GAVE_UP, REFUTED, Descent, descend
from airparade.solver.goal cimport NOT_IN_DECK


cdef struct HeadStart:
    Parade pos                     # a slot without a code holds junk
    u8 copies_out[MAX_CODES]
    u8 waiting[MAX_IDENTITIES]     # the wanted cards that are out, but cannot be played yet
    int count
    int held[MAX_PARADE_SEATS]


cdef inline void skip_to(const Descent* search, const Parade* start, int drawn,
                         HeadStart* head) noexcept nogil:
    cdef const Rules* rules = search.rules
    cdef Parade* pos = &head.pos
    cdef int seat, at, suit, rank, code
    memset(head, 0, sizeof(HeadStart))
    pos[0] = start[0]
    pos.drawn = drawn
    pos.hints = rules.max_hints
    for seat in range(rules.players):
        for at in range(rules.hand_size):
            head.copies_out[code_at(start, seat, at)] += 1
        pos.hands[seat].codes = 0
        pos.hands[seat].known[SUITS] = rules.unknown[SUITS]
        pos.hands[seat].known[RANKS] = rules.unknown[RANKS]
    for at in range(start.drawn, drawn):
        head.copies_out[start.deck[at]] += 1
    for suit in range(rules.suits):
        for rank in range(pile(rules, start, suit) + 1, search.goal.heights[suit] + 1):
            code = (suit + 1) << 3 | rank
            if not head.copies_out[code]:
                continue
            if pos.playable & rules.copies[code] and not is_only_just_drawn(start, head, code):
                pos.played |= rules.top_copy[code]
                pos.playable ^= rules.copies_and_next[code]
            else:
                head.waiting[head.count] = code
                head.count += 1


cdef inline bint is_only_just_drawn(const Parade* start, const HeadStart* head,
                                    int code) noexcept nogil:
    return head.copies_out[code] == 1 and start.deck[head.pos.drawn - 1] == code


cdef inline bint give(const Rules* rules, HeadStart* head, u64 seats, int code) noexcept nogil:
    """False if a hand overflows. Either way, `take` must follow."""
    cdef bint fits = True
    cdef int seat
    while seats:
        seat = pop_lowest(&seats)
        head.pos.hands[seat].codes = head.pos.hands[seat].codes << 8 | code
        head.held[seat] += 1
        fits &= head.held[seat] <= rules.hand_size
    return fits


cdef inline void take(HeadStart* head, u64 seats) noexcept nogil:
    cdef int seat
    while seats:
        seat = pop_lowest(&seats)
        head.pos.hands[seat].codes >>= 8
        head.held[seat] -= 1


cdef inline int try_every_mover(Descent* search, HeadStart* head) noexcept nogil:
    cdef int mover, found
    for mover in range(search.rules.players):
        head.pos.turn.player = mover
        find_hintable(search.rules, &head.pos)
        found = descend(search, &head.pos, 0)
        if found != REFUTED:
            return found
    return REFUTED


cdef inline int try_every_holder(Descent* search, HeadStart* head, int first) noexcept nogil:
    """Of the waiting cards from the `first` on. One that comes again need not be held at all."""
    if first == head.count:
        return try_every_mover(search, head)
    search.budget -= 1
    if search.budget < 0:
        return GAVE_UP
    cdef int code = head.waiting[first]
    cdef int fewest = search.schedule.next_draw[head.pos.drawn][code] == NOT_IN_DECK
    cdef int found = REFUTED
    cdef int seats
    for seats in range(<int>bit(search.rules.players) - 1, fewest - 1, -1):
        if popcount(seats) > head.copies_out[code]:
            continue
        if give(search.rules, head, seats, code):
            found = try_every_holder(search, head, first + 1)
        take(head, seats)
        if found != REFUTED:
            break
    return found


cdef inline int from_head_start(Descent* search, const Parade* start, int drawn) noexcept nogil:
    """The search must be RELAXED, and `drawn` past the start's."""
    cdef HeadStart head
    skip_to(search, start, drawn, &head)
    return try_every_holder(search, &head, 0)
