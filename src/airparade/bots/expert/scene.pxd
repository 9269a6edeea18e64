# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The table as the mover sees it, and what the loss of a card would cost.

from airparade.bots.common cimport ONE_OVER, Board, narrowed, pace, read_board, surely_in
from airparade.bots.expert.conventions cimport (
    Agreed, HandBelief, coming_cards, find_queue, if_named, read_hand,
)
from airparade.bots.expert.weights cimport Weights
from airparade.engine.bits cimport low_bits
from airparade.engine.parade.cards cimport deck_play
from airparade.engine.slots cimport (
    Cards, Ints, Reals, any_in, by_slot, count, count_in, each, from_bytes, less, only,
    share_of_one, to_reals, worth_if,
)
from airparade.native cimport (
    ALL_OR_NOTHING, DECK_PLAYS, MAX_PARADE_SEATS, MAX_SLOTS, ActionMask, CardSet, Parade, Rules,
    all_if, cards_after, cards_like, cards_of_rank, code_at, deck_size, hints_left, legal_mask,
    lowest_code, player, ranks, switches, unseen_by_both,
)


# A hand whose cards are known, in lanes.
cdef struct SeenCards:
    Ints codes
    Cards cards            # every copy of each


cdef struct Scene:
    Board board
    const Weights* weights
    const Parade* view
    int mover, pace, tokens
    ActionMask legal       # but for the moves with the deck's last card, which it never makes
    float deck_share
    HandBelief hands[MAX_PARADE_SEATS]
    HandBelief own         # with what the mover alone can tell
    CardSet promised[MAX_PARADE_SEATS]     # what each seat is about to play
    CardSet soon           # one step from playable
    CardSet in_sight       # held by a partner
    CardSet twinned        # twice by the partners, or by one and surely by the mover
    CardSet opening        # a partner holds the card after it


cdef inline void look_at_partners(Scene* scene) noexcept nogil:
    cdef const Rules* rules = scene.board.rules
    cdef const HandBelief* hand
    cdef CardSet card
    cdef int seat, slot, code
    scene.opening = 0
    scene.in_sight = 0
    scene.twinned = 0
    for seat in range(rules.players):
        scene.promised[seat] = 0
        if seat == scene.mover:
            continue
        hand = &scene.hands[seat]
        for slot in range(hand.slots):
            code = code_at(scene.view, seat, slot)
            card = cards_like(rules, code)
            scene.opening |= cards_like(rules, code - 1)
            scene.twinned |= scene.in_sight & card
            scene.in_sight |= card
            scene.promised[seat] |= card & all_if(
                surely_in(hand.could[slot], coming_cards(&scene.board)))


cdef inline void look_at_piles(Scene* scene) noexcept nogil:
    cdef const Rules* rules = scene.board.rules
    cdef CardSet tops = scene.board.playable & rules.top_copies
    scene.soon = 0
    while tops:
        scene.soon |= cards_after(rules, lowest_code(rules, tops))
        tops &= tops - 1


cdef inline void look_at_own_hand(Scene* scene) noexcept nogil:
    cdef const Rules* rules = scene.board.rules
    cdef CardSet unseen = unseen_by_both(rules, scene.view, scene.mover, scene.mover)
    cdef CardSet named
    cdef int slot
    scene.own = scene.hands[scene.mover]
    for slot in range(scene.own.slots):
        scene.own.could[slot] = narrowed(scene.own.could[slot], unseen)
        named = if_named(rules, scene.own.could[slot])
        scene.twinned |= named & scene.in_sight
        scene.promised[scene.mover] |= named & coming_cards(&scene.board)


cdef inline void look_around(const Rules* rules, const Parade* view, const Agreed* agreed,
                             const Weights* weights, Scene* scene) noexcept nogil:
    cdef int seat
    read_board(rules, view, &scene.board)
    scene.weights = weights
    scene.view = view
    scene.mover = player(rules, view)
    scene.pace = pace(rules, view, scene.board.needed)
    if switches(rules) & ALL_OR_NOTHING:   # no last round hurries the team
        scene.pace = rules.card_count
    scene.tokens = hints_left(rules, view, 0)
    scene.legal = legal_mask(rules, view)
    if switches(rules) & DECK_PLAYS:
        scene.legal &= low_bits(deck_play(rules))
    scene.deck_share = deck_size(rules, view) * ONE_OVER[rules.card_count]
    for seat in range(rules.players):
        read_hand(&scene.board, view, agreed, seat, NULL, &scene.hands[seat])
    find_queue(&scene.board, scene.hands)
    look_at_partners(scene)
    look_at_piles(scene)
    look_at_own_hand(scene)


cdef inline CardSet promised_by_others(const Scene* scene, int seat) noexcept nogil:
    cdef CardSet promised = 0
    cdef int other
    for other in range(scene.board.rules.players):
        promised |= scene.promised[other] & all_if(other != seat)
    return promised


cdef inline void see_hand(const Rules* rules, const Parade* pos, int seat,
                          SeenCards* seen) noexcept nogil:
    cdef CardSet copies[MAX_SLOTS]
    cdef int slot
    for slot in range(MAX_SLOTS):
        copies[slot] = cards_like(rules, code_at(pos, seat, slot))
    seen.cards = by_slot(copies)
    seen.codes = from_bytes(pos.hands[seat].codes)


cdef inline Ints ranks_of(Ints codes) noexcept nogil:
    return codes & 7


cdef inline Reals losses_of(const Scene* scene, const SeenCards* seen) noexcept nogil:
    cdef const Board* board = &scene.board
    cdef const Weights* weights = scene.weights
    cdef Ints rank = ranks_of(seen.codes)
    cdef Reals above = to_reals(ranks(board.rules) - rank)
    cdef Reals last = weights.last_copy + weights.last_copy_rank * above
    cdef Reals twin = (weights.twin + only(less(each(1), rank), weights.twin_rank * above)
                       + worth_if(any_in(seen.cards, board.playable), weights.twin_playable)
                       + worth_if(any_in(seen.cards, scene.soon), weights.twin_soon)
                       + weights.twin_early * scene.deck_share)
    return (only(any_in(seen.cards, board.last_copies), last)
            + only(any_in(seen.cards, board.needed & ~board.last_copies & ~scene.twinned), twin))


cdef inline Reals expected_losses(const Scene* scene, Cards cards) noexcept nogil:
    """Of one card from each set."""
    cdef const Board* board = &scene.board
    cdef const Weights* weights = scene.weights
    cdef CardSet twins = board.needed & ~board.last_copies & ~scene.in_sight
    cdef CardSet of_rank
    cdef float last, twin
    cdef int rank, above
    cdef Reals loss = (weights.twin_playable * count_in(cards, twins & board.playable)
                       + weights.twin_soon * count_in(cards, twins & scene.soon))
    for rank in range(1, ranks(board.rules) + 1):
        of_rank = cards_of_rank(board.rules, rank)
        above = ranks(board.rules) - rank
        last = weights.last_copy + weights.last_copy_rank * above
        twin = weights.twin + weights.twin_rank * above * (rank > 1)
        loss += (count_in(cards, of_rank & board.last_copies) * last
                 + count_in(cards, of_rank & twins) * twin)
    return loss * share_of_one(count(cards))


cdef inline Reals own_losses(const Scene* scene) noexcept nogil:
    return expected_losses(scene, by_slot(&scene.own.could[0]))
