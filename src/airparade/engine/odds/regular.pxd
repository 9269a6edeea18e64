# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The odds under *regular* rules: all suits are alike, and a seat can always hint or discard.
#
# A hint then only passes the turn on, so a step here is some *waits* and a move that draws. Junk
# leaves a hand before a wanted card, and by a misplay only where no discard is allowed. A whole
# round of waits only spends tokens, which can be put off until all of them are in hand.
#
# The same search with *free* waits gives a ceiling, and notes the tokens that its play has needed.
# Wherever the team has so many, that ceiling is the answer.

from airparade.engine.bits cimport bit, hash_word, pop_lowest, popcount, scramble, u64, u8
from airparade.engine.odds.ceiling cimport Copies, copies_of, pool_chance, take_copy
from airparade.engine.odds.search cimport (
    ROUNDING, Draw, Search, Tally, correct, is_beaten, must_stop, new_tally, result_of,
)
from airparade.engine.odds.table cimport Chance, look_up, prefetch, store, with_deck
from airparade.engine.parade.pool cimport Pool, playable_in
from airparade.engine.rules cimport MAX_IDENTITIES, MAX_PARADE_SEATS, MAX_SUITS, Rules

ctypedef int RegularSize
cdef enum:
    FREE = 255             # in place of the tokens
    NEVER_ENOUGH = 254
    MOST_SEATS_FOR_FREE = 3    # more seats wait too often for any tokens to suffice
    MOST_STEPS = 144       # a play and a discard of six slots, in two rounds of six seats
    NO_CODE = 0            # for junk
    RANK_BITS = 5
    COPIES_AT = 30         # in a suit's word, after each seat's ranks
    TWOS_AT = 35
    WANTED_AT = 40

cdef extern from *:
    const u64 FIRST_RANKS "0x0202020202020202ULL"  # as codes


# Sets have a bit for each wanted code. A second copy in one hand is junk.
cdef struct Ending:
    u64 wanted
    u64 held[MAX_PARADE_SEATS]     # from the mover on
    Copies copies                  # in the deck
    int deck, points, hints, booms


cdef struct Step:
    u8 waits, card
    bint scores


cdef inline bint last_round_scores(u64 wanted, const u64* held, int turns,
                                   int points) noexcept nogil:
    if points <= 0 or points > turns:
        return points <= 0
    cdef u64 playable = playable_in(Pool(wanted, held[0] & wanted, 0))
    while playable:
        if last_round_scores(wanted ^ bit(pop_lowest(&playable)), held + 1, turns - 1, points - 1):
            return True
    return last_round_scores(wanted, held + 1, turns - 1, points)


# What is known without a search.

cdef inline u64 ranks_of(u64 codes, int suit) noexcept nogil:
    return <u8>(codes >> 8 * (suit + 1)) >> 1


cdef inline u64 suit_key(const Rules* rules, const Ending* end, int suit) noexcept nogil:
    """A position's key adds these up, so the order of the suits does not matter."""
    cdef u64 word = ranks_of(end.wanted, suit) << WANTED_AT
    cdef int seat
    word |= ranks_of(end.copies.ones, suit) << COPIES_AT
    word |= ranks_of(end.copies.twos, suit) << TWOS_AT
    for seat in range(rules.players):
        word |= ranks_of(end.held[seat], suit) << RANK_BITS * seat
    return scramble(word)


cdef inline u64 cards_key(const Rules* rules, const Ending* end) noexcept nogil:
    cdef u64 key = 0
    cdef int suit
    for suit in range(rules.suits):
        key += suit_key(rules, end, suit)
    return key


cdef inline int pace_of(const Rules* rules, const Ending* end) noexcept nogil:
    """The draws that may score nothing."""
    return end.deck + rules.players - end.points


cdef inline int useful_misplays(const Rules* rules, const Ending* end) noexcept nogil:
    """Each costs pace, and so do the discards that must first bring all the tokens back."""
    if rules.discard_at_max_hints or end.hints == FREE:
        return 0
    cdef int completions = popcount(end.wanted & FIRST_RANKS << rules.ranks - 1)
    cdef int discards = max(rules.max_hints - end.hints - completions, 0)
    return min(end.booms - 1, max(pace_of(rules, end) - discards, 0))


cdef inline u64 full_key(const Ending* end, u64 cards, int hints, int misplays) noexcept nogil:
    return with_deck(hash_word(cards, hints | misplays << 8 | end.points << 16), end.deck)


cdef inline u64 own_key(const Rules* rules, const Ending* end, u64 cards) noexcept nogil:
    return full_key(end, cards, end.hints, useful_misplays(rules, end))


cdef inline Chance glance(Search* search, const Ending* end, u64 cards) noexcept nogil:
    """The chance, or a ceiling. A last round must be at its start."""
    cdef const Rules* rules = search.rules
    cdef Pool pool = Pool(end.wanted, 0, rules.card_count - end.deck)
    cdef Chance known, free
    cdef int seat
    if end.deck == 0:
        return Chance(last_round_scores(end.wanted, end.held, rules.players, end.points), True, 0)
    cdef bint has_free = rules.players <= MOST_SEATS_FOR_FREE and look_up(
        search.table, full_key(end, cards, FREE, 0), &free)
    if has_free and end.hints >= free.tokens:
        return free
    if end.hints != FREE and look_up(search.table, own_key(rules, end, cards), &known):
        return known
    if has_free:
        return Chance(free.value, False, 0)
    for seat in range(rules.players):
        pool.held |= end.held[seat]
    known.value = pool_chance(search, pool, end.copies, end.points)
    return Chance(known.value, known.value == 0, 0)


# The steps.

cdef inline bint may_discard(const Rules* rules, const Ending* end, int waits) noexcept nogil:
    return waits or end.hints != rules.max_hints or rules.discard_at_max_hints


cdef inline int list_steps(const Rules* rules, const Ending* end, Step* steps) noexcept nogil:
    cdef int most_waits = min(end.hints >> rules.half_hints, rules.players - 1)
    cdef u64 held, playable, cards
    cdef int waits
    cdef int count = 0
    if end.hints == rules.max_hints:
        most_waits = min(end.hints >> rules.half_hints, 2 * rules.players - 1)
    for waits in range(most_waits + 1):
        held = end.held[waits % rules.players]
        playable = cards = playable_in(Pool(end.wanted, held, 0))
        while cards:
            steps[count] = Step(waits, pop_lowest(&cards), True)
            count += 1
        if pace_of(rules, end) == 0 or (playable and end.hints == FREE):
            continue
        if not may_discard(rules, end, waits):
            if end.booms == 1:
                continue
            held &= ~playable
        if popcount(held | playable) < rules.hand_size or end.hints == FREE:
            steps[count] = Step(waits, NO_CODE, False)
            count += 1
            continue
        while held:
            steps[count] = Step(waits, pop_lowest(&held), False)
            count += 1
    return count


cdef inline void forget(const Rules* rules, Ending* end, u64 codes) noexcept nogil:
    cdef int seat
    end.wanted &= ~codes
    end.copies.ones &= ~codes
    end.copies.twos &= ~codes
    for seat in range(rules.players):
        end.held[seat] &= ~codes


cdef inline int take_step(const Rules* rules, const Ending* end, Step step,
                          Ending* after) noexcept nogil:
    """All but the draw, which goes to the last seat. Returns the tokens that the move earns."""
    cdef u64 card = bit(step.card)
    cdef u64 others = end.copies.ones | end.copies.twos
    cdef int earned = may_discard(rules, end, step.waits)
    cdef int seat
    cdef int first = step.waits % rules.players + 1
    after[0] = end[0]
    for seat in range(rules.players):
        after.held[seat] = end.held[rules.seat_at[first + seat]]
    after.held[rules.players - 1] &= ~card
    after.deck -= 1
    if step.scores:
        forget(rules, after, card)
        after.points -= 1
        earned = rules.returns_hint[step.card]
    else:
        after.booms -= not earned
        for seat in range(rules.players):
            others |= after.held[seat]
        if card & end.wanted & ~others:
            forget(rules, after, -card & <u64>0xFF << (step.card & ~7))
    if end.hints != FREE:
        after.hints = min(end.hints - (step.waits << rules.half_hints) + earned, rules.max_hints)
    return earned


cdef inline Ending with_draw(const Rules* rules, const Ending* end, int card) noexcept nogil:
    cdef Ending drawn = end[0]
    if card != NO_CODE:
        take_copy(&drawn.copies, bit(card))
        drawn.held[rules.players - 1] |= bit(card)
    return drawn


cdef inline int list_draws(Search* search, const Ending* after, Draw* draws) noexcept nogil:
    """`after` has yet to draw, though its `deck` counts without that card."""
    cdef const Rules* rules = search.rules
    cdef u64 cards = after.copies.ones | after.copies.twos
    cdef u64 suit_keys[MAX_SUITS]
    cdef u64 key = 0
    cdef Ending drawn
    cdef Draw* draw
    cdef int suit, at
    cdef int count = 0
    cdef int junk = after.deck + 1
    for suit in range(rules.suits):
        suit_keys[suit] = suit_key(rules, after, suit)
        key += suit_keys[suit]
    while cards:
        draw = &draws[count]
        draw.card = pop_lowest(&cards)
        draw.copies = copies_of(after.copies, draw.card)
        drawn = with_draw(rules, after, draw.card)
        suit = (draw.card >> 3) - 1
        draw.key = key - suit_keys[suit] + suit_key(rules, &drawn, suit)
        prefetch(search.table, own_key(rules, after, draw.key))
        junk -= draw.copies
        count += 1
    if junk:
        draws[count].key = key
        draws[count].card = NO_CODE
        draws[count].copies = junk
        count += 1
    for at in range(count):
        drawn = with_draw(rules, after, draws[at].card)
        draws[at].chance = glance(search, &drawn, draws[at].key)
    return count


# The search.

cdef inline Chance chance_after(Search* search, const Ending* end, Step step,
                                double to_beat) noexcept nogil:
    cdef const Rules* rules = search.rules
    cdef Draw draws[MAX_IDENTITIES + 1]
    cdef Ending after, drawn
    cdef Chance found
    cdef int earned = take_step(rules, end, step, &after)
    cdef int waiting = step.waits << rules.half_hints
    cdef int tokens = 0
    cdef int at
    if after.points == 0 or after.points > popcount(after.wanted):
        return Chance(after.points == 0, True, waiting)
    cdef int count = list_draws(search, &after, draws)
    cdef Tally tally = new_tally(draws, count, to_beat)
    for at in range(count):
        if is_beaten(&tally):
            break
        found = draws[at].chance
        if not found.is_exact:
            drawn = with_draw(rules, &after, draws[at].card)
            found = best_chance(search, &drawn, draws[at].key, found.value)
            correct(&tally, &draws[at], found.value)
        tokens = max(tokens, found.tokens)
    tokens = waiting + max(tokens - earned, 0)
    # With every token in hand, a team may have to spend a round of them before it can discard.
    cdef int spare = rules.max_hints - (rules.players << rules.half_hints)
    if tokens > spare or lacks_junk(rules, end, step):
        tokens = NEVER_ENOUGH
    return Chance(result_of(&tally), True, tokens)


cdef inline bint lacks_junk(const Rules* rules, const Ending* end, Step step) noexcept nogil:
    """With free waits a hand always has room, which no tokens can make true."""
    return not step.scores and popcount(end.held[step.waits % rules.players]) >= rules.hand_size


cdef inline Chance best_chance(Search* search, const Ending* end, u64 cards,
                               double ceiling) noexcept nogil:
    cdef const Rules* rules = search.rules
    cdef Step steps[MOST_STEPS]
    cdef Chance best = Chance(0, True, 0)
    cdef Chance found
    cdef Ending free
    cdef int at
    if end.hints != FREE and rules.players <= MOST_SEATS_FOR_FREE:
        free = end[0]
        free.hints = FREE
        found = glance(search, &free, cards)
        if not found.is_exact:
            found = best_chance(search, &free, cards, found.value)
        if end.hints >= found.tokens:
            return found
        ceiling = min(ceiling, found.value)
    if must_stop(search):
        return Chance(ceiling, False, NEVER_ENOUGH)
    for at in range(list_steps(rules, end, steps)):
        found = chance_after(search, end, steps[at], best.value)
        if search.budget < 0:
            return Chance(ceiling, False, NEVER_ENOUGH)
        if found.value > best.value:
            best = found
        if best.value >= ceiling - ROUNDING:
            break
    store(search.table, own_key(rules, end, cards), best)
    return best


cdef inline double regular_chance(Search* search, const Ending* end, int turns) noexcept nogil:
    """`turns` are those of the last round that are left."""
    if end.points <= 0 or end.deck == 0:
        return last_round_scores(end.wanted, end.held, turns, end.points)
    cdef u64 cards = cards_key(search.rules, end)
    cdef Chance known = glance(search, end, cards)
    if not known.is_exact:
        known = best_chance(search, end, cards, known.value)
    return known.value
