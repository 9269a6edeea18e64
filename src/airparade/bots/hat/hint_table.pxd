# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# What a game's hints touch, as tables. `hat` knows nothing else of a variant's hints.

from libc.string cimport memset

from airparade.engine.bits cimport has, low_bits, pop_lowest, u64
from airparade.engine.parade.cards cimport RANKS, SUITS, cards_of, hint_action, identities_of
from airparade.engine.rules cimport HINT_SUIT, MAX_IDENTITIES, MAX_SUITS, Action, Rules
from airparade.engine.sets cimport CardSet, IdentitySet

ctypedef int HintSet       # of the hints to one player: MAX_SUITS bits for suits, and then ranks

ctypedef int TableSize
cdef enum:
    SUBSETS = 1 << MAX_SUITS       # of the hints of one kind, or of a run of as many identities
    RUNS = MAX_IDENTITIES // MAX_SUITS


cdef struct HintTable:
    HintSet of_kind[2]
    HintSet always_legal
    HintSet touching[MAX_IDENTITIES]
    CardSet touched[2][SUBSETS]    # by any hint of a subset
    CardSet copies[RUNS][SUBSETS]
    IdentitySet touched_by[2 * MAX_SUITS]
    IdentitySet alike[2][MAX_IDENTITIES]   # those that no hint of a kind tells from this one


cdef inline int hint_number(const Action* hint) noexcept nogil:
    """Its bit in a HintSet."""
    return (hint.kind - HINT_SUIT) * MAX_SUITS + hint.value


cdef inline int action_of(const Rules* rules, int ahead, int number) noexcept nogil:
    return hint_action(rules, ahead, number // MAX_SUITS, number % MAX_SUITS)


cdef inline CardSet touched_by_any(const HintTable* table, HintSet hints) noexcept nogil:
    return table.touched[SUITS][hints & (SUBSETS - 1)] | table.touched[RANKS][hints >> MAX_SUITS]


cdef inline CardSet copies_of(const HintTable* table, IdentitySet identities) noexcept nogil:
    cdef CardSet cards = 0
    cdef int run
    for run in range(RUNS):
        cards |= table.copies[run][identities >> (run * MAX_SUITS) & (SUBSETS - 1)]
    return cards


cdef inline IdentitySet alike_for(const HintTable* table, HintSet hints,
                                  int identity) noexcept nogil:
    """The identities that no hint of these hints' kinds tells from this one."""
    cdef IdentitySet alike = ~<IdentitySet>0
    cdef int kind
    for kind in range(2):
        if hints & table.of_kind[kind]:
            alike &= table.alike[kind][identity]
    return alike


cdef inline void add_hint(const Rules* rules, int number, HintTable* table) noexcept nogil:
    cdef CardSet cards = rules.reach[action_of(rules, 1, number)].cards
    cdef u64 identities = identities_of(rules, cards)
    cdef int subset
    table.touched_by[number] = identities
    if rules.empty_hints or not cards:
        table.always_legal |= 1 << number
    while identities:
        table.touching[pop_lowest(&identities)] |= 1 << number
    for subset in range(SUBSETS):
        if has(subset, number % MAX_SUITS):
            table.touched[number // MAX_SUITS][subset] |= cards


cdef inline void find_alike(const Rules* rules, int kind, HintTable* table) noexcept nogil:
    cdef int one, other
    for one in range(rules.identities):
        for other in range(rules.identities):
            if not (table.touching[one] ^ table.touching[other]) & table.of_kind[kind]:
                table.alike[kind][one] |= 1 << other


cdef inline void build_hint_table(const Rules* rules, HintTable* table) noexcept nogil:
    cdef int run, subset
    memset(table, 0, sizeof(HintTable))
    table.of_kind[SUITS] = low_bits(rules.suit_hints)
    table.of_kind[RANKS] = low_bits(rules.rank_hints) << MAX_SUITS
    cdef u64 hints = table.of_kind[SUITS] | table.of_kind[RANKS]
    while hints:
        add_hint(rules, pop_lowest(&hints), table)
    find_alike(rules, SUITS, table)
    find_alike(rules, RANKS, table)
    for run in range(RUNS):
        for subset in range(SUBSETS):
            table.copies[run][subset] = cards_of(rules, subset << (run * MAX_SUITS))
