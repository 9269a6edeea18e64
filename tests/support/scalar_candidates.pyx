# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
"""The candidates of `learned`, a slot and a hint at a time. The package does this in lanes."""

from libc.string cimport memset

from airparade.bots.common cimport (
    ONE_OVER, OUT_OF_THE_QUESTION, Board, Choice, clamp, narrowed, odds, seems_inverted, surely_in,
)
from airparade.bots.expert.conventions cimport (
    Context, HandBelief, as_believed, coming_cards, context_of, highest_index, may_raise_alarm,
)
from airparade.bots.expert.scene cimport Scene, look_around, promised_by_others
from airparade.bots.expert.strategy cimport (
    UNSURE, best_discard, best_play, discard_price, pick, play_worths, risk_of_last_boom,
    thinks_of_hints, token_price,
)
from airparade.bots.expert.weights cimport Weights
from airparade.bots.learned.features cimport Memory, last_move_term, observe
from airparade.bots.learned.layout cimport (
    A_BET, A_DISCARD, A_RANK_HINT, A_SUIT_HINT, A_SURE_PLAY, FEW, HINTED_MOVER, CardRows, HintRows,
    MoveKind, MoveRows, OwnRows, SeenRows, TableRows, layout,
)
from airparade.bots.learned.question cimport Choices, Cursor, add, add_if, end_input, end_shared
from airparade.bots.learned.terms cimport (
    BELIEFS, CHOP, CLAIMED_CARD, FINE_ODDS, FIRST_NEEDED, KEPT, LIVES, NO_CLASS, NOT_KEPT, ODDS,
    SECOND_CHOP, TOKENS, WORTHS, deck_term, pace_term,
)
from airparade.engine.bits cimport bit
from airparade.engine.layer_table cimport Sparse
from airparade.engine.rules cimport MAX_SUITS
from airparade.engine.slots cimport real_lane_of
from airparade.native cimport (
    DISCARD, HINT_RANK, MAX_ACTIONS, MAX_PARADE_SEATS, MAX_SLOTS, PLAY, ActionMask, CardSet, Move,
    Parade, Rules, SlotSet, action_kind, action_slot, action_towards, action_value, all_if, booms,
    cards_after, cards_like, cards_of_rank, cards_touched, code_at, deck_size, discard, hint_rank,
    hint_suit, inverted_cards, load_history, load_view, lowest_code, lowest_index, named, pile,
    play, pop_lowest, popcount, rank_hints, rank_of, ranks, rules_of, seat_after, slots_touched,
    suit_hints, suit_of, turns_left,
)

import airparade as ap

cdef Weights EXPERT = ap.bot("expert").parameters
cdef float BOOM_BY_DISCARD = 4
cdef float EXPERTS_CHOICE = 2.5
cdef float PRIOR_PER_POINT = 3
cdef float LOWEST_PRIOR = -11
cdef float LEAST_ODDS = 0.3
cdef float ONE = 1     # a plain 1 would make a sum a double
cdef float TWO = 2
cdef float MISS = 3.5
cdef float LAST_MISS = 8
cdef int LAST_CARDS = 4
cdef int[7] WIDTH_TERMS = [0, 0, 1, 2, 2, 2, 3]
TABLE_ROWS = sizeof(TableRows)


cdef void promise(const Board* board, HandBelief* hand, int slot,
                  CardSet cards) noexcept nogil:
    """A card is one of these, and is not inverted unless it must be."""
    hand.could[slot] = narrowed(hand.could[slot] & cards, ~inverted_cards(board.rules))


cdef int point_at_untouchable(const Board* board, const Context* context, int hint,
                              SlotSet touched, SlotSet coming,
                              HandBelief* hand) noexcept nogil:
    """A hint with no other meaning points at the next older card that could be such a one. It
    counts from its newest card, or if it touches none, from a slot that its value names."""
    cdef int start, step, slot
    if not context.untouchable or not hand.slots:
        return -1
    if touched:
        start = highest_index(touched)
    else:
        start = hand.slots - 1 - action_value(board.rules, hint) % hand.slots
    for step in range(hand.slots):
        slot = (start + hand.slots - step) % hand.slots
        if hand.could[slot] & context.untouchable and not coming >> slot & 1:
            promise(board, hand, slot, context.untouchable)
            hand.kept |= 1 << slot
            return slot
    return -1


cdef int hear(const Board* board, const Context* context, int hint, SlotSet touched,
              HandBelief* hand) noexcept nogil:
    """Apply a hint's plain words and then its meaning. The slot that it is about, or -1."""
    cdef CardSet hinted = cards_touched(board.rules, hint)
    cdef SlotSet fresh = touched & ~hand.kept
    cdef SlotSet coming = 0
    cdef SlotSet hopeful = 0
    cdef int slot
    for slot in range(hand.slots):
        hand.could[slot] &= hinted ^ ~all_if(touched >> slot & 1)
        coming |= surely_in(hand.could[slot], coming_cards(board)) << slot
        hopeful |= ((hand.could[slot] & board.next) != 0) << slot
    hand.kept |= touched
    if coming & ~context.coming:
        return -1      # it has shown a play by itself
    if context.is_stall:
        return -1
    if (action_kind(board.rules, hint) == HINT_RANK and fresh >> context.chop & 1
            and not context.useless
            and hand.could[context.chop] & context.worth_saving & ~board.next):
        hand.could[context.chop] &= context.worth_saving | board.next
        return context.chop
    hopeful &= touched & ~coming
    if not hopeful:
        return point_at_untouchable(board, context, hint, touched, coming, hand)
    slot = highest_index(hopeful & fresh or hopeful)
    promise(board, hand, slot, board.next)
    return slot


cdef float loss_of(const Scene* scene, int code) noexcept nogil:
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


cdef float expected_loss(const Scene* scene, CardSet cards) noexcept nogil:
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


cdef float discard_worth(const Scene* scene, Choice best, int slot) noexcept nogil:
    """Any slot's, beside the `best` discard."""
    if discard(scene.board.rules, slot) == best.action:
        return best.worth
    cdef float loss = expected_loss(scene, scene.own.could[slot]) + risk_of_last_boom(scene, slot)
    return min(best.worth, -loss - discard_price(scene))


# A partner's card, and what it is worth that they play, keep or know it.
cdef struct Stake:
    CardSet card, knowing
    float of_play, of_knowing, of_keeping, loss


# A partner, with all that the hints to them have in common.
cdef struct Target:
    int seat
    ActionMask hints       # the legal ones
    const HandBelief* hand
    Context context
    Stake stakes[MAX_SLOTS + 2]    # two empty ones follow, for a hand without a chop
    CardSet promised       # about to be played by another seat
    float share            # of a gain, which is less for a later seat
    float before           # the prospect of their hand without a hint


cdef void find_stakes(const Scene* scene, Target* target) noexcept nogil:
    cdef const Board* board = &scene.board
    cdef const Weights* weights = scene.weights
    cdef Stake* stake
    cdef int slot, code
    cdef CardSet card
    cdef bint is_last_copy
    for slot in range(target.hand.slots):
        stake = &target.stakes[slot]
        code = code_at(scene.view, target.seat, slot)
        card = cards_like(board.rules, code)
        is_last_copy = (card & board.last_copies) != 0
        stake.card = card
        stake.loss = loss_of(scene, code)
        stake.of_play = (weights.low_rank * (3 - rank_of(code)) + weights.opens_next
                         * ((cards_after(board.rules, code) & scene.in_sight) != 0))
        stake.of_keeping = weights.touches_last_copy * is_last_copy
        if not card & board.needed or card & target.promised:
            stake.knowing = ~board.needed
            stake.of_knowing = weights.suspects_useless
            stake.of_keeping = -weights.touches_useless
        elif card & board.playable:
            stake.knowing = board.playable
            stake.of_knowing = weights.knows_playable
        else:
            stake.knowing = card
            stake.of_knowing = weights.knows_soon if card & scene.soon else weights.knows_needed
            stake.of_knowing += weights.knows_last_copy * is_last_copy
            stake.of_keeping -= weights.touches_far * (not card & (scene.soon | board.last_copies))
    target.stakes[target.hand.slots].loss = 0
    target.stakes[target.hand.slots + 1].loss = 0


cdef SlotSet mistaken_slots(const Rules* rules, const Target* target,
                            const HandBelief* hand) noexcept nogil:
    """Those whose holder is wrong about whether they are inverted."""
    cdef SlotSet mistaken = 0
    cdef bint is_inverted
    cdef int slot
    for slot in range(hand.slots):
        is_inverted = seems_inverted(rules, target.stakes[slot].card)
        if seems_inverted(rules, hand.could[slot]) != is_inverted:
            mistaken |= 1 << slot
    return mistaken


cdef float cost_of_mistakes(const Scene* scene, const Target* target, SlotSet mistaken,
                            SlotSet coming, SlotSet useless, int chop) noexcept nogil:
    """A mistaken play throws its card away, and a mistaken discard booms."""
    cdef const Weights* weights = scene.weights
    cdef float boom = BOOM_BY_DISCARD if scene.view.booms > 1 else weights.last_boom
    cdef float cost = 0
    if mistaken & coming:
        cost += weights.misplay
    if mistaken & useless:
        cost += 2 * weights.misplay
    if mistaken >> chop & 1 and not target.stakes[chop].card & scene.board.playable:
        cost += boom * (weights.loss_later if coming & ~mistaken or useless else 1)
    return cost


cdef float prospect_of(const Scene* scene, const Target* target, const HandBelief* hand,
                       bint tokens_spent) noexcept nogil:
    cdef const Board* board = &scene.board
    cdef const Weights* weights = scene.weights
    cdef const Stake* stakes = &target.stakes[0]
    cdef CardSet cards, card
    cdef CardSet taken = target.promised
    cdef SlotSet coming = 0
    cdef SlotSet useless = 0
    cdef int slot
    cdef int misread = 0
    cdef bint plays = False
    cdef float worth = 0
    for slot in range(hand.slots):
        cards = hand.could[slot]
        coming |= surely_in(cards, coming_cards(board)) << slot
        useless |= surely_in(cards, ~board.needed) << slot
        misread += not cards & stakes[slot].card
        worth += (stakes[slot].of_knowing * odds(cards, stakes[slot].knowing)
                  + stakes[slot].of_keeping * ((hand.kept & ~useless) >> slot & 1))
    worth -= weights.misread * misread
    cdef SlotSet spare = ~hand.kept & ~useless
    cdef int chop = lowest_index(spare)
    cdef SlotSet mistaken
    if inverted_cards(board.rules):
        mistaken = mistaken_slots(board.rules, target, hand)
        worth -= cost_of_mistakes(scene, target, mistaken, coming, useless, chop)
        coming &= ~mistaken
    while coming:
        slot = lowest_index(coming)
        coming &= coming - 1
        card = stakes[slot].card
        if not card & coming_cards(board):
            worth -= weights.misplay
        elif card & taken:
            worth -= weights.duplicate
        elif surely_in(hand.could[slot], board.playable):
            worth += stakes[slot].of_play + (weights.further_play if plays else weights.first_play)
            plays = True
            taken |= card
        else:
            worth += stakes[slot].of_play + weights.queued_play
            taken |= card
    cdef int second_chop = lowest_index(spare & (spare - 1))
    cdef float later = weights.loss_without_tokens * tokens_spent
    if plays:
        worth -= (weights.loss_later + later) * stakes[chop].loss * (useless == 0)
    elif useless:
        worth -= (weights.loss_after_useless + later) * stakes[chop].loss
    else:
        worth -= stakes[chop].loss + (weights.loss_second + later) * stakes[second_chop].loss
        worth -= weights.locked * (chop == hand.slots)
    return worth + weights.knows_useless * (useless != 0)


cdef void aim_at(const Scene* scene, int ahead, Target* target) noexcept nogil:
    """The partner so many seats after the mover."""
    cdef const Rules* rules = scene.board.rules
    cdef ActionMask every_suit = (<ActionMask>1 << suit_hints(rules)) - 1
    cdef ActionMask every_rank = (<ActionMask>1 << rank_hints(rules)) - 1
    cdef int _between
    target.seat = seat_after(rules, scene.mover, ahead)
    target.hints = scene.legal & (
        every_suit << hint_suit(rules, ahead, 0) | every_rank << hint_rank(rules, ahead, 0))
    target.hand = &scene.hands[target.seat]
    target.context = context_of(&scene.board, target.hand, scene.view.hints)
    target.promised = promised_by_others(scene, target.seat)
    target.share = ahead < turns_left(rules, scene.view)
    for _between in range(1, ahead):
        target.share *= scene.weights.later_seat
    find_stakes(scene, target)
    target.before = prospect_of(scene, target, target.hand, False)


# What a hint does to its target's belief.
cdef struct Heard:
    HandBelief hand
    SlotSet touched
    int focus      # the slot that it is about, or -1
    float gain     # whichever seat it goes to


cdef float hint_worth(const Scene* scene, const Target* target, int hint,
                      Heard* heard) noexcept nogil:
    """Before the price of its token."""
    heard.hand = target.hand[0]
    heard.touched = slots_touched(scene.board.rules, scene.view, target.seat, hint)
    heard.focus = hear(&scene.board, &target.context, hint, heard.touched, &heard.hand)
    if heard.focus >= 0 and not heard.hand.could[heard.focus] & target.stakes[heard.focus].card:
        heard.gain = -scene.weights.misread - scene.weights.misplay
        return heard.gain
    heard.gain = prospect_of(scene, target, &heard.hand, scene.tokens == 1) - target.before
    return max(heard.gain, 0) * target.share + min(heard.gain, 0)


# The sets that a belief is held against.
cdef struct Yardsticks:
    CardSet playable, coming, next, needed, last_copies, lower_copies, top_copies


# A hand, slot by slot and as a whole.
cdef struct HandTerms:
    int belief[MAX_SLOTS]
    int keep[MAX_SLOTS]
    int width[MAX_SLOTS]
    int status
    int chop           # its slot; the number of slots if every card is kept


cdef int odds_term(CardSet cards, CardSet wanted, int terms) noexcept nogil:
    """The first term for none, the last for all, and even steps between."""
    return (<int>(odds(cards, wanted) * (terms - <float>2.001)) + ((cards & wanted) != 0)
            + (surely_in(cards, wanted) & (cards != 0)))


cdef int worth_term(float worth) noexcept nogil:
    """Steps of half a point, with the middle term from 0 on."""
    return clamp(<int>(TWO * max(worth, <float>-WORTHS) + <float>(WORTHS // 2)), 0, WORTHS - 1)


cdef Yardsticks yardsticks_of(const Board* board) noexcept nogil:
    cdef CardSet tops = board.rules.top_copies
    return Yardsticks(board.playable, coming_cards(board), board.next, board.needed,
                      board.last_copies, ~tops, tops)


cdef int belief_term(const Yardsticks* sets, CardSet cards) noexcept nogil:
    """The first of these that holds, or else the term after them."""
    cdef int holding = (
        surely_in(cards, sets.playable)
        | surely_in(cards, sets.coming) << 1
        | surely_in(cards, ~sets.needed) << 2
        | surely_in(cards, sets.last_copies) << 3
        | surely_in(cards, sets.playable | ~sets.needed) << 4
        | surely_in(cards, sets.needed & ~sets.next) << 5
        | surely_in(cards, ~sets.next) << 6
        | (2 * popcount(cards & sets.next) >= popcount(cards)) << 7)
    return lowest_index(holding | 1 << (BELIEFS - 1))


cdef int width_term(const Yardsticks* sets, CardSet cards) noexcept nogil:
    """By how many identities a card could be. A lower copy carries into its identity's top one."""
    cdef CardSet carried = (cards & sets.lower_copies) + sets.lower_copies
    return WIDTH_TERMS[min(popcount((cards | carried) & sets.top_copies), 6)]


cdef void read_terms(const Yardsticks* sets, const HandBelief* hand,
                     HandTerms* terms) noexcept nogil:
    cdef SlotSet spare = ~hand.kept
    cdef int slot
    cdef int plays = 0
    cdef bint has_useless = False
    cdef int keeps[MAX_SLOTS + 2]
    terms.chop = lowest_index(spare)
    for slot in range(MAX_SLOTS):
        keeps[slot] = NOT_KEPT * (spare >> slot & 1)
    keeps[terms.chop] = CHOP
    keeps[lowest_index(spare & (spare - 1))] = SECOND_CHOP
    for slot in range(hand.slots):
        terms.belief[slot] = belief_term(sets, hand.could[slot])
        terms.width[slot] = width_term(sets, hand.could[slot])
        terms.keep[slot] = keeps[slot]
        plays += surely_in(hand.could[slot], sets.playable)
        has_useless |= surely_in(hand.could[slot], ~sets.needed)
    terms.status = 4 * min(plays, 2) + 2 * has_useless + (terms.chop == hand.slots)


cdef int class_of(const Scene* scene, const int* heights, CardSet twinned,
                  int code) noexcept nogil:
    """Useless; claimed; or by how far it is from playable, and how many copies there are."""
    cdef const Board* board = &scene.board
    cdef CardSet card = cards_like(board.rules, code)
    cdef int gap = rank_of(code) - heights[suit_of(code)] - 1
    cdef int distance = 1 + min(gap, 3) if not card & board.next else gap > 0
    cdef int scarcity = ((card & board.last_copies) != 0) + 2 * (
        (card & twinned & ~board.last_copies) != 0)
    cdef int needed_class = CLAIMED_CARD if card & board.claimed else (
        FIRST_NEEDED + 3 * distance + scarcity)
    return needed_class * ((card & board.needed) != 0)


cdef int known_rank(const Rules* rules, CardSet cards) noexcept nogil:
    """0 if they have several."""
    cdef int rank = max(rank_of(lowest_code(rules, cards | bit(rules.card_count - 1))), 1)
    return rank * surely_in(cards, cards_of_rank(rules, rank))


cdef struct SeenHand:
    HandTerms terms
    int codes[MAX_SLOTS]
    int classes[MAX_SLOTS + 1]     # NO_CLASS follows the last card


cdef struct Reading:
    Scene scene
    Yardsticks sets
    int heights[MAX_SUITS]
    int tokens, lives, deck, pace, last_move
    SlotSet hinted         # the mover's
    HandTerms own          # with what the mover alone can tell
    int public_belief[MAX_SLOTS]
    SeenHand partners[MAX_PARADE_SEATS - 1]


cdef void read_seen_hand(const Reading* reading, const Parade* pos, int seat,
                         CardSet twinned, SeenHand* seen) noexcept nogil:
    cdef const HandBelief* hand = &reading.scene.hands[seat]
    cdef int slot
    read_terms(&reading.sets, hand, &seen.terms)
    for slot in range(hand.slots):
        seen.codes[slot] = code_at(pos, seat, slot)
        seen.classes[slot] = class_of(
            &reading.scene, &reading.heights[0], twinned, seen.codes[slot])
    seen.classes[hand.slots] = NO_CLASS


cdef void read_view(const Rules* rules, const Parade* view, const Memory* memory,
                    const Weights* weights, Reading* reading) noexcept nogil:
    cdef Scene* scene = &reading.scene
    cdef int suit, slot, ahead
    look_around(rules, view, &memory.agreed, weights, scene)
    reading.sets = yardsticks_of(&scene.board)
    for suit in range(rules.suits):
        reading.heights[suit] = pile(rules, view, suit)
    reading.tokens = min(scene.tokens, TOKENS - 1)
    reading.lives = min(booms(rules, view), LIVES - 1)
    reading.deck = deck_term(deck_size(rules, view))
    reading.pace = pace_term(scene.pace)
    reading.last_move = last_move_term(rules, view)
    reading.hinted = memory.hinted[scene.mover]
    read_terms(&reading.sets, &scene.own, &reading.own)
    for slot in range(scene.own.slots):
        reading.public_belief[slot] = belief_term(
            &reading.sets, scene.hands[scene.mover].could[slot])
    for ahead in range(1, rules.players):
        read_seen_hand(reading, view, seat_after(rules, scene.mover, ahead), scene.twinned,
                       &reading.partners[ahead - 1])


cdef void add_own_hand(const Reading* reading, Cursor* features) noexcept nogil:
    cdef const Scene* scene = &reading.scene
    cdef OwnRows* rows = &layout().own
    cdef bint just_hinted = reading.last_move in (HINTED_MOVER, HINTED_MOVER + 1)
    cdef CardSet cards
    cdef int slot, belief, keep, playable, useless, last_copy, soon, rank
    for slot in range(scene.own.slots):
        cards = scene.own.could[slot]
        belief = reading.own.belief[slot]
        keep = reading.own.keep[slot]
        playable = odds_term(cards, reading.sets.playable, ODDS)
        useless = odds_term(cards, ~reading.sets.needed, ODDS)
        last_copy = odds_term(cards, reading.sets.last_copies, ODDS)
        soon = odds_term(cards, scene.soon, ODDS)
        rank = known_rank(scene.board.rules, cards)
        add(features, &rows.slot_belief_keep[slot][belief][keep])
        add(features, &rows.playable_useless_keep[playable][useless][keep])
        add(features, &rows.last_copy_keep_soon[last_copy][keep][soon])
        add(features, &rows.rank_belief_width[rank][belief][reading.own.width[slot]])
        add_if(features, belief != reading.public_belief[slot],
               &rows.public_private[reading.public_belief[slot]][belief])
        add_if(features, reading.hinted >> slot & 1,
               &rows.hinted_belief_slot[just_hinted][belief][slot])


cdef void add_seen_hand(const Reading* reading, int seat, const SeenHand* seen,
                        SeenRows* rows, Cursor* features) noexcept nogil:
    cdef const Scene* scene = &reading.scene
    cdef const HandBelief* hand = &scene.hands[seat]
    cdef int status = seen.terms.status
    cdef int chop = seen.classes[seen.terms.chop]
    cdef int unknown_plays = 0
    cdef int slot, kind, belief, keep, told
    cdef CardSet card
    for slot in range(hand.slots):
        card = cards_like(scene.board.rules, seen.codes[slot])
        kind = seen.classes[slot]
        belief = seen.terms.belief[slot]
        keep = seen.terms.keep[slot]
        told = named(scene.board.rules, scene.view, seat, slot)
        add(features, &rows.class_belief_keep[kind][belief][keep])
        add(features, &rows.slot_class_kept[slot][kind][keep == KEPT])
        add(features, &rows.rank_class_keep[rank_of(seen.codes[slot])][kind][keep])
        add(features, &rows.class_width_named[kind][seen.terms.width[slot]][told])
        add_if(features, not card & hand.could[slot], &rows.misread_class_belief[kind][belief])
        unknown_plays += ((card & reading.sets.next) != 0) & (
            not surely_in(hand.could[slot], reading.sets.coming))
    add(features, &rows.status_tokens[status][reading.tokens])
    add(features, &rows.status_chop[status][chop])
    add(features, &rows.chop_tokens[chop][reading.tokens])
    add(features, &rows.unknown_plays_pace[min(unknown_plays, FEW - 1)][reading.pace])
    add(features, &rows.status_own_status[status][reading.own.status])


cdef void add_view(const Reading* reading, Sparse* inputs) noexcept nogil:
    """Start `inputs` with the rows that all of them share."""
    cdef const Rules* rules = reading.scene.board.rules
    cdef Cursor features = Cursor(&inputs.rows[0])
    cdef int ahead
    add_own_hand(reading, &features)
    for ahead in range(1, rules.players):
        add_seen_hand(reading, seat_after(rules, reading.scene.mover, ahead),
                      &reading.partners[ahead - 1], &layout().partner[ahead - 1].hand, &features)
    end_shared(inputs, &features)


# Every legal move, as `expert` sees it.
cdef struct Opinions:
    int choice
    float worths[MAX_ACTIONS]
    Heard heard[MAX_ACTIONS]


cdef float bet_worth(const Scene* scene, int slot) noexcept nogil:
    """Bolder than `expert`'s, so that training gets to try bets."""
    cdef const Rules* rules = scene.board.rules
    cdef float chance = odds(scene.own.could[slot], scene.board.playable)
    cdef float miss = MISS if booms(rules, scene.view) > 1 else LAST_MISS
    if deck_size(rules, scene.view) <= LAST_CARDS:
        return chance - (ONE - chance) * (miss / TWO)
    if chance < LEAST_ODDS:
        return OUT_OF_THE_QUESTION
    return chance - (ONE - chance) * miss


cdef void ask_expert(const Scene* scene, Opinions* opinions) noexcept nogil:
    cdef const Rules* rules = scene.board.rules
    cdef Choice playing = best_play(scene, play_worths(scene))
    cdef Choice discarding = best_discard(scene)
    cdef Choice hinting = Choice(-1, UNSURE, OUT_OF_THE_QUESTION)
    cdef Target target
    cdef float worth, price
    cdef int slot, ahead, hint
    for slot in range(scene.own.slots):
        if surely_in(scene.own.could[slot], scene.board.playable):
            opinions.worths[play(rules, slot)] = real_lane_of(play_worths(scene), slot)
        else:
            opinions.worths[play(rules, slot)] = bet_worth(scene, slot)
        opinions.worths[discard(rules, slot)] = discard_worth(scene, discarding, slot)
    if scene.tokens:
        price = token_price(scene, discarding)
        for ahead in range(1, rules.players):
            aim_at(scene, ahead, &target)
            while target.hints:
                hint = pop_lowest(&target.hints)
                worth = hint_worth(scene, &target, hint, &opinions.heard[hint])
                opinions.worths[hint] = worth - price
                hinting.action = hint if worth > hinting.worth else hinting.action
                hinting.worth = max(worth, hinting.worth)
        hinting.worth -= price
    if not thinks_of_hints(scene, playing):
        hinting.action = -1
    opinions.choice = pick(scene, playing, discarding, hinting)


cdef void add_any_move(const Reading* reading, MoveKind kind, bint is_experts, float worth,
                       Cursor* features) noexcept nogil:
    cdef MoveRows* rows = &layout().move[kind]
    cdef const SeenHand* next_hand = &reading.partners[0]
    add(features, &rows.tokens_expert[reading.tokens][is_experts])
    add(features, &rows.pace[reading.pace])
    add(features, &rows.deck[reading.deck])
    add(features, &rows.worth[worth_term(worth)])
    add(features, &rows.status[reading.own.status])
    add(features, &rows.next_chop[next_hand.classes[next_hand.terms.chop]])


cdef void add_card_move(const Reading* reading, bint is_play, int slot,
                        Cursor* features) noexcept nogil:
    cdef const Scene* scene = &reading.scene
    cdef const SeenHand* next_hand = &reading.partners[0]
    cdef CardRows* rows = &layout().card[is_play]
    cdef CardSet cards = scene.own.could[slot]
    cdef int playable = odds_term(cards, reading.sets.playable, FINE_ODDS)
    cdef float loss = expected_loss(scene, cards)
    add(features, &rows.slot_keep[slot][reading.own.keep[slot]])
    add(features, &rows.public_private[reading.public_belief[slot]][reading.own.belief[slot]])
    add(features, &rows.rank_width[known_rank(scene.board.rules, cards)][reading.own.width[slot]])
    add(features, &rows.playable_lives[playable][reading.lives])
    add(features, &rows.useless[odds_term(cards, ~reading.sets.needed, FINE_ODDS)])
    add(features, &rows.last_copy[odds_term(cards, reading.sets.last_copies, FINE_ODDS)])
    add(features, &rows.opening[odds_term(cards, scene.opening & scene.board.playable, FINE_ODDS)])
    add(features, &rows.in_sight[odds_term(cards, scene.in_sight & scene.board.needed, FINE_ODDS)])
    add(features, &rows.loss[clamp(<int>(4 * loss), 0, WORTHS - 1)])
    add(features, &rows.last_move_slot_hinted[reading.last_move][slot][reading.hinted >> slot & 1])
    add_if(features, may_raise_alarm(&scene.board, scene.view, &scene.hands[scene.mover]),
           &rows.alarm_next_chop[next_hand.classes[next_hand.terms.chop]])


cdef void add_hint(const Reading* reading, int hint, const Heard* heard,
                   Cursor* features) noexcept nogil:
    cdef const Rules* rules = reading.scene.board.rules
    cdef int ahead = action_towards(rules, hint)
    cdef const SeenHand* before = &reading.partners[ahead - 1]
    cdef HintRows* rows = &layout().partner[ahead - 1].hint
    cdef bint of_rank = action_kind(rules, hint) == HINT_RANK
    cdef HandTerms after
    cdef int slot, kind, belief, rank
    cdef bint touched, misread
    read_terms(&reading.sets, &heard.hand, &after)
    for slot in range(heard.hand.slots):
        kind = before.classes[slot]
        belief = after.belief[slot]
        rank = rank_of(before.codes[slot])
        touched = heard.touched >> slot & 1
        misread = not heard.hand.could[slot] & cards_like(rules, before.codes[slot])
        add(features, &rows.class_belief_keep[kind][belief][after.keep[slot]])
        add(features, &rows.class_width_touched[kind][after.width[slot]][touched])
        add_if(features, belief != before.terms.belief[slot],
               &rows.class_before_after[kind][before.terms.belief[slot]][belief])
        add_if(features, touched,
               &rows.class_rank_fresh[kind][rank][before.terms.keep[slot] != KEPT])
        add_if(features, misread, &rows.misread_class_belief[kind][belief])
    add(features, &rows.status_chop[after.status][before.classes[after.chop]])
    add(features, &rows.status_before_after[before.terms.status][after.status])
    add(features, &rows.kind_touched[of_rank][heard.touched])
    add(features, &rows.kind_focus[of_rank][
        before.classes[heard.hand.slots if heard.focus < 0 else heard.focus]])
    add(features, &rows.gain[worth_term(heard.gain)])


cdef void list_candidates(const Reading* reading, const Opinions* opinions,
                          Choices* found) noexcept nogil:
    cdef ActionMask legal = reading.scene.legal
    cdef float best = max(opinions.worths[opinions.choice], -MISS)
    cdef float prior
    cdef int action
    cdef int count = 0
    while legal:
        action = pop_lowest(&legal)
        prior = PRIOR_PER_POINT * min(opinions.worths[action] - best, 0)
        prior = EXPERTS_CHOICE if action == opinions.choice else prior
        found.actions[count] = action
        found.priors[count] = prior
        count += prior >= LOWEST_PRIOR
    found.count = count


cdef void add_candidates(const Reading* reading, const Opinions* opinions,
                         Choices* found, Sparse* inputs) noexcept nogil:
    """An input for each, after `add_view`."""
    cdef const Scene* scene = &reading.scene
    cdef const Rules* rules = scene.board.rules
    cdef Cursor features = Cursor(&inputs.rows[inputs.shared])
    cdef MoveKind kind
    cdef int at, action, slot
    for at in range(found.count):
        action = found.actions[at]
        slot = action_slot(rules, action)
        if action_kind(rules, action) == DISCARD:
            kind = A_DISCARD
            add_card_move(reading, False, slot, &features)
        elif action_kind(rules, action) == PLAY:
            kind = A_SURE_PLAY if surely_in(scene.own.could[slot], scene.board.playable) else A_BET
            add_card_move(reading, True, slot, &features)
        else:
            kind = A_RANK_HINT if action_kind(rules, action) == HINT_RANK else A_SUIT_HINT
            add_hint(reading, action, &opinions.heard[action], &features)
        add_any_move(reading, kind, action == opinions.choice, opinions.worths[action], &features)
        end_input(inputs, &features)


cdef void find_candidates(const Reading* reading, Choices* found,
                          Sparse* inputs) noexcept nogil:
    """The candidates, and their inputs after those that `add_view` has started."""
    cdef const Scene* scene = &reading.scene
    cdef Opinions opinions
    cdef int at
    ask_expert(scene, &opinions)
    list_candidates(reading, &opinions, found)
    add_candidates(reading, &opinions, found, inputs)
    if inverted_cards(scene.board.rules):
        for at in range(found.count):
            found.actions[at] = as_believed(scene.board.rules, &scene.own, found.actions[at])


def candidates(state):
    """{action: (its prior, its rows)} for the mover, without the rows of the table as a whole."""
    cdef const Rules* rules = rules_of(state.game)
    cdef Move moves[256]
    cdef Parade view
    cdef Memory memory
    cdef Reading reading
    cdef Choices found
    cdef Sparse inputs
    cdef int at, turn
    memset(&memory, 0, sizeof(memory))
    for turn in range(load_history(state, moves, 256)):
        load_view(state.at_turn(turn + 1).view(0), &view)
        observe(rules, &moves[turn], &view, &memory, NULL)
    load_view(state.view(), &view)
    read_view(rules, &view, &memory, &EXPERT, &reading)
    add_view(&reading, &inputs)
    find_candidates(&reading, &found, &inputs)
    rows = [inputs.rows[at] for at in range(inputs.ends[found.count - 1])]
    starts = [inputs.shared] + [inputs.ends[at] for at in range(found.count)]
    shared = rows[:inputs.shared]
    return {found.actions[at]: (found.priors[at], sorted(shared + rows[starts[at]:starts[at + 1]]))
            for at in range(found.count)}
