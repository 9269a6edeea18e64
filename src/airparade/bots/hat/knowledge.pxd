# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# What everybody knows of every card, conventions included. Sets here are sets of identities.

from airparade.bots.common cimport Notes
from airparade.bots.hat.hint_table cimport HintTable
from airparade.engine.bits cimport all_if, popcount, u64
from airparade.engine.parade.cards cimport identities_of
from airparade.engine.parade.position cimport Parade, code_at, hand_length, slot_identities
from airparade.engine.parade.view cimport in_play, needed_cards
from airparade.engine.rules cimport MAX_SLOTS, Rules
from airparade.engine.sets cimport CardSet, IdentitySet, SlotSet
from airparade.native cimport MAX_PARADE_SEATS


# The identities of which at least one, two and three copies are left.
cdef struct Pool:
    IdentitySet one, two, three


cdef struct Common:
    const Rules* rules
    const HintTable* hint_table
    IdentitySet playable, needed, last_copies, inverted
    CardSet live_cards
    Pool live          # in the hands and the deck
    Pool free          # the same, less the cards that everybody knows
    int slots[MAX_PARADE_SEATS]
    IdentitySet could[MAX_PARADE_SEATS][MAX_SLOTS]


cdef inline bint is_single(IdentitySet members) noexcept nogil:
    return (members & (members - 1)) == 0


cdef inline int weight(const Pool* pool, IdentitySet identities) noexcept nogil:
    return (popcount(identities & pool.one) + popcount(identities & pool.two)
            + popcount(identities & pool.three))


cdef inline float chance(const Pool* pool, IdentitySet could, IdentitySet wanted) noexcept nogil:
    if not could & wanted:
        return 0
    if not could & ~wanted:
        return 1
    return weight(pool, could & wanted) / <float>max(weight(pool, could), 1)


cdef inline void take(Pool* pool, IdentitySet identity) noexcept nogil:
    pool.one &= pool.two | ~identity
    pool.two &= pool.three | ~identity
    pool.three &= ~identity


cdef inline IdentitySet card_at(const Rules* rules, const Parade* view, int seat,
                                int slot) noexcept nogil:
    return rules.identity_bit[code_at(view, seat, slot)]


cdef inline void eliminate(Pool* pool, IdentitySet* could, int count) noexcept nogil:
    """Take each known card out of the pool, and out of the other cards' options, until settled."""
    cdef u64 counted = 0
    cdef IdentitySet options
    cdef IdentitySet left = ~pool.one
    cdef int at
    # Another round can narrow a card only if this one has used up an identity.
    while left != pool.one:
        left = pool.one
        for at in range(count):
            options = could[at] & pool.one
            options |= could[at] & <IdentitySet>all_if(options == 0)
            if is_single(options) & (options != 0) & ~(counted >> at):
                take(pool, options)
                counted |= <u64>1 << at
            could[at] = options


cdef inline void find_common(const Rules* rules, const Parade* view, const Notes* ruled_out,
                             Common* common) noexcept nogil:
    cdef CardSet live = in_play(rules, view)
    cdef CardSet wanted = needed_cards(rules, view)
    # An identity's live copies are neighbours, since discards fill it from below.
    cdef CardSet pairs = live & live >> 1 & ~rules.top_copies
    cdef IdentitySet hinted
    cdef int seat, slot
    common.rules = rules
    common.inverted = identities_of(rules, rules.inverted) if rules.inverted else 0
    common.live_cards = live
    common.live = Pool(identities_of(rules, live), identities_of(rules, pairs),
                       identities_of(rules, pairs & pairs >> 1))
    common.playable = identities_of(rules, view.playable)
    common.needed = identities_of(rules, wanted)
    common.last_copies = common.needed & ~common.live.two
    for seat in range(rules.players):
        common.slots[seat] = hand_length(view, seat)
        for slot in range(MAX_SLOTS):
            hinted = common.live.one & slot_identities(rules, &view.hands[seat], slot)
            # A partner who breaks the conventions can leave nothing: then only the hints count.
            common.could[seat][slot] = hinted & ~ruled_out.of[seat][slot] or hinted
    common.free = common.live
    eliminate(&common.free, &common.could[0][0], MAX_SLOTS * rules.players)


cdef inline bint is_mixed(const Common* common, IdentitySet could) noexcept nogil:
    """Whether a card may be inverted or not, so that its holder cannot choose where it goes."""
    return (could & common.inverted) != 0 and (could & ~common.inverted) != 0


cdef inline bint is_sure(const Common* common, IdentitySet could,
                         IdentitySet wanted) noexcept nogil:
    """Whether its holder can treat a card as one of these."""
    return not could & ~wanted and not is_mixed(common, could)


cdef inline bint knows_one_of(const Common* common, const IdentitySet* could, int slots,
                              IdentitySet wanted) noexcept nogil:
    cdef int slot
    for slot in range(slots):
        if is_sure(common, could[slot], wanted):
            return True
    return False


cdef inline SlotSet useless_slots(const Common* common, const IdentitySet* could,
                                  int slots) noexcept nogil:
    """The slots that are not needed, or that repeat another, as bits."""
    cdef int slot, other
    cdef int found = 0
    for slot in range(slots):
        found |= is_sure(common, could[slot], ~common.needed) << slot
        for other in range(slot):
            if could[slot] == could[other] and is_single(could[slot]):
                found |= 1 << slot | 1 << other
    return found
