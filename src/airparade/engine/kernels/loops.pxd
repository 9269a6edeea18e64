# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The loops over many games, written once for both.

from libc.stdint cimport int32_t
from libc.string cimport memcpy, memset

from airparade.engine.bits cimport (
    CACHE_LINE, bytes_below, gather_bytes, pop_lowest, popcount, prefetch, u8, u64, unpack_bits,
    unpack_word,
)
from airparade.engine.bitstream cimport STREAM_BYTES
from airparade.engine.games cimport (
    Position, apply, assert_ok, earned, legal_mask, moves_while_playing, new_game, pack_observation,
    rollout, tally,
)
from airparade.engine.kernels.table cimport Run, Steps
from airparade.engine.parade.cards cimport first_hint
from airparade.engine.parade.moves cimport apply_card, apply_plain_hint
from airparade.engine.parade.position cimport Parade
from airparade.engine.parade.renaming cimport draw_names, rename_suits
from airparade.engine.rng cimport Random, rng_new, seed_of_game
from airparade.engine.rules cimport Rules
from airparade.engine.sets cimport ActionMask


cdef inline void prefetch_position(const Parade* pos) noexcept nogil:
    """The observations push the next block's positions out of the cache."""
    prefetch(<size_t>pos, 4 * CACHE_LINE)


cdef inline void play_random_games(const Rules* rules, Position* scratch, Run* run,
                                   bint safe) noexcept nogil:
    cdef Position pos
    cdef Random rng
    cdef u64 first_seed = seed_of_game(run.seed, run.first)
    cdef size_t index
    for index in range(run.count):
        if run.starts:
            pos = (<const Position*>run.starts)[index]
            rng = run.streams[index]
        else:
            new_game(rules, &pos, first_seed + index * run.stride)
            rng = rng_new(first_seed + index * run.stride)
        run.turns[index] = rollout(rules, &pos, &rng, safe)
        run.scores[index] = tally(rules, &pos, run.seat_totals)
        run.endings[index] = pos.turn.end


cdef inline u8* names_of(const Rules* rules, const Steps* steps, size_t index,
                         int seat) noexcept nogil:
    return steps.suit_names + (index * rules.players + seat) * rules.suits


cdef inline void start_game(const Rules* rules, Position* games, const Steps* steps,
                            size_t index) noexcept nogil:
    new_game(rules, &games[index], steps.seeds[index])
    if steps.suit_names:
        draw_names(rules, steps.seeds[index], names_of(rules, steps, index, 0))


cdef inline u64 step_plain_games(const Rules* rules, Parade* games, const u8* actions,
                                 float* rewards, size_t count) noexcept nogil:
    """Cards go before hints, since a branch between them would be a coin toss."""
    cdef u64 hints, eight
    cdef u64 cards = 0
    cdef u64 ended = 0
    cdef size_t index
    cdef int before
    for index in range(count >> 3):
        memcpy(&eight, actions + 8 * index, 8)
        cards |= <u64>gather_bytes(bytes_below(eight, first_hint(rules))) << (8 * index)
    for index in range(count & ~7, count):
        cards |= <u64>(actions[index] < first_hint(rules)) << index
    hints = ~cards & (~<u64>0 >> (64 - count))
    memset(rewards, 0, count * sizeof(float))
    while cards:
        index = pop_lowest(&cards)
        before = popcount(games[index].played)
        apply_card(rules, &games[index], actions[index])
        rewards[index] = earned(rules, &games[index]) - before
        ended |= <u64>(games[index].turn.end != 0) << index
    while hints:
        index = pop_lowest(&hints)
        apply_plain_hint(rules, &games[index], actions[index])
        ended |= <u64>(games[index].turn.end != 0) << index
    for index in range(count):
        assert_ok(rules, &games[index])
    return ended


cdef inline u64 step_block(const Rules* rules, Position* games, const u8* actions, float* rewards,
                           size_t count) noexcept nogil:
    """Move in 1 to 64 games, and return those that have ended."""
    cdef u64 ended = 0
    cdef size_t index
    cdef int before
    if Position is Parade:
        if not rules.nonstandard:
            return step_plain_games(rules, games, actions, rewards, count)
    for index in range(count):
        before = earned(rules, &games[index])
        apply(rules, &games[index], actions[index])
        rewards[index] = earned(rules, &games[index]) - before
        ended |= <u64>(games[index].turn.end != 0) << index
    return ended


cdef inline void step_games(const Rules* rules, Position* games, const Steps* given, size_t start,
                            size_t stop) noexcept nogil:
    """Make the legal actions of 1 to 64 games, and restart the games that end."""
    cdef Steps steps = given[0]    # a copy, which no store of a byte can be taken to change
    cdef size_t index
    cdef u64 ended = step_block(
        rules, games + start, steps.actions + start, steps.rewards + start, stop - start)
    unpack_word(ended, stop - start, steps.done + start)
    memset(steps.final_scores + start, 0xFF, (stop - start) * sizeof(int32_t))
    while ended:
        index = start + pop_lowest(&ended)
        steps.final_scores[index] = earned(rules, &games[index])
        steps.seeds[index] += steps.size
        steps.last_dealt_at[index] = steps.dealt_at[index]
        steps.dealt_at[index] = steps.step
        start_game(rules, games, given, index)


cdef inline void observe_games(const Rules* rules, Position* games, const Steps* given,
                               size_t start, size_t stop) noexcept nogil:
    # Each row is unpacked one game late, when its overlapping stores have reached the cache.
    cdef Steps steps = given[0]
    cdef u8 packed[2][STREAM_BYTES]
    cdef size_t width = rules.observation_size
    cdef size_t actions = rules.num_actions
    cdef size_t index
    cdef size_t row_bytes = (width + 7) // 8
    # Packing runs up to 8 bytes past a row. That is harmless where later rows are still to come.
    cdef size_t in_place_until = stop - min(stop, 1 + 8 // row_bytes) if steps.packed else 0
    cdef const Position* pos
    cdef Position renamed
    cdef ActionMask legal
    for index in range(start, stop):
        pos = &games[index]
        if Position is Parade:
            prefetch_position(pos + (stop - start))
            if steps.suit_names:
                rename_suits(rules, pos, names_of(rules, given, index, pos.turn.player), &renamed)
                pos = &renamed
        pack_observation(rules, pos, pos.turn.player, steps.observations + index * row_bytes
                         if index < in_place_until else &packed[index & 1][0])
        steps.legal[index] = legal = moves_while_playing(rules, pos)
        steps.players[index] = <int32_t>pos.turn.player
        unpack_word(legal, actions, steps.masks + index * actions)
        if not steps.packed and index > start:
            unpack_bits(packed[~index & 1], width, steps.observations + (index - 1) * width)
        elif steps.packed and index >= in_place_until:
            memcpy(steps.observations + index * row_bytes, packed[index & 1], row_bytes)
    if not steps.packed:
        unpack_bits(packed[~stop & 1], width, steps.observations + (stop - 1) * width)


cdef inline u64 perft(const Rules* rules, const Position* pos, int depth) noexcept nogil:
    """The number of move sequences of exactly this length."""
    cdef ActionMask legal = legal_mask(rules, pos)
    cdef u64 total = 0
    cdef Position after
    if depth <= 1:
        return popcount(legal) if depth else 1
    while legal:
        after = pos[0]
        apply(rules, &after, pop_lowest(&legal))
        total += perft(rules, &after, depth - 1)
    return total
