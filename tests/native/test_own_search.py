"""What a search of one's own needs, from Numba, Cython and C."""

import os
import runpy
import shutil
import subprocess
import sys

import numpy as np
import pytest

import airparade as ap
from support import BUILD_ENV, ROOT, every_game, finished, halfway, python
from support.networks import random_layers

numba = pytest.importorskip("numba")
apn = pytest.importorskip("airparade.numba")
pytestmark = pytest.mark.slow
HANABI = ap.load("hanabi")


def evaluated(states, policy, memories=None):
    rules = apn.rules_of(states.game)
    chances = np.ones((len(states), states.game.num_actions), np.float32)
    values = np.ones(len(states), np.float32)
    team = apn.team_of(states.game, policy)
    apn.evaluate(rules, team, apn.load_states(states), chances, values, memories)
    return chances, values


@every_game
def test_evaluate_is_the_network_s(game):
    net = ap.Network(random_layers([game.observation_size, 16, game.num_actions + 1]))
    end = finished(game)
    states = ap.States.of(map(end.at_turn, range(end.turn + 1)))
    chances, values = net.evaluate(states)
    assert all(map(np.array_equal, evaluated(states, net), (chances, values)))
    mixed, mixed_values = evaluated(states, [net, *["random"] * (game.players - 1)])
    is_its = states.player == 0
    assert (mixed[is_its] == chances[is_its]).all()
    assert mixed[~is_its] == pytest.approx(states.probabilities("random")[~is_its])
    assert (np.isnan(mixed_values) == (~is_its & ~states.done)).all()


def test_evaluate_takes_a_memory_for_each_position():
    state = halfway(HANABI, 1, "learned")
    rules, team = apn.rules_of(HANABI), apn.team_of(HANABI, "learned")
    memory = apn.new_memory(rules, team)
    apn.recall(rules, team, memory, apn.load_state(state), apn.load_history(state))
    states = ap.States.of([HANABI.new(0), state])
    chances, values = evaluated(states, "learned", np.stack([0 * memory, memory]))
    assert chances == pytest.approx(states.probabilities("learned"))
    assert values + states.score == pytest.approx([24.5, 24.5], abs=1)
    with pytest.raises(ap.AirParadeError, match="new_memory"):
        evaluated(states, "learned")


@numba.njit
def self_play(rules, team, seed):
    """Returns the last position, its moves, and a sample of the belief at turn 9."""
    pos, view, world = apn.new_position(), apn.new_position(), apn.new_position()
    memory, belief = apn.new_memory(rules, team), apn.new_belief(rules, team, 50)
    rng, history = apn.rng_new(rules, seed), apn.new_history(500)
    apn.new_game(rules, pos, seed)
    turn = 0
    while not apn.done(rules, pos):
        if turn == 9:
            apn.make_view(rules, pos, apn.player(rules, pos), view)
            apn.believe(rules, team, belief, view, history[:turn])
            apn.sample_belief(rules, team, belief, apn.rng_new(rules, 0), world)
        action = apn.choose(rules, team, memory, pos, rng)
        apn.advance(rules, team, memory, pos, action, history[turn])
        turn += 1
    return pos, history[:turn], world


@every_game
def test_self_play_with_beliefs_needs_no_python(game):
    bot = "trader" if game.name == "tower" else "tips"
    pos, history, world = self_play(apn.rules_of(game), apn.team_of(game, bot), 3)
    end = finished(game, 3)
    assert apn.to_state(game, pos, history) == end
    assert apn.to_state(game, world, history[:9]).view() == end.at_turn(9).view()
    assert apn.to_state(game, pos).key() == end.key()
    with pytest.raises(ap.InvalidPosition, match="did not lead"):
        apn.to_state(game, apn.load_state(game.new(0)), history)
    with pytest.raises(ap.AirParadeError, match="view was given"):
        apn.to_state(game, apn.load_view(end.view(0)))


@every_game
def test_a_given_deck(game):
    rules, pos = apn.rules_of(game), apn.new_position()
    apn.deal_deck(rules, pos, np.array([1, 0, 2], np.uint8), 7, 0)
    assert apn.to_state(game, pos) == game.new(7, [1, 0, 2], 0)
    for deck in [0] * 4, [99], [0] * 999:
        with pytest.raises(ap.AirParadeError, match="no such cards"):
            apn.deal_deck(rules, pos, np.array(deck, np.uint8))


def test_a_chosen_draw():
    rules, state = apn.rules_of(HANABI), HANABI.new(deck="R5")
    pos = apn.load_state(state)
    assert not apn.choose_draw(rules, pos, 4)
    assert apn.choose_draw(rules, pos, state.deck[-1].identity)
    apn.apply(rules, pos, HANABI.action("play 0"))
    state.apply(HANABI.action("play 0"), draw=state.deck[-1])
    assert apn.to_state(HANABI, pos).key() == state.key()


def test_cython_has_them_too(tmp_path):
    pytest.importorskip("Cython")
    (tmp_path / "own.pyx").write_text("""
from airparade.native cimport *

def run(game, lineup):
    cdef const Rules* rules = rules_of(game)
    cdef Parade[2] positions
    cdef Move move
    cdef float[40] chances
    cdef float[2] values
    cdef const unsigned char* deck = b"\\1\\0"
    deal_deck(rules, &positions[0], 7, deck, 2, -1)
    positions[1] = positions[0]
    choose_draw(rules, &positions[1], 20)
    advance(team_of(lineup), NULL, &positions[1], 5, &move)
    evaluate(team_of(lineup), NULL, &positions[0], 2, chances, values)
    return to_state(game, &positions[1], &move, 1), values
""")
    script = """
import airparade as ap, numpy as np, setuptools
from Cython.Build import cythonize
module = setuptools.Extension("own", ["own.pyx"], include_dirs=[ap.get_include()])
setuptools.setup(ext_modules=cythonize([module]), script_args=["-q", "build_ext", "-i"])
import own
game = ap.load("hanabi")
net = ap.Network([(np.random.default_rng(0).normal(size=(658, 21)), np.zeros(21))])
state, values = own.run(game, ap.Lineup(game, net))
start, wanted = game.new(7, [1, 0]), game.new(7, [1, 0])
wanted.apply(5, draw=20)
assert state == wanted
assert values == net.evaluate(ap.States.of([start, wanted]))[1].tolist()
print("agreed")
"""
    assert "agreed" in python("-c", script, cwd=tmp_path, env=BUILD_ENV)


def test_the_c_program_builds_and_plays(tmp_path):
    shutil.copytree(ROOT / "examples" / "c", tmp_path, dirs_exist_ok=True)
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    env = os.environ | BUILD_ENV | {"PATH": path}
    subprocess.run(["sh", tmp_path / "build.sh"], env=env, check=True)
    output = subprocess.check_output([tmp_path / "self_play"], env=env, text=True)
    points = sum(HANABI.new(seed).rollout("learned", ap.Rng(seed)) for seed in range(20))
    assert output.startswith(f"{points} points in 20 games")


def test_the_alphazero_example_learns():
    example = runpy.run_path(ROOT / "examples" / "alphazero.py")
    before, after = (ap.simulate(example["GAME"], example["train"](it), 2000) for it in (0, 30))
    assert after.mean > before.mean + 1


def test_a_search_s_leaves_can_ask_for_the_odds():
    room, out = np.zeros(1 << 16, np.uint64), np.zeros(20)
    for game in HANABI, ap.load("hanabi", hints=3):
        end = finished(game, 0, "tips")
        state = next(it for it in map(end.at_turn, range(end.turn)) if it.deck_size == 6)
        asked = apn.rules_of(game), apn.load_state(state), state.best_score, room, out
        assert not apn.odds(*asked, 0) and apn.odds(*asked)
        assert {it: out[it] for it in state.legal_actions()} == pytest.approx(
            ap.odds(state).chances
        )
    with pytest.raises(ap.AirParadeError, match="2,048 words"):
        apn.odds(*asked[:3], room[:100], out)
