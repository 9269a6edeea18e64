# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The cards in hands that a seat's view hides, and where they lay at earlier turns.

from libc.string cimport memset

from airparade.engine.abi cimport AP_SAMPLED, ap_position
from airparade.engine.bits cimport (
    byte_at, has, hash_word, low_bits, scramble, u64, u8, with_byte, without_byte,
)
from airparade.engine.kernels.table cimport kernels_of
from airparade.engine.parade.position cimport Parade, find_hintable, hand_length
from airparade.engine.parade.variants cimport cycled_slot, with_moved_byte
from airparade.engine.particles cimport MOST_PACKED, card_of
from airparade.engine.rng cimport Random, rng_new
from airparade.engine.rules cimport (
    CYCLED, MAX_CARDS, MAX_SLOTS, NOBODY, NO_CARD, PARADE, Move, Rules, Turn, copy_position,
)
from airparade.engine.sets cimport SlotBytes
from airparade.engine.tower.position cimport Tower, seen_by, type_at


cdef extern from *:
    const SlotBytes UNMOVED "0x060504030201ULL"    # the marks of a hand as it is now


cdef struct Hidden:
    ap_position view
    int viewer, count
    bint is_packed         # a particle holds the cards, and not the seed of a sample
    u8 places[MAX_CARDS]   # seat * hand_size + slot


# Air Parade's hidden hand at some turn. Each slot has 1 + the slot in which its card is now, or 0.
cdef struct Marks:
    SlotBytes then
    int drawn_on[MAX_SLOTS]    # by the present slot; -1 if it was dealt


# A partner who is about to move. What it sees of the hidden cards is left to each particle.
cdef struct Mover:
    ap_position view
    SlotBytes marks
    u64 key                    # of all else that it knows
    u64 factors[MAX_CARDS]     # by hidden card; 0 if it has not seen that one


cdef inline void find_hidden(const Rules* rules, const void* view, Hidden* hidden) noexcept nogil:
    cdef int place
    copy_position(rules, &hidden.view, view)
    hidden.viewer = (<const Turn*>view).viewer
    hidden.count = 0
    if rules.kind == PARADE:
        hidden.count = hand_length(<const Parade*>view, hidden.viewer)
        for place in range(hidden.count):
            hidden.places[place] = hidden.viewer * rules.hand_size + place
    else:
        for place in range(3 * rules.players):
            if type_at(<const Tower*>view, place) == NO_CARD:
                hidden.places[hidden.count] = place
                hidden.count += 1
    hidden.is_packed = hidden.count <= MOST_PACKED


cdef inline bint unpack_cards(const Rules* rules, const Hidden* hidden, u64 hand,
                              u8* identities) noexcept nogil:
    """A particle's cards, with NO_CARD where none is filled in. False if no sample was found."""
    cdef ap_position world
    cdef Random rng
    cdef int card
    if hidden.is_packed:
        for card in range(hidden.count):
            identities[card] = card_of(hand, card) - 1
        return True
    rng = rng_new(hand)
    if rules.call.sample(rules, &hidden.view, &rng, NULL, &world) != AP_SAMPLED:
        return False
    for card in range(hidden.count):
        identities[card] = type_at(<const Tower*>&world, hidden.places[card])
    return True


cdef inline bint make_world(const Rules* rules, const Hidden* hidden, const u8* identities,
                            u64 seed, void* out) noexcept nogil:
    """A position with these cards, and a deck that is shuffled by `seed`."""
    cdef u8 places[MAX_CARDS]
    cdef u8 known[MAX_CARDS]
    cdef int card
    cdef int given = 0
    for card in range(hidden.count):
        places[given] = hidden.places[card]
        known[given] = identities[card]
        given += identities[card] != NO_CARD
    return kernels_of(rules).suppose(rules, &hidden.view, places, known, given, seed, out)


# Following Air Parade's hidden cards through the viewer's own moves. `pos` is before the move.

cdef inline Marks present_marks(const Hidden* hidden) noexcept nogil:
    cdef Marks marks
    marks.then = UNMOVED & low_bits(8 * min(hidden.count, <int>MAX_SLOTS))
    memset(marks.drawn_on, -1, sizeof(marks.drawn_on))
    return marks


cdef inline void mark_back(const Rules* rules, const Parade* pos, const Move* move, int turn,
                           Marks* marks) noexcept nogil:
    cdef int slot = rules.actions[move.action].slot
    cdef int newest = hand_length(pos, move.player) - 1
    if move.target != NOBODY:
        if move.outcome >= CYCLED:
            marks.then = with_moved_byte(marks.then, newest, cycled_slot(move.outcome))
    elif slot < rules.hand_size:       # or else it was played from the deck
        if byte_at(marks.then, newest):
            marks.drawn_on[byte_at(marks.then, newest) - 1] = turn
        marks.then = with_byte(marks.then & low_bits(8 * newest), slot, 0)


cdef inline void mark_forward(const Rules* rules, const Parade* pos, const Move* move, int turn,
                              Marks* marks) noexcept nogil:
    cdef int slot = rules.actions[move.action].slot
    cdef int newest = hand_length(pos, move.player) - 1
    cdef int card
    if move.target != NOBODY:
        if move.outcome >= CYCLED:
            marks.then = with_moved_byte(marks.then, cycled_slot(move.outcome), newest)
    elif slot < rules.hand_size:
        marks.then = without_byte(marks.then, low_bits(8 * slot))
        for card in range(MAX_SLOTS):
            if marks.drawn_on[card] == turn:
                marks.then |= <SlotBytes>(card + 1) << 8 * newest


# What a partner saw.

cdef inline u64 key_slots(const Rules* rules, const Hidden* hidden, Mover* mover) noexcept nogil:
    """Returns the key of the cards that have left the hand since."""
    cdef Parade* seen = <Parade*>&mover.view
    cdef u64 gone = 0
    cdef int slot, code
    for slot in range(hand_length(seen, hidden.viewer)):
        code = byte_at(seen.hands[hidden.viewer].codes, slot)
        if byte_at(mover.marks, slot):
            mover.factors[byte_at(mover.marks, slot) - 1] = scramble(slot)
        else:
            gone += (rules.identity[code] + 1) * scramble(slot)
    return gone


cdef inline void blank_places(const Rules* rules, const Hidden* hidden,
                              Mover* mover) noexcept nogil:
    cdef Tower* seen = <Tower*>&mover.view
    cdef int card, number
    for card in range(hidden.count):
        number = (<const Tower*>&hidden.view).card_at[hidden.places[card]]
        if has(seen_by(rules, seen, seen.turn.player), number):
            mover.factors[card] = scramble(number)
            seen.type_of[number] = NO_CARD


cdef inline void find_mover(const Rules* rules, const Hidden* hidden, const void* world,
                            SlotBytes marks, u64 history, Mover* mover) noexcept nogil:
    """`world` is any sample at the partner's turn, and `history` a key of the moves up to it."""
    cdef Parade blank
    rules.call.view(rules, world, (<const Turn*>world).player, &mover.view)
    memset(mover.factors, 0, hidden.count * sizeof(u64))
    mover.marks = marks
    if rules.kind == PARADE:
        blank = (<const Parade*>&mover.view)[0]
        blank.hands[hidden.viewer].codes = 0
        blank.hintable = 0
        mover.key = hash_word(history, rules.call.key(rules, &blank))
        mover.key += key_slots(rules, hidden, mover)
    else:
        blank_places(rules, hidden, mover)
        mover.key = hash_word(history, rules.call.key(rules, &mover.view))


cdef inline void view_with(const Rules* rules, const Hidden* hidden, const Mover* mover,
                           const u8* identities, void* out) noexcept nogil:
    """The partner's view, if the hidden cards are these."""
    cdef u8* codes
    cdef const u8* numbers = (<const Tower*>&hidden.view).card_at
    cdef int slot, card
    copy_position(rules, out, &mover.view)
    if rules.kind == PARADE:
        codes = <u8*>&(<Parade*>out).hands[hidden.viewer].codes
        for slot in range(rules.hand_size):
            if byte_at(mover.marks, slot):
                codes[slot] = rules.code[identities[byte_at(mover.marks, slot) - 1]]
        find_hintable(rules, <Parade*>out)
    else:
        for card in range(hidden.count):
            if mover.factors[card]:
                (<Tower*>out).type_of[numbers[hidden.places[card]]] = identities[card]
