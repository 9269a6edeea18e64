"""`choose`, `probabilities`, `values` and `temperature`."""

import pickle

import numpy as np
import pytest
from hypothesis import given

import airparade as ap
from support import every_game, finished, halfway, partner
from support.policies import UnrolledChances, every_kind, network, recurrent
from support.twins import mid_games

HANABI = ap.load("hanabi")
WEIGHING = ["expert", "tips", "companion", "trader"]


def some_states(game, policy):
    end = finished(game, 1, policy)
    return ap.States.of([end.at_turn(turn) for turn in (0, end.turn // 2, end.turn - 1, end.turn)])


@every_game
@pytest.mark.parametrize("kind", range(5))
def test_choose_gives_the_moves_that_play_makes(game, kind):
    policy = [*every_kind(game), "random"][kind]
    states = some_states(game, policy)
    before = list(states)
    actions = states.choose(policy, ap.Rng(3))
    assert list(states) == before and actions[-1] == -1
    played = states[:]
    played.play(policy, ap.Rng(3), moves=1)
    states.apply(actions)
    assert list(states) == list(played)


@every_game
@pytest.mark.parametrize("kind", range(6))
def test_states_and_views_give_the_same_chances(game, kind):
    policy = [*every_kind(game), "random-safe", lambda view, rng: view.random_action(rng)][kind]
    states = some_states(game, policy)
    chances = states.probabilities(policy)
    assert chances.sum(axis=1) == pytest.approx([1, 1, 1, 0])
    assert not chances[~states.legal_masks()].any()
    for state, row in zip(states[:-1], chances, strict=False):
        assert state.view().probabilities(policy) == pytest.approx(row)


def test_the_chances_are_the_policy_s_own():
    view = halfway(HANABI).view()
    legal = view.legal_actions()
    assert view.probabilities("random")[legal] == pytest.approx(1 / len(legal))
    assert view.probabilities("tips")[ap.bot("tips")(view, ap.Rng(0))] == 1
    assert view.probabilities(recurrent(HANABI)) == pytest.approx(
        view.probabilities(UnrolledChances(HANABI))
    )
    with pytest.raises(ap.IllegalAction, match="is to move"):
        halfway(HANABI).view(1 - view.seat).probabilities("tips")


def test_a_policy_in_python_can_answer_many_views_in_one_call():
    sizes, inner = [], network(HANABI)

    def by_views(views, mask):
        sizes.append(len(views))
        return inner.fn(np.array([view.observation() for view in views]), mask)

    comparison = ap.compare(HANABI, ap.ArrayPolicy(by_views, views=True), inner, 20)
    assert max(sizes) == 20 and (comparison.policy.turns == comparison.baseline.turns).all()


@given(mid_games())
def test_a_bot_s_move_has_its_highest_value(twins):
    view = twins[0].view()
    for bot in map(ap.bot, WEIGHING):
        if bot.plays(view.game) and not view.done:
            values = bot.values(view)
            assert np.flatnonzero(np.isfinite(values)).tolist() == view.legal_actions()
            assert np.nanargmax(values) == bot(view, ap.Rng(0))


@pytest.mark.parametrize("name", WEIGHING)
def test_a_temperature_draws_from_the_softmax_of_the_values(name):
    game = ap.load("tower") if name == "trader" else HANABI
    state = halfway(game, 2, name)
    warm = pickle.loads(pickle.dumps(ap.bot(name, temperature=0.5)))
    weights = np.nan_to_num(np.exp(ap.bot(name).values(state.view()) / 0.5))
    chances = state.view().probabilities(warm)
    assert chances == pytest.approx(weights / weights.sum())
    drawn = ap.States.of([state] * 2000).choose(warm, ap.Rng(0))
    assert np.bincount(drawn, minlength=len(chances)) / 2000 == pytest.approx(chances, abs=0.04)
    assert ap.compare(game, ap.bot(name, temperature=1e-9), name, 20).difference == 0
    with pytest.raises(ap.InvalidOption, match="temperature"):
        ap.bot(name, temperature=-1)


def test_a_belief_uses_the_chances():
    game = ap.load("hanabi", suits=2, hand_size=2)
    warm = ap.bot(partner(game), temperature=0.3)

    class Twin:
        __call__ = staticmethod(warm)

        def probabilities(self, view):
            return view.probabilities(warm)

    view = finished(game, 1, warm).at_turn(5).view()
    expected = ap.Belief(view, Twin(), floor=0).marginals()
    assert ap.Belief(view, warm, floor=0).marginals() == pytest.approx(expected)
    assert not np.allclose(expected, ap.Belief(view, partner(game)).marginals())
