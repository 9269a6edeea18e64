# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# A weighted sample of the hands that an Air Parade seat may hold, grown one slot at a time.

from airparade.engine.bits cimport byte_at, hash_word, lowest_index, popcount, scramble, u64
from airparade.engine.parade.view cimport without_hand
from airparade.engine.rules cimport MAX_SLOTS, Rules
from airparade.engine.sets cimport CardSet, SlotBytes


cdef extern from *:
    const double DISFAVOUR "0.03"  # for a card that the conventions rule out, while thinning


cdef struct Particle:
    u64 hand           # the codes of the slots that are filled; in Tower, the seed of a sample
    double weight
    double priority    # in thinning; once a belief is complete, the sum of the weights up to here


# The hand at an earlier turn: the cards that have left it since, and where the others lay.
cdef struct EarlierHand:
    SlotBytes gone     # their codes
    SlotBytes marks    # 1 + the slot in which the card is now


# One more slot for every particle.
cdef struct Growth:
    int slot
    CardSet fitting    # the unseen cards that fit its hints
    CardSet favoured
    EarlierHand earlier
    u64 seed


cdef inline SlotBytes codes_then(const EarlierHand* earlier, SlotBytes hand) noexcept nogil:
    cdef SlotBytes codes = earlier.gone
    cdef SlotBytes after_none = hand << 8
    cdef int slot
    for slot in range(MAX_SLOTS):
        codes |= <SlotBytes>byte_at(after_none, byte_at(earlier.marks, slot)) << 8 * slot
    return codes


cdef inline double lot_of(const Growth* growth, SlotBytes hand) noexcept nogil:
    """A number in (0, 1]. A hand draws the same one at every turn, so its chances stay cached."""
    cdef u64 word = scramble(hash_word(growth.seed, codes_then(&growth.earlier, hand)))
    return ((word >> 11) + 1) / 9007199254740992.0


cdef inline void sift_down(Particle* heap, int count, int at) noexcept nogil:
    cdef Particle moving = heap[at]
    cdef int child = 2 * at + 1
    while child < count:
        if child + 1 < count:
            child += heap[child + 1].priority < heap[child].priority
        if moving.priority <= heap[child].priority:
            break
        heap[at] = heap[child]
        at = child
        child = 2 * at + 1
    heap[at] = moving


cdef inline int offer(Particle* heap, int count, int room, Particle particle) noexcept nogil:
    """Keep those of the highest priority. Once it is full, the lowest stands first."""
    cdef int at
    if count < room:
        heap[count] = particle
        if count + 1 == room:
            for at in range(room // 2, -1, -1):
                sift_down(heap, room, at)
        return count + 1
    if particle.priority > heap[0].priority:
        heap[0] = particle
        sift_down(heap, room, 0)
    return room


cdef inline int grow(const Rules* rules, const Growth* growth, const Particle* parents,
                     int parent_count, Particle* children, int most) noexcept nogil:
    """Write up to `most` children, where there is room for one more, and count them.

    They are thinned without bias by priority sampling (Duffield, Lund and Thorup, 2007)."""
    cdef Particle child
    cdef CardSet cards, copies
    cdef int parent, code, at
    cdef int count = 0
    for parent in range(parent_count):
        if parents[parent].weight == 0:
            continue
        cards = without_hand(rules, growth.fitting, parents[parent].hand)
        while cards:
            code = rules.sorted_deck[lowest_index(cards)]
            copies = cards & rules.copies[code]
            cards ^= copies
            child.hand = parents[parent].hand | <SlotBytes>code << 8 * growth.slot
            child.weight = parents[parent].weight * popcount(copies)
            if not copies & growth.favoured:
                child.weight *= DISFAVOUR
            child.priority = child.weight / lot_of(growth, child.hand)
            count = offer(children, count, most + 1, child)
    if count <= most:
        return count
    cdef double threshold = children[0].priority
    children[0] = children[most]
    for at in range(most):
        children[at].weight = max(children[at].weight, threshold)
    return most


cdef inline double disfavour_of(const Rules* rules, const CardSet* favoured, int slots,
                                SlotBytes hand) noexcept nogil:
    """What `grow` has taken from a whole hand's weight."""
    cdef double factor = 1
    cdef int slot
    for slot in range(slots):
        if not rules.copies[byte_at(hand, slot)] & favoured[slot]:
            factor *= DISFAVOUR
    return factor
