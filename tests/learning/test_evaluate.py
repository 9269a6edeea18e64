"""A network with a policy and a value, in float32 and in int16."""

import pickle

import numpy as np
import pytest
from hypothesis import given, strategies as st

import airparade as ap
from support import DATA, GAMES, finished
from support.networks import network_for, numpy_logits, random_layers

HANABI = ap.load("hanabi")


def with_value(game, *hidden, **options):
    sizes = [game.observation_size, *hidden, game.num_actions + 1]
    return ap.Network(random_layers(sizes), **options)


def every_turn(game, games=3):
    ends = [finished(game, seed, bot) for seed in range(games) for bot in (None, "random-safe")]
    return ap.States.of(end.at_turn(turn) for end in ends for turn in range(end.turn + 1))


@pytest.mark.parametrize("game", [*GAMES, HANABI, ap.load("hanabi", players=5)], ids=repr)
def test_evaluate_gives_numpy_s_chances_and_values(game):
    net, states = with_value(game, 40), every_turn(game)
    outputs = numpy_logits(net.layers, states.observations())
    wanted = np.exp(outputs[:, :-1]) * states.legal_masks()
    wanted /= np.maximum(wanted.sum(axis=1, keepdims=True), 1e-30)
    chances, values = net.evaluate(states)
    assert chances == pytest.approx(wanted, abs=1e-5)
    assert values == pytest.approx(outputs[:, -1] * ~states.done, abs=1e-4)
    assert states.probabilities(net) == pytest.approx(chances, abs=1e-6)


def test_evaluate_fills_out_and_refuses_what_does_not_fit():
    net, states = with_value(HANABI, 8, greedy=True), ap.States.new(HANABI, range(3))
    out = np.ones((3, 20), np.float32), np.ones(3, np.float32)
    assert all(a is b for a, b in zip(net.evaluate(states, out=out), out, strict=True))
    assert (out[0] == np.eye(20)[states.choose(net, ap.Rng(0))]).all()
    assert network_for(HANABI, 8).evaluate(states)[1] is None
    with pytest.raises(ap.InvalidOption, match="inputs"):
        net.evaluate(ap.States.new(ap.load("tower"), [1]))
    with pytest.raises(TypeError, match="States"):
        net.evaluate(states[0])
    with pytest.raises(TypeError, match="pair"):
        net.evaluate(states, out=out[0])


def test_hands_of_one_position_get_the_answers_that_they_get_alone():
    state = finished(HANABI).at_turn(21)
    worlds = state.view(1 - state.player).sample_states(50, ap.Rng(0))
    for precision in "float32", "int16":
        net = with_value(HANABI, 64, 16, precision=precision)
        alone = np.concatenate([net.evaluate(worlds[row : row + 1])[1] for row in range(50)])
        assert (net.evaluate(worlds)[1] == alone).all() and len(set(alone)) > 40


@pytest.mark.parametrize("hidden", [(256, 64), (512, 512), (20,)])
def test_int16_keeps_to_the_manual_s_error(hidden):
    """The last layer is scaled up, so that the chances are as sharp as a trained network's."""
    *layers, (weights, bias) = random_layers([658, *hidden, 21])
    layers.append((8 * weights, bias))
    states = every_turn(HANABI, 8)
    exact, rounded = (ap.Network(layers, precision=it) for it in ("float32", "int16"))
    errors = abs(exact.evaluate(states)[0] - rounded.evaluate(states)[0]).max(axis=1)
    assert 0 < errors.mean() < 0.002 and errors.max() < 0.01


@given(st.sampled_from([1, 9, 658, 8192]), st.integers(1, 40), st.floats(-9, 9), st.integers(0, 99))
def test_int16_cannot_overflow(inputs, width, log_scale, seed):
    ((weights, bias),) = random_layers([inputs, width], seed)
    weights *= 10**log_scale
    extremes = np.concatenate([weights.T > 0, weights.T < 0])
    found = ap.Network([(weights, bias)], precision="int16").logits(extremes)
    unit = (abs(weights).sum(axis=0) + abs(bias)) / 28_000
    assert (abs(found - (extremes @ weights + bias)) <= unit * (inputs / 2 + 1)).all()


def test_the_precision_is_stored(tmp_path):
    net = with_value(HANABI, 8, precision="int16")
    net.save(tmp_path / "net.npz")
    obs = every_turn(HANABI).observations()
    for twin in ap.Network.load(tmp_path / "net.npz"), pickle.loads(pickle.dumps(net)):
        assert twin.precision == "int16" and (twin.logits(obs) == net.logits(obs)).all()
    assert ap.Network.load(tmp_path / "net.npz", precision="float32").precision == "float32"
    assert ap.Network.load(DATA / "network-v2.npz").precision == "int16"
    with pytest.raises(ap.InvalidOption, match="precision"):
        with_value(HANABI, precision="int8")


@pytest.mark.parametrize("greedy", [False, True])
@pytest.mark.parametrize("name", ["hanabi", "tower"])
def test_a_search_takes_its_value_from_the_blueprint(name, greedy):
    game = ap.load(name)
    first, (weights, bias) = random_layers([game.observation_size, 8, game.num_actions + 1])
    weights[:, -1] = 0
    bias[-1] = 3.5
    net = ap.Network([first, (weights, bias)], greedy=greedy)
    view = game.new(1).view()
    search = ap.bot("search", blueprint=net, depth=0, rollouts=200)
    found = search.evaluate(view, ap.Rng(0), equal=True)
    assert {it.action: it.score for it in found}[view.legal_actions()[-1]] == pytest.approx(3.5)
