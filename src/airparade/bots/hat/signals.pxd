# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The number that a hint stands for.
#
# Whatever number is wanted, some legal hint should stand for it, and the target must be able to
# read it without seeing their cards. So the hints to each player fall into *signals*: groups, of
# which common knowledge says that each is very likely to hold a legal hint. A group may be split
# in two by whether the hint touches one chosen card, the *focus*.

from airparade.bots.common cimport ONE_OVER
from airparade.bots.hat.hint_table cimport (
    HintSet, HintTable, alike_for, copies_of, hint_number, touched_by_any,
)
from airparade.bots.hat.knowledge cimport Common, is_single
from airparade.engine.bits cimport lowest_index, popcount
from airparade.engine.parade.cards cimport RANKS, SUITS
from airparade.engine.parade.position cimport Parade
from airparade.engine.rules cimport (
    HINT_RANK, HINT_SUIT, MAX_PARADE_SEATS, MAX_SLOTS, MAX_SUITS, Action, Rules,
)
from airparade.engine.sets cimport CardSet, IdentitySet, SlotSet

# A *risk* is the chance that a signal has no legal hint.
cdef extern from *:
    const float MOST_RISK "0.07f"              # at 0.15, games bomb out
    const float MOST_RISK_IF_FORCED "0.03f"    # when the mover may not discard
    const float MOST_RISK_OF_A_KIND "0.05f"    # of all its hints together
    const float SLIGHT_RISK "0.03f"            # not worth a worse focus
    const float NEGLIGIBLE_RISK "0.002f"

ctypedef int SignalCount
cdef enum:
    LARGEST_GROUP = 3      # but for the one that takes the hints left over
    MOST_SIGNALS = (MAX_PARADE_SEATS - 1) * (2 * MAX_SUITS + 1)
    NO_NUMBER = -1
    NO_FOCUS = -1


cdef struct Signal:
    int ahead              # seats from the hinter
    HintSet hints
    SlotSet touches, misses    # the focus, in one of these, or in neither
    float risk


# A hint stands for the place of its signal.
cdef struct Alphabet:
    int count
    Signal signals[MOST_SIGNALS]


# The hand that is hinted, as everybody knows it.
cdef struct Target:
    const Common* common
    int ahead, slots
    const IdentitySet* could
    CardSet cards[MAX_SLOTS]
    float chance_of_a_hand     # of any one choice of those cards
    float most_risk
    int foci[MAX_SLOTS]        # the slots, in the order in which they are tried as a focus


cdef struct Focus:
    int slot
    float risk, missing        # of both halves, and of the one that misses it


cdef inline float risk_of(const Target* target, HintSet hints) noexcept nogil:
    cdef const HintTable* table = target.common.hint_table
    cdef CardSet missed = ~touched_by_any(table, hints)
    cdef long long hands = 1
    cdef int slot
    if hints & table.always_legal:
        return 0
    for slot in range(target.slots):
        hands *= popcount(target.cards[slot] & missed)
    return hands * target.chance_of_a_hand


cdef inline float risk_of_touching(const Target* target, HintSet hints, int focus) noexcept nogil:
    cdef CardSet cards = target.cards[focus]
    cdef CardSet missed = cards & ~touched_by_any(target.common.hint_table, hints)
    return popcount(missed) * ONE_OVER[popcount(cards)]


cdef inline float risk_of_missing(const Target* target, HintSet hints, int focus) noexcept nogil:
    """That every hint which touches another card touches the focus too."""
    cdef const HintTable* table = target.common.hint_table
    cdef IdentitySet identities = target.could[focus]
    cdef IdentitySet alike
    cdef CardSet hidden
    cdef long long total = 0
    cdef long long hands
    cdef int identity, slot
    while identities:
        identity = lowest_index(identities)
        alike = alike_for(table, hints, identity)
        identities &= ~alike
        hidden = ~touched_by_any(table, hints & ~table.touching[identity])
        if popcount(hidden & target.common.live_cards) < target.slots:
            continue
        hands = popcount(target.cards[focus] & copies_of(table, alike))
        for slot in range(target.slots):
            hands *= 1 if slot == focus else popcount(target.cards[slot] & hidden)
        total += hands
    return total * target.chance_of_a_hand


cdef inline Signal* add_signal(Alphabet* alphabet, const Target* target, HintSet hints,
                               float risk) noexcept nogil:
    cdef Signal* signal = &alphabet.signals[alphabet.count]
    signal[0] = Signal(target.ahead, hints, 0, 0, risk)
    alphabet.count += 1
    return signal


cdef inline HintSet next_of_its_size(HintSet subset) noexcept nogil:
    """The next higher set with as many members (Gosper's hack)."""
    cdef HintSet carried = subset + (subset & -subset)
    return carried | (subset ^ carried) >> (2 + lowest_index(subset))


cdef inline HintSet add_small_groups(Alphabet* alphabet, const Target* target, HintSet hints,
                                     int size) noexcept nogil:
    """Of this size, as long as some hint is left over. Returns those that are."""
    cdef int first = lowest_index(hints)
    cdef HintSet subset = (1 << size) - 1
    cdef HintSet group
    cdef float risk
    while subset << first <= hints and popcount(hints) > size:
        group = subset << first
        subset = next_of_its_size(subset)
        if group & ~hints:
            continue
        risk = risk_of(target, group)
        if risk <= target.most_risk:
            add_signal(alphabet, target, group, risk)
            hints ^= group
    return hints


cdef inline Signal* add_groups(Alphabet* alphabet, const Target* target,
                               HintSet hints) noexcept nogil:
    """Share out the hints of one kind. Returns the last group, the largest; NULL if none."""
    cdef HintSet left = hints
    cdef Signal* last
    cdef int size
    if not hints:
        return NULL
    for size in range(1, LARGEST_GROUP + 1):
        left = add_small_groups(alphabet, target, left, size)
    cdef float risk = risk_of(target, left)
    if risk <= target.most_risk:
        return add_signal(alphabet, target, left, risk)
    if left == hints:
        return add_signal(alphabet, target, left, risk) if risk <= MOST_RISK_OF_A_KIND else NULL
    last = &alphabet.signals[alphabet.count - 1]
    last.hints |= left
    last.risk = risk_of(target, last.hints)
    return last


cdef inline int kinds_to_learn(const Target* target, int slot) noexcept nogil:
    """1 for a card that is worth knowing, and 1 more for each kind of hint that tells of it."""
    cdef const HintTable* table = target.common.hint_table
    cdef IdentitySet could = target.could[slot]
    if is_single(could) or not could & target.common.needed:
        return 0
    cdef bint learns_suit = (could & ~table.alike[SUITS][lowest_index(could)]) != 0
    cdef bint learns_rank = (could & ~table.alike[RANKS][lowest_index(could)]) != 0
    return 1 + learns_suit + learns_rank


cdef inline void order_foci(Target* target) noexcept nogil:
    """First the card that a hint would do the most good to touch, and of equals the newest."""
    cdef int* foci = target.foci
    cdef int worth[MAX_SLOTS]
    cdef int slot, at
    for slot in range(target.slots):
        worth[slot] = kinds_to_learn(target, slot)
        at = slot
        while at and worth[foci[at - 1]] <= worth[slot]:
            foci[at] = foci[at - 1]
            at -= 1
        foci[at] = slot


cdef inline Focus find_focus(const Target* target, HintSet one, HintSet other) noexcept nogil:
    """A card that a hint of each set can touch, and a hint of either can miss."""
    cdef Focus best = Focus(NO_FOCUS, 1, 0)
    cdef float touching, missing
    cdef int at, slot
    if is_single(one | other):
        return best
    for at in range(target.slots):
        slot = target.foci[at]
        touching = max(risk_of_touching(target, one, slot), risk_of_touching(target, other, slot))
        if touching > target.most_risk or touching + SLIGHT_RISK >= best.risk:
            continue
        missing = risk_of_missing(target, one | other, slot)
        if missing <= target.most_risk and touching + missing + SLIGHT_RISK < best.risk:
            best = Focus(slot, touching + missing, missing)
    return best


cdef inline void split(Alphabet* alphabet, const Target* target, Focus focus, Signal* one,
                       Signal* other) noexcept nogil:
    """Keep in two groups, which may be the same one, only the hints that touch the focus, and add
    a signal for the rest."""
    one.touches = other.touches = 1 << focus.slot
    one.risk = risk_of_touching(target, one.hints, focus.slot)
    other.risk = risk_of_touching(target, other.hints, focus.slot)
    add_signal(alphabet, target, one.hints | other.hints, focus.missing).misses = 1 << focus.slot


cdef inline Signal* add_kind(Alphabet* alphabet, const Target* target,
                             HintSet hints) noexcept nogil:
    """The signals of one kind of hint. Returns its largest group, unless that has been split."""
    cdef Signal* first = &alphabet.signals[alphabet.count]
    cdef Signal* largest = add_groups(alphabet, target, hints)
    if largest == NULL:
        return NULL
    cdef Focus focus = find_focus(target, largest.hints, largest.hints)
    if focus.slot != NO_FOCUS:
        split(alphabet, target, focus, largest, largest)
        return NULL
    if largest != first + 1:
        return largest
    # One group that is split gives two signals as well, and is often safer.
    focus = find_focus(target, hints, hints)
    if focus.risk > first.risk + largest.risk + SLIGHT_RISK:
        return largest
    alphabet.count -= 1
    first.hints = hints
    split(alphabet, target, focus, first, first)
    return NULL


cdef inline void add_target(Alphabet* alphabet, const Target* target,
                            int barred_kind) noexcept nogil:
    cdef const HintTable* table = target.common.hint_table
    cdef Signal* of_suits = NULL
    cdef Signal* of_ranks = NULL
    if barred_kind != HINT_SUIT:
        of_suits = add_kind(alphabet, target, table.of_kind[SUITS])
    if barred_kind != HINT_RANK:
        of_ranks = add_kind(alphabet, target, table.of_kind[RANKS])
    if of_suits == NULL or of_ranks == NULL:
        return
    cdef Focus focus = find_focus(target, of_suits.hints, of_ranks.hints)
    if focus.slot != NO_FOCUS:
        split(alphabet, target, focus, of_suits, of_ranks)


cdef inline void set_one_aside(Alphabet* alphabet) noexcept nogil:
    """Where a signal may be missing, the safest one is kept to mean "no number"."""
    cdef float total = 0
    cdef int at
    cdef int safest = 0
    for at in range(alphabet.count):
        total += alphabet.signals[at].risk
        if alphabet.signals[at].risk <= alphabet.signals[safest].risk:
            safest = at
    if alphabet.count > 2 and total > NEGLIGIBLE_RISK * alphabet.count:
        alphabet.count -= 1
        alphabet.signals[safest] = alphabet.signals[alphabet.count]


cdef inline CardSet free_cards(const Common* common) noexcept nogil:
    """As many copies of each identity as nobody is known to hold."""
    cdef const HintTable* table = common.hint_table
    cdef CardSet first = common.rules.top_copies
    cdef CardSet second = first >> 1 & ~first
    return ((copies_of(table, common.free.one) & first)
            | (copies_of(table, common.free.two) & second)
            | (copies_of(table, common.free.three) & ~first & ~second))


cdef inline void aim_at(Target* target, int seat, CardSet free) noexcept nogil:
    cdef const Common* common = target.common
    cdef CardSet cards
    cdef int slot
    target.slots = common.slots[seat]
    target.could = common.could[seat]
    target.chance_of_a_hand = 1
    for slot in range(target.slots):
        cards = copies_of(common.hint_table, target.could[slot])
        if cards & free:       # else the card is known
            cards &= free
        target.cards[slot] = cards
        target.chance_of_a_hand *= ONE_OVER[popcount(cards)]
    order_foci(target)


cdef inline void find_alphabet(const Common* common, const Parade* view, bint is_forced,
                               Alphabet* alphabet) noexcept nogil:
    cdef const Rules* rules = common.rules
    cdef CardSet free = free_cards(common)
    cdef Target target
    cdef int ahead
    target.common = common
    target.most_risk = MOST_RISK_IF_FORCED if is_forced else MOST_RISK
    alphabet.count = 0
    for ahead in range(1, rules.players):
        target.ahead = ahead
        aim_at(&target, rules.seat_at[view.turn.player + ahead], free)
        add_target(alphabet, &target, view.barred_kind)
    set_one_aside(alphabet)


cdef inline bint fits(const Signal* signal, SlotSet touched) noexcept nogil:
    return not (signal.touches & ~touched or signal.misses & touched)


cdef inline int number_of(const Alphabet* alphabet, const Action* hint,
                          SlotSet touched) noexcept nogil:
    cdef HintSet wanted = 1 << hint_number(hint)
    cdef const Signal* signal
    cdef int number
    for number in range(alphabet.count):
        signal = &alphabet.signals[number]
        if signal.ahead == hint.ahead and signal.hints & wanted and fits(signal, touched):
            return number
    return NO_NUMBER
