# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The positions whose odds are known, in memory that the caller owns.
#
# It uses only as much of that as it has needed so far, since touching a page costs more than
# solving a small endgame.

from libc.string cimport memcpy, memset

from airparade.engine.bits cimport hash_word, low_bits, u64

ctypedef int TableSize
cdef enum:
    FIRST_PAIRS = 256
    DECK_BITS = 6      # the lowest of a key, which hold the cards left to draw


cdef extern from * nogil:
    void fetch_line "__builtin_prefetch"(const void* address)


cdef struct Chance:
    double value
    bint is_exact      # or else it is a ceiling
    int tokens         # with free waits: so many hint tokens would do as well


cdef struct Entry:
    u64 key
    Chance chance


cdef struct Pair:
    Entry deepest, latest


# Its pairs follow.
cdef struct Table:
    size_t pairs, most_pairs, stored
    u64 game           # the fingerprint of its rules


cdef inline Table* open_table(void* room, size_t size, u64 game) noexcept nogil:
    """The room holds zeros, or an earlier table. NULL if it is too small."""
    cdef Table* table = <Table*>room
    if size < sizeof(Table) + FIRST_PAIRS * sizeof(Pair):
        return NULL
    table.most_pairs = (size - sizeof(Table)) // sizeof(Pair)
    if table.game != game or not 0 < table.pairs <= table.most_pairs:
        table[0] = Table(FIRST_PAIRS, table.most_pairs, 0, game)
        memset(table + 1, 0, FIRST_PAIRS * sizeof(Pair))
    return table


cdef inline u64 with_deck(u64 key, int deck) noexcept nogil:
    return hash_word(key, deck) & ~low_bits(DECK_BITS) | deck


cdef inline Pair* pair_of(const Table* table, u64 key) noexcept nogil:
    return <Pair*>(table + 1) + (key >> DECK_BITS & table.pairs - 1)


cdef inline void prefetch(const Table* table, u64 key) noexcept nogil:
    fetch_line(pair_of(table, key))


cdef inline bint look_up(const Table* table, u64 key, Chance* found) noexcept nogil:
    cdef const Pair* pair = pair_of(table, key)
    cdef const Entry* entry = &pair.deepest if pair.deepest.key == key else &pair.latest
    if entry.key != key:
        return False
    found[0] = entry.chance
    return True


cdef inline void store(Table* table, u64 key, Chance chance) noexcept nogil:
    cdef Entry entry = Entry(key, chance)
    cdef Pair* pair
    table.stored += 1
    if table.stored > table.pairs and 2 * table.pairs <= table.most_pairs:
        grow(table)
    pair = pair_of(table, key)
    if pair.deepest.key == key:
        pair.deepest = entry
    elif key & low_bits(DECK_BITS) >= pair.deepest.key & low_bits(DECK_BITS):
        pair.latest = pair.deepest
        pair.deepest = entry
    else:
        pair.latest = entry


cdef inline void grow(Table* table) noexcept nogil:
    """One more bit of each key then counts, so each entry stays in one of its two copies."""
    cdef Entry* entries = <Entry*>(table + 1)
    cdef size_t half = 2 * table.pairs
    cdef size_t at
    memcpy(entries + half, entries, half * sizeof(Entry))
    for at in range(half):
        if entries[at].key >> DECK_BITS & table.pairs:
            entries[at].key = 0
        else:
            entries[half + at].key = 0
    table.pairs *= 2
