# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The table as the mover sees it, and what the loss of a card would cost.

from airparade.bots.common cimport ONE_OVER, Board, narrowed, pace, read_board, surely_in
from airparade.bots.expert.conventions cimport (
    Agreed, HandBelief, coming_cards, find_queue, if_named, read_hand,
)
from airparade.bots.expert.weights cimport Weights
from airparade.engine.bits cimport low_bits
from airparade.engine.parade.cards cimport deck_play
from airparade.native cimport (
    ALL_OR_NOTHING, DECK_PLAYS, MAX_PARADE_SEATS, ActionMask, CardSet, Parade, Rules, all_if,
    cards_after, cards_like, cards_of_rank, code_at, deck_size, hints_left, legal_mask, lowest_code,
    player, popcount, rank_of, ranks, switches, unseen_by_both,
)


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
    CardSet opening        # playable, and a partner holds the card after it


cdef inline void look_at_partners(Scene* scene) noexcept nogil:
    cdef const Rules* rules = scene.board.rules
    cdef const HandBelief* hand
    cdef CardSet card
    cdef int seat, slot
    scene.in_sight = 0
    scene.twinned = 0
    for seat in range(rules.players):
        scene.promised[seat] = 0
        if seat == scene.mover:
            continue
        hand = &scene.hands[seat]
        for slot in range(hand.slots):
            card = cards_like(rules, code_at(scene.view, seat, slot))
            scene.twinned |= scene.in_sight & card
            scene.in_sight |= card
            scene.promised[seat] |= card & all_if(
                surely_in(hand.could[slot], coming_cards(&scene.board)))


cdef inline void look_at_piles(Scene* scene) noexcept nogil:
    cdef const Rules* rules = scene.board.rules
    cdef CardSet after
    cdef CardSet rest = scene.board.playable
    cdef int code
    scene.soon = 0
    scene.opening = 0
    while rest:
        code = lowest_code(rules, rest)
        rest ^= cards_like(rules, code)
        after = cards_after(rules, code)
        scene.soon |= after
        scene.opening |= cards_like(rules, code) & all_if((after & scene.in_sight) != 0)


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


cdef inline float loss_of(const Scene* scene, int code) noexcept nogil:
    """Of a card that the mover sees."""
    cdef const Board* board = &scene.board
    cdef const Weights* weights = scene.weights
    cdef CardSet card = cards_like(board.rules, code)
    cdef int above = ranks(board.rules) - rank_of(code)
    cdef float last = weights.last_copy + weights.last_copy_rank * above
    cdef float twin = (weights.twin + weights.twin_rank * above * (rank_of(code) > 1)
                       + weights.twin_playable * ((card & board.playable) != 0)
                       + weights.twin_soon * ((card & scene.soon) != 0)
                       + weights.twin_early * scene.deck_share)
    return (last * ((card & board.last_copies) != 0)
            + twin * ((card & board.needed & ~board.last_copies & ~scene.twinned) != 0))


cdef inline float expected_loss(const Scene* scene, CardSet cards) noexcept nogil:
    """Of one of these cards."""
    cdef const Board* board = &scene.board
    cdef const Weights* weights = scene.weights
    cdef CardSet twins = board.needed & ~board.last_copies & ~scene.in_sight
    cdef CardSet of_rank
    cdef int rank, above
    if not cards & board.needed:
        return 0
    cdef float loss = (weights.twin_playable * popcount(cards & twins & board.playable)
                       + weights.twin_soon * popcount(cards & twins & scene.soon))
    for rank in range(1, ranks(board.rules) + 1):
        of_rank = cards & cards_of_rank(board.rules, rank)
        above = ranks(board.rules) - rank
        loss += (popcount(of_rank & board.last_copies)
                 * (weights.last_copy + weights.last_copy_rank * above)
                 + popcount(of_rank & twins)
                 * (weights.twin + weights.twin_rank * above * (rank > 1)))
    return loss * ONE_OVER[popcount(cards)]
