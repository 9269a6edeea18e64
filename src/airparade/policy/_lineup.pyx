"""Lineup: a policy at each seat of a game."""

cimport cython
cimport numpy as cnp
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int32_t
from libc.string cimport memset

from airparade._objects.args cimport checked_int, read_seed
from airparade._objects.arrays cimport byte_rows, data_of, written_array
from airparade._objects.base cimport PositionBase, position_of, push, state_of
from airparade._objects.chain cimport moves_up_to
from airparade._objects.rng cimport Rng
from airparade._objects.ruleset cimport Ruleset, native_capsule
from airparade._objects.states cimport States
from airparade.engine.abi cimport ap_position
from airparade.engine.bits cimport has, low_bits, u8, u64
from airparade.engine.kernels.table cimport Run, kernels_of
from airparade.engine.policy cimport NOT_UNIFORM, OBSERVE_FAILED, UNIFORM_SAFE, Team, seat_policy
from airparade.engine.rng cimport Random, rng_new, seed_of_game
from airparade.engine.rules cimport EVERYONE, Move, Rules, Turn, copy_position
from airparade.policy._bot cimport Bot, refuse_choice
from airparade.policy._crowd cimport Crowd, Seats, new_crowd
from airparade.policy._minds cimport CompiledSeats, choose_checked

import numpy as np

from airparade.errors import InvalidOption
from airparade.policy._minds import CompiledMind, PythonMind
from airparade.policy._network_mind import NetworkMind
from airparade.policy.agent import Agent
from airparade.policy.network import ArrayPolicy
from airparade.policy.seats import seat_policies

cdef size_t BYTES_OF_AN_AGENT = 2000     # a guess, for deciding how many to keep


cdef bint play_team_games(const Team* team, char* memory, Run* run, void* pos,
                          int* refused) noexcept nogil:
    cdef const Rules* rules = team.rules
    cdef Random rng
    cdef u64 seed = seed_of_game(run.seed, run.first)
    cdef size_t index
    for index in range(run.count):
        rules.call.new_game(rules, pos, seed + index * run.stride)
        rng = rng_new(seed + index * run.stride)
        memset(memory, 0, team.memory_size)
        run.turns[index] = rules.call.play_out(team, memory, pos, &rng, refused)
        if run.turns[index] < 0:
            return False
        run.scores[index] = kernels_of(rules).tally(rules, pos, run.seat_totals)
        run.endings[index] = (<Turn*>pos).end
    return True


@cython.final
cdef class Lineup(Seats):
    """A policy, or a list with one for each seat, checked and seated at a game.

    `players` has each seat's policy. If all are `compiled`, they play without the GIL, and native
    code can roll out with them. `batched` says that one is an ArrayPolicy, and `private_bytes` is
    about the memory of one game. `seats` may leave some out: it has a bit for each that plays.
    """

    def __cinit__(self, Ruleset game not None, policy, seats=-1):
        self.game = game
        self.players = tuple(seat_policies(game, policy))
        for player in self.players:
            if isinstance(player, Bot):
                (<Bot>player).check_game(game)
        self.seat(seats & low_bits(game.rules.players))

    cdef int seat(self, u64 seats) except -1:
        cdef CompiledSeats compiled = CompiledSeats.__new__(CompiledSeats)
        cdef Team* team = &compiled.team
        cdef int seat, index
        compiled.bots = self.players
        team.rules = &self.game.rules
        plans = {}
        uniform = set()
        for seat, player in enumerate(self.players):
            if not has(seats, seat):
                uniform.add(NOT_UNIFORM)
                continue
            # A Python subclass may have its own __call__.
            if type(player).__call__ is Bot.__call__:
                seat_policy(team, seat, &(<Bot?>player).policy)
                plan = plans.setdefault(None, [CompiledMind, compiled, 0])
                uniform.add((<Bot>player).uniform)
            elif isinstance(player, ArrayPolicy):
                plan = plans.setdefault(id(player), [NetworkMind, player, 0])
                self.batched = True
                self.private_bytes += 4 * player.hidden
            else:
                seated = player._as_agent() if hasattr(player, "_as_agent") else player
                plan = plans.setdefault(id(player), [PythonMind, seated, 0])
                self.needs_views = True
                self.private_bytes += BYTES_OF_AN_AGENT * isinstance(seated, Agent)
            plan[2] |= 1 << seat
        self.plan = list(plans.values())
        self.compiled_seats = compiled
        self.compiled = list(plans) == [None]
        team.uniform = uniform.pop() if self.compiled and len(uniform) == 1 else NOT_UNIFORM
        for index in range(team.observers):
            if team.observer[index].viewer != EVERYONE:
                self.private_bytes += team.observer[index].policy.memory_size or 1
        self.remembers = self.private_bytes or team.observers
        self.remembers_public_facts = self.remembers and not self.private_bytes
        return 0

    @property
    def uniform(self):
        """Whether all seats play `random`, or all `random-safe`."""
        return self.compiled_seats.team.uniform != NOT_UNIFORM

    def _crowd(self, States states not None, seed, stride=1, memories=None, keep_history=False):
        """Copies of the states, in which game i draws from `Rng(seed + i * stride)`."""
        cdef States own = states.__copy__()
        cdef u64 first = read_seed(seed)
        cdef u64 step = read_seed(stride)
        cdef Py_ssize_t index
        self.game.check_same(own.game)
        streams = np.empty(own.size, np.uint64)
        for index in range(own.size):
            (<Random*>data_of(streams))[index] = rng_new(first + index * step)
        wanted = keep_history or self.needs_views or (self.remembers and memories is None)
        return new_crowd(self, own.block, own.past.settle() if wanted else [], streams, memories,
                         keep_history)

    cdef Crowd crowd_at(self, PositionBase state, Rng rng, bint keep_history):
        block = byte_rows(1, self.game.rules.position_size)
        copy_position(state.rules, data_of(block), state.pos)
        cdef Crowd crowd = new_crowd(
            self, block, [state.last], np.array([rng.stream.state], np.uint64), None, keep_history)
        crowd.rng = rng    # a policy may draw from it under another name too
        return crowd

    cdef Crowd play_from(self, PositionBase state, Rng rng, bint keep_history):
        cdef Random before = rng.stream
        cdef Crowd crowd = self.crowd_at(state, rng, keep_history)
        try:
            crowd.play()
        except BaseException:
            rng.stream = before
            raise
        rng.stream = crowd.streams[0]
        return crowd

    def _ask(self, view, Rng rng not None):
        """The mover's action. No other seat is asked, so any sample of the view will do."""
        cdef Lineup mover = Lineup(self.game, self.players, 1 << view.seat)
        cdef Crowd crowd = mover.crowd_at(state_of(self.game, view.sample(Rng(0)), "view"), rng, 0)
        action = int(crowd.choose()[0])
        rng.stream = crowd.streams[0]
        return action

    cdef const Team* whole_team(self) except NULL:
        for seat in range(self.game.rules.players):
            if self.compiled_seats.team.policy[seat] == NULL:
                raise InvalidOption(f"native code needs a compiled policy at seat {seat}")
        return &self.compiled_seats.team

    def _play_games(self, seed, first, stride, count, out=(None, None, None)):
        """The scores, turns, endings and each seat's total points in games of a simulation."""
        cdef const Team* team = self.whole_team()
        cdef ap_position pos
        cdef Run run
        cdef int refused = 0
        cdef bint finished = True
        memset(&run, 0, sizeof(run))
        run.seed = read_seed(seed)
        run.first = read_seed(first)
        run.stride = read_seed(stride)
        run.count = checked_int("count", count, 0, 1 << 30)
        scores = written_array(out[0], "scores", cnp.NPY_INT32, (run.count,))
        turns = written_array(out[1], "turns", cnp.NPY_INT32, (run.count,))
        endings = written_array(out[2], "endings", cnp.NPY_UINT8, (run.count,))
        stored = byte_rows(1, team.memory_size)
        run.scores = <int32_t*>data_of(scores)
        run.turns = <int32_t*>data_of(turns)
        run.endings = <u8*>data_of(endings)
        cdef char* memory = <char*>data_of(stored)
        with nogil:
            if team.uniform:
                kernels_of(team.rules).play_random_games(
                    team.rules, &pos, &run, team.uniform == UNIFORM_SAFE)
            else:
                finished = play_team_games(team, memory, &run, &pos, &refused)
        if not finished:
            refuse_choice(&pos, refused)
        return scores, turns, endings, [run.seat_totals[seat] for seat in range(team.rules.players)]

    def _native(self, abi):
        return native_capsule(self.whole_team(), "airparade.Lineup", abi)

    def _team_address(self):
        return <size_t>self.whole_team(), self.compiled_seats.team.memory_size

    def __reduce__(self):
        return Lineup, (self.game, self.players, sum([plan[2] for plan in self.plan]))


# A search calls rollout with one bot again and again, so the last line-up is kept.
cdef tuple last_named = (None, None)


cdef Lineup lineup_at(PositionBase state, object policy):
    global last_named
    cdef Lineup lineup
    position_of(state)
    name, lineup = last_named
    if lineup is None or name is not policy or lineup.game is not state.ruleset:
        lineup = Lineup(state.ruleset, policy)
        if type(policy) is str or (lineup.compiled and isinstance(policy, Bot)):
            last_named = policy, lineup
    return lineup


cdef object recalled(const Team* team, PositionBase state):
    """The memories that the team would have in this state; None if it keeps none."""
    cdef bytes history = moves_up_to(state.last) if team.observers else b""
    cdef const Move* past = <const Move*><char*>history
    cdef int result
    cdef int turns = state.turn if history else 0
    cdef ap_position pos
    if not team.memory_size and not team.observers:
        return None
    stored = byte_rows(1, max(team.memory_size, 1))
    cdef char* memory = <char*>data_of(stored)
    copy_position(team.rules, &pos, state.pos)
    with nogil:
        result = team.rules.call.recall(team, memory, &pos, past, turns)
    if result < 0:
        refuse_choice(&pos, OBSERVE_FAILED)
    return stored


cdef object roll_out(PositionBase state, object policy, Rng rng):
    cdef Lineup lineup = lineup_at(state, policy)
    if not lineup.compiled:
        return int(lineup.play_from(state, rng, False).scores()[0])
    cdef const Team* team = &lineup.compiled_seats.team
    cdef Random stream = rng.stream
    cdef ap_position pos
    cdef int moves
    cdef int refused = 0
    copy_position(team.rules, &pos, state.pos)
    stored = recalled(team, state)
    cdef char* memory = <char*>&stream if stored is None else <char*>data_of(stored)
    with nogil:
        moves = team.rules.call.play_out(team, memory, &pos, &stream, &refused)
    if moves < 0:
        refuse_choice(&pos, refused)
    rng.stream = stream
    return team.rules.call.score(team.rules, &pos)


cdef object played_out(PositionBase state, object policy, Rng rng):
    """A finished copy with its history. A crowd of one would cost more than a random game."""
    cdef Lineup lineup = lineup_at(state, policy)
    if not lineup.compiled:
        return lineup.play_from(state, rng, True).states()[0]
    cdef const Team* team = &lineup.compiled_seats.team
    cdef Random stream = rng.stream
    cdef PositionBase end = state.twin()
    cdef int action
    cdef int refused = 0
    stored = recalled(team, end)
    cdef char* memory = <char*>&stream if stored is None else <char*>data_of(stored)
    while not (<Turn*>end.pos).end:
        if team.uniform:    # its choice costs less than letting go of the GIL
            action = team.rules.call.choose(team, memory, end.pos, &stream)
        else:
            with nogil:
                action = choose_checked(team, memory, end.pos, &stream, &refused)
        if action < 0:
            refuse_choice(end.pos, refused)
        push(end, action)
        if kernels_of(team.rules).show_move(team, memory, end.pos, &end.last.move) < 0:
            refuse_choice(end.pos, OBSERVE_FAILED)
        PyErr_CheckSignals()
    rng.stream = stream
    return end
