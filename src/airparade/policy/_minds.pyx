"""A *mind* plays some seats in many games at once, each kind of policy in its own way."""

cimport cython

from airparade._objects.args cimport small_integer
from airparade._objects.arrays cimport data_of
from airparade._objects.base cimport PositionBase, move_object
from airparade._objects.view cimport view_at
from airparade.engine.abi cimport ap_position
from airparade.engine.bits cimport has, u64
from airparade.engine.kernels.table cimport kernels_of
from airparade.engine.policy cimport OBSERVE_FAILED, CompiledPolicy, Team
from airparade.engine.rules cimport NO_ACTION, copy_position
from airparade.policy._bot cimport refuse_choice

import numpy as np

from airparade.policy.agent import Agent
from airparade.policy.chances import chance_of


cdef class Worlds:
    pass


@cython.final
cdef class CompiledSeats:
    """The engine's Team, and the bots that it points into."""


cdef class Mind:
    """What a Crowd asks of every kind of policy. Each method covers this mind's seats alone."""

    def __cinit__(self, policy, u64 seats):
        self.policy = policy
        self.seats = seats

    cdef int start(self, Worlds worlds) except -1:
        """Set `memory` for games that have just begun."""
        return 0

    cdef int reread(self) except -1:
        """Some games have been replaced, and their rows of `memory` with them."""
        return 0

    cdef int adopt(self, object memory) except -1:
        """Go on from a copy of another mind's memory."""
        self.memory = memory.copy()
        return 0

    cdef int choose(self, Worlds worlds, Py_ssize_t start, Py_ssize_t stop) except -1:
        """Write a legal action for each of these games in which one of its seats is to move."""
        raise NotImplementedError

    cdef int weigh(self, Worlds worlds, int action, int trials, double* chances) except -1:
        """Write the chance that it chooses `action`. It may ask a policy `trials` times."""
        raise NotImplementedError

    cdef int before_move(self, Worlds worlds) except -1:
        return 0

    cdef int after_move(self, Worlds worlds, Py_ssize_t start, Py_ssize_t stop) except -1:
        return 0


@cython.final
cdef class CompiledMind(Mind):
    """All the compiled seats of a table, in a loop without the GIL."""

    cdef const Team* team

    def __cinit__(self, CompiledSeats policy not None, seats):
        self.team = &policy.team

    cdef int start(self, Worlds worlds) except -1:
        self.memory = np.zeros((worlds.size, self.team.memory_size), np.uint8)
        return 0

    cdef int choose(self, Worlds worlds, Py_ssize_t start, Py_ssize_t stop) except -1:
        cdef char* memory = <char*>data_of(self.memory)
        cdef Py_ssize_t index = 0
        cdef int action = 0
        cdef int refused = 0
        with nogil:
            for index in range(start, stop):
                if has(self.seats, mover_in(worlds, index)):
                    action = choose_checked(
                        self.team, memory + index * self.team.memory_size, turn_of(worlds, index),
                        &worlds.streams[index], &refused)
                    if action < 0:
                        break
                    worlds.actions[index] = action
        return refuse_choice(turn_of(worlds, index), refused) if action < 0 else 0

    cdef int weigh(self, Worlds worlds, int action, int trials, double* chances) except -1:
        cdef const Team* team = self.team
        cdef char* memory = <char*>data_of(self.memory)
        cdef const CompiledPolicy* policy
        cdef ap_position seen
        cdef Py_ssize_t index = 0
        cdef int seat, _trial, agreed
        cdef int chosen = 0
        cdef int refused = 0
        cdef char* own
        with nogil:
            for index in range(worlds.size):
                seat = mover_in(worlds, index)
                own = memory + index * team.memory_size
                if not has(self.seats, seat):
                    continue
                policy = team.policy[seat]
                if policy.chance:
                    team.rules.call.view(team.rules, turn_of(worlds, index), seat, &seen)
                    chances[index] = policy.chance(
                        team.rules, &seen, own + team.memory_at[seat], action, policy.parameters)
                    continue
                agreed = 0
                for _trial in range(trials):
                    chosen = choose_checked(
                        team, own, turn_of(worlds, index), &worlds.streams[index], &refused)
                    agreed += chosen == action
                    if chosen < 0:
                        break
                if chosen < 0:
                    break
                chances[index] = agreed / <double>trials
        return refuse_choice(turn_of(worlds, index), refused) if chosen < 0 else 0

    cdef int after_move(self, Worlds worlds, Py_ssize_t start, Py_ssize_t stop) except -1:
        cdef char* memory = <char*>data_of(self.memory)
        cdef Py_ssize_t index
        cdef int result = 0
        if not self.team.observers:
            return 0
        with nogil:
            for index in range(start, stop):
                if worlds.actions[index] != NO_ACTION and result == 0:
                    result = kernels_of(worlds.rules).show_move(
                        self.team, memory + index * self.team.memory_size, turn_of(worlds, index),
                        &worlds.moves[index])
        return refuse_choice(NULL, OBSERVE_FAILED) if result < 0 else 0


cdef inline object view_in(Worlds worlds, Py_ssize_t index, int seat):
    return view_at(worlds.game, turn_of(worlds, index), worlds.nodes[index], seat)


cdef object copy_of(object agent):
    twin = agent.copy()
    if not isinstance(twin, Agent):
        raise TypeError(f"{type(agent).__name__}.copy must return an Agent, not {twin!r}")
    return twin


@cython.final
cdef class PythonMind(Mind):
    """One Python policy, asked game by game. An Agent's `memory` is its copies, [game, seat]."""

    cdef list agents       # the same in one row, which is quicker to index
    cdef bint observes

    def __cinit__(self, policy, seats):
        self.observes = isinstance(policy, Agent) and type(policy).observe is not Agent.observe

    cdef int keep(self, list agents, Py_ssize_t games, int players) except -1:
        self.agents = agents
        self.memory = np.fromiter(agents, object, len(agents)).reshape(games, players)
        return 0

    cdef int start(self, Worlds worlds) except -1:
        cdef Py_ssize_t index
        cdef int seat
        if not isinstance(self.policy, Agent):
            return 0
        cdef bint starts = type(self.policy).start is not Agent.start
        agents = []
        for index in range(worlds.size):
            for seat in range(worlds.rules.players):
                agents.append(copy_of(self.policy) if has(self.seats, seat) else None)
                if starts and has(self.seats, seat):
                    agents[-1].start(view_in(worlds, index, seat))
        return self.keep(agents, worlds.size, worlds.rules.players)

    cdef int adopt(self, object memory) except -1:
        agents = [None if agent is None else copy_of(agent) for agent in memory.flat]
        return self.keep(agents, memory.shape[0], memory.shape[1])

    cdef int reread(self) except -1:
        if self.agents is not None:
            self.agents = self.memory.ravel().tolist()
        return 0

    cdef inline object seated(self, Worlds worlds, Py_ssize_t index, int seat):
        if self.agents is None:
            return self.policy
        return self.agents[index * worlds.rules.players + seat]

    cdef int ask(self, Worlds worlds, Py_ssize_t index, int seat) except -1:
        cdef const void* pos = turn_of(worlds, index)
        cdef PositionBase state
        policy = self.seated(worlds, index, seat)
        view = view_in(worlds, index, seat)
        worlds.rng.stream = worlds.streams[index]
        answer = policy(view, worlds.rng) if self.agents is None else policy.act(view, worlds.rng)
        worlds.streams[index] = worlds.rng.stream
        cdef long long action = small_integer(answer)
        if 0 <= action < 64 and has(worlds.rules.call.legal_mask(worlds.rules, pos), action):
            return action
        state = worlds.game.blank_state()
        copy_position(worlds.rules, state.pos, pos)
        try:
            return state.check_legal(answer)
        except (TypeError, ValueError) as error:
            raise type(error)(f"the policy of seat {seat}: {error}") from None

    cdef int choose(self, Worlds worlds, Py_ssize_t start, Py_ssize_t stop) except -1:
        cdef Py_ssize_t index
        for index in range(start, stop):
            if has(self.seats, mover_in(worlds, index)):
                worlds.actions[index] = self.ask(worlds, index, mover_in(worlds, index))
        return 0

    cdef int weigh(self, Worlds worlds, int action, int trials, double* chances) except -1:
        cdef bint knows = hasattr(self.policy, "probabilities")
        cdef Py_ssize_t index
        cdef int seat, agreed, _trial
        for index in range(worlds.size):
            seat = mover_in(worlds, index)
            agreed = 0
            if not has(self.seats, seat):
                continue
            if knows:
                chances[index] = chance_of(
                    self.seated(worlds, index, seat), view_in(worlds, index, seat), action)
                continue
            for _trial in range(trials):
                agreed += self.ask(worlds, index, seat) == action
            chances[index] = agreed / <double>trials
        return 0

    cdef int after_move(self, Worlds worlds, Py_ssize_t start, Py_ssize_t stop) except -1:
        cdef Py_ssize_t index
        cdef int seat
        for index in range(start, stop if self.observes else start):
            if worlds.actions[index] != NO_ACTION:
                move = move_object(worlds.game, &worlds.moves[index])
                for seat in range(worlds.rules.players):
                    if has(self.seats, seat):
                        self.seated(worlds, index, seat).observe(move, view_in(worlds, index, seat))
        return 0
