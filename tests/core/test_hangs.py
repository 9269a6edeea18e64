"""No call waits for ever, and every long one hears Ctrl-C."""

import contextlib
import os
import sys
import threading

import numpy as np
import pytest

import airparade as ap
from support import python

GAME = ap.load("hanabi")


def test_a_states_that_is_given_to_itself_does_not_wait_for_itself():
    script = """
import signal, airparade as ap
signal.alarm(20)
states = ap.States.new(ap.load("hanabi"), range(3))
class Meddler:
    def __index__(self):
        states.apply([5] * 3)
        return 0
for call in (lambda: states.apply(states), lambda: states.observations(states),
             lambda: states.apply([5] * 3, draw=states), lambda: states[Meddler()]):
    try:
        call()
    except (TypeError, ap.AirParadeError):
        print("refused", states[0].turn)
"""
    assert python("-c", script).splitlines() == ["refused 0"] * 4


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_states_that_another_thread_was_reading_works_after_a_fork():
    states, inside, forked = ap.States.new(GAME, range(3)), threading.Event(), threading.Event()

    class Slow:
        def __index__(self):
            inside.set()
            forked.wait()
            return 0

    reader = threading.Thread(target=lambda: states[Slow()])
    reader.start()
    inside.wait()
    if (child := os.fork()) == 0:
        threading.Timer(20, os._exit, [2]).start()
        states.apply([5] * 3)
        os._exit(states[0].turn != 1)
    forked.set()
    reader.join()
    assert os.waitpid(child, 0)[1] == 0


def tangled_tower():
    game = ap.load("tower", players=20, hints=4)
    state, rng = game.new(0), ap.Rng(0)
    hints = [it for it in range(game.num_actions) if game.describe(it).startswith("hint")]
    for _ in range(40):
        state.apply(rng.choice([it for it in state.legal_actions() if it in hints]))
    return state


def long_calls():
    state, rng = tangled_tower(), ap.Rng(0)
    towers, search = ap.States.of([state] * 20_000), ap.bot("search", rollouts=10**7, threads=2)
    settings = {"games": 10**7, "threads": 2}
    return {
        "simulate": lambda: ap.simulate(GAME, search, 4, threads=2),
        "simulate Tower": lambda: ap.simulate(state.game, "trader", 10**4, threads=2),
        "tune": lambda: ap.tune(GAME, lambda **it: ap.bot("tips", **it), {"stall": 1}, **settings),
        "sample_states": lambda: state.view().sample_states(10**6, rng),
        "sample_hands": lambda: state.view().sample_hands(10**8, rng),
        "resample": lambda: [towers.resample(rng) for _ in range(1000)],
        "play": lambda: towers.play("trader", rng),
        "choose": lambda: towers.choose("trader", rng),
        "probabilities": lambda: towers.probabilities("trader"),
        "rollout": lambda: towers.rollout("trader", rng),
        "Belief": lambda: ap.Belief(state.view(), "trader", max_hands=10**6),
        "solve": lambda: ap.solve(state, 100),
        "odds": lambda: ap.odds(GAME.new(0), seconds=100),
        "odds of a view": lambda: ap.odds(GAME.new(0).view(), seconds=100),
        "odds of a policy": lambda: ap.odds(GAME.new(0), seconds=100, policy="learned"),
        "perft": lambda: state.perft(20),
    }, towers


@pytest.mark.slow
def test_every_long_call_hears_ctrl_c_and_leaves_its_object_usable():
    """It is timed by the processor, so that a busy machine does not count."""
    pytest.importorskip("cmaes")
    script = """
import runpy, signal, sys, time
calls, towers = runpy.run_path(sys.argv[1])["long_calls"]()
import cmaes
def interrupt(*_):
    raise KeyboardInterrupt
signal.signal(signal.SIGALRM, interrupt)
before = towers.keys()
for name, call in calls.items():
    started = time.process_time()
    signal.setitimer(signal.ITIMER_REAL, 0.3)
    try:
        call()
    except KeyboardInterrupt:
        print(name, time.process_time() - started < 2 * (0.3 + 0.5), sep=": ")
print("unchanged:", (towers.keys() == before).all())
"""
    lines = python("-c", script, __file__, env={"PYTHONPATH": os.pathsep.join(sys.path)})
    assert lines.splitlines() == [f"{name}: True" for name in (*long_calls()[0], "unchanged")]


@pytest.mark.slow
def test_playing_a_move_at_a_time_shows_each_move_to_a_memory_once():
    numba = pytest.importorskip("airparade.numba")

    def count(rules, move, view, memory):
        memory[0] += 1

    @numba.policy(memory=2, observe=count)
    def stalling(rules, view, memory, rng):
        """Hints while it sees its own last mark, which a rebuilt memory would have lost."""
        remembers = memory[0] < 2 or memory[1]
        memory[1] = 1
        hints = numba.legal_mask(rules, view) >> np.uint64(10)
        return 10 + numba.rng_pick(rules, rng, hints) if remembers else 5

    states, rng = ap.States.new(GAME, range(3)), ap.Rng(0)
    for _ in range(6):
        states.play(stalling, rng, moves=1)
    assert min(states[0].actions) >= 10


@pytest.mark.parametrize("bot", ["expert", "hat", ["tips", "expert"]])
def test_kept_memories_follow_every_change(bot):
    states, rng = ap.States.new(GAME, range(20)), ap.Rng(0)
    for turn in range(60):
        assert (states.choose(bot, ap.Rng(0)) == states[:].choose(bot, ap.Rng(0))).all()
        if turn % 7 == 3:
            states.apply(states.choose(bot, rng))
        elif turn % 7 == 4:
            states.apply(states.legal_masks()[:, ::-1].argmax(axis=1) * -1 + GAME.num_actions - 1)
        else:
            states.play("random-safe" if turn % 7 == 5 else bot, rng, moves=1)


def test_hints_that_say_too_much_are_refused_after_few_tries(monkeypatch):
    from airparade.games.parade import knowledge

    tries, values = [], knowledge._values
    monkeypatch.setattr(knowledge, "_values", lambda *it: tries.append(1) or values(*it))
    hints = np.random.default_rng(0).integers(0, 1 << 30, 11).tolist()
    tangled = [hint | 1 << at for at, hint in enumerate(hints)]
    with contextlib.suppress(ap.InvalidOption):
        knowledge.plan_of(tangled[:6], tangled[6:], 30)
    assert len(tries) <= 4
