# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# Between a Batch's arrays and its blocks of lanes.

from libc.stdint cimport int8_t, int32_t, int64_t
from libc.string cimport memcpy, memset

from airparade.engine.bits cimport lowest_index, pop_lowest, prefetch, u8, u64, unpack_bits
from airparade.engine.kernels.batch_table cimport BatchKernels
from airparade.engine.kernels.draws cimport draw
from airparade.engine.kernels.table cimport Steps
from airparade.engine.lanes cimport (
    LANES, Lanes, bytes_of, each, equal, lanes_in, scatter, scatter_four, scatter_square,
)
from airparade.engine.parade.block cimport Block, clear_block, encode, find_allowed, move
from airparade.engine.parade.encode cimport Shape, has_usual_shape, shape_of, usual_shape
from airparade.engine.parade.encode_lanes cimport MOST_BYTES
from airparade.engine.parade.lanes cimport deal, final_scores
from airparade.engine.rules cimport MAX_ACTIONS, Rules


cdef enum:
    BEYOND_THE_CACHE = 4096    # games; so many blocks do not stay in a core's own from step to step
    USUAL_WIDTH = 658          # of an observation; as a constant it unrolls the unpacking


cdef inline size_t games_from(const Steps* steps, size_t first) noexcept nogil:
    return min(steps.size - first, <size_t>LANES)


cdef inline bint is_usual(const Rules* rules) noexcept nogil:
    """What nearly all learners play. Its widths are compiled in."""
    return rules.players == 2 and has_usual_shape(rules)


cdef inline Lanes load(const u8* source, size_t count, u8 padding) noexcept nogil:
    cdef Lanes lanes = each(padding)
    if count == <size_t>LANES:
        memcpy(&lanes, source, LANES)
    else:
        memcpy(&lanes, source, count)
    return lanes


cdef inline void deal_games(const Rules* rules, Shape shape, Block* block, const u64* seeds,
                            Lanes fresh) noexcept nogil:
    cdef u64 lanes = lanes_in(fresh)
    cdef size_t lane
    while lanes:
        lane = pop_lowest(&lanes)
        bytes_of(&block.counters.player)[lane] = deal(rules, shape, &block.games, lane, seeds[lane])
    clear_block(rules, shape, block, fresh)


cdef inline void replay(const Rules* rules, void* room, const Steps* steps, size_t first,
                        const u8* trail, int64_t first_step) noexcept nogil:
    """Deal each game at its own step, and make the moves since. `trail` starts at `first_step`."""
    cdef Block* block = <Block*>room
    cdef size_t count = games_from(steps, first)
    cdef Lanes fresh
    cdef Lanes playing = each(0)
    cdef size_t lane
    cdef int64_t step
    memset(block, 0, sizeof(Block))
    for step in range(first_step, steps.step + 1):
        fresh = each(0)
        for lane in range(count):
            bytes_of(&fresh)[lane] = -(steps.dealt_at[first + lane] == step)
        deal_games(rules, shape_of(rules), block, steps.seeds + first, fresh)
        playing |= fresh
        if step < steps.step:
            move(rules, shape_of(rules), block, load(trail + first, count, 0) & playing, playing)
            trail += steps.size


cdef inline bint narrow(const int64_t* given, size_t count, u8* out) noexcept nogil:
    """False if one is no action of any game."""
    cdef u64 together = 0
    cdef size_t lane
    for lane in range(count):
        together |= <u64>given[lane]
        out[lane] = given[lane]
    return together < MAX_ACTIONS


cdef inline int64_t check(const Rules* rules, const void* room, const Steps* steps, size_t first,
                          const int64_t* given) noexcept nogil:
    """Copy the actions into `steps`. Returns the index of the first illegal one, or -1."""
    cdef const Block* block = <const Block*>room
    cdef size_t count = games_from(steps, first)
    cdef Lanes actions = each(0)
    cdef Lanes legal = each(0)
    cdef Lanes this_action = each(0)
    cdef size_t lane
    cdef int action
    if count < <size_t>LANES or not narrow(given + first, LANES, bytes_of(&actions)):
        for lane in range(count):
            bytes_of(&actions)[lane] = min(<u64>given[first + lane], <u64>MAX_ACTIONS)
    for action in range(rules.num_actions):
        legal |= block.allowed[action] & equal(actions, this_action)
        this_action += each(1)
    cdef u64 illegal = lanes_in(equal(legal, each(0))) & ~<u64>0 >> (64 - count)
    if illegal:
        return first + lowest_index(illegal)
    memcpy(steps.actions + first, &actions, count)
    return -1


cdef inline void write_outcomes(const Steps* steps, size_t first, size_t count, Lanes gains,
                                Lanes ended, Lanes scores) noexcept nogil:
    cdef float* rewards = steps.rewards + first
    cdef int32_t* finals = steps.final_scores + first
    cdef Lanes done = ended & each(1)
    cdef Lanes final = scores | ~ended
    cdef size_t lane
    memcpy(steps.done + first, &done, count)
    for lane in range(count):
        rewards[lane] = (<int8_t*>&gains)[lane]
    for lane in range(count):
        finals[lane] = (<int8_t*>&final)[lane]


cdef inline void step_shaped(const Rules* rules, Shape shape, Block* block, const Steps* given,
                             size_t first, size_t count) noexcept nogil:
    cdef Steps steps = given[0]    # a copy, which no store of a byte can be taken to change
    cdef Lanes actions = load(steps.actions + first, count, MAX_ACTIONS)
    cdef Lanes before = block.games.score
    cdef Lanes ended = move(rules, shape, block, actions, ~equal(actions, each(MAX_ACTIONS)))
    cdef Lanes scores = final_scores(rules, &block.games)
    cdef u64 lanes = lanes_in(ended)
    cdef size_t index
    write_outcomes(&steps, first, count, scores - before, ended, scores)
    if not lanes:
        return
    while lanes:
        index = first + pop_lowest(&lanes)
        steps.seeds[index] += steps.size
        steps.last_dealt_at[index] = steps.dealt_at[index]
        steps.dealt_at[index] = steps.step
    deal_games(rules, shape, block, steps.seeds + first, ended)


cdef inline void step(const Rules* rules, void* block, const Steps* steps,
                      size_t first) noexcept nogil:
    """Make the checked actions, and deal anew the games that end."""
    cdef size_t count = games_from(steps, first)
    if is_usual(rules) and count == <size_t>LANES:
        step_shaped(rules, usual_shape(2, 5), <Block*>block, steps, first, LANES)
    else:
        step_shaped(rules, shape_of(rules), <Block*>block, steps, first, count)


cdef inline void scatter_from(const Lanes* columns, size_t start, size_t length,
                              u8* out) noexcept nogil:
    """Rows of 16 bytes or more. The last stores overlap, and so stay in their row."""
    cdef size_t at
    while start + 4 < length:
        at = min(start, length - 16)
        scatter(columns + at, out + at, length)
        start += 16
    if start < length:
        scatter_four(columns + length - 4, out + length - 4, length)


cdef inline void write_rows(const Lanes* columns, size_t length, u8* out) noexcept nogil:
    cdef size_t square
    cdef size_t squares = length // LANES
    for square in range(squares):
        scatter_square(columns + square * LANES, out + square * LANES, length)
    scatter_from(columns, squares * LANES, length, out)


cdef inline void unpack_rows(const u8* rows, size_t count, size_t width, u8* out) noexcept nogil:
    cdef size_t row
    for row in range(count):
        unpack_bits(rows + row * ((width + 7) >> 3), width, out + row * width)


cdef inline void prefetch_block(const Rules* rules, const Block* block) noexcept nogil:
    """The parts that a step reads."""
    cdef int seat
    for seat in range(rules.players):
        prefetch(<size_t>block.games.codes[seat], rules.hand_size * sizeof(Lanes))
        prefetch(<size_t>block.known[seat], sizeof(block.known[0]))
    prefetch(<size_t>block.games.decks, sizeof(block.games.decks))
    prefetch(<size_t>block.discards, sizeof(block.discards) + sizeof(block.counters))


cdef inline void observe(const Rules* rules, void* room, const Steps* steps,
                         size_t first) noexcept nogil:
    cdef Block* block = <Block*>room
    cdef Lanes columns[MOST_BYTES]
    cdef u8 rows[LANES * MOST_BYTES]
    cdef int32_t* players = steps.players + first
    cdef Lanes movers = block.counters.player
    cdef size_t count = games_from(steps, first)
    cdef bint is_full = count == <size_t>LANES
    cdef size_t actions = rules.num_actions
    cdef size_t width = rules.observation_size
    cdef size_t length = (width + 7) >> 3
    cdef size_t lane
    if steps.size >= BEYOND_THE_CACHE and steps.packed:
        prefetch(<size_t>steps.observations + first * length, count * length)
    if is_usual(rules):
        find_allowed(rules, usual_shape(2, 5), block)
        encode(rules, usual_shape(2, 5), block, columns)
    else:
        find_allowed(rules, shape_of(rules), block)
        encode(rules, shape_of(rules), block, columns)
    for lane in range(count):
        players[lane] = bytes_of(&movers)[lane]

    if steps.size >= BEYOND_THE_CACHE and first + count < steps.size:
        prefetch_block(rules, block + 1)

    cdef u8* out = steps.masks + first * actions
    scatter_from(block.allowed, 0, actions, out if is_full else &rows[0])
    if not is_full:
        memcpy(out, rows, count * actions)

    out = steps.observations + first * (length if steps.packed else width)
    write_rows(columns, length, out if is_full and steps.packed else &rows[0])
    if not steps.packed and width == USUAL_WIDTH:
        unpack_rows(rows, count, USUAL_WIDTH, out)
    elif not steps.packed:
        unpack_rows(rows, count, width, out)
    elif not is_full:
        memcpy(out, rows, count * length)


cdef inline BatchKernels batch_kernels() noexcept nogil:
    return BatchKernels(LANES, sizeof(Block), replay, check, step, observe, draw)
