import pytest

import airparade as ap
from support import every_game, halfway

HANABI = ap.load("hanabi")


@pytest.mark.slow
def test_search_beats_its_blueprint():
    search = ap.bot("search", rollouts=600, hands=2000)
    comparison = ap.compare(ap.load("hanabi", suits=3, hand_size=3), [search, "tips"], "tips", 60)
    assert comparison.difference > 2 * comparison.stderr


@every_game
def test_search_repeats_on_any_threads_within_its_budget(game):
    view = halfway(game).view()
    one, three = (ap.bot("search", rollouts=200, hands=20, threads=n) for n in (1, 3))
    estimates = one.evaluate(view, ap.Rng(1))
    assert estimates == three.evaluate(view, ap.Rng(1))
    assert sorted(estimate.action for estimate in estimates) == view.legal_actions()
    assert sum(estimate.rollouts for estimate in estimates) <= 200


def test_search_drops_hopeless_moves_and_needs_a_clear_gain():
    view = halfway(ap.load("hanabi"), 2, "hat").view()
    estimates = ap.bot("search", blueprint="hat", rollouts=600, hands=50, margin=25).evaluate(
        view, ap.Rng(0)
    )
    assert estimates[0].action == ap.bot("hat")(view, ap.Rng(0))
    estimates = ap.bot("search", blueprint="hat", rollouts=600, hands=50).evaluate(view, ap.Rng(0))
    assert estimates[-1].rollouts < estimates[0].rollouts


def test_search_when_no_card_in_a_hand_is_hidden():
    state = ap.load("tower", players=3, ring=True).new(0)
    state.apply_all([5, 9, 0, 0, 6, 10, 0, 0, 7, 11, 0, 0])
    assert None not in sum(state.view().visible_hands, ())
    assert ap.bot("search")(state.view(), ap.Rng(0)) in state.legal_actions()


def test_a_search_without_a_blueprint_takes_the_best_or_its_partners():
    def blueprint(game, policy):
        return ap.Lineup(game, policy).players[0].blueprint

    assert blueprint(HANABI, "search") == "learned"
    assert blueprint(ap.load("hanabi", suits=4), "search") == "learned"
    assert blueprint(ap.load("hanabi", players=3), "search") == "hat"
    assert [it.name for it in blueprint(HANABI, ["search", "piers"])] == ["piers", "piers"]


def test_an_expected_score_is_one_that_the_game_allows():
    game = ap.load("hanab-live", players=4, hand_size=1, booms=1, suits=2, ranks=4)
    state, search = game.new(6310), ap.bot("search", rollouts=30, hands=50)
    state.apply_all([8, 1, 0, 1, 18, 8, 1])
    scores = [it.score for seed in range(6) for it in search.evaluate(state.view(), ap.Rng(seed))]
    assert min(scores) >= 0 and max(scores) <= state.best_score


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("search", {"blueprint": "tips", "rollouts": 20, "hands": 200}),
        ("search", {"blueprint": "tips", "seconds": 0.0003}),
        ("search", {"blueprint": "learned", "rollouts": 10}),
        ("search", {"blueprint": "learned", "rollouts": 100, "hands": 1}),
        ("ismcts", {"rollout": "tips", "iterations": 4}),
    ],
)
def test_a_small_budget_does_no_harm(name, options):
    blueprint = options.get("blueprint", "tips")
    games = 60 if blueprint == "learned" else 15
    found = ap.compare(ap.load("hanabi"), ap.bot(name, **options), blueprint, games)
    assert found.difference >= -2.5 * found.stderr


def test_more_hands_than_the_usual_most_are_weighed():
    view = ap.load("hanabi").new(1).play_out("learned", ap.Rng(0)).at_turn(9).view()
    found = [
        ap.bot("search", blueprint="learned", rollouts=100, hands=hands).evaluate(view, ap.Rng(0))
        for hands in (10_000, 20_000)
    ]
    assert found[0] != found[1]
