"""The native search, which every seat can run."""

import pickle
import time

import numpy as np
import pytest

import airparade as ap
from support import halfway
from support.networks import network_for, random_layers

HANABI = ap.load("hanabi")


def test_every_seat_leaves_the_blueprint():
    seats = set()
    for seed in range(3):
        end = HANABI.new(seed).play_out(ap.bot("search", rollouts=100), ap.Rng(0))
        for turn, action in enumerate(end.actions):
            if ap.bot("learned")(end.at_turn(turn).view(), ap.Rng(0)) != action:
                seats.add(turn % 2)
    assert seats == {0, 1}


@pytest.mark.parametrize("game", [HANABI, ap.load()], ids=repr)
def test_threads_the_cache_and_evaluate_change_no_move(game):
    def search(threads):
        return ap.bot("search", blueprint="learned", rollouts=60, threads=threads)

    def afresh(view, rng):
        return search(1)(view, rng)

    ends = [game.new(4).play_out(it, ap.Rng(0)) for it in (search(1), search(3), afresh)]
    assert ends[0] == ends[1] == ends[2]
    for turn in range(0, ends[0].turn, 5):
        view = ends[0].at_turn(turn).view()
        found = search(1).evaluate(view, ap.Rng(turn))
        assert found[0].action == afresh(view, ap.Rng(turn))
        assert sorted(estimate.action for estimate in found) == view.legal_actions()


@pytest.mark.parametrize(
    ("game", "blueprint"), [(HANABI, "learned"), (HANABI, "tips"), (ap.load("tower"), "trader")]
)
def test_equal_gives_every_move_the_same_rollouts_and_a_true_error(game, blueprint):
    view = game.new(3).play_out(blueprint, ap.Rng(0)).at_turn(4).view()
    moves = len(view.legal_actions())
    search = ap.bot("search", blueprint=blueprint, rollouts=12 * moves)
    usual = ap.bot(blueprint)(view, ap.Rng(0))
    runs = [search.evaluate(view, ap.Rng(seed), equal=True) for seed in range(25)]
    assert {estimate.rollouts for run in runs for estimate in run} == {12}
    _, scores, errors, _ = np.array([it for run in runs for it in run if it.action == usual]).T
    assert 0.6 < scores.std() / np.sqrt((errors**2).mean()) < 1.6


@pytest.mark.parametrize("blueprint", ["learned", "tips"])
def test_seconds_are_a_budget(blueprint):
    """Only that the clock ends the search, and not the 10 million rollouts that it may use."""
    view = halfway(HANABI, 4, "learned").view()
    search = pickle.loads(pickle.dumps(ap.bot("search", blueprint=blueprint, seconds=0.02)))
    started = time.monotonic()
    found = search.evaluate(view, ap.Rng(0), equal=True)
    assert 0 < found[0].rollouts < 10_000
    assert time.monotonic() - started < 30
    with pytest.raises(ap.InvalidOption, match="seconds"):
        ap.bot("search", seconds=-1)


def test_a_network_s_value_ends_the_rollouts():
    """With no moves after the first, a score is the value of what the next seat sees."""
    game = ap.load("hanabi", suits=2, hand_size=2)
    weights, _ = random_layers([game.observation_size, 1])[0]
    value = ap.Network([(0 * weights, np.array([3.5]))])
    search = ap.bot("search", blueprint=network_for(game, 8), value=value, depth=0, rollouts=200)
    view = game.new(1).view()
    hint = view.legal_actions()[-1]
    assert {it.action: it.score for it in search.evaluate(view, ap.Rng(0))}[hint] == 3.5
    with pytest.raises(ap.AirParadeError, match="658 inputs"):
        ap.bot("search", blueprint="learned", value=value, depth=0)(HANABI.new(1).view(), ap.Rng(0))


def test_a_huge_margin_keeps_to_the_blueprint():
    search = ap.bot("search", rollouts=50, margin=1e9)
    assert HANABI.new(2).play_out(search, ap.Rng(0)) == HANABI.new(2).play_out("learned", ap.Rng(0))


def test_it_moves_legally_beside_a_partner_that_it_misreads():
    search = ap.bot("search", blueprint="learned", rollouts=30, floor=0)
    assert HANABI.new(0).play_out([search, "random-safe"], ap.Rng(0)).done


@pytest.mark.parametrize(("players", "usual", "other"), [(2, 0.09, 0.03), (3, 0.03, 0.09)])
def test_the_usual_margin_depends_on_the_table(players, usual, other):
    def moves(**options):
        search = ap.bot("search", blueprint="learned", rollouts=200, **options)
        return ap.load("hanabi", players=players).new(0).play_out(search, ap.Rng(0)).actions

    assert moves() == moves(margin=usual) != moves(margin=other)


@pytest.mark.slow
def test_a_table_of_searchers_beats_learned():
    search = ap.bot("search", blueprint="learned", rollouts=300)
    found = ap.compare(ap.load("air-parade"), search, "learned", 80, threads=2, adjust=True)
    assert found.adjusted_difference > 2.5 * found.adjusted_stderr


def test_a_table_of_searchers_beats_trader_where_rejections_are_few():
    found = ap.compare(ap.load("tower", rejections=2), ap.bot("search", rollouts=100), "trader", 40)
    assert found.difference > 2 * found.stderr
