# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# Sending numbers by hints and discards, and reading them.

from airparade.bots.common cimport Notes, cycle_note, drop_note, was_thrown_away
from airparade.bots.hat.hint_table cimport action_of, hint_number
from airparade.bots.hat.knowledge cimport (
    Common, card_at, is_single, knows_one_of, useless_slots, weight,
)
from airparade.bots.hat.memo cimport Memo, alphabet_of, interview_once, memo_for
from airparade.bots.hat.signals cimport NO_NUMBER, Alphabet, Signal, fits, number_of
from airparade.engine.bits cimport bit, has, low_bits, pop_lowest, popcount, select, u64
from airparade.engine.games cimport view_before
from airparade.engine.parade.position cimport Parade, hand_length
from airparade.engine.parade.reading cimport seat_after, slots_touched
from airparade.engine.parade.variants cimport cycled_slot, whole_hints
from airparade.engine.rules cimport CYCLED, MAX_SLOTS, NOBODY, Action, Move, Rules
from airparade.engine.sets cimport ActionMask, IdentitySet, SlotSet

# How many times more a hint is worth for each card that it shows to be so.
cdef extern from *:
    const float SETTLES_A_CARD "1.8f"
    const float SHOWS_A_PLAY "2.2f"


cdef inline int sum_in_sight(Memo* memo, Common* common, const Parade* view,
                             int modulus) noexcept nogil:
    """Interview the hands that both the viewer and the mover see, and add up their numbers."""
    cdef IdentitySet cards[MAX_SLOTS]
    cdef int seat, slot
    cdef int total = 0
    for seat in range(common.rules.players):
        if seat != view.turn.player and seat != view.turn.viewer:
            for slot in range(MAX_SLOTS):
                cards[slot] = card_at(common.rules, view, seat, slot)
            total += interview_once(memo, common, seat, modulus, cards, 0)
    return total % modulus


cdef inline void receive(Memo* memo, Common* common, const Parade* view, int modulus,
                         int number) noexcept nogil:
    """The viewer's own number is whatever the others' leave of the sum."""
    cdef int own = (number + modulus - sum_in_sight(memo, common, view, modulus)) % modulus
    if view.turn.viewer != view.turn.player:
        interview_once(memo, common, view.turn.viewer, modulus, NULL, own)


cdef inline bint awaits_news(const Common* common, int seat) noexcept nogil:
    return not knows_one_of(common, common.could[seat], common.slots[seat], common.playable)


cdef inline SlotSet start_discard(Common* common, const Parade* view) noexcept nogil:
    """Who discards with a token in hand sees no playable card that its holder has missed.

    Returns the slots that stand for numbers: the useless cards, if there is a choice of them."""
    cdef int mover = view.turn.player
    cdef int seat, slot
    if whole_hints(common.rules, view):
        for seat in range(common.rules.players):
            if seat != mover and awaits_news(common, seat):
                for slot in range(common.slots[seat]):
                    common.could[seat][slot] &= ~common.playable
    cdef SlotSet useless = useless_slots(common, common.could[mover], common.slots[mover])
    return 0 if is_single(useless) else useless


cdef inline int coded_discard(Memo* memo, Common common, const Parade* view,
                              int slot) noexcept nogil:
    """The slot that stands for the sum, or the given one if there is no choice."""
    cdef SlotSet choice = start_discard(&common, view)
    if not choice:
        return slot
    return select(choice, sum_in_sight(memo, &common, view, popcount(choice)))


cdef inline float news_in(const Common* common, const Parade* view,
                          const Action* hint) noexcept nogil:
    """How much a hint tells its target in plain words, beyond its number."""
    cdef int seat = seat_after(common.rules, view.turn.player, hint.ahead)
    cdef IdentitySet hinted = common.hint_table.touched_by[hint_number(hint)]
    cdef IdentitySet could, after
    cdef float news = 1
    cdef int slot
    for slot in range(common.slots[seat]):
        could = common.could[seat][slot]
        if is_single(could) or not could & common.needed:
            continue
        after = could & (hinted if hinted & card_at(common.rules, view, seat, slot) else ~hinted)
        news *= (weight(&common.free, could) + 0.1) / (weight(&common.free, after) + 0.1)
        if is_single(after) or not after & common.needed:
            news *= SETTLES_A_CARD
        if not after & ~common.playable and could & ~common.playable:
            news *= SHOWS_A_PLAY
    return news


cdef inline int most_telling(const Common* common, const Parade* view,
                             ActionMask hints) noexcept nogil:
    """-1 if there is none."""
    cdef float news
    cdef float best = -1
    cdef int action
    cdef int chosen = -1
    while hints:
        action = pop_lowest(&hints)
        news = news_in(common, view, &common.rules.actions[action])
        if news > best:
            best = news
            chosen = action
    return chosen


cdef inline ActionMask hints_in(const Rules* rules, const Parade* view,
                                const Signal* signal) noexcept nogil:
    cdef int seat = seat_after(rules, view.turn.player, signal.ahead)
    cdef u64 hints = signal.hints
    cdef ActionMask actions = 0
    cdef int action
    while hints:
        action = action_of(rules, signal.ahead, pop_lowest(&hints))
        if fits(signal, slots_touched(rules, view, seat, action)):
            actions |= bit(action)
    return actions


cdef inline int coded_hint(Memo* memo, Common common, const Parade* view,
                           ActionMask legal) noexcept nogil:
    """A hint that stands for the sum; else one that stands for no number; else -1."""
    cdef const Alphabet* alphabet = alphabet_of(memo, view)
    cdef ActionMask hints = 0
    cdef int number
    if alphabet.count:
        number = sum_in_sight(memo, &common, view, alphabet.count)
        hints = legal & hints_in(common.rules, view, &alphabet.signals[number])
    if hints:
        return most_telling(&common, view, hints)
    hints = legal & common.rules.hint_actions
    for number in range(alphabet.count):
        hints &= ~hints_in(common.rules, view, &alphabet.signals[number])
    return most_telling(&memo.common, view, hints)


cdef inline void read_discard(Memo* memo, Common* common, const Parade* view,
                              int slot) noexcept nogil:
    cdef SlotSet choice = start_discard(common, view)
    if has(choice, slot):
        receive(memo, common, view, popcount(choice), popcount(choice & low_bits(slot)))


cdef inline void read_hint(Memo* memo, Common* common, const Parade* view,
                           const Move* move) noexcept nogil:
    cdef const Alphabet* alphabet = alphabet_of(memo, view)
    cdef int number = number_of(alphabet, &common.rules.actions[move.action], move.touched)
    if number != NO_NUMBER:
        receive(memo, common, view, alphabet.count, number)


cdef inline void read_move(const Rules* rules, const Move* move, const Parade* after,
                           Notes* ruled_out) noexcept nogil:
    cdef Parade view
    cdef Common common
    cdef int seat, slot
    if not view_before(rules, after, move, &view):
        return
    cdef Memo* memo = memo_for(rules, &view, ruled_out, &common)
    if move.target == NOBODY:
        read_discard(memo, &common, &view, rules.actions[move.action].slot)
    else:
        read_hint(memo, &common, &view, move)
    for seat in range(rules.players):
        for slot in range(common.slots[seat]):
            ruled_out.of[seat][slot] = ~common.could[seat][slot]


cdef inline int observe(const Rules* rules, const Move* move, const void* seen, void* memory,
                        const void* parameters) noexcept nogil:
    cdef const Parade* after = <const Parade*>seen
    cdef Notes* ruled_out = <Notes*>memory
    cdef int slot = rules.actions[move.action].slot
    if move.target != NOBODY:
        read_move(rules, move, after, ruled_out)
        if move.outcome >= CYCLED:
            cycle_note(ruled_out, move.player, cycled_slot(move.outcome),
                       hand_length(after, move.player) - 1)
    elif slot < rules.hand_size:   # else it is the deck's last card
        if was_thrown_away(rules, move):
            read_move(rules, move, after, ruled_out)
        drop_note(ruled_out, move.player, slot)
    return 0
