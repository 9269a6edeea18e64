"""No call waits for ever, and every long one hears Ctrl-C."""

import os
import sys
import threading
import time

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
