# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# Exact samples of every card that a seat has not seen. docs/deduction.md has the method.

from libc.string cimport memcpy, memset

from airparade.engine.abi cimport AP_NO_HAND_FITS, AP_SAMPLED, AP_TOO_COMPLEX
from airparade.engine.bits cimport bit, has, low_bits, lowest_index, pop_lowest, u8, u32, u64
from airparade.engine.rng cimport Random, dealer, rng_below, rng_fraction, shuffle_step
from airparade.engine.rules cimport (
    EVERYONE, MAX_CARDS, MAX_IDENTITIES, MAX_TYPES, NOBODY, NO_CARD, Rules,
)
from airparade.engine.sets cimport CardSet, IdentitySet
from airparade.engine.tower.position cimport Tower
from airparade.engine.tower.view cimport types_possible, unseen_by_both


cdef enum Effort:
    QUICK_TRIES = 400
    BOUNDED_TRIES = 20000


# The cards that could be of several types, and the copies left for them.
cdef struct Hidden:
    int count
    int limited        # the first `limited` cards cannot take every copy
    u8 cards[MAX_CARDS]
    IdentitySet allowed[MAX_CARDS]
    u8 copies[68]      # types; a draw puts card i's at index i
    u8 type_of[MAX_CARDS]     # what is known for sure


cdef inline bint find_hidden(const Rules* rules, const Tower* view, const IdentitySet* masks,
                             Hidden* hidden) noexcept nogil:
    """False if the known cards already break the masks."""
    cdef IdentitySet allowed[MAX_CARDS]
    cdef int left[MAX_TYPES]
    cdef CardSet unsure = 0
    cdef IdentitySet present = 0
    cdef int card, kind, slot, at, last
    for kind in range(rules.identities):
        left[kind] = 3
    for card in range(rules.card_count):
        allowed[card] = types_possible(rules, view, card)
    if masks and view.turn.viewer != EVERYONE:
        for slot in range(3):
            allowed[view.card_at[3 * view.turn.viewer + slot]] &= masks[slot]
    memcpy(hidden.type_of, view.type_of, 64)
    for card in range(rules.card_count):
        if allowed[card] & (allowed[card] - 1):
            unsure |= bit(card)
        elif allowed[card]:
            hidden.type_of[card] = lowest_index(allowed[card])
            left[hidden.type_of[card]] -= 1
        else:
            return False
    for kind in range(rules.identities):
        if left[kind] < 0:
            return False
    at = 0
    for kind in range(rules.identities):
        # Writing three and keeping `left` of them needs no inner loop.
        hidden.copies[at] = hidden.copies[at + 1] = hidden.copies[at + 2] = kind
        at += left[kind]
        present |= <u32>(left[kind] > 0) << kind
    hidden.count = last = at
    hidden.limited = 0
    while unsure:
        card = pop_lowest(&unsure)
        if present & ~allowed[card]:
            at = hidden.limited
            hidden.limited += 1
        else:
            last -= 1
            at = last
        hidden.cards[at] = card
        hidden.allowed[at] = allowed[card]
    return True


cdef inline bint try_shuffle(Hidden* hidden, Random* source) noexcept nogil:
    """Shuffle the copies, giving up at the first that its card cannot be."""
    cdef Random rng = source[0]
    cdef int count = hidden.count
    cdef int at, kind
    cdef size_t other
    for at in range(hidden.limited):
        other = at + rng_below(&rng, count - at)
        kind = hidden.copies[other]
        if not has(hidden.allowed[at], kind):
            source[0] = rng
            return False
        hidden.copies[other] = hidden.copies[at]
        hidden.copies[at] = kind
    for at in range(hidden.limited, count - 1):
        shuffle_step(&rng, hidden.copies, at, count)
    source[0] = rng
    return True


cdef inline bint make_room(const Hidden* hidden, int card, u8* owner, u64* tried) noexcept nogil:
    """Find the card a copy, moving other cards to other copies if need be."""
    cdef int at
    for at in range(hidden.count):
        if has(hidden.allowed[card], hidden.copies[at]) and not has(tried[0], at):
            tried[0] |= bit(at)
            if owner[at] == NO_CARD or make_room(hidden, owner[at], owner, tried):
                owner[at] = card
                return True
    return False


cdef inline bint anything_fits(const Hidden* hidden) noexcept nogil:
    cdef u8 owner[MAX_CARDS]
    cdef u64 tried
    cdef int card
    memset(owner, NO_CARD, sizeof(owner))
    for card in range(hidden.limited):
        tried = 0
        if not make_room(hidden, card, owner, &tried):
            return False
    return True


cdef inline int choose_card(u64 takers, const u8* options, const double* bound,
                            Random* rng) noexcept nogil:
    """Give a copy to one of its takers, each by its share of the bound; -1 for what is left."""
    cdef double kept = 1
    cdef double chance = rng_fraction(rng)
    cdef u64 rest = takers
    cdef int card
    cdef int must = -1
    while rest:
        card = pop_lowest(&rest)
        if options[card] > 1:
            kept *= bound[options[card] - 1] / bound[options[card]]
        elif must >= 0:
            return -1
        else:
            must = card
    if must >= 0:
        return must if chance < kept else -1
    while takers:
        card = pop_lowest(&takers)
        chance -= kept / bound[options[card] - 1]
        if chance < 0:
            return card
    return -1


cdef inline bint try_under_bound(Hidden* hidden, const u64* takers_of, const u8* all_options,
                                 const double* bound, Random* rng) noexcept nogil:
    cdef u8 options[MAX_CARDS]
    cdef u8 given[MAX_CARDS]
    cdef u64 waiting = low_bits(hidden.count)
    cdef u64 takers
    cdef int at, card
    memcpy(options, all_options, 64)
    for at in range(hidden.count):
        takers = takers_of[at] & waiting
        card = choose_card(takers, options, bound, rng)
        if card < 0:
            return False
        given[card] = hidden.copies[at]
        waiting ^= bit(card)
        while takers:
            options[pop_lowest(&takers)] -= 1
    memcpy(hidden.copies, given, hidden.count)
    return True


cdef inline int draw_tangled(Hidden* hidden, Random* rng) noexcept nogil:
    """Huber's sampler (2006): rejection under a tight upper bound on the number of deals.

    The bound is the product over cards of bound[the copies that it may take]. The choices for a
    copy never sum to more than the bound before it, so every deal is reached equally often.
    """
    cdef double e = 2.718281828459045
    cdef double grown = e
    cdef double bound[MAX_CARDS]
    cdef u64 takers_of[MAX_CARDS]
    cdef u8 options[MAX_CARDS]
    cdef int at, card, _try
    if not anything_fits(hidden):
        return AP_NO_HAND_FITS
    memset(options, 0, sizeof(options))
    for at in range(hidden.count):
        bound[at + 1] = grown / e
        grown += 1 + 0.5 / grown + 0.2 / (grown * grown)
        takers_of[at] = 0
        for card in range(hidden.count):
            if has(hidden.allowed[card], hidden.copies[at]):
                takers_of[at] |= bit(card)
                options[card] += 1
    for _try in range(<int>BOUNDED_TRIES):
        if try_under_bound(hidden, takers_of, options, bound, rng):
            return AP_SAMPLED
    return AP_TOO_COMPLEX


cdef inline int draw_types(Hidden* hidden, Random* rng) noexcept nogil:
    """Fill hidden.type_of with a uniform deal."""
    cdef int at, result
    cdef int tries = 0
    while not try_shuffle(hidden, rng):
        tries += 1
        if tries == QUICK_TRIES:
            result = draw_tangled(hidden, rng)
            if result != AP_SAMPLED:
                return result
            break
    for at in range(hidden.count):
        hidden.type_of[hidden.cards[at]] = hidden.copies[at]
    return AP_SAMPLED


cdef inline int sample(const Rules* rules, const Tower* view, Random* rng, const IdentitySet* masks,
                       Tower* out) noexcept nogil:
    cdef Hidden hidden
    if not find_hidden(rules, view, masks, &hidden):
        return AP_NO_HAND_FITS
    cdef int result = draw_types(&hidden, rng)
    if result == AP_SAMPLED:
        out[0] = view[0]
        out.turn.viewer = NOBODY
        memcpy(out.type_of, hidden.type_of, 64)
    return result


cdef inline int sample_hands(const Rules* rules, const Tower* view, Random* rng,
                             const IdentitySet* masks, size_t count, u8* out) noexcept nogil:
    cdef Hidden hidden
    cdef size_t hand
    cdef int slot, result
    if not find_hidden(rules, view, masks, &hidden) or not anything_fits(&hidden):
        return AP_NO_HAND_FITS
    for hand in range(count):
        result = draw_types(&hidden, rng)
        if result != AP_SAMPLED:
            return result
        for slot in range(3):
            out[3 * hand + slot] = hidden.type_of[view.card_at[3 * view.turn.viewer + slot]]
    return AP_SAMPLED


cdef inline bint suppose(const Rules* rules, const Tower* view, const u8* places, const u8* types,
                         int given, u64 seed, Tower* out) noexcept nogil:
    cdef Random rng = dealer(seed)
    cdef u8 left[MAX_IDENTITIES]
    cdef int at, card
    cdef int kind = 0
    out[0] = view[0]
    out.turn.viewer = NOBODY
    unseen_by_both(rules, view, view.turn.viewer, left)
    for at in range(given):
        card = view.card_at[places[at]]
        if left[types[at]] == 0 or out.type_of[card] != NO_CARD:
            return False
        out.type_of[card] = types[at]
        left[types[at]] -= 1
    for card in range(rules.card_count):
        if out.type_of[card] == NO_CARD:
            while left[kind] == 0:
                kind += 1
            out.type_of[card] = kind
            left[kind] -= 1
    for card in range(3 * rules.players, rules.card_count):
        shuffle_step(&rng, out.type_of, card, rules.card_count)
    return True
