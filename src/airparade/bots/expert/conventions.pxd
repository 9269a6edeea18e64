# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False

from airparade.bots.expert.weights cimport Weights
from airparade.bots.slots cimport Notes, drop_note
from airparade.native cimport (
    DISCARD, HINT_RANK, MAX_SLOTS, NOBODY, CardSet, Move, Parade, Rules, SlotSet, action_kind,
    action_slot, all_if, cards_after, cards_held, cards_like, cards_of_rank, cards_touched,
    hints_left, in_play, last_copy_cards, lowest_code, lowest_index, needed_cards, playable_cards,
    possible_cards, possible_cards_before, seat_after, view_before,
)

# What hints and discards mean to `expert`, and what everybody so knows. All sets are card sets.


cdef extern from *:
    int highest_index "31 - __builtin_clz"(unsigned int slots) nogil


# The memory, which all seats share.
cdef struct Agreed:
    Notes ruled_out        # by the conventions, beyond what hints say in plain words
    SlotSet kept[6]        # touched by a hint, or by an alarm
    SlotSet promised[6]    # was known to be playable, so is taken not to be useless since


cdef struct Table:
    const Rules* rules
    const Weights* weights
    CardSet live, playable, needed, last_copies
    CardSet worth_saving   # last copies, and twos
    CardSet claimed        # the cards that somebody is known to be about to play
    CardSet next           # what is playable after those


# A hand as everybody knows it.
cdef struct Reading:
    CardSet could[MAX_SLOTS]
    int slots
    SlotSet kept


cdef inline bint surely_in(CardSet cards, CardSet wanted) noexcept nogil:
    return (cards & ~wanted) == 0


cdef inline CardSet narrowed(CardSet cards, CardSet wanted) noexcept nogil:
    """A convention yields to facts: if it leaves nothing, it is not applied."""
    return cards & (wanted | all_if((cards & wanted) == 0))


cdef inline void read_table(const Rules* rules, const Weights* weights, const Parade* view,
                            Table* table) noexcept nogil:
    table.rules = rules
    table.weights = weights
    table.live = in_play(rules, view)
    table.playable = playable_cards(view)
    table.needed = needed_cards(rules, view)
    table.last_copies = last_copy_cards(rules, view, table.needed)
    table.worth_saving = table.last_copies | table.needed & cards_of_rank(rules, 2)


cdef inline void read_hand(const Table* table, const Parade* view, const Agreed* agreed, int seat,
                           const Move* before, Reading* hand) noexcept nogil:
    """With `before`, as it was before that hint."""
    cdef CardSet cards
    cdef int slot
    hand.slots = cards_held(table.rules, view, seat)
    hand.kept = agreed.kept[seat]
    for slot in range(hand.slots):
        cards = (possible_cards_before(table.rules, before, slot) if before
                 else possible_cards(table.rules, view, seat, slot))
        cards = narrowed(cards & table.live, ~agreed.ruled_out.of[seat][slot])
        hand.could[slot] = narrowed(cards, table.needed
                                    | all_if(~agreed.promised[seat] >> slot & 1))


cdef inline void find_queue(Table* table, const Reading* hands) noexcept nogil:
    """Follow each pile through the cards that everybody can name."""
    cdef CardSet cards
    cdef CardSet named = 0
    cdef int seat, code
    cdef SlotSet kept
    for seat in range(table.rules.players):
        kept = hands[seat].kept
        while kept:
            cards = hands[seat].could[lowest_index(kept)]
            kept = kept & (kept - 1)
            named |= cards & all_if(
                surely_in(cards, cards_like(table.rules, lowest_code(table.rules, cards))))
    table.claimed = 0
    table.next = table.playable
    while table.next & named:
        code = lowest_code(table.rules, table.next & named)
        table.claimed |= cards_like(table.rules, code)
        table.next ^= cards_like(table.rules, code) | cards_after(table.rules, code)


cdef inline SlotSet slots_in(const Reading* hand, CardSet wanted) noexcept nogil:
    cdef int slot
    cdef int found = 0
    for slot in range(hand.slots):
        found |= surely_in(hand.could[slot], wanted) << slot
    return found


cdef inline int chop_of(const Reading* hand) noexcept nogil:
    """The oldest card that is not kept; `slots` if all are."""
    return lowest_index(~hand.kept)


# What the reading of every hint to one hand starts from.
cdef struct Context:
    SlotSet coming, useless
    int chop


cdef inline Context context_of(const Table* table, const Reading* hand) noexcept nogil:
    return Context(slots_in(hand, table.next | table.claimed), slots_in(hand, ~table.needed),
                   chop_of(hand))


cdef inline int hear(const Table* table, const Context* context, int hint, SlotSet touched,
                     Reading* hand) noexcept nogil:
    """Apply a hint's plain words and then its meaning. The slot that it is about, or -1."""
    cdef CardSet cards
    cdef CardSet hinted = cards_touched(table.rules, hint)
    cdef int slot
    cdef int coming = 0
    cdef int hopeful = 0
    cdef SlotSet fresh = touched & ~hand.kept
    for slot in range(hand.slots):
        cards = hand.could[slot] = hand.could[slot] & (hinted ^ ~all_if(touched >> slot & 1))
        coming |= surely_in(cards, table.next | table.claimed) << slot
        hopeful |= ((cards & table.next) != 0) << slot
    hand.kept |= touched
    if coming & ~context.coming:
        return -1      # it has shown a play by itself
    if (action_kind(table.rules, hint) == HINT_RANK and fresh >> context.chop & 1
            and not context.useless
            and hand.could[context.chop] & table.worth_saving & ~table.next):
        hand.could[context.chop] &= table.worth_saving | table.next
        return context.chop
    hopeful &= touched & ~coming
    if not hopeful:
        return -1
    slot = highest_index(hopeful & fresh or hopeful)
    hand.could[slot] &= table.next
    return slot


cdef inline bint may_raise_alarm(const Table* table, const Parade* view,
                                 const Reading* own) noexcept nogil:
    """With no token, a discard in place of a known play says: keep your chop, a last copy."""
    return hints_left(table.rules, view, 0) == 0 and slots_in(own, table.playable) != 0


cdef inline void note_hint(const Table* given, const Parade* view, const Move* move,
                           Agreed* agreed) noexcept nogil:
    cdef Table table = given[0]
    cdef Reading hands[6]
    cdef Reading* hand = &hands[move.target]
    cdef int seat, slot
    for seat in range(table.rules.players):
        read_hand(&table, view, agreed, seat, move if seat == move.target else NULL, &hands[seat])
    find_queue(&table, hands)
    cdef Context context = context_of(&table, hand)
    hear(&table, &context, move.action, move.touched, hand)
    for slot in range(hand.slots):
        agreed.ruled_out.of[move.target][slot] = ~hand.could[slot]
    agreed.kept[move.target] = hand.kept
    agreed.promised[move.target] |= slots_in(hand, table.next | table.claimed)


cdef inline void note_alarm(const Rules* rules, const Weights* weights, const Parade* after,
                            const Move* move, Agreed* agreed) noexcept nogil:
    cdef Parade view
    cdef Table table
    cdef Reading hand
    cdef int seat = seat_after(rules, move.player, 1)
    view_before(rules, after, move, &view)
    read_table(rules, weights, &view, &table)
    read_hand(&table, &view, agreed, move.player, NULL, &hand)
    if may_raise_alarm(&table, &view, &hand):
        read_hand(&table, &view, agreed, seat, NULL, &hand)
        if chop_of(&hand) < hand.slots:
            agreed.ruled_out.of[seat][chop_of(&hand)] |= ~table.last_copies
            agreed.kept[seat] |= 1 << chop_of(&hand)


cdef inline SlotSet without_slot(SlotSet slots, int slot) noexcept nogil:
    return (slots & ((1 << slot) - 1)) | (slots >> (slot + 1) << slot)


cdef inline int observe(const Rules* rules, const Move* move, const void* view, void* memory,
                        const void* parameters) noexcept nogil:
    cdef Agreed* agreed = <Agreed*>memory
    cdef Table table
    cdef int slot = action_slot(rules, move.action)
    if move.target != NOBODY:
        read_table(rules, <const Weights*>parameters, <const Parade*>view, &table)
        note_hint(&table, <const Parade*>view, move, agreed)
        return 0
    if action_kind(rules, move.action) == DISCARD and hints_left(rules, <const Parade*>view,
                                                                 0) == 1:
        note_alarm(rules, <const Weights*>parameters, <const Parade*>view, move, agreed)
    drop_note(&agreed.ruled_out, move.player, slot)
    agreed.kept[move.player] = without_slot(agreed.kept[move.player], slot)
    agreed.promised[move.player] = without_slot(agreed.promised[move.player], slot)
    return 0
