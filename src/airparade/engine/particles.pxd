# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# A weighted sample of the cards that a view hides, grown one card at a time.

from libc.stdint cimport int64_t

from airparade.engine.bits cimport has, low_bits, pop_lowest, scramble, u64, u8
from airparade.engine.sets cimport IdentitySet

ctypedef int ParticleSize
cdef enum:
    CARD_BITS = 5
    MOST_PACKED = 12   # cards in one word
    CARD_VALUES = 32


cdef extern from *:
    const double DISFAVOUR "0.03"  # for a card that the conventions rule out, while thinning
    const float LEAST_LOT "0x1p-53f"


cdef struct Particle:
    u64 hand           # 1 + the identity of each card that is filled in, or else a sample's seed
    double weight
    float priority     # while thinning
    int surprises      # the partners' moves that had no chance with this hand


# The particles of the highest priority, which stand without bias for all that were offered. This
# is priority sampling (Duffield, Lund and Thorup, 2007).
cdef struct Sample:
    Particle* particles    # room for twice `most`
    int most, count
    float threshold        # the highest priority that was left out, or -1


# Keys for hands, which stay the same when a later turn has the cards in other slots.
cdef struct Keying:
    u64 base
    const u64* factors     # by card


# One more card for every particle.
cdef struct Growth:
    int card
    u8 unseen[CARD_VALUES]     # the copies, by 1 + identity
    IdentitySet allowed, favoured
    Keying keying


cdef inline int card_of(u64 hand, int card) noexcept nogil:
    """1 + the identity, or 0 if it is not filled in."""
    return hand >> CARD_BITS * card & low_bits(CARD_BITS)


cdef inline u64 key_of(const Keying* keying, u64 hand) noexcept nogil:
    cdef u64 key = keying.base
    cdef int card = 0
    while hand:
        key += card_of(hand, 0) * keying.factors[card]
        hand >>= CARD_BITS
        card += 1
    return key


cdef inline float lot_of(u64 key) noexcept nogil:
    """A number in (0, 1]. A hand draws the same one at every turn, so its chances stay cached."""
    return <float>(<int64_t>(scramble(key) >> 11) + 1) * LEAST_LOT


cdef inline int partition(Particle* particles, int low, int high, float pivot,
                          bint with_equal) noexcept nogil:
    """Move those above the pivot to the front, without a branch. Returns where they end."""
    cdef Particle moving
    cdef int at
    for at in range(low, high):
        moving = particles[at]
        particles[at] = particles[low]
        particles[low] = moving
        low += (moving.priority > pivot) | (with_equal & (moving.priority == pivot))
    return low


cdef inline void select(Particle* particles, int count, int rank) noexcept nogil:
    """Put the particle of this rank in its place, with all of higher priority before it."""
    cdef float pivot
    cdef int split
    cdef int low = 0
    cdef int high = count
    while high - low > 1:
        pivot = particles[(low + high) // 2].priority
        split = partition(particles, low, high, pivot, False)
        if rank < split:
            high = split
        elif split > low:
            low = split
        else:
            low = partition(particles, low, high, pivot, True)
            if rank < low:
                return


cdef inline Sample empty_sample(Particle* room, int most) noexcept nogil:
    return Sample(room, most, 0, -1)


cdef inline void cut_down(Sample* sample) noexcept nogil:
    select(sample.particles, sample.count, sample.most)
    sample.threshold = sample.particles[sample.most].priority
    sample.count = sample.most


cdef inline void offer(Sample* sample, Particle particle) noexcept nogil:
    sample.particles[sample.count] = particle
    sample.count += particle.priority > sample.threshold
    if sample.count == 2 * sample.most:
        cut_down(sample)


cdef inline bint close_sample(Sample* sample) noexcept nogil:
    """Returns whether it holds all that were offered."""
    cdef int at
    if sample.count > sample.most:
        cut_down(sample)
    for at in range(sample.count):
        sample.particles[at].weight = max(sample.particles[at].weight, sample.threshold)
    return sample.threshold < 0


cdef inline void count_held(Growth* growth, u64 hand, int change) noexcept nogil:
    while hand:
        growth.unseen[card_of(hand, 0)] += change
        hand >>= CARD_BITS


cdef inline void offer_children(Growth* growth, Particle parent, Sample* children) noexcept nogil:
    cdef Particle child = parent
    cdef u64 identities = growth.allowed
    cdef u64 key = key_of(&growth.keying, parent.hand)
    cdef u64 factor = growth.keying.factors[growth.card]
    cdef u64 value
    count_held(growth, parent.hand, -1)
    while identities:
        value = pop_lowest(&identities) + 1
        if growth.unseen[value] == 0:
            continue
        child.hand = parent.hand | value << CARD_BITS * growth.card
        child.weight = parent.weight * growth.unseen[value]
        if not has(growth.favoured, value - 1):
            child.weight *= DISFAVOUR
        child.priority = <float>child.weight / lot_of(key + value * factor)
        offer(children, child)
    count_held(growth, parent.hand, 1)


cdef inline double disfavour_of(const IdentitySet* favoured, int cards, u64 hand) noexcept nogil:
    """What growing has taken from a whole hand's weight."""
    cdef double factor = 1
    cdef int card
    for card in range(cards):
        if not has(favoured[card], card_of(hand, card) - 1):
            factor *= DISFAVOUR
    return factor


cdef inline void thin(Particle* particles, int count, Sample* kept, u64 seed) noexcept nogil:
    cdef int at
    for at in range(count):
        particles[at].priority = particles[at].weight / lot_of(seed + particles[at].hand)
        offer(kept, particles[at])
    close_sample(kept)
