# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# What hints and discards mean to `expert`, and what everybody so knows. All sets are card sets.

from libc.string cimport memset

from airparade.bots.common cimport (
    Board, Notes, cycle_note, discard_as_believed, drop_note, narrowed, play_as_believed,
    read_board, surely_in, untouchable_cards, was_thrown_away,
)
from airparade.engine.parade.variants cimport cycled_slot
from airparade.engine.slots cimport (
    EIGHT, Cards, Ints, all_in, all_where, among, any_in, both, cards_where, contains, each,
    each_set, highest_bits, is_zero, joined, lane_of, lanes_of, set_in, where,
)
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
    memset(hand.could, 0, sizeof(hand.could))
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


# Hints to one hand, in lanes. A lane without a hint touches nothing, and means nothing.
cdef struct Hints:
    Ints actions
    Ints given, of_rank    # masks
    Cards cards            # that each would touch
    Ints touched           # slots


# A hand after each of those.
cdef struct Heard:
    Cards could[MAX_SLOTS]
    Ints kept
    Ints focus             # the bit of the slot that a hint is about; 0 if none


cdef inline Ints pointed_slots(const Rules* rules, const Hints* hints, int slots,
                               Ints possible) noexcept nogil:
    """A hint with no other meaning points at the next older card that no hint could touch. It
    counts from its newest card, or if it touches none, from a slot that its value names."""
    cdef Ints named_slots = each(0)
    cdef int lane, value
    for lane in range(EIGHT):
        value = action_value(rules, lane_of(hints.actions, lane))
        named_slots |= lanes_of(1 << lane) & 1 << (slots - 1 - value % slots)
    cdef Ints start = where(is_zero(hints.touched), named_slots, highest_bits(hints.touched))
    cdef Ints older = possible & (start + start - 1)
    return highest_bits(where(is_zero(older), possible, older))


cdef inline Ints saving_hints(const Board* board, const Context* context, const HandBelief* hand,
                              const Hints* hints) noexcept nogil:
    """Those of a rank that touch the chop, if that may need saving and would be discarded."""
    if context.useless or context.chop == hand.slots:
        return each(0)
    cdef CardSet at_risk = hand.could[context.chop] & context.worth_saving & ~board.next
    return (hints.of_rank & contains(hints.touched, each(1 << context.chop))
            & any_in(hints.cards, at_risk))


cdef inline void narrow_focus(const Board* board, int slots, Cards meaning, Ints promises,
                              Heard* heard) noexcept nogil:
    """A card that is promised to be playable is not inverted, unless it must be."""
    cdef CardSet inverted = inverted_cards(board.rules)
    cdef Ints elsewhere, upright
    cdef Cards cards
    cdef int slot
    for slot in range(slots):
        elsewhere = is_zero(heard.focus & 1 << slot)
        cards = both(heard.could[slot], joined(meaning.low | elsewhere, meaning.high | elsewhere))
        if inverted:
            upright = promises & ~elsewhere & any_in(cards, ~inverted)
            cards = cards_where(upright, among(cards, ~inverted), cards)
        heard.could[slot] = cards


cdef inline void hear(const Board* board, const Context* context, const HandBelief* hand,
                      const Hints* hints, Heard* heard) noexcept nogil:
    """Apply each hint's plain words, and then its meaning."""
    cdef Ints coming = each(0)
    cdef Ints hopeful = each(0)
    cdef Ints untouchable = each(0)
    cdef Ints missed
    cdef Cards cards
    cdef int slot
    for slot in range(hand.slots):
        missed = is_zero(hints.touched & 1 << slot)
        cards = among(joined(hints.cards.low ^ missed, hints.cards.high ^ missed), hand.could[slot])
        heard.could[slot] = cards
        coming |= all_in(cards, coming_cards(board)) & 1 << slot
        hopeful |= any_in(cards, board.next) & 1 << slot
        if context.untouchable:
            untouchable |= any_in(cards, context.untouchable) & 1 << slot
    heard.kept = hints.touched | hand.kept

    # One that has shown a play by itself means no more.
    cdef Ints speaks = hints.given & is_zero(coming & ~context.coming)
    speaks &= ~all_where(context.is_stall)
    cdef Ints saves = saving_hints(board, context, hand, hints)
    hopeful &= hints.touched & ~coming
    cdef Ints fresh = hopeful & ~hand.kept
    cdef Ints focus = highest_bits(where(is_zero(fresh), hopeful, fresh))
    cdef Cards meaning = each_set(board.next)
    cdef Ints points
    if context.untouchable and hand.slots:
        points = speaks & ~saves & is_zero(hopeful)
        focus = where(
            points, pointed_slots(board.rules, hints, hand.slots, untouchable & ~coming), focus)
        meaning = cards_where(points, each_set(context.untouchable), meaning)
        heard.kept |= focus & points
    heard.focus = speaks & where(saves, each(1 << context.chop), focus)
    meaning = cards_where(saves, each_set(context.worth_saving | board.next), meaning)
    narrow_focus(board, hand.slots, meaning, ~saves, heard)


cdef inline bint may_raise_alarm(const Board* board, const Parade* view,
                                 const HandBelief* own) noexcept nogil:
    """With no token, a discard in place of a known play says: keep your chop, a last copy."""
    return hints_left(board.rules, view, 0) == 0 and slots_in(own, board.playable) != 0


cdef inline void note_hint(const Rules* rules, const Parade* view, const Move* move,
                           Agreed* agreed) noexcept nogil:
    cdef Board board
    cdef HandBelief hands[MAX_PARADE_SEATS]
    cdef HandBelief* hand = &hands[move.target]
    cdef Hints hints
    cdef Heard heard
    cdef int seat, slot
    read_board(rules, view, &board)
    for seat in range(rules.players):
        read_hand(&board, view, agreed, seat, move if seat == move.target else NULL, &hands[seat])
    find_queue(&board, hands)
    cdef Context context = context_of(&board, hand, move.before.parade.hints)
    hints.actions = each(move.action)
    hints.given = all_where(True)
    hints.of_rank = all_where(action_kind(rules, move.action) == HINT_RANK)
    hints.cards = each_set(cards_touched(rules, move.action))
    hints.touched = each(move.touched)
    hear(&board, &context, hand, &hints, &heard)
    hand.kept = lane_of(heard.kept, 0)
    for slot in range(hand.slots):
        hand.could[slot] = set_in(&heard.could[slot], 0)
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
