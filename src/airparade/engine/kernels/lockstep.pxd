# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False

from libc.string cimport memset

cimport airparade.engine.kernels.loops as loops
from airparade.engine.bits cimport pop_lowest, u64
from airparade.engine.kernels.table cimport Kernels, Run
from airparade.engine.lanes cimport (
    LANES, Generators, Lanes, bytes_of, each, equal, generator_of, lanes_in,
)
from airparade.engine.parade.encode cimport shape_of
from airparade.engine.parade.lanes cimport (
    Parades, clear_tables, deal, final_scores, move_at_random, recount_hints, seat_position,
)
from airparade.engine.parade.position cimport Parade, score
from airparade.engine.rng cimport rng_new, seed_of_game
from airparade.engine.rules cimport PARADE, Rules

# Random games of Air Parade in lanes. A lane whose game has ended takes the next one at once.


cdef enum LockstepLimits:
    FEWEST_GAMES = 6   # fewer are played sooner one by one


cdef struct Lockstep:
    Parades games
    Generators generators
    Lanes playing
    size_t game_in[LANES]
    size_t began_at[LANES]
    size_t steps, next_game


cdef inline void skip_finished_games(const Rules* rules, Lockstep* work, Run* run) noexcept nogil:
    cdef const Parade* starts = <const Parade*>run.starts
    while work.next_game < run.count and starts[work.next_game].turn.end:
        run.scores[work.next_game] = score(rules, &starts[work.next_game])
        run.turns[work.next_game] = 0
        run.endings[work.next_game] = starts[work.next_game].turn.end
        work.next_game += 1


cdef inline void refill(const Rules* rules, Lockstep* work, Run* run, Lanes free) noexcept nogil:
    cdef u64 seed
    cdef u64 first_seed = seed_of_game(run.seed, run.first)
    cdef u64 lanes = lanes_in(free)
    cdef size_t lane, game
    work.playing |= free
    while lanes:
        lane = pop_lowest(&lanes)
        if run.starts:
            skip_finished_games(rules, work, run)
        game = work.next_game
        if game == run.count:
            bytes_of(&work.playing)[lane] = 0
            continue
        work.game_in[lane] = game
        work.began_at[lane] = work.steps
        work.next_game = game + 1
        if run.starts:
            seat_position(rules, &work.games, lane, <const Parade*>run.starts + game)
            generator_of(&work.generators, lane)[0] = run.streams[game]
        else:
            seed = first_seed + game * run.stride
            deal(rules, shape_of(rules), &work.games, lane, seed)
            generator_of(&work.generators, lane)[0] = rng_new(seed)
    if not run.starts:
        clear_tables(rules, shape_of(rules), &work.games, free)
        recount_hints(rules, &work.games)


cdef inline void report(const Rules* rules, Lockstep* work, Run* run, Lanes ends) noexcept nogil:
    cdef Lanes scores = final_scores(rules, &work.games)
    cdef u64 lanes = lanes_in(~equal(ends, each(0)))
    cdef size_t lane, game
    while lanes:
        lane = pop_lowest(&lanes)
        game = work.game_in[lane]
        run.scores[game] = bytes_of(&scores)[lane]
        run.endings[game] = bytes_of(&ends)[lane]
        run.turns[game] = work.steps - work.began_at[lane]


cdef inline void play_random_games(const Rules* rules, void* scratch, Run* run,
                                   bint safe) noexcept nogil:
    cdef Lockstep work
    cdef Lanes ends
    cdef Lanes ended = each(0xFF)
    if run.count < FEWEST_GAMES or rules.nonstandard:
        loops.play_random_games(rules, <Parade*>scratch, run, safe)
        return
    memset(&work, 0, sizeof(work))
    work.games.stacked = run.starts != NULL
    while True:
        if lanes_in(ended):
            refill(rules, &work, run, ended)
            if not lanes_in(work.playing):
                return
        ends = move_at_random(rules, &work.games, &work.generators, work.playing, safe)
        ended = ~equal(ends, each(0))
        work.steps += 1
        report(rules, &work, run, ends)


cdef inline int use_lanes(Kernels* by_kind) noexcept nogil:
    """Returns how many there are."""
    by_kind[PARADE].play_random_games = play_random_games
    return LANES
