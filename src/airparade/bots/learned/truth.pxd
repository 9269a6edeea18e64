# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The features of the value network, which sees every card. No choice of a move may use them, but
# in training and in worlds that a search has drawn.

from airparade.bots.expert.scene cimport Scene
from airparade.bots.learned.features cimport (
    Reading, SeenHand, add_seen_hand, class_of, height_of, read_seen_hand,
)
from airparade.bots.learned.layout cimport (
    DEPTHS, IN_DECK_ONCE, IN_DECK_TWICE, WITH_MOVER, WITH_NEXT, WITH_OTHER, TruthRows, layout,
)
from airparade.bots.learned.question cimport Cursor, add, add_if, end_input, end_shared
from airparade.engine.layer_table cimport Sparse
from airparade.native cimport (
    CardSet, Parade, Rules, cards_like, code_at, lowest_index, pop_lowest, rank_of, seat_after,
    suit_of,
)


cdef inline void add_whereabouts(const Reading* reading, const Parade* pos,
                                 Cursor* features) noexcept nogil:
    cdef const Scene* scene = &reading.scene
    cdef const Rules* rules = scene.board.rules
    cdef TruthRows* rows = &layout().truth
    cdef CardSet card
    cdef CardSet with_mover = 0
    cdef CardSet with_next = 0
    cdef CardSet needed = scene.board.needed & rules.top_copies
    cdef int next_seat = seat_after(rules, scene.mover, 1)
    cdef int slot, code, gap, place
    for slot in range(scene.own.slots):
        with_mover |= cards_like(rules, code_at(pos, scene.mover, slot))
    for slot in range(scene.hands[next_seat].slots):
        with_next |= cards_like(rules, code_at(pos, next_seat, slot))
    while needed:
        code = rules.sorted_deck[pop_lowest(&needed)]
        card = cards_like(rules, code)
        gap = rank_of(code) - height_of(reading, suit_of(code)) - 1
        place = lowest_index(
            ((card & with_mover) != 0) << WITH_MOVER | ((card & with_next) != 0) << WITH_NEXT
            | ((card & scene.in_sight) != 0) << WITH_OTHER
            | ((card & scene.board.last_copies) != 0) << IN_DECK_ONCE | 1 << IN_DECK_TWICE)
        add(features, &rows.place_gap_deck[place][gap][reading.deck])
        add(features, &rows.place_gap_rank[place][gap][rank_of(code)])


cdef inline void add_truth(const Reading* reading, const Parade* pos,
                           Sparse* inputs) noexcept nogil:
    """After `add_view`: the mover's cards and where the needed ones are, as shared rows. Then the
    one input that is blind to the deck's order."""
    cdef const Scene* scene = &reading.scene
    cdef Cursor features = Cursor(&inputs.rows[inputs.shared])
    cdef SeenHand own
    read_seen_hand(reading, pos, scene.mover, scene.in_sight, &own)
    add_seen_hand(reading, scene.mover, &own, &layout().truth.own, &features)
    add_whereabouts(reading, pos, &features)
    end_shared(inputs, &features)
    add(&features, &layout().truth.blind[reading.deck])
    end_input(inputs, &features)


cdef inline void add_deck_order(const Reading* reading, const Parade* pos,
                                Sparse* inputs) noexcept nogil:
    """A second input, with where each missing card first comes. The deck must be settled."""
    cdef const Scene* scene = &reading.scene
    cdef const Rules* rules = scene.board.rules
    cdef TruthRows* rows = &layout().truth
    cdef Cursor features = Cursor(&inputs.rows[inputs.ends[0]])
    cdef CardSet missing = scene.board.needed & ~scene.in_sight
    cdef int slot, at, code, depth, below, gap
    cdef bint is_first
    for slot in range(scene.own.slots):
        missing &= ~cards_like(rules, code_at(pos, scene.mover, slot))
    for at in range(pos.drawn, rules.card_count):
        code = pos.deck[at]
        depth = at - pos.drawn
        below = rules.card_count - 1 - at
        gap = max(rank_of(code) - height_of(reading, suit_of(code)) - 1, 0)
        is_first = (cards_like(rules, code) & missing) != 0
        missing &= ~cards_like(rules, code)
        add_if(&features, is_first,
               &rows.from_bottom_above[min(below, DEPTHS - 1)][rules.ranks - rank_of(code)])
        add_if(&features, is_first, &rows.from_top_gap[min(depth // 2, DEPTHS - 1)][gap])
        if depth < 2:
            add(&features, &rows.next_draws[depth][class_of(reading, scene.in_sight, code)])
    end_input(inputs, &features)
