"""Running the engine's particle filter for a View, about any kind of policy."""

cimport cython
from libc.string cimport memset

from airparade._core cimport (
    Lineup, View, byte_rows, checked_int, data_of, moves_up_to, poll_stop,
    position_of, read_seed, refuse_choice,
)
from airparade.engine.bits cimport u8
from airparade.engine.hidden cimport unpack_cards
from airparade.engine.inference cimport CACHE_WAYS, Ask, Cached, Inference, Poll, infer
from airparade.engine.particles cimport Particle, Sample, empty_sample, thin
from airparade.engine.rules cimport MAX_SEATS, Move
from airparade.engine.team_belief cimport (
    CACHE_SETS_FOR_A_HAND, ask_team, lay_out, memory_start, trials_in,
)

import numpy as np

from airparade.errors import TooComplex

MOST_TRIED = 4_000_000
cdef Py_ssize_t MOST_CACHE_SETS = 1 << 18


cdef int write_cards(const Inference* work, const Particle* particle, u8* out) except -1 nogil:
    if not unpack_cards(work.rules, work.hidden, particle.hand, out):
        with gil:
            raise TooComplex("the hints are too tangled to sample within the limit on work")
    return 0


cdef bytes places_in(const Inference* work):
    return (<const char*>work.hidden.places)[:work.hidden.count]


cdef int ask_in_python(Inference* work, int questions) except -1 with gil:
    cdef int at
    rows = np.empty((questions, work.hidden.count), np.uint8)
    for at in range(questions):
        write_cards(work, &work.particles[work.questions[at].particle],
                    <u8*>data_of(rows) + at * work.hidden.count)
    chances = (<object>work.context)(places_in(work), rows, work.turn, trials_in(work)).tolist()
    for at in range(questions):
        work.questions[at].chance = chances[at]
    return 0


cdef tuple as_arrays(const Inference* work, const Particle* particles, Py_ssize_t count):
    cdef Py_ssize_t at
    cdef double total = 0
    rows = np.empty((count, work.hidden.count), np.uint8)
    weights = np.empty(count)
    cdef u8* cards = <u8*>data_of(rows)
    cdef double* shares = <double*>data_of(weights)
    with nogil:
        for at in range(count):
            total += particles[at].weight
        for at in range(count):
            write_cards(work, &particles[at], cards + at * work.hidden.count)
            shares[at] = particles[at].weight / total
            if not work.hidden.is_packed:
                poll_stop()
    return rows, weights


cdef double effective_among(const Inference* work, int most_surprises) noexcept nogil:
    cdef double total = 0
    cdef double squares = 0
    cdef int at
    for at in range(work.count):
        if work.particles[at].surprises <= most_surprises:
            total += work.particles[at].weight
            squares += work.particles[at].weight * work.particles[at].weight
    return total * total / squares if squares else 0


cdef int fewest_surprises(const Inference* work) noexcept nogil:
    cdef int fewest = work.turns
    cdef int at
    for at in range(work.count):
        fewest = min(fewest, work.particles[at].surprises)
    return fewest


@cython.final
cdef class Filtered:
    cdef readonly bytes places
    cdef readonly object rows, weights
    cdef readonly bint tried_all, is_thinned
    cdef readonly int surprises    # the fewest of any hand
    cdef readonly double worth     # in equally likely hands, of those with no new surprise


@cython.final
cdef class Filter:
    """It keeps `hands` candidates, and caches the partners' answers. Threads may share it."""

    cdef int hands, trials, threads
    cdef double floor
    cdef object cache

    def __cinit__(self, hands, double floor, int trials, threads):
        self.hands = checked_int("hands", hands, 1, MOST_TRIED)
        self.floor = floor
        self.trials = trials
        self.threads = checked_int("threads", threads, 1, 1 << 20)
        sets = min(<Py_ssize_t>self.hands * CACHE_SETS_FOR_A_HAND, MOST_CACHE_SETS)
        self.cache = np.zeros((sets, <int>CACHE_WAYS), np.uint64)

    def run(self, View view not None, partners, tried, seed, int known_surprises,
            tuple searching_from not None):
        """Weigh `tried` hands. `partners` is a compiled Lineup, or else a function that gives the
        chance of the move at a turn: `partners(places, rows, turn, trials)`."""
        cdef const void* seen = position_of(view)
        cdef bytes history = moves_up_to(view.last)
        cdef int first_turns[MAX_SEATS]
        cdef size_t memory_size = 0
        cdef Inference work
        cdef int count
        memset(&work, 0, sizeof(work))
        work.rules = view.rules
        work.moves = <const Move*><char*>history
        work.turns = len(history) // sizeof(Move)
        work.hands = checked_int("tried", tried, self.hands, MOST_TRIED)
        work.floor = self.floor
        work.seed = read_seed(seed)
        work.poll = <Poll>poll_stop
        work.threads = self.threads
        work.trials = self.trials
        work.cache = <Cached*>data_of(self.cache)
        work.cache_sets = len(self.cache)
        if searching_from:
            for seat in range(view.rules.players):
                first_turns[seat] = min(searching_from[seat], work.turns)
            work.searching_from = first_turns
        if isinstance(partners, Lineup):
            view.own_game.check_same(partners.game)
            work.team = (<Lineup>partners).full_team()
            work.ask = ask_team
            memory_size = work.team.memory_size
        else:
            work.context = <void*>partners
            work.ask = <Ask>ask_in_python
        room = byte_rows(1, memory_start(work.hands) + memory_size)
        lay_out(&work, data_of(room))
        with nogil:
            count = infer(&work, seen)
        if count < 0:
            refuse_choice(&work.mover.view, work.refused)
        cdef Filtered found = Filtered.__new__(Filtered)
        cdef Sample kept = empty_sample(work.particles + work.hands, self.hands)
        found.tried_all = work.is_exact
        found.worth = effective_among(&work, known_surprises)
        found.surprises = fewest_surprises(&work)
        found.is_thinned = count > self.hands
        found.places = places_in(&work)
        if found.is_thinned:
            thin(work.particles, count, &kept, work.seed)
            found.rows, found.weights = as_arrays(&work, kept.particles, kept.count)
        else:
            found.rows, found.weights = as_arrays(&work, work.particles, count)
        return found
