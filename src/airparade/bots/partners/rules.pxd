# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The rules of Walton-Rivers and others, "Evaluating and Modelling Hanabi-Playing Agents" (2017).
# Each adds the moves that it would choose among, or none if it does not apply.

from airparade.bots.common cimport Board, may_discard, read_board, surely_in
from airparade.native cimport (
    HINT_RANK, HINT_SUIT, MAX_SLOTS, CardSet, Parade, Rules, SlotSet, booms, cards_held, cards_like,
    code_at, deck_size, discard, hint_rank, hint_suit, hints_left, named, pile, play, player,
    popcount, possible_cards, rank_of, ranks, seat_after, slots_named, slots_touched, suit_of,
    suits, unseen_by_both,
)


cdef enum Named:      # what the fact `named` gives
    SUIT_NAMED = 1
    RANK_NAMED = 2
    BOTH_NAMED = 3


cdef struct Options:
    int count
    int actions[2 * MAX_SLOTS]


cdef struct Scene:
    Board board
    const Parade* view
    int mover, slots
    CardSet unseen


ctypedef void (*Rule)(const Scene*, Options*) noexcept nogil


cdef inline void add(Options* options, int action) noexcept nogil:
    options.actions[options.count] = action
    options.count += 1


cdef inline void look_around(const Rules* rules, const Parade* view, Scene* scene) noexcept nogil:
    read_board(rules, view, &scene.board)
    scene.view = view
    scene.mover = player(rules, view)
    scene.slots = cards_held(rules, view, scene.mover)
    scene.unseen = unseen_by_both(rules, view, scene.mover, scene.mover)


cdef inline int sure_slot(const Scene* scene, CardSet wanted) noexcept nogil:
    """The oldest slot that the hints alone show to be wanted, or -1."""
    cdef int slot
    for slot in range(scene.slots):
        if surely_in(possible_cards(scene.board.rules, scene.view, scene.mover, slot), wanted):
            return slot
    return -1


cdef inline int likely_slot(const Scene* scene, CardSet wanted, int percent) noexcept nogil:
    """The slot likeliest to be wanted, counting the cards in sight, if it is likely enough."""
    cdef int slot
    cdef int best = -1
    cdef double chance
    cdef double highest = -1
    cdef CardSet cards
    for slot in range(scene.slots):
        cards = scene.unseen & possible_cards(scene.board.rules, scene.view, scene.mover, slot)
        chance = 100 * popcount(cards & wanted) / <double>popcount(cards)
        if chance > highest:
            best = slot
            highest = chance
    return best if highest >= percent else -1


cdef inline void add_play(const Scene* scene, int slot, Options* options) noexcept nogil:
    if slot >= 0:
        add(options, play(scene.board.rules, slot))


cdef inline void add_discard(const Scene* scene, int slot, Options* options) noexcept nogil:
    if slot >= 0 and may_discard(scene.board.rules, scene.view):
        add(options, discard(scene.board.rules, slot))


cdef inline void play_if_certain(const Scene* scene, Options* options) noexcept nogil:
    cdef const Rules* rules = scene.board.rules
    cdef int slot
    for slot in range(scene.slots):
        if (named(rules, scene.view, scene.mover, slot) == BOTH_NAMED
                and possible_cards(rules, scene.view, scene.mover, slot) & scene.board.playable):
            add_play(scene, slot, options)
            return


cdef inline void play_safe_card(const Scene* scene, Options* options) noexcept nogil:
    add_play(scene, sure_slot(scene, scene.board.playable), options)


cdef inline void play_recklessly(const Scene* scene, Options* options) noexcept nogil:
    add_play(scene, likely_slot(scene, scene.board.playable, 25), options)


cdef inline void play_probably_safe_card(const Scene* scene, Options* options) noexcept nogil:
    if booms(scene.board.rules, scene.view) > 1:
        add_play(scene, likely_slot(scene, scene.board.playable, 60), options)


cdef inline void play_a_last_chance(const Scene* scene, Options* options) noexcept nogil:
    if booms(scene.board.rules, scene.view) > 1 and deck_size(scene.board.rules, scene.view) == 0:
        add_play(scene, likely_slot(scene, scene.board.playable, 0), options)


cdef inline void osawa_discard(const Scene* scene, Options* options) noexcept nogil:
    add_discard(scene, sure_slot(scene, ~scene.board.needed), options)


cdef inline void discard_surely_useless(const Scene* scene, Options* options) noexcept nogil:
    add_discard(scene, likely_slot(scene, ~scene.board.needed, 100), options)


cdef inline void discard_probably_useless(const Scene* scene, Options* options) noexcept nogil:
    add_discard(scene, likely_slot(scene, ~scene.board.needed, 0), options)


cdef inline void discard_oldest(const Scene* scene, Options* options) noexcept nogil:
    add_discard(scene, 0, options)


cdef inline void discard_randomly(const Scene* scene, Options* options) noexcept nogil:
    cdef int slot
    for slot in range(scene.slots):
        add_discard(scene, slot, options)


cdef inline int hint_about(const Scene* scene, int ahead, int code, int kind) noexcept nogil:
    if kind == HINT_SUIT:
        return hint_suit(scene.board.rules, ahead, suit_of(code))
    return hint_rank(scene.board.rules, ahead, rank_of(code) - 1)


cdef inline int seats_to_tell(const Scene* scene) noexcept nogil:
    return scene.board.rules.players - 1 if hints_left(scene.board.rules, scene.view,
                                                       scene.mover) else 0


cdef inline void tell_about(const Scene* scene, CardSet cards, int first_kind, int seats,
                            Options* options) noexcept nogil:
    """Name what is not yet named of the first such card, among so many seats after the mover."""
    cdef int ahead, seat, slot, code, kind
    for ahead in range(1, min(seats, seats_to_tell(scene)) + 1):
        seat = seat_after(scene.board.rules, scene.mover, ahead)
        for slot in range(cards_held(scene.board.rules, scene.view, seat)):
            code = code_at(scene.view, seat, slot)
            kind = first_kind
            if slots_named(scene.view, seat, kind) >> slot & 1:
                kind = HINT_SUIT + HINT_RANK - kind
            if (cards_like(scene.board.rules, code) & cards
                    and not slots_named(scene.view, seat, kind) >> slot & 1):
                add(options, hint_about(scene, ahead, code, kind))
                return


cdef inline void tell_playable_card(const Scene* scene, Options* options) noexcept nogil:
    tell_about(scene, scene.board.playable, HINT_RANK, scene.board.rules.players, options)


cdef inline void tell_useless_card(const Scene* scene, Options* options) noexcept nogil:
    tell_about(scene, ~scene.board.needed, HINT_SUIT, scene.board.rules.players, options)


cdef inline void tell_unknown(const Scene* scene, Options* options) noexcept nogil:
    tell_about(scene, ~(<CardSet>0), HINT_SUIT, 1, options)


cdef inline void tell_randomly(const Scene* scene, Options* options) noexcept nogil:
    cdef int slot
    cdef int seat = seat_after(scene.board.rules, scene.mover, 1)
    if not seats_to_tell(scene):
        return
    for slot in range(cards_held(scene.board.rules, scene.view, seat)):
        add(options, hint_about(scene, 1, code_at(scene.view, seat, slot), HINT_SUIT))
        add(options, hint_about(scene, 1, code_at(scene.view, seat, slot), HINT_RANK))


cdef inline int kind_that_frees(const Scene* scene, int code, int told) noexcept nogil:
    """The kind of hint that would show a card to be played already, or -1."""
    cdef int suit
    cdef int height = pile(scene.board.rules, scene.view, suit_of(code))
    cdef int lowest = height
    for suit in range(suits(scene.board.rules)):
        lowest = min(lowest, pile(scene.board.rules, scene.view, suit))
    if rank_of(code) > height:
        return -1
    if not told & SUIT_NAMED and (told or height == ranks(scene.board.rules)):
        return HINT_SUIT
    return HINT_RANK if not told & RANK_NAMED and (told or rank_of(code) <= lowest) else -1


cdef inline void tell_dispensable(const Scene* scene, Options* options) noexcept nogil:
    cdef int ahead, seat, slot, code, kind
    if hints_left(scene.board.rules, scene.view, scene.mover) >= 4:
        return
    for ahead in range(1, seats_to_tell(scene) + 1):
        seat = seat_after(scene.board.rules, scene.mover, ahead)
        for slot in range(cards_held(scene.board.rules, scene.view, seat)):
            code = code_at(scene.view, seat, slot)
            kind = kind_that_frees(scene, code, named(scene.board.rules, scene.view, seat, slot))
            if kind >= 0:
                add(options, hint_about(scene, ahead, code, kind))
                return


cdef inline void tell_most_information(const Scene* scene, Options* options) noexcept nogil:
    """The hint that names the most that was not named before."""
    cdef int ahead, seat, slot, kind, hint
    cdef int most = 0
    cdef SlotSet news
    for ahead in range(1, seats_to_tell(scene) + 1):
        seat = seat_after(scene.board.rules, scene.mover, ahead)
        for slot in range(cards_held(scene.board.rules, scene.view, seat)):
            for kind in range(HINT_SUIT, HINT_RANK + 1):
                hint = hint_about(scene, ahead, code_at(scene.view, seat, slot), kind)
                news = (slots_touched(scene.board.rules, scene.view, seat, hint)
                        & ~slots_named(scene.view, seat, kind))
                if popcount(news) > most:
                    most = popcount(news)
                    options.count = 1
                    options.actions[0] = hint
