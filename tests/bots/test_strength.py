"""`expert`, the tuner, and `hat` in Tower."""

import json
import pickle

import pytest
from hypothesis import given, strategies as st

import airparade as ap
from airparade.cli import run
from support.twins import parade_settings

HANABI = ap.load("hanabi")


def test_expert_leads_with_two_players():
    assert ap.simulate(HANABI, "expert", 2000, seed=2026).mean > 23.3


@given(parade_settings(), st.integers(0, 10**6))
def test_expert_moves_legally_beside_any_partner(settings, seed):
    game = ap.load(settings[0], **settings[1])
    for partner in ("expert", "random-safe"):
        team = ["expert", *[partner] * (game.players - 1)]
        end = game.new(seed).play_out(team, ap.Rng(seed))
        for turn in range(0, end.turn, 7):
            view = end.at_turn(turn).view()
            assert view.seat or ap.bot("expert")(view, ap.Rng(0)) == end.actions[turn]


@pytest.mark.parametrize("name", ["expert", "trader", "tips", "companion"])
def test_parameters_are_checked_and_pickled(name):
    first = next(iter(ap.bot(name).parameters))
    assert pickle.loads(pickle.dumps(ap.bot(name, **{first: 0.5}))).parameters[first] == 0.5
    with pytest.raises(ap.InvalidOption, match="parameter"):
        ap.bot(name, nonsense=1)
    with pytest.raises(ap.InvalidOption, match=first):
        ap.bot(name, **{first: float("nan")})


def test_tuning_mends_a_bad_parameter_on_any_number_of_threads(capsys):
    pytest.importorskip("cmaes")
    settings = {"generations": 12, "games": 30, "step": 1, "final_games": 300}
    found = [
        ap.tune(HANABI, lambda **it: ap.bot("expert", **it), {"play": -3.0}, threads=n, **settings)
        for n in (1, 2)
    ]
    assert found[0].parameters == found[1].parameters
    assert found[0].comparison.difference > 3 * found[0].comparison.stderr
    assert (
        run(["tune", "--bot", "expert", "--generations", "1", "--games", "2", "--final-games", "2"])
        == 0
    )
    assert json.loads(capsys.readouterr().out).keys() == ap.bot("expert").parameters.keys()
    assert run(["tune", "--bot", "hat"]) == 2


@pytest.mark.parametrize("options", [{}, {"players": 3}, {"players": 5, "ring": True}])
def test_hat_reaches_the_optimum_of_tower(options):
    game = ap.load("tower", **options)
    best = [ap.solve(game.new(ap.game_seed(0, index))).score for index in range(20)]
    assert ap.simulate(game, "hat", 20).scores.tolist() == best


def test_hat_cannot_spell_when_rejections_are_few_and_moves_legally_beside_others():
    game = ap.load("tower", rejections=2)
    assert ap.compare(game, "hat", "trader", 20).difference == 0
    assert ap.simulate(ap.load("tower"), ["hat", "random", "hat", "trader"], 50).games == 50
    state = game.new(0)
    state.apply_all(["offer right 0", "reject", "offer right 0", "reject", "offer right 0"])
    with pytest.raises(ap.IllegalAction, match="rejections are used up"):
        state.apply(game.action("reject"))
