"""Beliefs of every kind of policy against brute force, and Beliefs of many games."""

import collections
import itertools

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import airparade as ap
from support import finished
from support.networks import network_for
from support.policies import every_kind

HANABI = ap.load("hanabi")
FLOOR = 0.05


def replayed_weight(world, view, policy):
    weight = 1
    for turn, move in enumerate(view.history):
        if move.player != view.seat:
            chance = world.at_turn(turn).view().probabilities(policy)[move.action]
            weight *= max(chance, FLOOR)
    return weight


def by_brute_force(view, policy):
    weights = collections.Counter()
    for hand, ways in view.hands():
        world = view.states_with([[card.identity for card in hand]], ap.Rng(0))[0]
        weights[hand] = ways * replayed_weight(world, view, policy)
    return {hand: weight / weights.total() for hand, weight in weights.items()}


def policies_for(game):
    return ["tips", "piers", network_for(game, 8), *every_kind(game)[:4]]


@settings(max_examples=40)
@given(st.integers(0, 6), st.integers(2, 3), st.booleans(), st.integers(0, 999), st.integers(0, 12))
def test_a_belief_is_exact_under_any_kind_of_policy(kind, players, cycle, seed, turn):
    game = ap.load("hanab-live", players=players, suits=2, ranks=4, hand_size=2, card_cycle=cycle)
    policy = policies_for(game)[kind]
    if isinstance(policy, str) and not ap.bot(policy).plays(game):
        policy = "tips"
    end = finished(game, seed, "random-safe")
    state = end.at_turn(turn % end.turn)
    view = state.view(seed % players)
    belief = ap.Belief(end.at_turn(0).view(view.seat), policy, floor=FLOOR, trials=1000)
    belief.update(view)
    assert dict(belief.hands()) == pytest.approx(by_brute_force(view, policy), abs=1e-5)
    many = ap.Beliefs(ap.States.of([state]), policy, seat=view.seat, floor=FLOOR)
    assert many.marginals()[0, : len(belief.marginals())] == pytest.approx(belief.marginals())


def test_a_tower_belief_is_exact():
    game = ap.load("tower", players=3)
    policy = network_for(game, 8)
    view = finished(game, 3, "trader").at_turn(5).view(0)
    worlds = {world.hands: world for world in view.sample_states(20_000, ap.Rng(0))}
    weights = collections.Counter()
    for hands, world in worlds.items():
        masks = {seat: list(hand) for seat, hand in enumerate(hands)}
        weights[hands[0]] += view.count_hands(masks) * replayed_weight(world, view, policy)
    wanted = {hand: weight / weights.total() for hand, weight in weights.items()}
    assert dict(ap.Belief(view, policy, floor=FLOOR).hands()) == pytest.approx(wanted, abs=1e-5)


def test_the_whole_of_a_long_game_is_read():
    game = ap.load("air-parade", players=6, hand_size=2, hints=100)

    def telling(view, rng):
        """The first hint of seat 1 tells whether the oldest card of seat 0 is a 1."""
        if view.turn == 1 and view.visible_hands[0][0].rank == 1:
            return game.action("hint +1 4")
        return game.action("hint +2 5" if view.hints and view.seat != 4 else "discard 1")

    state = game.new(deck="R1", first=0)
    state.apply_all(["hint +1 5", "hint +1 4"])
    while state.turn < 122:
        state.apply(telling(state.view(), None))
    ones = [card.identity for card in game.cards if card.rank == 1]
    assert ap.Belief(state.view(0), telling, floor=0).marginals()[0, ones].sum() == pytest.approx(1)


def test_thinning_leaves_no_bias():
    policy = ap.bot("learned", temperature=1)
    view = finished(HANABI, 2, "learned").at_turn(44).view()
    exact = ap.Belief(view, policy)
    small = [ap.Belief(view, policy, max_hands=300, seed=seed) for seed in range(20)]
    assert exact.exact and not small[0].exact
    assert abs(exact.marginals() - view.marginals()).max() > 0.2
    mean = np.mean([belief.marginals() for belief in small], axis=0)
    assert mean == pytest.approx(exact.marginals(), abs=0.03)


def games_at(game, turns):
    ends = [finished(game, seed) for seed in range(len(turns))]
    pairs = zip(ends, turns, strict=True)
    return ap.States.of(end.at_turn(min(turn, end.turn)) for end, turn in pairs)


@pytest.mark.parametrize("game", [HANABI, ap.load("tower", players=7)], ids=repr)
def test_beliefs_are_a_belief_for_each_game_on_any_threads(game):
    policy = network_for(game, 16)
    beliefs = ap.Beliefs(games_at(game, [0, 3, 5, 8]), policy, 40, seed=3, threads=3)
    states = games_at(game, [2, 4, 999, 11])
    beliefs.update(states)
    marginals = beliefs.marginals()
    worlds = beliefs.sample_states(5, ap.Rng(0))
    assert not marginals[2].any() and list(worlds[10:15]) == [states[2]] * 5
    for row in 0, 1, 3:
        view = states[row].view()
        assert (marginals[row] == ap.Belief(view, policy, max_hands=40, seed=3).marginals()).all()
        assert all(world.view() == view for world in worlds[5 * row : 5 * row + 5])


def test_beliefs_rest_on_the_views_alone():
    states = games_at(HANABI, [5, 20, 41])
    twins = states.resample(ap.Rng(1))
    assert (states.hands != twins.hands).any()
    one, other = (ap.Beliefs(it, "learned").sample_states(9, ap.Rng(0)) for it in (states, twins))
    assert list(one) == list(other)


def test_an_array_policy_is_asked_about_many_hands_at_once_and_only_once():
    sizes = []
    policy = ap.ArrayPolicy(lambda obs, mask: sizes.append(len(obs)) or mask * 1.0)
    states = games_at(HANABI, [6])
    beliefs = ap.Beliefs(states, policy, 100)
    assert len(sizes) == 3 and max(sizes) == 100
    beliefs.update(states)
    assert len(sizes) == 3


def test_wrong_arguments_are_named_and_change_nothing():
    states = games_at(HANABI, [6, 7])
    beliefs = ap.Beliefs(states, "tips")
    before = beliefs.marginals()
    for other in states[:1], games_at(ap.load(), [6, 7]):
        with pytest.raises(ap.InvalidOption, match="2 games"):
            beliefs.update(other)
    with pytest.raises(TypeError, match="need States"):
        ap.Beliefs(states[0], "tips")
    with pytest.raises(ap.AirParadeError, match="seat"):
        ap.Beliefs(states, "tips", seat=2)
    with pytest.raises(ap.NoHandFits, match="row 0"):
        ap.Beliefs(states, lambda view, rng: view.game.action("play 0"), floor=0)
    with pytest.raises(ap.AirParadeError, match="hands times games"):
        ap.Beliefs(ap.States.of(itertools.repeat(states, 9)), "tips", 1_000_000)
    assert (beliefs.marginals() == before).all()
    assert len(ap.Beliefs(states[:0], "tips").sample_states(3, ap.Rng(0))) == 0
