"""What no release may break. Add to the stored samples and lists; never change what is there."""

import gzip
import io
import json
import pickle
import re

import numpy as np
import pytest

import airparade as ap
from support import DATA, ROOT, python
from support.names import public_names, python_objects
from support.networks import random_layers
from support.pickled import samples
from support.samples import second_samples, third_samples

STORED = json.loads((DATA / "bytes-v1.json").read_text())
LOADED = {name: ap.from_bytes(bytes.fromhex(it["bytes"])) for name, it in STORED.items()}


@pytest.mark.parametrize(
    ("name", "seed", "first", "cards"),
    [
        (
            "air-parade",
            7,
            1,
            "Y1Y3G2K2K1B1R4R1G3Y2R1Y1G1B3G4Y3Y4K4R3K3G4K2G1B1R3"
            "R5G3K5G1R4B3R2G5B2K1B1Y4B2R2B5B4R1K4Y5G2K3K1Y1Y2B4",
        ),
        (
            "hanabi",
            0,
            0,
            "G2W4B2R2R2G4B1W2B1B3W2R3Y1B1G5Y4W1B3W4Y3W1R1R4B4Y4"
            "Y2R4R5G1B2R3G3G2R1R1Y5W1Y2G3B5B4W3G1W3Y3Y1Y1W5G1G4",
        ),
        (
            "hanab-live",
            18446744073709551615,
            0,
            "P3B5B4P4Y3R4B2G1P1G2Y1Y2Y4R1P1P2G1B2R1G4P2G3Y1B1Y4"
            "R1B4R3Y2G4R2G5P5B3Y1Y5B3Y3B1R2G3P1P3G1R4P4R3G2R5B1",
        ),
        ("tower", 7, 0, "DDBEEADACBABCEC"),
    ],
)
def test_a_seed_gives_the_same_deal(name, seed, first, cards):
    state = ap.load(name).new(seed)
    rest = state.pocket if name == "tower" else state.deck
    assert (state.player, "".join(sum(state.hands, ()) + rest)) == (first, cards)


def test_a_seed_gives_the_same_numbers_and_games():
    assert (ap.Rng(7).next(), ap.game_seed(7, 3)) == (310897161716143192, 7191089600892374490)
    assert ap.simulate(ap.load(), "random", 8, seed=7).turns.tolist() == [
        25,
        27,
        15,
        14,
        7,
        32,
        17,
        12,
    ]


@pytest.mark.parametrize("name", STORED)
def test_stored_bytes_open_whole(name):
    table = LOADED[name]
    assert (table.key(), " ".join(map(str, table.actions))) == (
        STORED[name]["key"],
        STORED[name]["actions"],
    )
    assert isinstance(table, ap.View if name.endswith("view") else ap.State)


def test_stored_records_open_whole():
    parade, tower, set_up = ap.read_records(DATA / "records-v1.jsonl")
    assert parade == ap.Record(LOADED["air-parade"], ["You", "Terry", "Jen", "Sue"])
    assert tower == ap.Record(LOADED["tower"], abandoned=True)
    assert set_up == ap.Record(LOADED["set-up"])


def test_stored_pickles_open_whole():
    stored, rng = pickle.loads((DATA / "pickle-v1.pkl").read_bytes()), ap.Rng(7)
    assert {name: stored[name] for name in LOADED} == LOADED
    assert stored["game"] == ap.load("tower", players=5, ring=True)
    assert stored["rng"].next() == [rng.next(), rng.next()][1]
    assert (stored["card"], stored["card"].identity) == ("P3", 22)
    assert stored["history"] == LOADED["set-up"].history
    assert stored["record"] == ap.Record(LOADED["set-up"], ["Terry", "Jen"])
    assert (stored["bot"].name, stored["search"].rollouts, stored["ismcts"].iterations) == (
        "hat",
        77,
        77,
    )
    assert stored["result"].summary()["games"] == len(stored["result"].scores) == 5
    assert stored["solution"].score == ap.solve(LOADED["set-up"], 10).score


def test_the_names_that_the_manual_has_shown_are_still_there():
    for module in "pyspiel", "pettingzoo", "numba", "starlette":
        pytest.importorskip(module)
    assert set((DATA / "public-names.txt").read_text().split()) - set(public_names()) == set()


def test_every_public_name_has_a_docstring():
    docs = {name: value.__doc__ for name, value in python_objects()}
    # A plain attribute may be described by its class.
    described = {
        name
        for name in docs
        if "." in name and "`{}`".format(name.split(".")[1]) in docs[name.split(".")[0]]
    }
    assert [name for name, doc in docs.items() if not doc and name not in described] == []


def test_importing_loads_nothing_heavy():
    script = "import sys, numpy; before = set(sys.modules); "
    script += "import airparade; airparade.load().new(0); print(*set(sys.modules) - before)"
    loaded = {name.partition(".")[0] for name in python("-c", script).split()}
    assert not loaded & {"click", "rich", "numba", "starlette", "distributed", "difflib", "json"}


@pytest.mark.parametrize(
    ("module", "peer", "extra"),
    [
        ("numba", "numba", "numba"),
        ("adapters.pettingzoo", "pettingzoo", "pettingzoo"),
        ("adapters.openspiel", "pyspiel", "openspiel"),
    ],
)
def test_a_missing_extra_says_how_to_install_it(module, peer, extra):
    script = f"""
import sys
sys.modules["{peer}"] = None
try:
    import airparade.{module}
except ImportError as error:
    print(error)
"""
    assert f'pip install ".[{extra}]"' in python("-c", script)


def test_only_games_and_engine_tell_a_game_by_its_name():
    package = ROOT / "src" / "airparade"
    test = re.compile(r"""[=!]= *["'](tower|hanabi|hanab-live|air-parade)["']""")
    found = [
        f"{file.name}: {line.strip()}"
        for file in package.rglob("*")
        if file.suffix in (".py", ".pyx", ".pxd", ".js")
        and not {"games", "engine", "reference"} & set(file.relative_to(package).parts)
        for line in file.read_text("utf-8").splitlines()
        if test.search(line) and "format ==" not in line and ".family " not in line
    ]
    assert found == []


def test_the_pickles_of_release_2_open_whole():
    stored, fresh = pickle.loads((DATA / "pickle-v2.pkl").read_bytes()), second_samples()
    assert list(stored["states"]) == list(fresh["states"])
    assert stored["public view"] == fresh["public view"]
    assert stored["record"].to_dict() == fresh["record"].to_dict()
    assert stored["result"].endings.tolist() == fresh["result"].endings.tolist()
    assert stored["table"].means.tolist() == fresh["table"].means.tolist()
    assert stored["belief"].marginals() == pytest.approx(fresh["belief"].marginals())
    assert (stored["search"].depth, stored["search"].blueprint.greedy) == (3, True)
    steps = [it["batch"].step([5, 5, 5])[0].tolist() for it in (stored, fresh)]
    assert steps[0] == steps[1]


def test_what_release_3_has_stored_opens_whole():
    stored, fresh = pickle.loads((DATA / "pickle-v3.pkl").read_bytes()), third_samples()
    state = fresh["own variant"]
    assert stored["own variant"] == state
    assert ap.from_bytes((DATA / "bytes-v3.bin").read_bytes()) == state
    assert list(ap.read_records(DATA / "records-v3.jsonl")) == [ap.Record(state)]
    earlier = ap.simulate(stored["result"].game, games=3)
    assert ap.Result.merge([earlier, stored["result"]]).games == 8
    assert stored["comparison"].verdict == fresh["comparison"].verdict == "not better"
    assert stored["table"][0, 1, 1].turns.tolist() == fresh["table"][0, 1, 1].turns.tolist()
    obs = np.eye(3, dtype=np.uint8)
    assert stored["network"].logits(obs).tolist() == fresh["network"].logits(obs).tolist()
    assert (stored["learned"].temperature, stored["search"].seconds) == (0.25, 0.5)
    assert stored["ismcts"].iterations == 7


def test_stored_weights_open_whole():
    network = ap.Network.load(DATA / "network-v1.npz")
    assert (repr(network), network.greedy) == ("<Network 10-4-3, tanh>", True)
    assert np.allclose(network.layers[0].weights, random_layers([10, 4, 3])[0][0])
    game = ap.load("hanabi", suits=1, hand_size=2)
    trained = ap.Trained.load(DATA / "learned-v1.npz")
    assert (trained.games, trained.curve[-1].games) == (640, 640)
    end = game.new(0).play_out("random-safe", ap.Rng(0))
    in_floats = type(trained.bot).in_training(trained.bot.weights)
    values = [in_floats.values(end.at_turn(turn).view()) for turn in range(end.turn)]
    assert np.nansum(values) == pytest.approx(-1160.451, abs=0.01)  # it pins the features' rows


def stored_pickles(name):
    for module in "gymnasium", "cmaes", "numpy.random._pickle":
        pytest.importorskip(module)
    pytest.importorskip("numpy", "2", "Gymnasium's own spaces were pickled by NumPy 2")
    return pickle.loads(gzip.decompress((DATA / f"pickle-{name}.pkl.gz").read_bytes()))


@pytest.mark.parametrize("release", ["release-3", "release-4"])
def test_everything_that_a_release_pickled_opens_whole(release):
    stored = stored_pickles(release)
    fresh = samples()
    for name in "state", "history", "variant", "seat", "record", "solution":
        assert stored[name] == fresh[name], name
    for name in "states", "hands":
        assert list(stored[name]) == list(fresh[name])
    assert (len(stored["review"]), stored["trained"].games) == (len(fresh["review"]), 0)
    assert stored["lineup"].players[1].parameters["play"] == 3
    assert stored["belief"].marginals() == pytest.approx(fresh["belief"].marginals())
    assert stored["tower belief"].sample(ap.Rng(0)).view() == fresh["tower belief"].view
    later = ap.simulate(fresh["state"].game, "tips", 5, first_game=5)
    assert ap.Result.merge([stored["result"], later]).games == 10
    for _ in range(20):
        moves = fresh["batch"].states().legal_masks().argmax(axis=1)
        np.testing.assert_equal(stored["batch"].step(moves), fresh["batch"].step(moves))
        moves = fresh["envs"].action_masks().argmax(axis=1)
        np.testing.assert_equal(stored["envs"].step(moves), fresh["envs"].step(moves))


def test_what_release_4_was_the_first_to_pickle_opens_whole():
    stored, fresh = stored_pickles("release-4"), samples()
    assert stored["odds"].chances == pytest.approx(fresh["odds"].chances)
    assert (stored["int16"].precision, stored["hat"].endgame) == ("int16", False)


def test_a_new_pickle_names_one_function_of_the_package():
    stored = stored_pickles("release-4")
    named = set()

    class Noting(pickle.Unpickler):
        def find_class(self, module, name):
            named.add(f"{module}.{name}")
            return super().find_class(module, name)

    things = [it for name, it in stored.items() if name not in ("env", "envs", "error")]
    Noting(io.BytesIO(pickle.dumps(things))).load()
    assert {it for it in named if "airparade" in it} == {"airparade.storage.pickles.restore"}


def test_an_unfinished_run_of_version_1_goes_on(tmp_path):
    """A real one takes megabytes, so this puts its optimiser's arrays beside the stored weights."""
    game = ap.load("hanabi", suits=1, hand_size=2)
    stored = dict(np.load(DATA / "learned-v1.npz"))
    weights = np.float32(
        [
            np.concatenate([stored[f"{name}_head"], stored[f"{name}_rows"] / 512])
            for name in ("policy", "value")
        ]
    )
    moments = np.float32([0 * weights, 0.01 + 0 * weights])
    run = {"weights": weights, "moments": moments, "steps": 20, "games": 640, "seconds": 1.0}
    np.savez(tmp_path / "run.npz", **stored, **{f"run_{name}": it for name, it in run.items()})
    trained = ap.train(game, 1000, threads=1, output=tmp_path / "run.npz")
    change = trained.bot.weights.value.rows - stored["value_rows"]
    assert trained.games == 1000
    assert 0 < abs(change).max() < 20


@pytest.mark.parametrize(
    ("name", "game", "total"),
    [("tower", ap.load("tower", players=3), 2.470), ("parade", ap.load("hanabi", suits=2), 20.124)],
)
def test_weights_from_nothing_of_version_2(name, game, total):
    """The sum of their logits pins the rows of their inputs."""
    bot = ap.bot("learned", weights=DATA / f"learned-v2-{name}.npz")
    end = game.new(0).play_out("trader" if name == "tower" else "tips", ap.Rng(0))
    values = [bot.values(end.at_turn(turn).view()) for turn in range(end.turn)]
    assert np.nansum(values) == pytest.approx(total, abs=0.01)
