import contextlib
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import airparade as ap
from support import every_game, halfway, python


@pytest.fixture
def eager_switching():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(usual)


def on_threads(work):
    with ThreadPoolExecutor(4) as pool:
        return list(pool.map(work, range(4)))


@every_game
def test_threads_share_a_game(game, eager_switching):
    def work(seed):
        rng = ap.Rng(seed)
        return [game.new(n).view().sample(rng).rollout("random-safe", rng) for n in range(300)]

    assert on_threads(work) == list(map(work, range(4)))


@every_game
def test_threads_that_share_a_state_leave_it_whole(game, eager_switching):
    state = halfway(game)
    view = state.view()

    def work(seed):
        rng = ap.Rng(seed)
        uses = [
            lambda: state.apply(state.random_action(rng)),
            lambda: state.apply(0, draw=rng.below(25)),
            lambda: state.apply_all([state.random_action(rng)]),
            state.undo,
            lambda: view.sample(rng, out=state),
            lambda: state.rollout("random", rng),
            lambda: ap.from_bytes(state.to_bytes()),
            lambda: state.history,
        ]
        for _ in range(1500):
            with contextlib.suppress(ap.IllegalAction, ap.NotInGame), at_the_deal():
                rng.choice(uses)()

    on_threads(work)
    assert ap.from_bytes(state.to_bytes()) == state


@contextlib.contextmanager
def at_the_deal():
    try:
        yield
    except ap.AirParadeError as error:
        if "no move to undo" not in str(error):
            raise


def test_threads_share_a_batch(eager_switching):
    batch = ap.Batch(ap.load(), 64, threads=2)
    batch.reset()
    on_threads(lambda _: [batch.step([0] * 64) for _ in range(100)])
    alone = ap.Batch(ap.load(), 64)
    alone.reset()
    for _ in range(400):
        alone.step([0] * 64)
    assert (batch.step([4] * 64)[0] == alone.step([4] * 64)[0]).all()


@pytest.mark.slow
@pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="the sanitizer holds freed memory back")
def test_a_million_rounds_do_not_grow_memory():
    script = """
import pickle, resource, airparade as ap
rng, states = ap.Rng(0), [ap.load(name).new(0) for name in ("hanabi", "tower")]
def rounds(count):
    for index in range(count):
        twin = states[index % 2].clone()
        twin.apply(twin.random_action(rng))
        twin = twin.view().sample(rng)
        pickle.loads(pickle.dumps(twin))
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
before = rounds(10_000)
print(rounds(1_000_000) / before)
"""
    assert float(python("-c", script)) < 1.05


@every_game
def test_the_invariants_notice_a_damaged_position(game):
    state = halfway(game)
    whole = state._position_bytes()
    assert game._at(whole).key() == state.key()
    refused = 0
    for at in range(len(whole)):
        try:
            game._at(whole[:at] + bytes([whole[at] ^ 0x11]) + whole[at + 1 :])
        except ap.InvalidPosition:
            refused += 1
    assert refused > 60
