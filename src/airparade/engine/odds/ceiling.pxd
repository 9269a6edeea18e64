# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# A ceiling on the odds: those of the pool, which needs no token and always has room. It plays
# whenever it can, so it has no choice to make.

from airparade.engine.bits cimport bit, has, hash_word, lowest_index, pop_lowest, popcount, u64
from airparade.engine.odds.search cimport Search, must_stop
from airparade.engine.odds.table cimport Chance, look_up, store, with_deck
from airparade.engine.parade.pool cimport Pool, playable_in, plays_in_hand, pool_key, without
from airparade.engine.rules cimport Rules


# The copies in the deck of some cards, as the two bits of a count.
cdef struct Copies:
    u64 ones, twos


cdef inline int copies_of(Copies copies, int code) noexcept nogil:
    return has(copies.ones, code) + 2 * has(copies.twos, code)


cdef inline void add_copy(Copies* copies, u64 card) noexcept nogil:
    copies.twos |= copies.ones & card
    copies.ones ^= card


cdef inline void take_copy(Copies* copies, u64 card) noexcept nogil:
    copies.ones ^= card
    copies.twos &= ~(copies.ones & card)


cdef inline bint last_card_scores(const Rules* rules, Pool pool, int code,
                                  int points) noexcept nogil:
    """Whoever draws it has the last turn, so no card can follow it."""
    cdef int before = plays_in_hand(pool)
    pool.held |= bit(code)
    return min(before + (plays_in_hand(pool) > before), rules.players) >= points


cdef inline double pool_chance(Search* search, Pool pool, Copies missing,
                               int points) noexcept nogil:
    """That so many more points are scored. The last round must not have begun."""
    cdef const Rules* rules = search.rules
    cdef int deck = rules.card_count - pool.drawn
    cdef Chance known
    if points > deck + rules.players + rules.deck_plays or points > popcount(pool.wanted):
        return 0
    if plays_in_hand(pool) >= points:
        return 1
    if deck == 0:
        return 0
    missing.ones &= ~pool.held
    missing.twos &= ~pool.held
    cdef u64 key = hash_word(hash_word(pool_key(pool) + points, missing.ones), missing.twos)
    key = with_deck(key, deck)
    if look_up(search.table, key, &known):
        return known.value
    if must_stop(search):
        return 1
    if playable_in(pool):
        pool = without(pool, lowest_index(playable_in(pool)))
        points -= 1
    pool.drawn += 1
    cdef u64 cards = missing.ones | missing.twos
    cdef double total = 0
    cdef int junk = deck
    cdef int code, copies
    while cards:
        code = pop_lowest(&cards)
        copies = copies_of(missing, code)
        junk -= copies
        if deck == 1 and not rules.deck_plays:
            total += last_card_scores(rules, pool, code, points)
            continue
        total += copies * pool_chance(
            search, Pool(pool.wanted, pool.held | bit(code), pool.drawn), missing, points)
    if junk:
        total += junk * pool_chance(search, pool, missing, points)
    if search.budget >= 0:
        store(search.table, key, Chance(total / deck, True, 0))
    return total / deck
