# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# Exact counts, marginals and samples of the viewer's own hand. docs/deduction.md has the method.

from airparade.engine.abi cimport AP_NO_HAND_FITS, AP_SAMPLED
from airparade.engine.bits cimport (
    bit, lowest_bit, lowest_index, pick_bytes, pop_lowest, popcount, select, u8, u64,
)
from airparade.engine.parade.cards cimport cards_of, one_copy
from airparade.engine.parade.position cimport (
    Parade, code_at, find_hintable, hand_length, settle_top_card, slot_cards,
)
from airparade.engine.parade.view cimport unseen
from airparade.engine.rng cimport (
    Random, dealer, fair_word, next_digit, rng_below, rng_next, rng_pick,
)
from airparade.engine.rules cimport EVERYONE, MAX_SLOTS, NOBODY, Rules
from airparade.engine.sets cimport CardSet, IdentitySet, SlotBytes


cdef enum Effort:
    QUICK_TRIES = 16


cdef struct Hidden:
    CardSet pool
    CardSet fits[MAX_SLOTS]
    int slots
    bint nested                # each older mask lies inside each newer one, or misses it
    u64 choices[MAX_SLOTS]     # if nested: the cards left for a slot, whatever the older ones are
    u64 hands


cdef inline u64 count_any(const CardSet* fits, int slots, CardSet pool) noexcept nogil:
    """Count hands under any masks, by inclusion and exclusion over slots that share a card."""
    cdef long long ways[1 << MAX_SLOTS]
    cdef long long shared[1 << MAX_SLOTS]
    cdef long long sign[1 << MAX_SLOTS]
    cdef CardSet common[1 << MAX_SLOTS]
    cdef unsigned int group, first, rest, others
    ways[0] = 1
    common[0] = pool
    for group in range(1, <unsigned int>1 << slots):
        first = lowest_bit(group)
        rest = group ^ first
        common[group] = common[rest] & fits[lowest_index(group)]
        sign[group] = -popcount(rest) * sign[rest] if rest else 1
        shared[group] = sign[group] * popcount(common[group])
        ways[group] = shared[first] * ways[rest]
        others = rest
        while others:
            ways[group] += shared[first | others] * ways[rest ^ others]
            others = (others - 1) & rest
    return ways[(1 << slots) - 1]


cdef inline void find_hidden(const Rules* rules, const Parade* view, const IdentitySet* masks,
                             Hidden* hidden) noexcept nogil:
    cdef int seat = view.turn.viewer
    cdef int slot, older, left, inside
    cdef int crossed = 0
    cdef CardSet fits
    hidden.pool = unseen(rules, view, seat)
    hidden.slots = 0 if seat == EVERYONE else hand_length(view, seat)
    hidden.hands = seat != EVERYONE
    for slot in range(hidden.slots):
        fits = hidden.pool & slot_cards(rules, &view.hands[seat], slot)
        if masks:
            fits &= cards_of(rules, masks[slot])
        hidden.fits[slot] = fits
        left = popcount(fits)
        for older in range(slot):
            inside = (hidden.fits[older] & ~fits) == 0
            left -= inside
            crossed |= (inside ^ 1) & ((hidden.fits[older] & fits) != 0)
        hidden.choices[slot] = max(left, 0)
        hidden.hands *= hidden.choices[slot]
    hidden.nested = not crossed
    if crossed:
        hidden.hands = count_any(hidden.fits, hidden.slots, hidden.pool)


cdef inline bint draw_without_collision(const Hidden* hidden, Random* rng,
                                        u8* places) noexcept nogil:
    cdef CardSet taken = 0
    cdef int slot
    for slot in range(hidden.slots):
        places[slot] = rng_pick(rng, hidden.fits[slot])
        taken |= bit(places[slot])
    return popcount(taken) == hidden.slots


cdef inline void draw_by_counting(const Hidden* hidden, Random* rng, u8* places) noexcept nogil:
    """Take hand number n of all that fit, for a uniform n."""
    cdef u64 number = rng_below(rng, hidden.hands)
    cdef CardSet pool = hidden.pool
    cdef CardSet candidates
    cdef u64 hands
    cdef int slot
    for slot in range(hidden.slots):
        candidates = pool & hidden.fits[slot]
        while True:
            places[slot] = pop_lowest(&candidates)
            hands = count_any(hidden.fits + slot + 1, hidden.slots - slot - 1,
                              pool ^ bit(places[slot]))
            if number < hands:
                break
            number -= hands
        pool ^= bit(places[slot])


cdef inline void draw_crossed(const Hidden* hidden, Random* rng, u8* places) noexcept nogil:
    # Both ways are exact. Rejection is usually quicker, and counting bounds the cost.
    cdef int _try
    for _try in range(<int>QUICK_TRIES):
        if draw_without_collision(hidden, rng, places):
            return
    draw_by_counting(hidden, rng, places)


cdef inline void draw_hand(const Hidden* hidden, Random* rng, u8* places) noexcept nogil:
    """A uniform hand, as positions in the sorted deck. At least one hand must fit."""
    cdef CardSet pool = hidden.pool
    cdef u64 word
    cdef int slot, place
    if not hidden.nested:
        draw_crossed(hidden, rng, places)
        return
    word = fair_word(rng, hidden.hands)
    for slot in range(hidden.slots):
        place = select(pool & hidden.fits[slot], next_digit(&word, hidden.choices[slot]))
        places[slot] = place
        pool ^= bit(place)


cdef inline int sample_hands(const Rules* rules, const Parade* view, Random* source,
                             const IdentitySet* masks, size_t count, u8* out) noexcept nogil:
    cdef Hidden hidden
    cdef Random rng = source[0]
    cdef u8 places[MAX_SLOTS]
    cdef u8 identity_at[64]
    cdef size_t _hand
    cdef int slot
    find_hidden(rules, view, masks, &hidden)
    if hidden.hands == 0:
        return AP_NO_HAND_FITS
    for slot in range(rules.card_count):
        identity_at[slot] = rules.identity[rules.sorted_deck[slot]]
    for _hand in range(count):
        draw_hand(&hidden, &rng, places)
        for slot in range(hidden.slots):
            out[slot] = identity_at[places[slot]]
        out += hidden.slots
    source[0] = rng
    return AP_SAMPLED


cdef inline void complete(const Rules* rules, CardSet deck, u64 seed, Parade* pos) noexcept nogil:
    """Turn a view whose hands are filled in into a position, given the set left for the deck."""
    cdef size_t at = pos.drawn
    cdef bint knows_hints = pos.turn.viewer == pos.turn.player
    pos.turn.viewer = NOBODY
    pos.settled = at
    # It may spill into the shuffler, which comes next.
    pick_bytes(rules.sorted_deck, deck, <u8*>pos + (pos.deck - <u8*>pos) + at)
    pos.shuffler.state = seed
    settle_top_card(rules, pos)
    if not knows_hints:
        find_hintable(rules, pos)


cdef inline int sample(const Rules* rules, const Parade* view, Random* rng,
                       const IdentitySet* masks, Parade* out) noexcept nogil:
    cdef Hidden hidden
    cdef u8 places[MAX_SLOTS]
    cdef SlotBytes hand = 0
    cdef int slot
    find_hidden(rules, view, masks, &hidden)
    if hidden.hands == 0:
        return AP_NO_HAND_FITS
    draw_hand(&hidden, rng, places)
    for slot in range(hidden.slots):
        hand |= <u64>rules.sorted_deck[places[slot]] << (8 * slot)
        hidden.pool ^= bit(places[slot])
    out[0] = view[0]
    out.hands[view.turn.viewer].codes = hand
    complete(rules, hidden.pool, rng_next(rng), out)
    return AP_SAMPLED


cdef inline void fill_slot(const Rules* rules, Parade* pos, int seat, int slot, CardSet card,
                           CardSet* pool) noexcept nogil:
    pos.hands[seat].codes |= <SlotBytes>rules.sorted_deck[lowest_index(card)] << (8 * slot)
    pool[0] ^= card


cdef inline bint suppose(const Rules* rules, const Parade* view, const u8* places,
                         const u8* identities, int given, u64 seed, Parade* out) noexcept nogil:
    cdef CardSet card
    cdef CardSet pool = unseen(rules, view, view.turn.viewer)
    cdef int at, seat, slot
    out[0] = view[0]
    for at in range(given):
        seat = places[at] // rules.hand_size
        slot = places[at] % rules.hand_size
        card = one_copy(rules, pool, rules.code[identities[at]])
        if card == 0 or code_at(out, seat, slot):
            return False
        fill_slot(rules, out, seat, slot, card, &pool)
    for seat in range(rules.players):
        if seat == view.turn.viewer or view.turn.viewer == EVERYONE:
            for slot in range(hand_length(view, seat)):
                if not code_at(out, seat, slot):
                    fill_slot(rules, out, seat, slot, lowest_bit(pool), &pool)
    complete(rules, pool, dealer(seed).state, out)
    return True


cdef inline u64 hands_with(const Hidden* hidden, int slot, CardSet card) noexcept nogil:
    """The hands that have one given physical card in a slot."""
    cdef CardSet others[MAX_SLOTS]
    cdef int at
    for at in range(hidden.slots - 1):
        others[at] = hidden.fits[at + (at >= slot)]
    return count_any(others, hidden.slots - 1, hidden.pool ^ card)


cdef inline void count_by_identity(const Rules* rules, const Hidden* hidden,
                                   double* out) noexcept nogil:
    """out[slot, identity] = the hands with it there. All are whole numbers, so nothing rounds."""
    cdef int identity, slot
    cdef CardSet copies
    cdef double free, hands
    for identity in range(rules.identities):
        copies = hidden.pool & rules.copies[rules.code[identity]]
        free = <double>hidden.hands     # the hands in which no older slot has a given copy
        for slot in range(hidden.slots):
            if not copies & hidden.fits[slot]:
                hands = 0
            elif hidden.nested:
                hands = free / <double>hidden.choices[slot]
                free -= hands
            else:
                hands = <double>hands_with(hidden, slot, lowest_bit(copies))
            out[slot * rules.identities + identity] = hands * popcount(copies)


cdef inline double count_hands(const Rules* rules, const Parade* view, const IdentitySet* masks,
                               double* by_identity) noexcept nogil:
    cdef Hidden hidden
    find_hidden(rules, view, masks, &hidden)
    if hidden.hands and by_identity:
        count_by_identity(rules, &hidden, by_identity)
    return <double>hidden.hands
