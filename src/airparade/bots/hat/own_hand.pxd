# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# What the mover knows of their own cards, and which of them to play or to throw away.
# The weights were tuned in self-play on seeds below 1,000.

from libc.string cimport memcpy

from airparade.bots.common cimport OUT_OF_THE_QUESTION
from airparade.bots.hat.knowledge cimport (
    Common, Pool, card_at, chance, eliminate, is_mixed, is_sure, take,
)
from airparade.engine.bits cimport popcount
from airparade.engine.parade.cards cimport EVERY_SUIT, card_action
from airparade.engine.parade.position cimport Parade
from airparade.engine.rules cimport MAX_SLOTS
from airparade.engine.sets cimport IdentitySet

cdef extern from *:
    # The worth of a play, in ranks, if the card is so.
    const float OPENS_A_PARTNERS "0.85f"
    const float IS_A_LAST_COPY "0.55f"
    const float IS_A_PARTNERS_TOO "(-1.5f)"
    # The loss by a discard, where that of a last 5 is 1.
    const float LAST_COPY_PER_RANK "0.35f"
    const float SPARE_COPY "0.07f"
    const float SPARE_COPY_PER_RANK "0.11f"
    const float PLAYABLE_CARD "0.06f"
    const float BOOM "1.f"
    const float LAST_BOOM "20.f"
    const float TOP_RANK "5.f"


cdef struct OwnHand:
    const Common* common
    Pool pool
    IdentitySet could[MAX_SLOTS]
    int slots
    IdentitySet in_sight


cdef struct Discard:
    int slot
    float loss


cdef inline void find_own_hand(const Common* common, const Parade* view,
                               OwnHand* own) noexcept nogil:
    cdef int seat, slot
    own.common = common
    own.pool = common.live
    own.in_sight = 0
    own.slots = common.slots[view.turn.viewer]
    for seat in range(common.rules.players):
        for slot in range(common.slots[seat]):
            take(&own.pool, card_at(common.rules, view, seat, slot))
            own.in_sight |= card_at(common.rules, view, seat, slot)
    memcpy(own.could, common.could[view.turn.viewer], sizeof(own.could))
    eliminate(&own.pool, own.could, own.slots)


cdef inline int action_for(const OwnHand* own, int slot, bint to_pile) noexcept nogil:
    """The action that is likeliest to send a card to its pile, or else to the discards."""
    cdef const Common* common = own.common
    cdef IdentitySet could = own.could[slot]
    if to_pile and could & common.playable:
        could &= common.playable
    cdef bint is_inverted = chance(&own.pool, could, common.inverted) > 0.5
    return card_action(common.rules, slot, to_pile != is_inverted)


cdef inline float mean_rank(const Common* common, IdentitySet could) noexcept nogil:
    cdef IdentitySet ones = common.rules.first_identities[EVERY_SUIT]
    cdef int rank
    cdef int total = 0
    for rank in range(common.rules.ranks):
        total += (rank + 1) * popcount(could & ones << rank)
    return total / <float>max(popcount(could), 1)


cdef inline int sure_play(const OwnHand* own) noexcept nogil:
    """Low cards go first, and those that a partner waits for; those that one also holds wait."""
    cdef const Common* common = own.common
    cdef IdentitySet ones = common.rules.first_identities[EVERY_SUIT]
    cdef IdentitySet not_tops = ~(ones << (common.rules.ranks - 1))
    cdef float worth
    cdef float best = OUT_OF_THE_QUESTION
    cdef int slot
    cdef int chosen = -1
    cdef IdentitySet could
    for slot in range(own.slots):
        could = own.could[slot]
        if not is_sure(common, could, common.playable):
            continue
        worth = (-mean_rank(common, could)
                 + OPENS_A_PARTNERS * chance(&own.pool, could, own.in_sight >> 1 & not_tops)
                 + IS_A_LAST_COPY * chance(&own.pool, could, common.last_copies)
                 + IS_A_PARTNERS_TOO * chance(&own.pool, could, own.in_sight))
        if worth > best:
            best = worth
            chosen = slot
    return chosen


cdef inline int best_bet(const OwnHand* own, float least, float cost_of_needed) noexcept nogil:
    """A bet with a cost is never on a card that the wrong action might throw away."""
    cdef const Common* common = own.common
    cdef IdentitySet could
    cdef float worth
    cdef int slot
    cdef int chosen = -1
    for slot in range(own.slots):
        could = own.could[slot]
        if cost_of_needed and is_mixed(common, could):
            continue
        worth = (chance(&own.pool, could, common.playable)
                 - cost_of_needed * chance(&own.pool, could, common.needed & ~common.playable))
        if worth > least:
            least = worth
            chosen = slot
    return chosen


cdef inline float loss_of(const OwnHand* own, IdentitySet could, int booms) noexcept nogil:
    cdef const Common* common = own.common
    cdef IdentitySet last = could & common.last_copies
    cdef IdentitySet spare = could & common.needed & ~own.in_sight & ~last
    cdef float of_last = 1 + LAST_COPY_PER_RANK * (TOP_RANK - mean_rank(common, last))
    cdef float of_spare = SPARE_COPY + SPARE_COPY_PER_RANK * (TOP_RANK - mean_rank(common, spare))
    cdef float inverted = chance(&own.pool, could, common.inverted)
    cdef float of_boom = BOOM if booms > 1 else LAST_BOOM
    return (of_last * chance(&own.pool, could, last)
            + of_spare * chance(&own.pool, could, spare)
            + PLAYABLE_CARD * chance(&own.pool, could, common.playable)
            + of_boom * min(inverted, 1 - inverted))


cdef inline Discard safest_discard(const OwnHand* own, int booms) noexcept nogil:
    cdef Discard safest = Discard(0, -OUT_OF_THE_QUESTION)
    cdef float loss
    cdef int slot
    for slot in range(own.slots):
        loss = loss_of(own, own.could[slot], booms)
        if loss < safest.loss:
            safest = Discard(slot, loss)
    return safest
