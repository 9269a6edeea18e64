"""`expert`, the tuner, joint search, and `hat` in Tower."""

import itertools
import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import airparade as ap
from airparade.cli import run
from airparade.search.joint import ENDGAME_CARDS, Roles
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


def endgames(game, bot, cards):
    for seed in itertools.count():
        end = game.new(seed).play_out(bot, ap.Rng(0))
        yield from [it for it in map(end.at_turn, range(end.turn)) if it.deck_size == cards][:1]


def test_the_endgame_s_values_are_those_of_every_hand_and_order_of_draws():
    state = next(endgames(HANABI, "tips", 2))
    view, rng = state.view(), ap.Rng(0)
    expected = dict.fromkeys(view.legal_actions(), 0.0)
    for hand, weight in ap.Belief(view, "tips", floor=0).hands():
        world = view.states_with([[card.identity for card in hand]], rng)[0]
        deal, drawn = world.at_turn(0), len(world.at_turn(0).deck) - 2
        for order in itertools.permutations(world.deck):
            dealt = HANABI.new(deck=[*sum(deal.hands, ()), *deal.deck[:drawn], *order])
            for action in expected:
                after = dealt.clone()
                after.apply_all([*view.actions, action])
                expected[action] += weight / 2 * after.rollout("tips", rng)
    found = ap.bot("search", blueprint="tips").evaluate(view, rng)
    assert {it.action: it.score for it in found} == pytest.approx(expected)
    assert not any(it.stderr for it in found)


def test_every_seat_agrees_on_when_the_endgame_began():
    end = HANABI.new(2).play_out("tips", ap.Rng(0))
    states = [end.at_turn(turn) for turn in range(end.turn)]
    began = next(it.turn for it in states if it.deck_size <= ENDGAME_CARDS)
    roles = Roles(frozenset([0]), frozenset([1]))
    assert {roles.searching_from(it.view()) for it in states[began:]} == {(0, began)}


def test_a_second_searcher_does_not_drop_the_card_that_it_was_asked_to_play():
    state = HANABI.new(15824617304438902083)
    state.apply_all(
        bytes.fromhex(
            "0f0f090802050c0611051209070b060f0503060e0d090e0408070110090e0603120300030a0311081309"
            "000d0103130902130d090507070b0300"
        )
    )
    end = state.play_out(ap.bot("search", rollouts=1500), ap.Rng(0))
    assert end.history[state.turn + 1].kind == "play" and end.score == 24


def test_a_table_of_endgame_searchers_gains_on_its_blueprint():
    search = ap.bot("search", blueprint="tips", rollouts=0)
    comparison = ap.compare(HANABI, search, "tips", 60)
    assert comparison.difference > 2 * comparison.stderr


def test_a_search_without_a_blueprint_takes_the_best_or_its_partners():
    def blueprint(game, policy):
        return ap.Lineup(game, policy).players[0].blueprint

    assert blueprint(HANABI, "search") == "expert"
    assert blueprint(ap.load("hanabi", players=3), "search") == "hat"
    assert [it.name for it in blueprint(HANABI, ["search", "piers"])] == ["piers", "piers"]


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


def test_the_exact_endgame_spoils_none_of_hat_s_perfect_games():
    game, search = ap.load("hanabi", players=3), ap.bot("search", rollouts=0)
    perfect = [seed for seed in range(40) if game.new(seed).rollout("hat", ap.Rng(seed)) == 25]
    assert {game.new(seed).rollout(search, ap.Rng(seed)) for seed in perfect} == {25}
