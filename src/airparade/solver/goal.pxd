# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# A *goal* gives each pile a height to reach. It makes every card either wanted or junk, and
# lets a few counts show that a position cannot get there.

from libc.string cimport memset

from airparade.engine.bits cimport bit, lowest_index, pop_lowest, popcount, u8, u64
from airparade.engine.parade.position cimport Parade, code_at, pile
from airparade.engine.parade.view cimport needed_cards
from airparade.engine.rules cimport MAX_CARDS, MAX_CODES, MAX_SUITS, Rules
from airparade.engine.sets cimport CardSet


cdef enum Draw:
    NOT_IN_DECK = 255

cdef enum Seats:
    ANY_SEAT = 255


# Draws are numbered by the value of `drawn` after them, so 0 is "already out".
cdef struct Schedule:
    u8 next_draw[61][64]   # [drawn, code]
    u8 last_draw[MAX_CODES]
    u64 to_come[61]        # by drawn: a bit for each code that is still in the deck
    const u8* deck


cdef struct Goal:
    int heights[MAX_SUITS]
    int score
    CardSet cards
    u8 holders[MAX_CODES]  # the seats in whose hands a card counts; a narrower goal is found sooner


# Where each pile stands, and how high the discards still let it get.
cdef struct Heights:
    int low[MAX_SUITS]
    int high[MAX_SUITS]


cdef inline void find_heights(const Rules* rules, const Parade* pos,
                              Heights* heights) noexcept nogil:
    cdef CardSet possible = pos.played | (needed_cards(rules, pos) & rules.top_copies)
    cdef int suit
    for suit in range(rules.suits):
        heights.low[suit] = pile(rules, pos, suit)
        heights.high[suit] = popcount(possible & rules.cards_of_suits[bit(suit)])


cdef inline void find_schedule(const Rules* rules, const Parade* pos,
                               Schedule* schedule) noexcept nogil:
    cdef int at
    memset(schedule.next_draw[rules.card_count], NOT_IN_DECK, 64)
    memset(schedule.last_draw, 0, 64)
    schedule.to_come[rules.card_count] = 0
    schedule.deck = &pos.deck[0]
    for at in range(rules.card_count - 1, pos.drawn - 1, -1):
        schedule.to_come[at] = schedule.to_come[at + 1] | bit(pos.deck[at])
        schedule.next_draw[at] = schedule.next_draw[at + 1]
        schedule.next_draw[at][pos.deck[at]] = at + 1
        schedule.last_draw[pos.deck[at]] = max(schedule.last_draw[pos.deck[at]], at + 1)


cdef inline void complete_goal(const Rules* rules, Goal* goal) noexcept nogil:
    cdef int suit
    goal.score = goal.cards = 0
    for suit in range(rules.suits):
        goal.score += goal.heights[suit]
        goal.cards |= (rules.cards_of_suits[bit(suit)]
                       & rules.cards_of_ranks[bit(goal.heights[suit]) - 1])


cdef inline bint fill_goal(const Rules* rules, const Heights* heights, int first, int points,
                           Goal* goal) noexcept nogil:
    """Give so many points to the suits from `first` on, and the last suits as many as can be."""
    cdef int suit, extra
    for suit in range(first, rules.suits):
        points -= heights.low[suit]
    if points < 0:
        return False
    for suit in range(rules.suits - 1, first - 1, -1):
        extra = min(points, heights.high[suit] - heights.low[suit])
        goal.heights[suit] = heights.low[suit] + extra
        points -= extra
    complete_goal(rules, goal)
    return points == 0


cdef inline bint first_goal(const Rules* rules, const Heights* heights, int points,
                            Goal* goal) noexcept nogil:
    """Of the goals with that score, in the order of their heights. False if there is none."""
    return fill_goal(rules, heights, 0, points, goal)


cdef inline bint next_goal(const Rules* rules, const Heights* heights, Goal* goal) noexcept nogil:
    """The last suit that can takes a point from those after it. False if none can."""
    cdef int suit
    cdef int later = 0
    for suit in range(rules.suits - 1, -1, -1):
        if goal.heights[suit] < heights.high[suit]:
            goal.heights[suit] += 1
            if fill_goal(rules, heights, suit + 1, later - 1, goal):
                return True
            goal.heights[suit] -= 1
        later += goal.heights[suit]
    return False


cdef inline bint comes_too_late(const Rules* rules, const Schedule* schedule, int drawn,
                                int code) noexcept nogil:
    """For another card to follow it. Whoever draws the last card also has the last turn."""
    return schedule.next_draw[drawn][code] == rules.last_round_from and not rules.deck_plays


cdef inline bint within_reach(const Rules* rules, const Schedule* schedule, const Goal* goal,
                              const Parade* pos) noexcept nogil:
    """False only if the goal cannot be reached. A card is *ready* at the draw that brings it
    and all below it out."""
    cdef u8 holders[MAX_CARDS]
    cdef u8 ready_at[MAX_CODES]
    cdef u64 alone_with[64]    # by draw: a byte for each seat, counting cards that only it has
    cdef signed char kept[64]  # by draw: the change in the cards that must be held unplayed
    cdef u64 draws = 0
    cdef int seats, seat, slot, suit, rank, code, ready, last
    cdef int wanted = 0
    cdef int waiting = 0
    memset(holders, 0, 64)
    memset(kept, 0, 64)
    for seats in range(pos.turns_left):
        seat = rules.seat_at[pos.turn.player + seats]
        for slot in range(rules.hand_size):
            holders[code_at(pos, seat, slot)] |= 1 << seat
    for suit in range(rules.suits):
        ready = pos.drawn
        for rank in range(pile(rules, pos, suit) + 1, goal.heights[suit] + 1):
            code = (suit + 1) << 3 | rank
            last = max(schedule.last_draw[code], pos.drawn)
            holders[code] &= goal.holders[code]
            if not holders[code]:
                ready = max(ready, schedule.next_draw[pos.drawn][code])
                if rank < goal.heights[suit] and comes_too_late(rules, schedule, pos.drawn, code):
                    return False
            if ready == NOT_IN_DECK:
                return False
            if not draws >> ready & 1:
                draws |= bit(ready)
                ready_at[ready] = alone_with[ready] = 0
            ready_at[ready] += 1
            if last == pos.drawn and popcount(holders[code]) == 1:
                alone_with[ready] += bit(8 * lowest_index(holders[code]))
            if last < ready:
                kept[last] += 1
                kept[ready] -= 1
                waiting += 1
            wanted += 1
    if rules.all_or_nothing:
        return True
    if rules.deck_plays:   # the last card needs neither a slot nor a later turn
        return wanted <= rules.card_count - pos.drawn + pos.turns_left
    return (turns_suffice(rules, pos, draws, ready_at, alone_with, wanted)
            and (waiting < rules.players * rules.hand_size or room_suffices(rules, pos, kept)))


cdef inline bint turns_suffice(const Rules* rules, const Parade* pos, u64 draws, const u8* ready_at,
                               const u64* alone_with, int wanted) noexcept nogil:
    """After a draw there is one play for each later draw, and then one for each seat."""
    cdef u64 alone = 0
    cdef u64 rest = draws
    cdef int draw, seat, extra
    while rest:
        alone += alone_with[pop_lowest(&rest)]
    while draws:
        draw = pop_lowest(&draws)
        extra = 0
        for seat in range(rules.players):
            extra += max(<int><u8>(alone >> (8 * seat)) - 1, 0)
        if max(extra, wanted - pos.turns_left) > rules.card_count - draw:
            return False
        wanted -= ready_at[draw]
        alone -= alone_with[draw]
    return True


cdef inline bint room_suffices(const Rules* rules, const Parade* pos,
                               const signed char* kept) noexcept nogil:
    """No card can be drawn while every slot holds a last copy that cannot be played yet."""
    cdef int draw
    cdef int waiting = 0
    for draw in range(pos.drawn, rules.card_count):
        waiting += kept[draw]
        if waiting >= rules.players * rules.hand_size:
            return False
    return True
