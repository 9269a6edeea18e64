"""`Network`: its arithmetic, its play, and what it refuses."""

import io
import pickle
import zipfile
from functools import partial

import numpy as np
import pytest
from hypothesis import given, strategies as st

import airparade as ap
from airparade.engine.kernels.cpu import KERNELS
from support import DATA, python
from support.networks import network_for, numpy_logits, random_layers

HANABI = ap.load("hanabi")
GAMES = [
    HANABI,
    ap.load(players=6, suits=6),
    ap.load("hanab-live", variant="Rainbow (6 Suits)", players=3),
    ap.load("tower", players=20),
]
TOLERANCE = 1e-5  # of the largest logit, or of 1; the manual states it


def halfway(game, count=40):
    states = ap.States.new(game, range(count))
    states.play("random-safe", ap.Rng(0), 7)
    return states


@given(
    st.sampled_from([1, 7, 8, 65, 658]),
    st.lists(st.integers(1, 200), min_size=1, max_size=4),
    st.sampled_from(["relu", "tanh"]),
    st.integers(0, 80),
    st.integers(0, 1000),
)
def test_the_logits_are_numpys(inputs, widths, activation, rows, seed):
    layers = random_layers([inputs, *widths], seed)
    obs = np.random.default_rng(seed).integers(0, 2, (rows, inputs), np.uint8)
    network = ap.Network(layers, activation)
    found = network.logits(obs)
    wanted = numpy_logits(layers, obs, activation)
    assert (found.shape, found.dtype) == (wanted.shape, np.float32)
    assert abs(found - wanted).max(initial=0) <= TOLERANCE * abs(wanted).max(initial=1)
    assert all((network.logits(obs[[row]]) == found[row]).all() for row in range(rows))


def test_the_widest_network_fits():
    layers = random_layers([658, 4096, 3])
    obs = halfway(HANABI, 8).observations()
    assert ap.Network(layers).logits(obs) == pytest.approx(numpy_logits(layers, obs), abs=1e-4)


@pytest.mark.parametrize("game", GAMES, ids=repr)
def test_its_chances_are_the_softmax_over_the_legal_actions(game):
    network = network_for(game, 24)
    states = halfway(game)
    states = states.take(np.flatnonzero(~states.done))
    wanted = np.exp(numpy_logits(network.layers, states.observations())) * states.legal_masks()
    wanted /= wanted.sum(axis=1, keepdims=True)
    assert states.probabilities(network) == pytest.approx(wanted, abs=1e-5)
    greedy = ap.Network(network.layers, greedy=True)
    assert (states.choose(greedy, ap.Rng(0)) == wanted.argmax(axis=1)).all()
    assert greedy(states[0].view(), ap.Rng(0)) == wanted[0].argmax()


def test_threads_and_pickles_change_no_game():
    network = network_for(HANABI, 32, 16, activation="tanh")
    runs = [(network, 1), (network, 2), (pickle.loads(pickle.dumps(network)), 1)]
    turns = [ap.simulate(HANABI, it, 500, threads=threads).turns.tolist() for it, threads in runs]
    assert turns[0] == turns[1] == turns[2]
    assert ap.Lineup(HANABI, network).compiled


@pytest.mark.skipif(KERNELS != "v4", reason="it compares AVX-512 with AVX2 and SSE")
def test_the_builds_agree(tmp_path):
    network_for(HANABI, 100, 70, activation="tanh").save(tmp_path / "net.npz")
    script = f"""
import airparade as ap
game = ap.load("hanabi")
obs = ap.States.new(game, range(20)).observations()
print(ap.Network.load({str(tmp_path / "net.npz")!r}).logits(obs).tobytes().hex())
print(ap.simulate(game, "learned", 50).turns.tolist())
"""
    wide, narrow, oldest = (
        python("-c", script, env={"AIRPARADE_KERNELS": build}) for build in ("v4", "v3", "baseline")
    )
    assert wide == narrow
    logits = [np.frombuffer(bytes.fromhex(it.split()[0]), np.float32) for it in (wide, oldest)]
    assert logits[0] == pytest.approx(logits[1], abs=TOLERANCE)


def test_it_serves_a_belief_and_a_search():
    game = ap.load("hanabi", suits=2, hand_size=2)
    network = network_for(game, 16)
    value = ap.Network(random_layers([game.observation_size, 8, 1]))
    in_numpy = ap.ArrayPolicy(lambda obs, mask: np.exp(numpy_logits(network.layers, obs)))
    view = halfway(game)[0].view()
    marginals = [ap.Belief(view, policy).marginals() for policy in (network, in_numpy)]
    assert marginals[0] == pytest.approx(marginals[1], abs=1e-5)

    def scores(value):
        search = ap.bot("search", blueprint="tips", value=value, depth=2, rollouts=100)
        return {it.action: it.score for it in search.evaluate(view, ap.Rng(0))}

    wanted = scores(lambda obs: numpy_logits(value.layers, obs)[:, 0])
    assert scores(value) == pytest.approx(wanted, abs=1e-4)
    with pytest.raises(ap.InvalidOption, match="1 output"):
        scores(network)


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_from_torch_follows_hooks_or_refuses():
    torch = pytest.importorskip("torch")
    from torch import nn
    from torch.nn.utils import parametrizations, prune, spectral_norm, weight_norm

    obs = halfway(HANABI).observations()
    pruned = partial(prune.l1_unstructured, name="weight", amount=0.5)
    for wrap in spectral_norm, weight_norm, pruned, parametrizations.weight_norm:
        model = nn.Sequential(wrap(nn.Linear(658, 9)), nn.ReLU(), nn.Linear(9, 20))
        model(torch.ones(1, 658)).sum().backward()
        torch.optim.SGD(model.parameters(), 0.01).step()
        found = ap.Network.from_torch(model).logits(obs)
        assert model.training
        wanted = model.eval()(torch.tensor(obs).float()).detach().numpy()
        assert found == pytest.approx(wanted, abs=1e-4)
    model[1].register_forward_hook(lambda module, given, result: 2 * result)
    with pytest.raises(ap.InvalidOption, match="a hook"):
        ap.Network.from_torch(model)


def test_from_torch():
    torch = pytest.importorskip("torch")
    nn = torch.nn
    model = nn.Sequential(nn.Linear(658, 9), nn.Tanh(), nn.Linear(9, 20, bias=False))
    obs = halfway(HANABI).observations()
    wanted = model(torch.tensor(obs).float()).detach().numpy()
    assert ap.Network.from_torch(model).logits(obs) == pytest.approx(wanted, abs=TOLERANCE)
    for last in [nn.ReLU(), nn.Linear(20, 3)], [nn.Tanh()], [nn.LayerNorm(20)]:
        with pytest.raises(ap.InvalidOption, match=r"module 3.*ArrayPolicy"):
            ap.Network.from_torch(nn.Sequential(*model, *last))
    with pytest.raises(TypeError, match="ArrayPolicy"):
        ap.Network.from_torch(nn.LSTM(3, 3))


@pytest.mark.parametrize(
    ("layers", "cause"),
    [
        ([], "1 to 16 layers"),
        (random_layers([2] * 18), "1 to 16 layers.*ArrayPolicy"),
        (random_layers([3, 4]) + random_layers([5, 2]), "takes 5 inputs"),
        ([(np.ones((3, 4)), np.ones(3))], r"\(3, 4\) and \(3,\)"),
        ([(np.ones((3, 0)), np.ones(0))], "needs weights"),
        ([(np.full((3, 4), np.nan), np.ones(4))], "NaN"),
        ([(np.full((3, 4), 1e300), np.ones(4))], "too large for float32"),
        ([(np.broadcast_to(0.0, (10**6, 4)), np.ones(4))], "at most 8,192 inputs"),
        ([(np.ones((3, 4), complex), np.ones(4))], "real numbers"),
        ([np.ones((3, 4))], "a pair"),
        ("net.npz", "Network.load"),
    ],
)
def test_bad_layers_are_refused(layers, cause):
    with pytest.raises((ap.InvalidOption, TypeError), match=cause):
        ap.Network(layers)


def test_bad_uses_are_refused():
    network = network_for(HANABI, 8)
    with pytest.raises(ap.InvalidOption, match="'relu' or 'tanh'"):
        ap.Network(network.layers, "gelu")
    with pytest.raises(ap.InvalidOption, match="956 inputs and 30 outputs"):
        ap.simulate(ap.load("hanabi", players=3), network, 1)
    out = np.ones((1, 20), np.float32)
    for obs, cause in [(np.full((1, 658), 2, np.uint8), "0 and 1"), (out > 0, "shape")]:
        for target in None, out:
            with pytest.raises(ap.AirParadeError, match=cause):
                network.logits(obs, target)
    assert (out == 1).all()
    huge = ap.Network([(weights * 1e30, bias) for weights, bias in network.layers])
    with pytest.raises(ap.AirParadeError, match="NaN or infinite"):
        ap.simulate(HANABI, huge, 5)


def test_a_file_is_a_bot(tmp_path, cli):
    network = network_for(HANABI, 8, greedy=True, activation="tanh")
    network.save(tmp_path / "My net.NPZ")
    printed = cli("simulate --game hanabi --games 50 --json --bot", tmp_path / "My net.NPZ").out
    assert f'"moves": {ap.simulate(HANABI, network, 50).moves}' in printed
    assert "cannot read" in cli("simulate --bot", tmp_path / "none.npz", status=2).err


def test_a_damaged_file_is_refused_and_runs_no_code(tmp_path):
    whole = (DATA / "network-v1.npz").read_bytes()
    for place in range(0, len(whole), 7):
        with pytest.raises(ap.DamagedData):
            ap.Network.load(io.BytesIO(whole[:place]))
    arrays = dict(np.load(DATA / "network-v1.npz"))
    for change, cause in [
        ({"weights_0": np.array([print], object)}, "allow_pickle=False"),
        ({"version": 3}, "newer release"),
        ({"format": "other"}, "holds 'other'"),
        ({"bias_1": np.ones(9)}, "layer 1 needs"),
    ]:
        np.savez(tmp_path / "bad.npz", **arrays | change)
        with pytest.raises(ap.DamagedData, match=cause):
            ap.Network.load(tmp_path / "bad.npz")
    with zipfile.ZipFile(tmp_path / "bomb.npz", "w") as archive:
        archive.writestr("weights_0.npy", b"")
        archive.filelist[0].file_size = 10**9
    with pytest.raises(ap.DamagedData, match="256,000,000 bytes"):
        ap.Network.load(tmp_path / "bomb.npz")
