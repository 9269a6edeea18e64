import runpy

import pytest

import airparade as ap
from airparade.adapters import text
from support import ROOT

pytestmark = pytest.mark.slow


def example(name):
    return runpy.run_path(str(ROOT / "examples" / f"{name}.py"))


def test_the_convention_bot_makes_the_same_moves_in_python_and_in_numba(tmp_path, monkeypatch):
    monkeypatch.setattr(pytest.importorskip("numba").config, "CACHE_DIR", str(tmp_path))
    agent, compiled = (
        example("convention")["Convention"](),
        example("convention_numba")["convention"],
    )
    for game in ap.load("hanabi"), ap.load("air-parade"), ap.load("hanab-live", players=5):
        for seed in range(15):
            state = game.new(seed)
            assert state.play_out(agent, ap.Rng(0)) == state.play_out(compiled, ap.Rng(0))
    assert ap.simulate(ap.load("hanabi"), compiled).mean > 12


def test_search_improves_on_the_network():
    comparison = example("network_search")["main"](games=16)
    assert comparison.baseline.mean > 5
    assert comparison.difference > 2 * comparison.stderr


def test_other_play_learns():
    pytest.importorskip("torch").set_num_threads(1)
    scores = example("other_play")["train"](updates=200)
    assert scores[-1] > scores[0] + 2


def test_a_reply_is_scored_by_what_its_move_is_worth():
    found = example("language_model")
    state = found["GAME"].new(deck="R5 G2 B3 Y4 W4  R1 G3 B4 Y3 W3")
    state.apply_all(["hint +1 1", "hint +1 5"])
    assert found["points_lost"](state.view(), "Move: discard 0") > 0.5
    oldest = found["mean_loss"](lambda question: "Move: play 0", positions=6)
    assert oldest > found["mean_loss"](lambda question: "Move: play 4", positions=6) + 0.2
    assert ap.simulate(found["GAME"], [text.policy(found["ask"]), "companion"], 3).mean > 0
