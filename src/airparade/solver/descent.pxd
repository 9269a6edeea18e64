# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# A depth-first search for one goal. With every card known, all hints are the same move: a wait.

from airparade.engine.bits cimport bit, has, hash_word, low_bits, lowest_index, scramble, u8, u64
from airparade.engine.parade.cards cimport action_to_discards, action_to_pile, deck_play, rank_of
from airparade.engine.parade.moves cimport apply, moves_while_playing
from airparade.engine.parade.position cimport Parade, code_at, hand_length, score
from airparade.engine.parade.variants cimport whole_hints
from airparade.engine.parade.view cimport all_copies
from airparade.engine.rules cimport HINT_RANK, Rules
from airparade.engine.sets cimport ActionMask, CardSet
from airparade.solver.goal cimport NOT_IN_DECK, Goal, Schedule, within_reach
from airparade.solver.pool cimport pool_of, pool_reaches


cdef enum Limits:
    MOST_MOVES = 16        # two for each slot, two kinds of wait, and two for the deck's last card
    LONGEST_GAME = 320     # 60 cards leave, 100 tokens are spent, and 66 more that came back

cdef enum Verdict:     # what a search found
    REFUTED
    REACHED
    GAVE_UP

cdef enum MovesTried:
    SENSIBLE       # legal ones, and never a wanted card before junk: may miss a way
    RELAXED        # the same, but discards and waits are never barred: a failure is a proof
    EVERY_MOVE


cdef struct Descent:
    const Rules* rules
    Schedule schedule
    Goal goal
    int moves
    u64 salt           # keeps apart the failures of different goals and moves
    u64 variety        # varies the order of moves, so that a new try goes elsewhere
    long long budget
    u64* failures      # the key's high bits, and in the low byte the hint tokens it failed with
    u64 last_failure
    u64* pools         # what `pool_reaches` keeps; NULL while that bound is not in use
    u8 path[LONGEST_GAME]
    int length, score


cdef inline u64 position_key(const Descent* search, const Parade* pos,
                             CardSet wanted) noexcept nogil:
    """The order of a hand does not matter, nor which junk it holds."""
    cdef const Rules* rules = search.rules
    cdef u64 key = pos.drawn | pos.turn.player << 8 | pos.turns_left << 16
    cdef u64 hands = 0
    cdef int seat, slot, code
    if search.moves != RELAXED:
        key |= <u64>pos.hints << 24 | <u64>pos.booms << 32 | <u64>pos.barred_kind << 40
    if search.moves == EVERY_MOVE:
        wanted = rules.all_cards
    for seat in range(rules.players):
        for slot in range(rules.hand_size):
            code = code_at(pos, seat, slot)
            hands += scramble(seat << 8 | code * ((rules.copies[code] & wanted) != 0)) * (code != 0)
    return scramble(hash_word(hash_word(search.salt, key), pos.played) ^ hands)


cdef inline bint has_failed(const Descent* search, u64 key, int hints) noexcept nogil:
    """With as many hint tokens, or more."""
    cdef u64 failure = search.failures[(key >> 8) & search.last_failure]
    return failure >> 8 == key >> 8 and <u8>failure >= hints


cdef inline void note_failure(Descent* search, u64 key, int hints) noexcept nogil:
    search.failures[(key >> 8) & search.last_failure] = key & ~low_bits(8) | hints


cdef inline bint pool_falls_short(const Descent* search, const Parade* pos) noexcept nogil:
    if search.pools == NULL:
        return False
    return not pool_reaches(search.rules, &search.schedule,
                            pool_of(search.rules, &search.goal, pos), search.pools)


cdef inline int spare_rating(const Descent* search, const Parade* pos, int slot) noexcept nogil:
    """How lightly a wanted card can go: best if a copy is held, else by how soon one comes."""
    cdef int seat, other
    cdef int code = code_at(pos, pos.turn.player, slot)
    for seat in range(search.rules.players):
        for other in range(search.rules.hand_size):
            if code_at(pos, seat, other) == code and (seat != pos.turn.player or other != slot):
                return 190
    if search.schedule.next_draw[pos.drawn][code] == NOT_IN_DECK:
        return 0
    return 100 + 8 * rank_of(code) - search.schedule.next_draw[pos.drawn][code]


cdef inline int wait_rating(const Descent* search, const Parade* pos,
                            CardSet wanted) noexcept nogil:
    """Waiting comes before discarding junk if it lets a partner play."""
    cdef const Rules* rules = search.rules
    cdef int seats, slot
    for seats in range(1, min(rules.players, pos.hints + 1)):
        for slot in range(rules.hand_size):
            if (rules.copies[code_at(pos, rules.seat_at[pos.turn.player + seats], slot)]
                    & wanted & pos.playable):
                return 220
    return 195


cdef inline int list_moves(const Descent* search, const Parade* pos, CardSet wanted, u64 key,
                           int* moves) noexcept nogil:
    """Fill `moves` with 64 * rating + action, and return their number."""
    cdef const Rules* rules = search.rules
    cdef ActionMask legal = moves_while_playing(rules, pos)
    cdef bint every = search.moves == EVERY_MOVE
    cdef bint may_discard = search.moves == RELAXED or has(legal, 0)
    cdef bint has_junk = False
    cdef u64 card
    cdef u64 tried = 0
    cdef int slot, code, rating
    cdef int count = 0
    # A head start's junk has no suit, so hints would make its slots look empty.
    cdef int slots = rules.hand_size
    if search.moves != RELAXED:
        slots = hand_length(pos, pos.turn.player)
    for slot in range(slots):
        has_junk |= not rules.copies[code_at(pos, pos.turn.player, slot)] & wanted
    for slot in range(slots):
        code = code_at(pos, pos.turn.player, slot)
        card = rules.copies[code]
        if has(tried, code if every or card & wanted else 0):
            continue
        tried |= bit(code if every or card & wanted else 0)
        rating = spare_rating(search, pos, slot) if card & wanted else 200
        if card & wanted & pos.playable:
            moves[count] = 64 * (250 - 4 * rank_of(code)) + action_to_pile(rules, slot, code)
            count += 1
        elif every or not (may_discard or (has_junk and card & wanted)):
            # A boom is a discard that brings no token.
            moves[count] = 64 * (rating // 4) + action_to_pile(rules, slot, code)
            count += 1
        if may_discard and (every or not (has_junk and card & wanted)):
            moves[count] = 64 * rating + action_to_discards(rules, slot, code)
            count += 1
    cdef ActionMask hints = legal & rules.hint_actions
    if hints or (search.moves == RELAXED and whole_hints(rules, pos)):
        rating = wait_rating(search, pos, wanted)
        moves[count] = 64 * rating + lowest_index(hints or rules.hint_actions)
        count += 1
        if rules.alternating and 0 != hints & rules.hints_of_kind[HINT_RANK] != hints:
            moves[count] = 64 * rating + lowest_index(hints & rules.hints_of_kind[HINT_RANK])
            count += 1
    if rules.deck_plays and has(legal, deck_play(rules)):
        code = pos.deck[pos.drawn]
        rating = 210 if rules.copies[code] & wanted & pos.playable else 1
        moves[count] = 64 * rating + action_to_pile(rules, rules.hand_size, code)
        count += 1
        if rules.inverted:
            moves[count] = 64 + action_to_discards(rules, rules.hand_size, code)
            count += 1
    if search.variety:
        for slot in range(count):
            moves[slot] += 64 * (scramble(key + search.variety + slot) & 31)
    return count


cdef inline int take_best(int* moves, int count) noexcept nogil:
    cdef int at
    for at in range(count - 1):
        if moves[at] > moves[count - 1]:
            moves[at], moves[count - 1] = moves[count - 1], moves[at]
    return moves[count - 1] & 63


cdef inline int descend(Descent* search, const Parade* pos, int depth) noexcept nogil:
    """On REACHED, `path` holds moves to the end of the game, which are legal unless RELAXED."""
    cdef const Rules* rules = search.rules
    cdef CardSet wanted = search.goal.cards & ~all_copies(rules, pos.played)
    if search.moves == RELAXED and not wanted:
        return REACHED
    if pos.turn.end:
        search.length = depth
        search.score = score(rules, pos)
        return REACHED if search.score >= search.goal.score and not wanted else REFUTED
    search.budget -= 1
    if search.budget < 0:
        return GAVE_UP
    cdef u64 key = position_key(search, pos, wanted)
    if has_failed(search, key, pos.hints) or pool_falls_short(search, pos):
        return REFUTED
    if not within_reach(rules, &search.schedule, &search.goal, pos):
        return REFUTED

    cdef int moves[MOST_MOVES]
    cdef int found
    cdef int count = list_moves(search, pos, wanted, key, moves)
    cdef Parade after
    while count:
        search.path[depth] = take_best(moves, count)
        count -= 1
        after = pos[0]
        apply(rules, &after, search.path[depth])
        found = descend(search, &after, depth + 1)
        if found != REFUTED:
            return found
    note_failure(search, key, pos.hints)
    return REFUTED
