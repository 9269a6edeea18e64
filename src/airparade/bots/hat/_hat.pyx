"""`hat`: choosing a move, and learning from everybody's.

The idea is that of Cox and others, "How to Make the Perfect Fireworks Display" (2015). Asking
adaptive questions, and signalling by discards too, follow Jeff Wu's hanabi.rs. The weights
were tuned in self-play on seeds below 1,000.
"""

from libc.string cimport memcpy

from airparade._core cimport Bot, Game
from airparade.bots.common cimport Notes, boom_is_free, drop_note, may_discard
from airparade.bots.hat.knowledge cimport (
    Common, Pool, card_at, chance, eliminate, is_single, knows_one_of, take, useless_slots, weight,
)
from airparade.bots.hat.memo cimport Memo, alphabet_of, interview_once, memo_for, memo_has_room
from airparade.bots.hat.signals cimport Alphabet, number_of
from airparade.engine.bits cimport (
    gather_bytes, has, low_bits, lowest_index, pop_lowest, popcount, select,
)
from airparade.engine.games cimport view_before
from airparade.engine.parade.cards cimport EVERY_SUIT, discard_action, play_action
from airparade.engine.parade.moves cimport matching_slots
from airparade.engine.parade.position cimport Parade, deck_size
from airparade.engine.rng cimport Random
from airparade.engine.rules cimport (
    DISCARD, HINT_SUIT, MAX_SLOTS, NOBODY, PARADE, Action, Move, Rules,
)
from airparade.engine.sets cimport ActionMask, IdentitySet, SlotBytes, SlotSet
from airparade.engine.team cimport CompiledPolicy

assert memo_has_room()


# What the mover knows besides common knowledge.
cdef struct Private:
    Pool pool
    IdentitySet could[MAX_SLOTS]
    int slots
    IdentitySet in_sight


cdef int sum_in_sight(Memo* memo, Common* common, const Parade* view, int modulus) noexcept nogil:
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


cdef void receive(Memo* memo, Common* common, const Parade* view, int modulus,
                  int number) noexcept nogil:
    """The viewer's own number is whatever the others' leave of the sum."""
    cdef int own = (number + modulus - sum_in_sight(memo, common, view, modulus)) % modulus
    if view.turn.viewer != view.turn.player:
        interview_once(memo, common, view.turn.viewer, modulus, NULL, own)


cdef inline bint awaits_news(const Common* common, int seat) noexcept nogil:
    return not knows_one_of(common.could[seat], common.slots[seat], common.playable)


cdef void rule_out_plays(Common* common, int mover) noexcept nogil:
    """Who discards with a token in hand sees no playable card that its holder has missed."""
    cdef int seat, slot
    for seat in range(common.rules.players):
        if seat != mover and awaits_news(common, seat):
            for slot in range(common.slots[seat]):
                common.could[seat][slot] &= ~common.playable


cdef inline SlotSet signal_slots(const Common* common, int seat) noexcept nogil:
    """The discards that stand for numbers: the useless cards, if there is a choice of them."""
    cdef SlotSet useless = useless_slots(common.could[seat], common.slots[seat], common.needed)
    return 0 if is_single(useless) else useless


cdef int observe(const Rules* rules, const Move* move, const void* after, void* memory,
                 const void* parameters) noexcept nogil:
    cdef Parade before
    cdef const Parade* view = &before
    cdef const Action* action = &rules.actions[move.action]
    cdef Notes* ruled_out = <Notes*>memory
    cdef Common common
    cdef Memo* memo
    cdef int seat, slot, signals
    if action.kind == DISCARD or move.target != NOBODY:
        view_before(rules, <const Parade*>after, move, &before)
        memo = memo_for(rules, view, ruled_out, &common)
        if action.kind == DISCARD:
            if view.hints:
                rule_out_plays(&common, move.player)
            signals = signal_slots(&common, move.player)
            if has(signals, action.slot):
                receive(memo, &common, view, popcount(signals),
                        popcount(signals & low_bits(action.slot)))
        else:
            receive(memo, &common, view, alphabet_of(memo).modulus,
                    number_of(alphabet_of(memo), action, move.touched))
        for seat in range(rules.players):
            for slot in range(common.slots[seat]):
                ruled_out.of[seat][slot] = ~common.could[seat][slot]
    if move.target == NOBODY:
        drop_note(ruled_out, move.player, action.slot)
    return 0


cdef void find_private(const Common* common, const Parade* view, Private* own) noexcept nogil:
    cdef int seat, slot
    own.pool = common.live
    own.in_sight = 0
    own.slots = common.slots[view.turn.viewer]
    for seat in range(common.rules.players):
        for slot in range(common.slots[seat]):
            take(&own.pool, card_at(common.rules, view, seat, slot))
            own.in_sight |= card_at(common.rules, view, seat, slot)
    memcpy(own.could, common.could[view.turn.viewer], sizeof(own.could))
    eliminate(&own.pool, own.could, own.slots)


cdef float mean_rank(const Common* common, IdentitySet could) noexcept nogil:
    cdef IdentitySet ones = common.rules.first_identities[EVERY_SUIT]
    cdef int rank
    cdef int total = 0
    for rank in range(common.rules.ranks):
        total += (rank + 1) * popcount(could & ones << rank)
    return total / <float>max(popcount(could), 1)


cdef int sure_play(const Common* common, const Parade* view, const Private* own) noexcept nogil:
    """Low cards go first, and those that a partner waits for; those that one also holds wait."""
    cdef IdentitySet ones = common.rules.first_identities[EVERY_SUIT]
    cdef IdentitySet not_tops = ~(ones << (common.rules.ranks - 1))
    cdef float worth
    cdef float best = -1000
    cdef int slot
    cdef int chosen = -1
    cdef IdentitySet could
    for slot in range(own.slots):
        could = own.could[slot]
        if could & ~common.playable:
            continue
        worth = (-mean_rank(common, could)
                 + 0.85 * chance(&own.pool, could, own.in_sight >> 1 & not_tops)
                 + 0.55 * chance(&own.pool, could, common.last_copies)
                 - 1.5 * chance(&own.pool, could, own.in_sight))
        if worth > best:
            best = worth
            chosen = slot
    return chosen


cdef int best_bet(const Common* common, const Private* own, float least,
                  float cost_of_needed) noexcept nogil:
    cdef float worth
    cdef int slot
    cdef int chosen = -1
    for slot in range(own.slots):
        worth = (chance(&own.pool, own.could[slot], common.playable) - cost_of_needed
                 * chance(&own.pool, own.could[slot], common.needed & ~common.playable))
        if worth > least:
            least = worth
            chosen = slot
    return chosen


cdef int safest_discard(const Common* common, const Private* own, float* risk) noexcept nogil:
    cdef float loss
    cdef int slot
    cdef int chosen = 0
    cdef IdentitySet could, lost
    risk[0] = 1000
    for slot in range(own.slots):
        could = own.could[slot]
        lost = common.needed & ~own.in_sight
        loss = (chance(&own.pool, could, common.last_copies)
                * (1 + 0.35 * (5 - mean_rank(common, could & common.last_copies)))
                + chance(&own.pool, could, lost & ~common.last_copies)
                * (0.07 + 0.11 * (5 - mean_rank(common, could & lost & ~common.last_copies)))
                + 0.06 * chance(&own.pool, could, common.playable))
        if loss < risk[0]:
            risk[0] = loss
            chosen = slot
    return chosen


cdef float news_in(const Common* common, const Parade* view, const Action* hint) noexcept nogil:
    """How much a hint tells its target in plain words, beyond its number."""
    cdef const Rules* rules = common.rules
    cdef int slot
    cdef int seat = rules.seat_at[view.turn.player + hint.ahead]
    cdef IdentitySet hinted = rules.first_identities[EVERY_SUIT] << hint.value
    if hint.kind == HINT_SUIT:
        hinted = low_bits(rules.ranks) << (hint.value * rules.ranks)
    cdef IdentitySet could, after
    cdef float news = 1
    for slot in range(common.slots[seat]):
        could = common.could[seat][slot]
        if could & common.needed and not is_single(could):
            after = could & (hinted if hinted & card_at(rules, view, seat, slot) else ~hinted)
            news *= (weight(&common.free, could) + 0.1) / (weight(&common.free, after) + 0.1)
            if is_single(after) or not after & common.needed:
                news *= 1.8
            if not after & ~common.playable and could & ~common.playable:
                news *= 2.2
    return news


cdef int coded_hint(Memo* memo, Common* common, const Parade* view) noexcept nogil:
    """The most telling hint that stands for the sum; -1 if none does."""
    cdef const Rules* rules = common.rules
    cdef const Action* hint
    cdef const Alphabet* alphabet = alphabet_of(memo)
    cdef ActionMask hints = view.hintable
    cdef SlotBytes cards
    cdef float news
    cdef float best = -1
    cdef int action
    cdef int chosen = -1
    cdef int number = sum_in_sight(memo, common, view, alphabet.modulus)
    while hints:
        action = pop_lowest(&hints)
        hint = &rules.actions[action]
        cards = view.hands[rules.seat_at[view.turn.player + hint.ahead]].codes
        if number_of(alphabet, hint, gather_bytes(matching_slots(cards, hint))) == number:
            news = news_in(common, view, hint)
            if news > best:
                best = news
                chosen = action
    return chosen


cdef int partners_with_plays(const Common* common, const Parade* view, bint unaware) noexcept nogil:
    cdef int seat, slot
    cdef int count = 0
    cdef IdentitySet cards
    for seat in range(common.rules.players):
        cards = 0
        for slot in range(common.slots[seat]):
            cards |= card_at(common.rules, view, seat, slot)
        if cards & common.playable and (not unaware or awaits_news(common, seat)):
            count += 1
    return count


cdef int risky_play(const Common* common, const Parade* view, const Private* own, int spare,
                    bint news) noexcept nogil:
    """A slot that is worth a boom, or -1."""
    if deck_size(common.rules, view) == 0 and boom_is_free(common.rules, view):
        return best_bet(common, own, 0.5 if news and view.turns_left > 1 else 0, 0)
    if view.booms > 1 and (spare >= -2 or not news):
        return best_bet(common, own, 0.68 if view.booms > 2 else 0.72, 6)
    return -1


cdef bint prefers_waiting(const Common* common, const Parade* view, int spare,
                          float risk) noexcept nogil:
    """Whether to hint although nobody lacks news, so as to put off a discard of this risk."""
    if partners_with_plays(common, view, False):
        return spare < 0 or risk > 0.1
    return view.hints + 2 * (spare < 0) > (4 - 4 * risk if risk else 8)


cdef int decide(const Rules* rules, const void* seen, void* memory, Random* rng,
                const void* parameters) noexcept nogil:
    cdef const Parade* view = <const Parade*>seen
    cdef Common common, after_hint
    cdef Private own
    cdef int signals, action
    cdef float risk = 0
    cdef Memo* memo = memo_for(rules, view, <const Notes*>memory, &common)
    find_private(&common, view, &own)
    # The discards that leave a draw for every card still needed.
    cdef int spare = deck_size(rules, view) - popcount(common.needed)
    cdef bint news = view.hints > 0 and partners_with_plays(&common, view, True)
    cdef int slot = sure_play(&common, view, &own)
    if slot < 0:
        slot = risky_play(&common, view, &own, spare, news)
    if slot >= 0:
        return play_action(rules, slot)

    cdef SlotSet useless = useless_slots(own.could, own.slots, common.needed)
    cdef int discard = lowest_index(useless) if useless else safest_discard(&common, &own, &risk)
    cdef bint must_hint = not may_discard(rules, view)
    if view.hints and (news or must_hint or prefers_waiting(&common, view, spare, risk)):
        after_hint = common
        action = coded_hint(memo, &after_hint, view)
        if action >= 0:
            return action
    if must_hint:
        if view.hints and view.hintable:
            return lowest_index(view.hintable)
        return play_action(rules, best_bet(&common, &own, -1, 0))
    if view.hints:
        rule_out_plays(&common, view.turn.player)
    signals = signal_slots(&common, view.turn.player)
    if signals:
        discard = select(signals, sum_in_sight(memo, &common, view, popcount(signals)))
    return discard_action(rules, discard)


cdef class Hat(Bot):
    """`hat`: the strongest bot, if every seat plays it. Its hints are a code, not advice."""

    def __cinit__(self):
        self.define(
            "hat", PARADE, CompiledPolicy(decide, observe, NULL, NULL, sizeof(Notes), False))
        self.plain_only = True

    def plays(self, Game game not None):
        """Whether this bot plays that game."""
        return not game.rules.nonstandard

    def at_seat(self, seat):
        """In Tower its code is another one, which is written in Python."""
        from airparade.bots.hat.spelling import Speller
        return self if (<Game?>seat.game).rules.kind == PARADE else Speller()
