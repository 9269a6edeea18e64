# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# What hints and discards mean to `expert`, and what everybody so knows. All sets are card sets.

from airparade.bots.common cimport (
    Board, Notes, cycle_note, discard_as_believed, drop_note, narrowed, play_as_believed,
    read_board, surely_in, untouchable_cards, was_thrown_away,
)
from airparade.engine.parade.variants cimport cycled_slot
from airparade.native cimport (
    CYCLED, DISCARD, DISCARD_AT_MAX_HINTS, HINT_RANK, MAX_PARADE_SEATS, MAX_SLOTS, NOBODY, PLAY,
    UNUSUAL, CardSet, Move, Parade, Rules, SlotSet, action_kind, action_slot, action_value, all_if,
    cards_after, cards_held, cards_like, cards_of_rank, cards_touched,
    hints_left, inverted_cards, lowest_code, lowest_index, possible_cards, possible_cards_before,
    rank_hints, seat_after, suit_hints, switches, view_before,
)


cdef extern from *:
    int highest_index "31 - __builtin_clz"(unsigned int slots) nogil


# The memory, which all seats share.
cdef struct Agreed:
    Notes ruled_out                        # by the conventions, beyond what hints say outright
    SlotSet kept[MAX_PARADE_SEATS]         # touched by a hint, or by an alarm
    SlotSet promised[MAX_PARADE_SEATS]     # was known to be playable, so is taken to be needed


# A hand as everybody knows it.
cdef struct HandBelief:
    CardSet could[MAX_SLOTS]
    int slots
    SlotSet kept


# What the reading of every hint to one hand starts from.
cdef struct Context:
    SlotSet coming, useless
    int chop
    CardSet worth_saving   # last copies, and twos
    CardSet untouchable    # the cards that could be played next, but that no hint can touch
    bint is_stall          # the hint may be forced, and so says only its plain words


cdef inline void read_hand(const Board* board, const Parade* view, const Agreed* agreed, int seat,
                           const Move* before, HandBelief* hand) noexcept nogil:
    """With `before`, as it was before that hint."""
    cdef CardSet cards
    cdef int slot
    cdef bint may_be_useless
    hand.slots = cards_held(board.rules, view, seat)
    hand.kept = agreed.kept[seat]
    for slot in range(hand.slots):
        if before:
            cards = possible_cards_before(board.rules, before, slot)
        else:
            cards = possible_cards(board.rules, view, seat, slot)
        cards = narrowed(cards & board.live, ~agreed.ruled_out.of[seat][slot])
        may_be_useless = ~agreed.promised[seat] >> slot & 1
        hand.could[slot] = narrowed(cards, board.needed | all_if(may_be_useless))


cdef inline CardSet if_named(const Rules* rules, CardSet cards) noexcept nogil:
    """Every copy of the one identity that these cards have; nothing if they have several."""
    cdef CardSet lowest = cards_like(rules, lowest_code(rules, cards))
    return lowest & all_if(surely_in(cards, lowest))


cdef inline void find_queue(Board* board, const HandBelief* hands) noexcept nogil:
    """Follow each pile through the cards that everybody can name."""
    cdef const Rules* rules = board.rules
    cdef CardSet cards
    cdef CardSet named = 0
    cdef int seat, code
    cdef SlotSet kept
    for seat in range(rules.players):
        kept = hands[seat].kept
        while kept:
            cards = hands[seat].could[lowest_index(kept)]
            named |= cards & if_named(rules, cards)
            kept &= kept - 1
    while board.next & named:
        code = lowest_code(rules, board.next & named)
        board.claimed |= cards_like(rules, code)
        board.next ^= cards_like(rules, code) | cards_after(rules, code)


cdef inline CardSet coming_cards(const Board* board) noexcept nogil:
    """Those that are about to be played, or can be after them."""
    return board.next | board.claimed


cdef inline SlotSet slots_in(const HandBelief* hand, CardSet wanted) noexcept nogil:
    cdef int slot
    cdef SlotSet found = 0
    for slot in range(hand.slots):
        found |= surely_in(hand.could[slot], wanted) << slot
    return found


cdef inline int chop_of(const HandBelief* hand) noexcept nogil:
    """The oldest card that is not kept; `slots` if all are."""
    return lowest_index(~hand.kept)


cdef inline int as_believed(const Rules* rules, const HandBelief* own, int action) noexcept nogil:
    """For a card that seems to be inverted, the other action, which does what is meant."""
    cdef int slot = action_slot(rules, action)
    if not inverted_cards(rules) or slot >= own.slots:
        return action
    if action_kind(rules, action) == PLAY:
        return play_as_believed(rules, slot, own.could[slot])
    if action_kind(rules, action) == DISCARD:
        return discard_as_believed(rules, slot, own.could[slot])
    return action


cdef inline bint is_stall(const Rules* rules, int tokens) noexcept nogil:
    """Whether a hint is forced, in a variant where often none of the legal ones would be true."""
    if tokens < rules.max_hints or switches(rules) & DISCARD_AT_MAX_HINTS:
        return False
    if not switches(rules) & UNUSUAL:
        return False
    cdef bint has_one_kind = rules.alternating or not suit_hints(rules) or not rank_hints(rules)
    return has_one_kind or (rules.all_cards & untouchable_cards(rules)) != 0


cdef inline Context context_of(const Board* board, const HandBelief* hand,
                               int tokens) noexcept nogil:
    """`tokens` are those before the hint, as the position counts them."""
    cdef Context context
    context.coming = slots_in(hand, coming_cards(board))
    context.useless = slots_in(hand, ~board.needed)
    context.chop = chop_of(hand)
    context.worth_saving = board.last_copies | (board.needed & cards_of_rank(board.rules, 2))
    context.untouchable = 0
    if switches(board.rules) & UNUSUAL:
        context.untouchable = board.next & untouchable_cards(board.rules)
    context.is_stall = is_stall(board.rules, tokens)
    return context


cdef inline void promise(const Board* board, HandBelief* hand, int slot,
                         CardSet cards) noexcept nogil:
    """A card is one of these, and is not inverted unless it must be."""
    hand.could[slot] = narrowed(hand.could[slot] & cards, ~inverted_cards(board.rules))


cdef inline int point_at_untouchable(const Board* board, const Context* context, int hint,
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


cdef inline int hear(const Board* board, const Context* context, int hint, SlotSet touched,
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


cdef inline bint may_raise_alarm(const Board* board, const Parade* view,
                                 const HandBelief* own) noexcept nogil:
    """With no token, a discard in place of a known play says: keep your chop, a last copy."""
    return hints_left(board.rules, view, 0) == 0 and slots_in(own, board.playable) != 0


cdef inline void note_hint(const Rules* rules, const Parade* view, const Move* move,
                           Agreed* agreed) noexcept nogil:
    cdef Board board
    cdef HandBelief hands[MAX_PARADE_SEATS]
    cdef HandBelief* hand = &hands[move.target]
    cdef int seat, slot
    read_board(rules, view, &board)
    for seat in range(rules.players):
        read_hand(&board, view, agreed, seat, move if seat == move.target else NULL, &hands[seat])
    find_queue(&board, hands)
    cdef Context context = context_of(&board, hand, move.before.parade.hints)
    hear(&board, &context, move.action, move.touched, hand)
    for slot in range(hand.slots):
        agreed.ruled_out.of[move.target][slot] = ~hand.could[slot]
    agreed.kept[move.target] = hand.kept
    agreed.promised[move.target] |= slots_in(hand, coming_cards(&board))


cdef inline void note_alarm(const Rules* rules, const Parade* after, const Move* move,
                            Agreed* agreed) noexcept nogil:
    cdef Parade view
    cdef Board board
    cdef HandBelief hand
    cdef int seat = seat_after(rules, move.player, 1)
    view_before(rules, after, move, &view)
    read_board(rules, &view, &board)
    read_hand(&board, &view, agreed, move.player, NULL, &hand)
    if may_raise_alarm(&board, &view, &hand):
        read_hand(&board, &view, agreed, seat, NULL, &hand)
        if chop_of(&hand) < hand.slots:
            agreed.ruled_out.of[seat][chop_of(&hand)] |= ~board.last_copies
            agreed.kept[seat] |= 1 << chop_of(&hand)


cdef inline SlotSet without_slot(SlotSet slots, int slot) noexcept nogil:
    return (slots & ((1 << slot) - 1)) | (slots >> (slot + 1) << slot)


cdef inline SlotSet cycled(SlotSet slots, int slot, int newest) noexcept nogil:
    return without_slot(slots, slot) | (slots >> slot & 1) << newest


cdef inline void note_cycle(Agreed* agreed, int seat, int slot, int newest) noexcept nogil:
    cycle_note(&agreed.ruled_out, seat, slot, newest)
    agreed.kept[seat] = cycled(agreed.kept[seat], slot, newest)
    agreed.promised[seat] = cycled(agreed.promised[seat], slot, newest)


cdef inline int observe(const Rules* rules, const Move* move, const void* seen, void* memory,
                        const void* parameters) noexcept nogil:
    cdef const Parade* view = <const Parade*>seen
    cdef Agreed* agreed = <Agreed*>memory
    cdef int slot = action_slot(rules, move.action)
    if move.outcome >= CYCLED:
        note_cycle(agreed, move.player, cycled_slot(move.outcome),
                   cards_held(rules, view, move.player) - 1)
    if move.target != NOBODY:
        note_hint(rules, view, move, agreed)
        return 0
    if slot == rules.hand_size:    # the deck's last card
        return 0
    if hints_left(rules, view, 0) <= 1 and was_thrown_away(rules, move):
        note_alarm(rules, view, move, agreed)
    drop_note(&agreed.ruled_out, move.player, slot)
    agreed.kept[move.player] = without_slot(agreed.kept[move.player], slot)
    agreed.promised[move.player] = without_slot(agreed.promised[move.player], slot)
    return 0
