"""Lineup: who sits where."""

cimport cython
cimport numpy as cnp
from libc.stdint cimport int32_t
from libc.string cimport memset

from airparade._objects.args cimport checked_int, read_seed
from airparade._objects.arrays cimport byte_rows, data_of, written_array
from airparade._objects.base cimport position_of
from airparade._objects.ruleset cimport native_capsule
from airparade._objects.states cimport States
from airparade.engine.abi cimport ap_position
from airparade.engine.bits cimport bit, has, low_bits, lowest_index, u8
from airparade.engine.kernels.table cimport Run
from airparade.engine.policy cimport NOT_UNIFORM
from airparade.engine.rng cimport Random
from airparade.engine.rules cimport copy_position
from airparade.policy._bot cimport Bot, check_turn, recall_games
from airparade.policy._compiled_driver cimport CompiledDriver, play_deals, play_game
from airparade.policy._playouts cimport TO_THE_END, Driver, new_playouts

import numpy as np

from airparade.errors import InvalidOption
from airparade.policy._array_driver import ArrayDriver
from airparade.policy._python_driver import PythonDriver
from airparade.policy.network import ArrayPolicy
from airparade.policy.seats import seat_policies


cdef inline bint is_compiled(object player) except -1:
    # A Python subclass may have its own __call__.
    return isinstance(player, Bot) and type(player).__call__ is Bot.__call__


cdef list drivers_of(Ruleset game, tuple players, u64 seats):
    """One driver for all the compiled seats among these, and one for each other policy."""
    cdef int seat
    seats_by_policy = {}
    for seat, player in enumerate(players):
        if has(seats, seat):
            key = None if is_compiled(player) else id(player)
            seats_by_policy[key] = seats_by_policy.get(key, 0) | bit(seat)
    drivers = []
    for key, own_seats in seats_by_policy.items():
        player = players[lowest_index(own_seats)]
        if key is None:
            drivers.append(CompiledDriver(players, own_seats, game))
        elif isinstance(player, ArrayPolicy):
            drivers.append(ArrayDriver(player, own_seats, game))
        else:
            drivers.append(PythonDriver(player, own_seats, game))
    return drivers


@cython.final
cdef class Lineup:
    """A policy, or a list with one for each seat, checked and seated at a game.

    `game` is that game, and `players` has each seat's policy. If all are `compiled`, they play
    without the GIL, and native code can roll out with them. `batched` says that one is asked about
    many games at once, and `private_bytes` is about the memory of one game. `seats` may leave some
    out: it has a bit for each that plays.
    """

    def __cinit__(self, Ruleset game not None, policy, seats=-1):
        cdef Driver driver
        self.game = game
        self.seats = seats & low_bits(game.rules.players)
        self.players = tuple(seat_policies(game, policy))
        for player in self.players:
            if isinstance(player, Bot):
                (<Bot>player).check_game(game)
        self.drivers = drivers_of(game, self.players, self.seats)
        for driver in self.drivers:
            self.batched |= driver.wants_batches
            self.private_bytes += driver.private_bytes
        self.compiled = len(self.drivers) == 1 and isinstance(self.drivers[0], CompiledDriver)
        if self.compiled:
            self.team = &(<CompiledDriver>self.drivers[0]).team

    @property
    def uniform(self):
        """Whether all seats play `random`, or all `random-safe`."""
        return self.compiled and self.team.uniform != NOT_UNIFORM

    def _playouts(self, States states not None, seed, stride=1, memories=None, keep_history=False):
        """Copies of the states, in which game i draws from `Rng(seed + i * stride)`."""
        cdef States own = states.__copy__()
        cdef bint needs_history = keep_history
        cdef Driver driver
        self.game.check_same(own.game)
        streams = np.empty(own.size, np.uint64)
        for driver in self.drivers:
            needs_history |= driver.needs_history or (driver.remembers and memories is None)
        histories = own.past.settle() if needs_history else []
        games = new_playouts(
            self.game, self.drivers, own.block, histories, streams, memories, keep_history)
        games.reseed(seed, stride)
        return games

    def _ask(self, View view not None, Rng rng not None):
        """The mover's action."""
        check_turn(view)
        self.game.check_same(view.game)
        cdef Playouts one = at_view(self.players[view.seat], view, rng)
        action = int(one.choose()[0])
        rng.stream = one.streams[0]
        return action

    def _probabilities(self, View view not None):
        check_turn(view)
        self.game.check_same(view.game)
        return at_view(self.players[view.seat], view, Rng(0)).probabilities()[0]

    cdef const Team* full_team(self) except NULL:
        for seat, player in enumerate(self.players):
            if not (has(self.seats, seat) and is_compiled(player)):
                raise InvalidOption(f"native code needs a compiled policy at seat {seat}")
        return self.team

    def _play_deals(self, seed, first, stride, count, out=(None, None, None)):
        """The scores, turns, endings and each seat's total points in games of a simulation."""
        cdef const Team* team = self.full_team()
        cdef Run run
        memset(&run, 0, sizeof(run))
        run.seed = read_seed(seed)
        run.first = read_seed(first)
        run.stride = read_seed(stride)
        run.count = checked_int("count", count, 0, 1 << 30)
        scores = written_array(out[0], "scores", cnp.NPY_INT32, (run.count,))
        turns = written_array(out[1], "turns", cnp.NPY_INT32, (run.count,))
        endings = written_array(out[2], "endings", cnp.NPY_UINT8, (run.count,))
        run.scores = <int32_t*>data_of(scores)
        run.turns = <int32_t*>data_of(turns)
        run.endings = <u8*>data_of(endings)
        play_deals(team, &run)
        return scores, turns, endings, [run.seat_totals[seat] for seat in range(team.rules.players)]

    def _native(self, abi):
        return native_capsule(self.full_team(), "airparade.Lineup", abi)

    def _team_bytes(self):
        """Its Team, which stays valid while the game and the players live."""
        return (<const char*>self.full_team())[:sizeof(Team)]

    def _team_address(self):
        cdef const Team* team = self.full_team()
        return <size_t>team, team.memory_size

    def __reduce__(self):
        return Lineup, (self.game, self.players, self.seats)


cdef Playouts at_state(list drivers, PositionBase state, Rng rng, bint keep_history):
    block = byte_rows(1, state.rules.position_size)
    copy_position(state.rules, data_of(block), state.pos)
    streams = np.array([rng.stream.state], np.uint64)
    cdef Playouts one = new_playouts(
        state.ruleset, drivers, block, [state.last], streams, None, keep_history)
    one.rng = rng      # a policy may draw from it under another name too
    return one


cdef Playouts at_view(object player, View view, Rng rng):
    """One game in which only the view's seat has a policy, so that any sample will do."""
    cdef PositionBase world = view.sample(Rng(0))
    players = (player,) * view.rules.players
    return at_state(drivers_of(view.ruleset, players, bit(view.seat)), world, rng, False)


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


cdef int finish(PositionBase state, object policy, Rng rng, void* end, list history) except -1:
    """Play a state to its `end`. Unless it is None, `history[0]` gets the moves."""
    cdef Lineup lineup = lineup_at(state, policy)
    cdef const Team* team = lineup.team
    cdef Random stream = rng.stream
    cdef Playouts one
    cdef bytearray room
    cdef char* memory = <char*>&stream     # never read, if the team remembers nothing
    if team:       # a Playouts of one game would cost more than a random game
        copy_position(team.rules, end, state.pos)
        if team.memory_size or team.observers:
            room = bytearray(team.memory_size)
            memory = room
            recall_games(team, memory, end, 1, state.last)
        with nogil:
            play_game(team, memory, end, &stream, TO_THE_END, history, 0)
    else:
        try:
            one = at_state(lineup.drivers, state, rng, history is not None)
            one.play()
        finally:
            rng.stream = stream
        copy_position(one.rules, end, one.positions)
        stream = one.streams[0]
        if history is not None:
            history[0] = one.histories[0]
    rng.stream = stream
    return 0


cdef object roll_out(PositionBase state, object policy, Rng rng):
    cdef ap_position end
    finish(state, policy, rng, &end, None)
    return state.rules.call.score(state.rules, &end)


cdef object played_out(PositionBase state, object policy, Rng rng):
    cdef PositionBase end = state.twin()
    cdef list history = [state.last]
    finish(state, policy, rng, end.pos, history)
    end.last = history[0]
    return end
