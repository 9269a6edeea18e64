# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False

from libc.string cimport memcpy

from airparade.engine.bits cimport pop_lowest, popcount, scramble, u8, u64
from airparade.engine.lanes cimport (
    BITS_IN, BIT_FOR, LANES, Generators, Lanes, bytes_of, draw_below, each, equal, lanes_in, less,
    look_up, where,
)
from airparade.engine.parade.encode cimport Shape, shape_of
from airparade.engine.parade.position cimport Parade, pile
from airparade.engine.rng cimport Random, dealer, rng_below, shuffle_step
from airparade.engine.rules cimport (
    MAX_CARDS, MAX_IDENTITIES, MAX_PARADE_SEATS, MAX_SLOTS, MAX_SUITS, OUT_OF_BOOMS, OUT_OF_TURNS,
    PERFECT, STUCK, Rules,
)

# The rules of moves.pxd for many games at once, as far as random play needs them.
#
# All lanes have the same mover: a game is seated so that its own mover sits there. Every kind of
# move is made under a mask. What a hint tells is left out, since no random player reads it and it
# changes no score. A deck is indexed by lane, which vectors do badly, so decks stay scalar.


cdef struct Deck:
    u8 cards[MAX_CARDS]
    Random shuffler
    size_t settled     # as in a Parade


cdef struct Parades:
    Lanes codes[MAX_PARADE_SEATS][MAX_SLOTS]
    Lanes hintable[MAX_PARADE_SEATS]              # how many hints each hand can be given
    Lanes playable[MAX_SUITS]              # the code of each pile's next card
    Lanes spare[MAX_IDENTITIES]    # copies not discarded; kept only with end_when_stuck
    Lanes top_card
    Lanes hints, booms, turns_left, deck_size, score
    Deck decks[LANES]
    size_t mover
    bint stacked


cdef inline Lanes count_bits(Lanes bits) noexcept nogil:
    return look_up(BITS_IN, bits & each(15)) + look_up(BITS_IN, (bits >> 4) & each(15))


cdef inline Lanes count_hints(const Rules* rules, const Lanes* hand) noexcept nogil:
    cdef Lanes suits = each(0)
    cdef Lanes ranks = each(0)
    cdef int slot
    if rules.empty_hints:
        return each(rules.suits + rules.ranks)
    for slot in range(rules.hand_size):
        suits |= look_up(BIT_FOR, (hand[slot] >> 3) & each(7))
        ranks |= look_up(BIT_FOR, hand[slot] & each(7))
    return count_bits(suits) + count_bits(ranks)


cdef inline void settle_top_card(Parades* games, size_t lane, size_t top, size_t count,
                                 bint stacked) noexcept nogil:
    """`stacked` says that the front of the deck may have been given, and not shuffled."""
    cdef Deck* deck = &games.decks[lane]
    if stacked and top < deck.settled:
        bytes_of(&games.top_card)[lane] = deck.cards[top]
    else:
        bytes_of(&games.top_card)[lane] = shuffle_step(&deck.shuffler, deck.cards, top, count)


cdef inline void seat_hand(const Rules* rules, Parades* games, size_t lane, size_t ahead,
                           const u8* codes) noexcept nogil:
    cdef size_t slot
    cdef size_t seat = rules.seat_at[games.mover + ahead]
    cdef u64 touching = 0
    for slot in range(<size_t>rules.hand_size):
        bytes_of(&games.codes[seat][slot])[lane] = codes[slot]
        touching |= rules.hints_touching[codes[slot]]
    bytes_of(&games.hintable[seat])[lane] = popcount(touching)


cdef inline void seat_position(const Rules* rules, Parades* games, size_t lane,
                               const Parade* pos) noexcept nogil:
    cdef Deck* deck = &games.decks[lane]
    cdef int ahead, suit, identity
    for ahead in range(rules.players):
        seat_hand(rules, games, lane, ahead,
                  <const u8*>&pos.hands[rules.seat_at[pos.turn.player + ahead]].codes)
    for suit in range(rules.suits):
        bytes_of(&games.playable[suit])[lane] = ((suit + 1) << 3) + pile(rules, pos, suit) + 1
    if rules.end_when_stuck:
        for identity in range(rules.identities):
            bytes_of(&games.spare[identity])[lane] = popcount(
                rules.copies[rules.code[identity]] & ~pos.discards)
    bytes_of(&games.hints)[lane], bytes_of(&games.booms)[lane] = pos.hints, pos.booms
    bytes_of(&games.turns_left)[lane] = pos.turns_left
    bytes_of(&games.deck_size)[lane] = rules.card_count - pos.drawn
    bytes_of(&games.score)[lane] = popcount(pos.played)
    memcpy(deck.cards, pos.deck, sizeof(pos.deck))
    deck.shuffler = pos.shuffler
    deck.settled = pos.settled
    if pos.drawn < rules.card_count:
        settle_top_card(games, lane, pos.drawn, rules.card_count, True)


cdef inline void clear_tables(const Rules* rules, Shape shape, Parades* games,
                              Lanes fresh) noexcept nogil:
    """All of a new game but its cards."""
    cdef int suit, identity
    for suit in range(shape.suits):
        games.playable[suit] = where(fresh, each(((suit + 1) << 3) + 1), games.playable[suit])
    if rules.end_when_stuck:
        for identity in range(rules.identities):
            games.spare[identity] = where(fresh, each(rules.copies_of[identity]),
                                          games.spare[identity])
    games.hints = where(fresh, each(shape.hints), games.hints)
    games.booms = where(fresh, each(shape.booms), games.booms)
    games.turns_left = where(fresh, each(shape.players), games.turns_left)
    games.deck_size = where(
        fresh, each(shape.cards - shape.players * shape.hand_size), games.deck_size)
    games.score &= ~fresh


cdef inline int deal(const Rules* rules, Shape shape, Parades* games, size_t lane,
                     u64 seed) noexcept nogil:
    """The cards alone: `clear_tables` and `recount_hints` do the rest, for many lanes at once.
    Returns the seat that starts."""
    cdef Deck* deck = &games.decks[lane]
    cdef Random lot
    cdef Random shuffler = dealer(seed)
    cdef size_t players = shape.players
    cdef size_t slots = shape.hand_size
    cdef size_t count = shape.cards
    cdef size_t seat, slot
    cdef size_t first = 0
    cdef size_t top = 0
    cdef Lanes* hand
    if rules.random_first:
        lot = dealer(scramble(seed))
        first = rng_below(&lot, players)
    memcpy(deck.cards, rules.sorted_deck, sizeof(deck.cards))
    for seat in range(players):
        hand = games.codes[rules.seat_at[games.mover + rules.seat_at[seat + players - first]]]
        for slot in range(slots):
            bytes_of(&hand[slot])[lane] = shuffle_step(&shuffler, deck.cards, top, count)
            top += 1
    deck.shuffler = shuffler
    if top < count:
        settle_top_card(games, lane, top, count, False)
    return first


cdef inline void recount_hints(const Rules* rules, Parades* games) noexcept nogil:
    cdef int seat
    for seat in range(rules.players):
        games.hintable[seat] = count_hints(rules, games.codes[seat])


cdef inline void draw(Shape shape, Parades* games, Lanes* hand, Lanes moved) noexcept nogil:
    cdef Lanes draws = moved & ~equal(games.deck_size, each(0))
    hand[shape.hand_size - 1] |= draws & games.top_card
    games.deck_size += draws


cdef inline void settle_top_cards(Shape shape, Parades* games, Lanes drew) noexcept nogil:
    """The shuffle runs one card ahead of the draws, so that no draw waits for it."""
    cdef size_t lane
    cdef size_t count = shape.cards
    cdef Lanes tops = each(count) - games.deck_size
    cdef u64 lanes = lanes_in(drew & ~equal(games.deck_size, each(0)))
    cdef bint stacked = games.stacked
    while lanes:
        lane = pop_lowest(&lanes)
        settle_top_card(games, lane, bytes_of(&tops)[lane], count, stacked)


cdef inline Lanes take_card(Shape shape, Lanes* hand, Lanes moved, Lanes slot) noexcept nogil:
    cdef Lanes here
    cdef Lanes code = each(0)
    cdef Lanes gone = each(0)
    cdef int at
    cdef int newest = shape.hand_size - 1
    for at in range(newest + 1):
        here = moved & equal(slot, each(at))
        code |= here & hand[at]
        gone |= here
        if at < newest:
            hand[at] = where(gone, hand[at + 1], hand[at])
    hand[newest] &= ~moved
    return code


cdef inline void play_or_discard(const Rules* rules, Shape shape, Parades* games, Lanes moved,
                                 Lanes played, Lanes slot) noexcept nogil:
    cdef Lanes* hand = games.codes[games.mover]
    cdef Lanes code = take_card(shape, hand, moved, slot)
    cdef Lanes on_pile
    cdef Lanes scored = each(0)
    cdef Lanes earns_hint = moved & ~played
    cdef int suit, identity
    for suit in range(shape.suits):
        on_pile = played & equal(code, games.playable[suit])
        games.playable[suit] -= on_pile
        scored |= on_pile
    if rules.suit_returns_hint:
        earns_hint |= scored & equal(code & each(7), each(shape.ranks))
    if rules.end_when_stuck:
        for identity in range(rules.identities):
            games.spare[identity] += equal(code & ~scored, each(rules.code[identity]))
    games.score -= scored
    games.booms += played & ~scored
    games.hints -= earns_hint & ~equal(games.hints, each(shape.hints))
    draw(shape, games, hand, moved)


cdef inline Lanes is_stuck(const Rules* rules, const Parades* games) noexcept nogil:
    """Whether every pile's next card is discarded, or with a seat whose turns are over."""
    cdef bint last_round = lanes_in(less(games.turns_left, each(rules.players))) != 0
    cdef Lanes within_reach, is_over
    cdef Lanes stuck = each(0xFF)
    cdef int suit, identity, seats, slot
    for suit in range(rules.suits):
        within_reach = each(0)
        for identity in range(suit * rules.ranks, (suit + 1) * rules.ranks):
            within_reach |= games.spare[identity] & equal(
                games.playable[suit], each(rules.code[identity]))
        for seats in range(1, rules.players if last_round else 1):
            is_over = less(games.turns_left, each(seats + 1))
            for slot in range(rules.hand_size):
                within_reach += is_over & equal(
                    games.playable[suit], games.codes[rules.seat_at[games.mover + seats]][slot])
        stuck &= equal(within_reach, each(0))
    return stuck


cdef inline Lanes end_of_games(const Rules* rules, const Parades* games) noexcept nogil:
    cdef Lanes end = each(0)
    if rules.end_when_stuck:
        end = is_stuck(rules, games) & each(STUCK)
    end = where(equal(games.turns_left, each(0)), each(OUT_OF_TURNS), end)
    end = where(equal(games.score, each(rules.max_score)), each(PERFECT), end)
    return where(equal(games.booms, each(0)), each(OUT_OF_BOOMS), end)


cdef inline Lanes move_at_random(const Rules* rules, Parades* games, Generators* generators,
                                 Lanes playing, bint safe) noexcept nogil:
    """Make a uniform move in the lanes that are playing, and say why each game has ended."""
    cdef Lanes discards = each(rules.hand_size)
    cdef Lanes plays = each(rules.hand_size)
    cdef Lanes hints = each(0)
    cdef int seats
    for seats in range(1, rules.players):
        hints += games.hintable[rules.seat_at[games.mover + seats]]
    hints &= ~equal(games.hints, each(0))
    if not rules.discard_at_max_hints:
        discards &= ~equal(games.hints, each(rules.max_hints))
    if safe:
        plays &= equal(discards | hints, each(0))

    # Action ids run through the discards, the plays and the hints.
    cdef Lanes nth = draw_below(generators, discards + plays + hints, lanes_in(playing))
    cdef Lanes moved = playing & less(nth, discards + plays)
    cdef Lanes played = moved & ~less(nth, discards)
    games.turns_left += playing & equal(games.deck_size, each(0))
    games.hints += playing & ~moved
    play_or_discard(rules, shape_of(rules), games, moved, played, nth - (discards & played))
    games.hintable[games.mover] = count_hints(rules, games.codes[games.mover])
    games.mover = rules.seat_at[games.mover + 1]
    cdef Lanes end = playing & end_of_games(rules, games)
    settle_top_cards(shape_of(rules), games, moved & equal(end, each(0)))
    return end


cdef inline Lanes final_scores(const Rules* rules, const Parades* games) noexcept nogil:
    if rules.keep_score_on_boom:
        return games.score
    return games.score & ~equal(games.booms, each(0))
