# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The rules of Walton-Rivers and others, "Evaluating and Modelling Hanabi-Playing Agents" (2017).
# Each adds the moves that it would choose among, or none if it does not apply.

from airparade.bots.slots cimport may_discard
from airparade.native cimport (
    HINT_RANK, HINT_SUIT, MAX_SLOTS, CardSet, Parade, Rules, SlotSet, booms, cards_held, cards_like,
    code_at, deck_size, discard, hint_rank, hint_suit, hints_left, named, needed_cards, pile, play,
    playable_cards, player, popcount, possible_cards, rank_of, ranks, seat_after, slots_named,
    slots_touched, suit_of, suits, unseen_by_both,
)


cdef struct Options:
    int count
    int actions[2 * MAX_SLOTS]


cdef struct Table:
    const Rules* rules
    const Parade* view
    int mover, slots
    CardSet playable, useless, unseen


ctypedef void (*Rule)(const Table*, Options*) noexcept nogil


cdef inline void add(Options* options, int action) noexcept nogil:
    options.actions[options.count] = action
    options.count += 1


cdef inline Table table_of(const Rules* rules, const Parade* view) noexcept nogil:
    cdef int mover = player(rules, view)
    return Table(rules, view, mover, cards_held(rules, view, mover), playable_cards(view),
                 ~needed_cards(rules, view), unseen_by_both(rules, view, mover, mover))


cdef inline int sure_slot(const Table* table, CardSet wanted) noexcept nogil:
    """The oldest slot that the hints alone show to be wanted, or -1."""
    cdef int slot
    for slot in range(table.slots):
        if not possible_cards(table.rules, table.view, table.mover, slot) & ~wanted:
            return slot
    return -1


cdef inline int likely_slot(const Table* table, CardSet wanted, int percent) noexcept nogil:
    """The slot likeliest to be wanted, counting the cards in sight, if it is likely enough."""
    cdef int slot
    cdef int best = -1
    cdef double chance
    cdef double highest = -1
    cdef CardSet cards
    for slot in range(table.slots):
        cards = table.unseen & possible_cards(table.rules, table.view, table.mover, slot)
        chance = 100 * popcount(cards & wanted) / <double>popcount(cards)
        if chance > highest:
            best = slot
            highest = chance
    return best if highest >= percent else -1


cdef inline void add_play(const Table* table, int slot, Options* options) noexcept nogil:
    if slot >= 0:
        add(options, play(table.rules, slot))


cdef inline void add_discard(const Table* table, int slot, Options* options) noexcept nogil:
    if slot >= 0 and may_discard(table.rules, table.view):
        add(options, discard(table.rules, slot))


cdef inline void play_if_certain(const Table* table, Options* options) noexcept nogil:
    cdef int slot
    for slot in range(table.slots):
        if named(table.rules, table.view, table.mover, slot) == 3 and (
                possible_cards(table.rules, table.view, table.mover, slot) & table.playable):
            add_play(table, slot, options)
            return


cdef inline void play_safe_card(const Table* table, Options* options) noexcept nogil:
    add_play(table, sure_slot(table, table.playable), options)


cdef inline void play_recklessly(const Table* table, Options* options) noexcept nogil:
    add_play(table, likely_slot(table, table.playable, 25), options)


cdef inline void play_probably_safe_card(const Table* table, Options* options) noexcept nogil:
    if booms(table.rules, table.view) > 1:
        add_play(table, likely_slot(table, table.playable, 60), options)


cdef inline void play_a_last_chance(const Table* table, Options* options) noexcept nogil:
    if booms(table.rules, table.view) > 1 and deck_size(table.rules, table.view) == 0:
        add_play(table, likely_slot(table, table.playable, 0), options)


cdef inline void osawa_discard(const Table* table, Options* options) noexcept nogil:
    add_discard(table, sure_slot(table, table.useless), options)


cdef inline void discard_surely_useless(const Table* table, Options* options) noexcept nogil:
    add_discard(table, likely_slot(table, table.useless, 100), options)


cdef inline void discard_probably_useless(const Table* table, Options* options) noexcept nogil:
    add_discard(table, likely_slot(table, table.useless, 0), options)


cdef inline void discard_oldest(const Table* table, Options* options) noexcept nogil:
    add_discard(table, 0, options)


cdef inline void discard_randomly(const Table* table, Options* options) noexcept nogil:
    cdef int slot
    for slot in range(table.slots):
        add_discard(table, slot, options)


cdef inline int hint_about(const Table* table, int ahead, int code, int kind) noexcept nogil:
    if kind == HINT_SUIT:
        return hint_suit(table.rules, ahead, suit_of(code))
    return hint_rank(table.rules, ahead, rank_of(code) - 1)


cdef inline int seats_to_tell(const Table* table) noexcept nogil:
    return table.rules.players - 1 if hints_left(table.rules, table.view, table.mover) else 0


cdef inline void tell_about(const Table* table, CardSet cards, int first_kind, int seats,
                            Options* options) noexcept nogil:
    """Name what is not yet named of the first such card, among so many seats after the mover."""
    cdef int ahead, seat, slot, code, kind
    for ahead in range(1, min(seats, seats_to_tell(table)) + 1):
        seat = seat_after(table.rules, table.mover, ahead)
        for slot in range(cards_held(table.rules, table.view, seat)):
            code = code_at(table.view, seat, slot)
            kind = first_kind
            if slots_named(table.view, seat, kind) >> slot & 1:
                kind = HINT_SUIT + HINT_RANK - kind
            if (cards_like(table.rules, code) & cards
                    and not slots_named(table.view, seat, kind) >> slot & 1):
                add(options, hint_about(table, ahead, code, kind))
                return


cdef inline void tell_playable_card(const Table* table, Options* options) noexcept nogil:
    tell_about(table, table.playable, HINT_RANK, table.rules.players, options)


cdef inline void tell_useless_card(const Table* table, Options* options) noexcept nogil:
    tell_about(table, table.useless, HINT_SUIT, table.rules.players, options)


cdef inline void tell_unknown(const Table* table, Options* options) noexcept nogil:
    tell_about(table, ~(<CardSet>0), HINT_SUIT, 1, options)


cdef inline void tell_randomly(const Table* table, Options* options) noexcept nogil:
    cdef int slot
    cdef int seat = seat_after(table.rules, table.mover, 1)
    for slot in range(cards_held(table.rules, table.view, seat) if seats_to_tell(table) else 0):
        add(options, hint_about(table, 1, code_at(table.view, seat, slot), HINT_SUIT))
        add(options, hint_about(table, 1, code_at(table.view, seat, slot), HINT_RANK))


cdef inline int kind_that_frees(const Table* table, int code, int told) noexcept nogil:
    """The kind of hint that would show a card to be played already, or -1."""
    cdef int suit
    cdef int height = pile(table.rules, table.view, suit_of(code))
    cdef int lowest = height
    for suit in range(suits(table.rules)):
        lowest = min(lowest, pile(table.rules, table.view, suit))
    if rank_of(code) > height:
        return -1
    if not told & 1 and (told or height == ranks(table.rules)):
        return HINT_SUIT
    return HINT_RANK if not told & 2 and (told or rank_of(code) <= lowest) else -1


cdef inline void tell_dispensable(const Table* table, Options* options) noexcept nogil:
    cdef int ahead, seat, slot, code, kind
    if hints_left(table.rules, table.view, table.mover) >= 4:
        return
    for ahead in range(1, seats_to_tell(table) + 1):
        seat = seat_after(table.rules, table.mover, ahead)
        for slot in range(cards_held(table.rules, table.view, seat)):
            code = code_at(table.view, seat, slot)
            kind = kind_that_frees(table, code, named(table.rules, table.view, seat, slot))
            if kind >= 0:
                add(options, hint_about(table, ahead, code, kind))
                return


cdef inline void tell_most_information(const Table* table, Options* options) noexcept nogil:
    """The hint that names the most that was not named before."""
    cdef int ahead, seat, slot, kind, hint
    cdef int most = 0
    cdef SlotSet news
    for ahead in range(1, seats_to_tell(table) + 1):
        seat = seat_after(table.rules, table.mover, ahead)
        for slot in range(cards_held(table.rules, table.view, seat)):
            for kind in range(HINT_SUIT, HINT_RANK + 1):
                hint = hint_about(table, ahead, code_at(table.view, seat, slot), kind)
                news = (slots_touched(table.rules, table.view, seat, hint)
                        & ~slots_named(table.view, seat, kind))
                if popcount(news) > most:
                    most = popcount(news)
                    options.count = 1
                    options.actions[0] = hint
