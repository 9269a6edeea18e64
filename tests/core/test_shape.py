"""What both games promise alike."""

import gc
import pickle
import re
import tracemalloc

import pytest

import airparade as ap
from support import every_game, finished, halfway, python


def best_by_lookahead(state, depth):
    """A solver that knows neither game."""
    if state.done or not depth:
        return state.score
    scores = []
    for action in state.legal_actions():
        state.apply(action)
        scores.append(best_by_lookahead(state, depth - 1))
        state.undo()
    return max(scores)


@every_game
def test_one_solver_runs_on_every_game(game):
    gains = []
    for seed in range(5):
        state = game.new(seed)
        gains.append(best_by_lookahead(state, 2) - state.score)
        assert state == game.new(seed)
        assert gains[-1] + state.score <= ap.solve(state, 0.05).upper_bound
    assert max(gains) > 0


@every_game
def test_a_game_is_a_value(game):
    twin = ap.load(game.name, **game.options)
    assert twin == game == pickle.loads(pickle.dumps(game)) == eval(repr(game), {"airparade": ap})
    assert hash(twin) == hash(game)
    assert game != ap.load(game.name, hints=5)
    with pytest.raises(AttributeError):
        game.players = 3


@every_game
def test_actions_read_back_in_any_case(game):
    actions = list(range(game.num_actions))
    assert [game.action(game.describe(action).swapcase()) for action in actions] == actions


@every_game
def test_text_reads_well(game):
    state = halfway(game)
    assert all(f"seat {seat}" in str(state) for seat in range(game.players))
    assert len(str(state.history).splitlines()) == state.turn
    assert re.match(r"1\. seat \d \w+s", str(state.history))
    assert eval(repr(state), {"airparade": ap}).key() == state.key()


@every_game
def test_random_action_is_legal_and_covers_all(game):
    state, rng = game.new(1), ap.Rng(1)
    assert sorted({state.random_action(rng) for _ in range(2000)}) == state.legal_actions()


@every_game
def test_a_rollout_plays_a_copy(game):
    state = game.new(2)
    by_hand, rng = state.clone(), ap.Rng(9)
    while not by_hand.done:
        by_hand.apply(by_hand.random_action(rng))
    assert state.rollout("random", ap.Rng(9)) == by_hand.score
    assert state == game.new(2)


@every_game
def test_keys_differ_along_a_game(game):
    end = finished(game)
    assert len({end.at_turn(turn).key() for turn in range(end.turn + 1)}) == end.turn + 1


def test_transpositions_share_a_key():
    one, other = (ap.load("air-parade", players=2).new(4, first=0) for _ in range(2))
    one.apply_all(["hint +1 red", "hint +1 1", "hint +1 2", "hint +1 blue"])
    other.apply_all(["hint +1 2", "hint +1 blue", "hint +1 red", "hint +1 1"])
    assert one.key() == other.key() and one != other


def test_a_state_outlives_its_game():
    state = ap.load("hanabi", players=5, hints=7).new(1)
    gc.collect()
    state.apply(state.legal_actions()[-1])
    assert (state.game.players, state.hints) == (5, 6)


def test_a_long_history_is_freed_without_recursion():
    script = """
import threading, airparade as ap
def play():
    state = ap.load("tower", players=20, hints=100).new(0)
    while not state.done:
        legal = state.legal_actions()
        state.apply(0 if state.passes < sum(state.up) - 2 and legal[0] == 0 else legal[-1])
    print(state.turn)
threading.stack_size(256 * 1024)
threading.Thread(target=play).start()
"""
    assert int(python("-c", script)) > 20_000


def test_a_clone_holds_one_position_and_shares_its_history():
    end = ap.load("hanabi", players=6, suits=6).new(0).play_out("tips", ap.Rng(0))
    tracemalloc.start()
    clones = [end.clone() for _ in range(1000)]
    used, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert 200 < used / len(clones) < 256 + 96  # the position, and Python's own fields


def test_every_build_of_the_kernels_plays_the_same_games():
    from airparade.engine.kernels.cpu import AVAILABLE

    script = """
import hashlib, airparade, airparade as ap
digest = hashlib.sha256()
for game in ap.load(), ap.load("hanabi", players=5), ap.load("tower", players=9):
    for bot in "random", "random-safe":
        result = ap.simulate(game, bot, 3000)
        digest.update(result.scores.tobytes() + result.turns.tobytes())
    view = game.new(1).play_out("random-safe", ap.Rng(1)).at_turn(9).view(0)
    digest.update(view.sample_hands(99, ap.Rng(2)).tobytes() + view.sample(ap.Rng(3)).to_bytes())
    batch = ap.Batch(game, 37)
    mask = batch.reset()[1]
    for turn in range(150):
        chosen = turn * 7 % mask.sum(axis=1)[:, None]
        arrays = batch.step((mask.cumsum(axis=1) > chosen).argmax(axis=1))
        mask = arrays[1]
        digest.update(b"".join(array.tobytes() for array in arrays))
print(airparade.engine.kernels.cpu.KERNELS, digest.hexdigest())
"""
    if len(AVAILABLE) < 2:
        pytest.skip("this processor runs one build only")
    runs = [python("-c", script, env={"AIRPARADE_KERNELS": name}).split() for name in AVAILABLE]
    assert tuple(name for name, _ in runs) == AVAILABLE
    assert len({digest for _, digest in runs}) == 1


@every_game
def test_a_history_converts_only_its_new_moves(game):
    one, other = finished(game, 1), finished(game, 2)
    assert one.history is one.clone().history
    expected = {}
    for end in one, other:
        expected[id(end)] = [end.at_turn(turn + 1).last_move for turn in range(end.turn)]
    rng = ap.Rng(0)
    for _ in range(200):
        end = rng.choice([one, other])
        turn = rng.below(end.turn + 1)
        history = end.at_turn(turn).history
        assert isinstance(history, ap.History) and len(history) == turn
        assert all(move is made for move, made in zip(history, expected[id(end)], strict=False))
