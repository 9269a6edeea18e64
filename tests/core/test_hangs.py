"""No call waits for ever, and every long one hears Ctrl-C."""

import os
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
