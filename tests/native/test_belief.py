"""The native belief, against chances that are worked out by replaying the game in Python."""

import collections

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import airparade as ap
from support import ROOT

numba = pytest.importorskip("numba")
apn = pytest.importorskip("airparade.numba")
pytestmark = pytest.mark.slow

FLOOR = 0.05
SAMPLES = 20_000


@numba.njit
def sampled_marginals(rules, team, belief, seat, slots):
    rng = apn.rng_new(rules, 1)
    world = apn.new_position()
    counts = np.zeros((slots, apn.identities(rules)))
    for _ in range(SAMPLES):
        apn.sample_belief(rules, team, belief, rng, world)
        for slot in range(slots):
            counts[slot, apn.card(rules, world, seat, slot)] += 1 / SAMPLES
    return counts


def native_marginals(view, policy, hands, floor=FLOOR, seed=0):
    rules, team = apn.rules_of(view.game), apn.team_of(view.game, policy)
    belief = apn.new_belief(rules, team, hands)
    for _ in range(2):  # the second time, from its cache
        apn.believe(rules, team, belief, apn.load_view(view), apn.load_history(view), floor, seed)
    return sampled_marginals(rules, team, belief, view.seat, len(view.masks[view.seat]))


def replayed_marginals(view, policy):
    """Every hand that fits, by the chance of each partner's move in a replay with that hand."""
    totals = collections.Counter()
    for hand, weight in view.hands():
        identities = [card.identity for card in hand]
        world = view.states_with([identities], ap.Rng(0))[0]
        for turn, move in enumerate(view.history):
            if move.player != view.seat:
                weight *= max(FLOOR, world.at_turn(turn).view().probabilities(policy)[move.action])
        totals[tuple(identities)] += weight
    marginals = np.zeros((len(view.masks[view.seat]), len(view.game.cards)))
    for identities, weight in totals.items():
        marginals[range(len(identities)), identities] += weight / totals.total()
    return marginals


@apn.policy(memory=8)
def counting(rules, view, memory, rng):
    """It has a memory of its own, so the belief must rebuild that for each hand."""
    legal = int(apn.legal_mask(rules, view))
    seen = apn.card(rules, view, (apn.player(rules, view) + 1) % apn.players(rules), 0)
    action = apn.num_actions(rules) - 1 - max(seen, 0) % 3
    while not legal >> action & 1:
        action -= 1
    return action


POLICIES = {
    "expert": ap.bot("expert", temperature=0.7),
    "tips": ap.bot("tips"),
    "piers": ap.bot("piers"),
    "counting": counting,
}


@settings(max_examples=40)
@given(
    st.sampled_from(list(POLICIES)),
    st.sampled_from([2, 3]),
    st.booleans(),
    st.integers(0, 1000),
    st.integers(0, 25),
)
def test_with_room_for_every_hand_it_is_exact(name, players, cycle, seed, turn):
    game = ap.load("hanabi", players=players, suits=2, hand_size=2, card_cycle=cycle)
    policy = POLICIES[name] if POLICIES[name].plays(game) else POLICIES["tips"]
    end = game.new(seed).play_out(policy, ap.Rng(seed))
    view = end.at_turn(turn % end.turn).view(seed % players)
    wanted = replayed_marginals(view, policy)
    assert native_marginals(view, policy, 100) == pytest.approx(wanted, abs=0.02)


def test_thinning_and_steering_leave_no_bias():
    reader = ap.bot("learned", temperature=1)
    view = ap.load("hanabi").new(2).play_out("learned", ap.Rng(0)).at_turn(44).view()
    wanted = native_marginals(view, reader, 200_000)
    mean = np.mean([native_marginals(view, reader, 300, seed=seed) for seed in range(20)], axis=0)
    assert abs(wanted - view.marginals()).max() > 0.2
    assert mean == pytest.approx(wanted, abs=0.04)


def test_in_tower_it_agrees_with_belief():
    game = ap.load("tower", players=3)
    reader = ap.bot("trader", temperature=2)
    view = game.new(1).play_out(reader, ap.Rng(0)).at_turn(5).view()
    wanted = ap.Belief(view, reader, floor=0).marginals()
    assert native_marginals(view, reader, 3000, floor=0) == pytest.approx(wanted, abs=0.04)


def test_what_does_not_belong_is_refused():
    game = ap.load("hanabi")
    rules, team = apn.rules_of(game), apn.team_of(game, "tips")
    one, other = (game.new(seed).play_out("tips", ap.Rng(0)).at_turn(9) for seed in (1, 2))
    belief = apn.new_belief(rules, team, 10)
    assert not apn.sample_belief(rules, team, belief, apn.rng_new(rules, 0), apn.new_position())
    for seen, history in (one.view(), other), (one.public_view(), one):
        with pytest.raises(ap.AirParadeError, match="moves that led to it"):
            apn.believe(rules, team, belief, apn.load_view(seen), apn.load_history(history))
    with pytest.raises(ap.AirParadeError, match="new_belief"):
        apn.believe(rules, team, belief[1:], apn.load_view(one.view()), apn.load_history(one))
    with pytest.raises(ap.AirParadeError, match="1,000,000"):
        apn.new_belief(rules, team, 0)


def test_the_example_searches(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples")
    search = pytest.importorskip("blueprint_numba").BlueprintSearch(rollouts=50, hands=40)
    assert ap.simulate(ap.load("hanabi"), search, 10).mean > 23.5
