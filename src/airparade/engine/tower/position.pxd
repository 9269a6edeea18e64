# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The position, its tables, its deal and its score.
#
# A *place* is 3 * seat + slot, and a physical card is numbered by the place it was dealt to, which
# everybody knows. Sets of places, and of cards, are one word. A *seat set* has the bit of each
# seat's first place, so that one shift by three looks at every seat's neighbour at once.

from libc.string cimport memcpy, memset

from airparade.engine.bits cimport (
    bit, has, hash_bytes, hash_word, low_bits, popcount, scramble, u8, u64,
)
from airparade.engine.rng cimport Random, bring_forward, dealer, shuffle_step
from airparade.engine.rules cimport (
    ACCEPT, EVERYONE, HINT_TYPE, MAX_CARDS, MAX_SEATS, NOBODY, NO_CARD, OFFER, PASS, PUT_DOWN,
    REJECT, Action, Rules, Turn,
)
from airparade.engine.sets cimport CardSet, IdentitySet, PlaceSet, SeatSet


ctypedef int TowerNumber
cdef enum:
    NO_NEIGHBOUR = MAX_SEATS       # a seat that is never up and has held nothing
    PASS_ACTION = 0
    DOWN_ACTION = 1
    FIRST_OFFER = 2
    REJECT_ACTION = 8
    FIRST_ACCEPT = 9
    FIRST_HINT = 12


# A view is a Tower too, with NO_CARD for the types that the viewer has not seen.
cdef struct Tower:
    Turn turn
    u8 passes
    u8 offered         # the place on offer, or NO_CARD
    u8 offer_side
    u8 rejections      # so far; counted only where they are limited
    u8 unused
    SeatSet up, can_hint
    PlaceSet barred[2]      # by side: the places whose offer was rejected
    PlaceSet fresh[2]       # by side: the places whose card that neighbour has never held
    u8 hints[24]
    u8 card_at[MAX_CARDS]
    u8 type_of[MAX_CARDS]
    CardSet ever_held[MAX_SEATS + 1]
    IdentitySet ruled_out[MAX_CARDS]  # by card: the types that hints exclude


cdef inline int offer_action(int side, int slot) noexcept nogil:
    return FIRST_OFFER + 3 * side + slot


cdef inline int type_hint_action(const Rules* rules, int side, int kind) noexcept nogil:
    return FIRST_HINT + side * rules.identities + kind


cdef inline void build_tables(Rules* rules) noexcept nogil:
    """Fill in a zeroed Rules whose options are set."""
    cdef int players = rules.players
    cdef int types = players + rules.pocket
    cdef int seat, side, index
    cdef Action* action
    rules.hand_size = 3
    rules.identities = types
    rules.card_count = 3 * types
    rules.all_cards = low_bits(rules.card_count)
    rules.num_actions = type_hint_action(rules, 2, 0)
    rules.max_score = 5 * players - (0 if rules.ring else 2)
    for index in range(rules.card_count):
        rules.sorted_deck[index] = index // 3
        rules.copies_of[index // 3] += 1
    memset(rules.neighbour, NO_NEIGHBOUR, sizeof(rules.neighbour))
    for seat in range(players):
        rules.all_seats |= bit(3 * seat)
        if seat > 0 or rules.ring:
            rules.neighbour[seat][0] = (seat + players - 1) % players
        if seat < players - 1 or rules.ring:
            rules.neighbour[seat][1] = (seat + 1) % players
    rules.actions[PASS_ACTION].kind = PASS
    rules.actions[DOWN_ACTION].kind = PUT_DOWN
    rules.actions[REJECT_ACTION].kind = REJECT
    for index in range(3):
        action = &rules.actions[FIRST_ACCEPT + index]
        action.kind = ACCEPT
        action.slot = index
    for side in range(2):
        rules.hints_towards[side] = low_bits(types) << type_hint_action(rules, side, 0)
        for index in range(3):
            action = &rules.actions[offer_action(side, index)]
            action.kind = OFFER
            action.side = side
            action.slot = index
        for index in range(types):
            action = &rules.actions[type_hint_action(rules, side, index)]
            action.kind = HINT_TYPE
            action.side = side
            action.value = index


cdef inline int type_at(const Tower* pos, int place) noexcept nogil:
    return pos.type_of[pos.card_at[place]]


cdef inline IdentitySet types_allowed(const Rules* rules, const Tower* pos,
                                      int card) noexcept nogil:
    return low_bits(rules.identities) & ~pos.ruled_out[card]


cdef inline CardSet seen_by(const Rules* rules, const Tower* pos, int seat) noexcept nogil:
    """A seat has seen just the cards that its neighbours have held."""
    cdef CardSet by_all = rules.all_cards
    if seat == EVERYONE:
        for seat in range(rules.players):
            by_all &= (pos.ever_held[rules.neighbour[seat][0]]
                       | pos.ever_held[rules.neighbour[seat][1]])
        return by_all
    return pos.ever_held[rules.neighbour[seat][0]] | pos.ever_held[rules.neighbour[seat][1]]


cdef inline int holders(const Rules* rules, const Tower* pos, int card) noexcept nogil:
    """The seats that have held a card, with one bit a seat."""
    cdef int seat
    cdef int seats = 0
    for seat in range(rules.players):
        seats |= has(pos.ever_held[seat], card) << seat
    return seats


cdef inline SeatSet neighbour_in(const Rules* rules, SeatSet seats, int side) noexcept nogil:
    """The seats whose neighbour on that side is one of `seats`."""
    cdef int across = 3 * (rules.players - 1)
    if side == 0:
        return rules.all_seats & (seats << 3 | (seats >> across if rules.ring else 0))
    return seats >> 3 | ((seats & 1) << across if rules.ring else 0)


cdef inline void deal(const Rules* rules, Tower* pos, u64 seed, const u8* front,
                      int given) noexcept nogil:
    cdef Random shuffler = dealer(seed)
    cdef int index
    cdef int count = rules.card_count
    memset(pos, 0, sizeof(Tower))
    pos.turn.viewer = NOBODY
    pos.offered = NO_CARD
    pos.up = rules.all_seats
    pos.can_hint = rules.all_seats if rules.max_hints else 0
    pos.fresh[0] = pos.fresh[1] = 7 * rules.all_seats
    memcpy(pos.type_of, rules.sorted_deck, 64)
    for index in range(64):
        pos.card_at[index] = index
    for index in range(rules.players):
        pos.hints[index] = rules.max_hints
        pos.ever_held[index] = <u64>7 << (3 * index)
    for index in range(given):
        bring_forward(pos.type_of, index, front[index])
    for index in range(given, count - 1):
        shuffle_step(&shuffler, pos.type_of, index, count)


cdef inline void find_sets(const Rules* rules, const Tower* pos, SeatSet* pairs,
                           SeatSet* triples) noexcept nogil:
    cdef SeatSet some = 0
    cdef SeatSet three = 0
    cdef int seat, a, b, c
    for seat in range(rules.players):
        a = type_at(pos, 3 * seat)
        b = type_at(pos, 3 * seat + 1)
        c = type_at(pos, 3 * seat + 2)
        some |= <u64>((a == b) | (b == c) | (a == c)) << (3 * seat)
        three |= <u64>((a == b) & (b == c)) << (3 * seat)
    pairs[0] = some & ~three
    triples[0] = three


cdef inline int score(const Rules* rules, const Tower* pos) noexcept nogil:
    cdef SeatSet pairs = 0
    cdef SeatSet triples = 0
    find_sets(rules, pos, &pairs, &triples)
    return (popcount(pairs) + 3 * popcount(triples) + popcount(neighbour_in(rules, triples, 0))
            + popcount(neighbour_in(rules, triples, 1)))


cdef inline int add_seat_scores(const Rules* rules, const Tower* pos,
                                long long* totals) noexcept nogil:
    """Add each seat's points to its total, and return the team's."""
    cdef SeatSet pairs = 0
    cdef SeatSet triples = 0
    cdef int seat, points
    cdef int team = 0
    find_sets(rules, pos, &pairs, &triples)
    # No seat has more than five points, so the sums stay inside each seat's three bits.
    cdef u64 packed = (pairs + 3 * triples + neighbour_in(rules, triples, 0)
                       + neighbour_in(rules, triples, 1))
    for seat in range(rules.players):
        points = (packed >> (3 * seat)) & 7
        totals[seat] += points
        team += points
    return team


cdef inline u64 key(const Rules* rules, const Tower* pos) noexcept nogil:
    cdef u64 mixed = hash_bytes(0, pos, <const u8*>pos.ever_held - <const u8*>pos)
    mixed = hash_bytes(mixed, pos.ever_held, 8 * rules.players)
    return scramble(hash_bytes(mixed, pos.ruled_out, 4 * rules.card_count))


cdef inline u64 place_key(const Rules* rules, const Tower* pos, int place,
                          bint knowledge) noexcept nogil:
    cdef int card = pos.card_at[place]
    cdef u64 facts = pos.type_of[card] << 3 | (pos.offered == place) << 2
    facts |= has(pos.barred[0], place) << 1 | has(pos.barred[1], place)
    facts = facts << MAX_SEATS | holders(rules, pos, card)
    if knowledge:
        return scramble(hash_word(facts << 8 | place, <u64>pos.ruled_out[card] << 40))
    return scramble(facts << 8 | place // 3)


cdef inline u64 loose_key(const Rules* rules, const Tower* pos, bint deck_order,
                          bint knowledge) noexcept nogil:
    """The deck's order is the pocket's, and where each card was dealt."""
    cdef u64 mixed = hash_word(hash_bytes(0, pos, sizeof(Turn)), pos.up)
    cdef int place
    if deck_order and knowledge:
        return key(rules, pos)
    mixed = hash_bytes(hash_word(mixed, pos.rejections << 8 | pos.passes << 1 | pos.offer_side),
                       pos.hints, rules.players)
    if deck_order:
        mixed = hash_bytes(mixed, pos.type_of, rules.card_count)
    for place in range(3 * rules.players):
        mixed += place_key(rules, pos, place, knowledge)
    return scramble(mixed)
