# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# One name for each operation of both games. The position's type picks the game at compile time.

from libc.stdlib cimport abort
from libc.string cimport memcpy

cimport airparade.engine.parade.belief as parade_belief
cimport airparade.engine.parade.encode as parade_encode
cimport airparade.engine.parade.invariants as parade_invariants
cimport airparade.engine.parade.moves as parade_moves
cimport airparade.engine.parade.position as parade
cimport airparade.engine.parade.view as parade_view
cimport airparade.engine.tower.belief as tower_belief
cimport airparade.engine.tower.counts as tower_counts
cimport airparade.engine.tower.encode as tower_encode
cimport airparade.engine.tower.invariants as tower_invariants
cimport airparade.engine.tower.moves as tower_moves
cimport airparade.engine.tower.position as tower
cimport airparade.engine.tower.view as tower_view
from airparade.engine.bits cimport has, popcount, u64, u8, unpack_bits
from airparade.engine.bitstream cimport STREAM_BYTES, Stream, stream_into
from airparade.engine.parade.cards cimport identities_of
from airparade.engine.parade.position cimport Parade
from airparade.engine.parade.variants cimport whole_hints
from airparade.engine.rng cimport Random, rng_below, rng_pick
from airparade.engine.rules cimport (
    MAX_ACTIONS, MAX_IDENTITIES, NOBODY, NO_CARD, Move, Rules, without_plays,
)
from airparade.engine.sets cimport ActionMask, IdentitySet
from airparade.engine.tower.position cimport Tower

ctypedef fused Position:
    Parade
    Tower


cdef extern from "airparade_layout.h" nogil:
    const bint AP_CHECK_POSITIONS


cdef inline bint is_ok(const Rules* rules, const Position* pos) noexcept nogil:
    if Position is Parade:
        return parade_invariants.is_ok(rules, pos)
    else:
        return tower_invariants.is_ok(rules, pos)


cdef inline void assert_ok(const Rules* rules, const Position* pos) noexcept nogil:
    if AP_CHECK_POSITIONS and not is_ok(rules, pos):
        abort()


cdef inline void deal(const Rules* rules, Position* pos, u64 seed, const u8* front, int given,
                      int first) noexcept nogil:
    if Position is Parade:
        parade.deal(rules, pos, seed, front, given, first)
    else:
        tower.deal(rules, pos, seed, front, given)


cdef inline void new_game(const Rules* rules, Position* pos, u64 seed) noexcept nogil:
    deal(rules, pos, seed, NULL, 0, -1)


cdef inline bint deal_deck(const Rules* rules, Position* pos, u64 seed, const u8* deck, int cards,
                           int first) noexcept nogil:
    """`deal` for a deck from outside. False, with nothing changed, if the game has no such deal."""
    cdef u8 left[MAX_IDENTITIES]
    cdef int at
    cdef int starters = rules.players
    if Position is Tower:
        starters = 1
    if cards < 0 or not -1 <= first < starters:
        return False
    for at in range(rules.identities):
        left[at] = rules.copies_of[at]
    for at in range(cards):
        if deck[at] >= rules.identities or left[deck[at]] == 0:
            return False
        left[deck[at]] -= 1
    deal(rules, pos, seed, deck, cards, first)
    return True


cdef inline bint choose_draw(const Rules* rules, Position* pos, int identity) noexcept nogil:
    """Make a card the next that is drawn. False if the deck has none."""
    if Position is Parade:
        return 0 <= identity < rules.identities and parade.put_on_top(rules, pos, identity) >= 0
    else:
        return False


cdef inline void settle(const Rules* rules, Position* pos) noexcept nogil:
    """Fix the order of the whole deck."""
    if Position is Parade:
        parade.settle_deck(rules, pos)


cdef inline void copy(const Rules* rules, Position* to, const Position* source) noexcept nogil:
    to[0] = source[0]


cdef inline int player(const Rules* rules, const Position* pos) noexcept nogil:
    return pos.turn.player


cdef inline bint done(const Rules* rules, const Position* pos) noexcept nogil:
    return pos.turn.end != 0


cdef inline ActionMask moves_while_playing(const Rules* rules, const Position* pos) noexcept nogil:
    if Position is Parade:
        return parade_moves.moves_while_playing(rules, pos)
    else:
        return tower_moves.moves_while_playing(rules, pos)


cdef inline ActionMask legal_mask(const Rules* rules, const Position* pos) noexcept nogil:
    """0 once the game is over, and in the view of a seat that is not to move."""
    if pos.turn.end or (pos.turn.viewer != NOBODY and pos.turn.viewer != pos.turn.player):
        return 0
    return moves_while_playing(rules, pos)


cdef inline bint is_legal(const Rules* rules, const Position* pos, int action) noexcept nogil:
    return 0 <= action < MAX_ACTIONS and has(legal_mask(rules, pos), action)


cdef inline void apply(const Rules* rules, Position* pos, int action) noexcept nogil:
    """The action must be legal."""
    if Position is Parade:
        parade_moves.apply(rules, pos, action)
    else:
        tower_moves.apply(rules, pos, action)
    assert_ok(rules, pos)


cdef inline bint apply_if_legal(const Rules* rules, Position* pos, int action) noexcept nogil:
    if not is_legal(rules, pos, action):
        return False
    apply(rules, pos, action)
    return True


cdef inline void apply_and_record(const Rules* rules, Position* pos, int action,
                                  Move* move) noexcept nogil:
    if Position is Parade:
        parade_moves.apply_and_record(rules, pos, action, move)
    else:
        tower_moves.apply_and_record(rules, pos, action, move)
    assert_ok(rules, pos)


cdef inline void undo(const Rules* rules, Position* pos, const Move* move) noexcept nogil:
    if Position is Parade:
        parade_moves.undo(rules, pos, move)
    else:
        tower_moves.undo(rules, pos, move)


cdef inline int score(const Rules* rules, const Position* pos) noexcept nogil:
    if Position is Parade:
        return parade.score(rules, pos)
    else:
        return tower.score(rules, pos)


cdef inline int tally(const Rules* rules, const Position* pos,
                      long long* seat_totals) noexcept nogil:
    """The score. Where seats score apart, their points are added to their totals too."""
    if Position is Parade:
        return parade.score(rules, pos)
    else:
        return tower.add_seat_scores(rules, pos, seat_totals)


cdef inline int earned(const Rules* rules, const Position* pos) noexcept nogil:
    """The rewards so far. Tower pays at the end, since a running score would tell hidden cards."""
    if Position is Tower:
        if not pos.turn.end:
            return 0
    return score(rules, pos)


cdef inline u64 key(const Rules* rules, const Position* pos) noexcept nogil:
    if Position is Parade:
        return parade.key(rules, pos)
    else:
        return tower.key(rules, pos)


cdef inline void view(const Rules* rules, const Position* pos, int seat,
                      Position* out) noexcept nogil:
    if Position is Parade:
        parade_view.view(rules, pos, seat, out)
    else:
        tower_view.view(rules, pos, seat, out)


cdef inline int sample(const Rules* rules, const Position* seen, Random* rng,
                       const IdentitySet* masks, Position* out) noexcept nogil:
    if Position is Parade:
        return parade_belief.sample(rules, seen, rng, masks, out)
    else:
        return tower_belief.sample(rules, seen, rng, masks, out)


cdef inline int sample_hands(const Rules* rules, const Position* seen, Random* rng,
                             const IdentitySet* masks, size_t count, u8* out) noexcept nogil:
    if Position is Parade:
        return parade_belief.sample_hands(rules, seen, rng, masks, count, out)
    else:
        return tower_belief.sample_hands(rules, seen, rng, masks, count, out)


cdef inline void pack_observation(const Rules* rules, const Position* pos, int seat,
                                  u8* packed) noexcept nogil:
    cdef Stream stream = stream_into(packed)
    if Position is Parade:
        parade_encode.encode(rules, pos, seat, &stream)
    else:
        tower_encode.encode(rules, pos, seat, &stream)


cdef inline void observation(const Rules* rules, const Position* pos, int seat,
                             u8* out) noexcept nogil:
    cdef u8 packed[STREAM_BYTES]
    pack_observation(rules, pos, seat, packed)
    unpack_bits(packed, rules.observation_size, out)


cdef inline int card(const Rules* rules, const Position* pos, int seat, int slot) noexcept nogil:
    """The identity in a slot, or -1 if it is hidden or empty."""
    cdef int found
    if Position is Parade:
        found = parade.code_at(pos, seat, slot)
        return rules.identity[found] if found else -1
    else:
        found = tower.type_at(pos, 3 * seat + slot)
        return -1 if found == NO_CARD else found


cdef inline IdentitySet slot_mask(const Rules* rules, const Position* pos, int seat,
                                  int slot) noexcept nogil:
    """The identities that hints still allow; 0 for an empty slot."""
    if Position is Parade:
        return parade.slot_identities(rules, &pos.hands[seat], slot)
    else:
        return tower.types_allowed(rules, pos, pos.card_at[3 * seat + slot])


cdef inline IdentitySet playable(const Rules* rules, const Position* pos) noexcept nogil:
    if Position is Parade:
        return identities_of(rules, pos.playable & rules.top_copies)
    else:
        return 0


cdef inline int hints_left(const Rules* rules, const Position* pos, int seat) noexcept nogil:
    if Position is Parade:
        return whole_hints(rules, pos)
    else:
        return pos.hints[seat]


cdef inline int hand_length(const Rules* rules, const Position* pos, int seat) noexcept nogil:
    if Position is Parade:
        return parade.hand_length(pos, seat)
    else:
        return rules.hand_size


cdef inline bint end_may_be_hidden(const Rules* rules, const Position* pos) noexcept nogil:
    if Position is Parade:
        return parade_moves.end_may_be_hidden(rules, pos)
    else:
        return False


cdef inline void overlay(const Rules* rules, const Position* seen, int seat, int slot,
                         u8* copies) noexcept nogil:
    """copies[identity] that a card could be, as the viewer can tell that its holder sees it."""
    if Position is Parade:
        parade_view.overlay(rules, seen, seat, slot, copies)
    else:
        tower_view.overlay(rules, seen, seat, slot, copies)


cdef inline void deck_overlay(const Rules* rules, const Position* seen, u8* copies) noexcept nogil:
    """copies[identity] that the viewer has not seen."""
    if Position is Parade:
        parade_view.count_copies(rules, parade_view.unseen(rules, seen, seen.turn.viewer), copies)
    else:
        tower_view.unseen_by_both(rules, seen, seen.turn.viewer, copies)


cdef inline double count_hands(const Rules* rules, const Position* seen, const IdentitySet* masks,
                               double* by_identity) noexcept nogil:
    """The hands that fit, or -1 if they are too tangled to count here. Unless it is NULL,
    by_identity[slot, identity] gets those among them with that card in that own slot."""
    if Position is Parade:
        return parade_belief.count_hands(rules, seen, masks, by_identity)
    else:
        return tower_counts.count_hands(rules, seen, masks, by_identity)


cdef inline u64 loose_key(const Rules* rules, const Position* pos, bint deck_order,
                          bint knowledge) noexcept nogil:
    if Position is Parade:
        return parade.loose_key(rules, pos, deck_order, knowledge)
    else:
        return tower.loose_key(rules, pos, deck_order, knowledge)


cdef inline bint suppose(const Rules* rules, const Position* seen, const u8* places,
                         const u8* identities, int given, u64 seed, Position* out) noexcept nogil:
    """A position with these identities at these places, which are seat * hand_size + slot.

    Other hidden slots take any cards, whatever their masks. False if a place is not hidden, or
    no copy is left for it.
    """
    if Position is Parade:
        return parade_belief.suppose(rules, seen, places, identities, given, seed, out)
    else:
        return tower_belief.suppose(rules, seen, places, identities, given, seed, out)


cdef inline bint narrow(const Rules* rules, Position* seen, int seat, int slot,
                        IdentitySet mask) noexcept nogil:
    """Hold another seat's card to a mask, in a copy of a view. False if it is seen not to fit."""
    cdef int identity = card(rules, seen, seat, slot)
    if Position is Tower:
        seen.ruled_out[seen.card_at[3 * seat + slot]] |= ~mask
    return identity < 0 or has(mask, identity)


cdef inline void widen(const Rules* rules, Position* pos, const Position* seen) noexcept nogil:
    """Give a sample of a narrowed view the knowledge of the view itself."""
    if Position is Tower:
        memcpy(pos.ruled_out, seen.ruled_out, sizeof(pos.ruled_out))


cdef inline bint take_back(const Rules* rules, Position* pos, const Move* move) noexcept nogil:
    """`undo` for a move from outside. False, with `pos` spoilt, if it cannot have led there."""
    if move.action >= rules.num_actions or move.player >= rules.players:
        return False
    if Position is Parade:
        if not parade_moves.can_undo(rules, pos, move):
            return False
    elif not tower_moves.can_undo(rules, pos, move):
        return False
    undo(rules, pos, move)
    return True


cdef inline bint view_before(const Rules* rules, const Position* seen, const Move* move,
                             Position* out) noexcept nogil:
    """The same seat's view before the move that led to this one."""
    cdef Position earlier = seen[0]
    if not take_back(rules, &earlier, move):
        return False
    view(rules, &earlier, seen.turn.viewer, out)
    return True


cdef inline int play_at_random(const Rules* rules, Position* pos, Random* source,
                               bint safe, bint plain) noexcept nogil:
    cdef Random rng = source[0]
    cdef ActionMask legal
    cdef int moves = 0
    while not pos.turn.end:
        moves += 1
        if Position is Parade:
            if plain:
                legal = parade_moves.plain_moves(rules, pos)
                legal = without_plays(rules, legal) if safe else legal
                parade_moves.apply_nth(rules, pos, legal, rng_below(&rng, popcount(legal)))
                assert_ok(rules, pos)
                continue
        legal = moves_while_playing(rules, pos)
        apply(rules, pos, rng_pick(&rng, without_plays(rules, legal) if safe else legal))
    source[0] = rng
    return moves


cdef inline int rollout(const Rules* rules, Position* pos, Random* rng, bint safe) noexcept nogil:
    """Play the position itself to the end at random, and return the number of moves."""
    # A loop for each, so that a plain game spends no register on the flags.
    if rules.nonstandard:
        return play_at_random(rules, pos, rng, safe, False)
    if safe:
        return play_at_random(rules, pos, rng, True, True)
    return play_at_random(rules, pos, rng, False, True)
