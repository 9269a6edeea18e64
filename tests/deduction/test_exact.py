from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given, strategies as st

import airparade as ap
from airparade.reference import deduction
from support import halfway
from support.twins import mid_games, small_settings, tower_settings


@given(mid_games(), st.data())
def test_overlays_match_the_reference(twins, data):
    state, model = twins
    viewer = data.draw(st.integers(0, state.game.players - 1))
    view = state.view(viewer)
    assert view.deck_overlay() == deduction.unseen(model, viewer)
    for seat, hand in enumerate(state.hands):
        for slot in range(len(hand)):
            assert view.overlay(seat, slot) == deduction.overlay(model, viewer, seat, slot)


@given(mid_games(small_settings), st.data())
def test_counts_marginals_and_hands_match_brute_force(twins, data):
    state, model = twins
    game, viewer = state.game, data.draw(st.integers(0, state.game.players - 1))
    view, slots = state.view(viewer), len(state.hands[viewer])
    cards = st.sets(st.sampled_from(model.identities), max_size=4).map(
        lambda left_out: [card for card in model.identities if card not in left_out]
    )
    masks = data.draw(st.none() | st.lists(cards, min_size=slots, max_size=slots))
    weights = deduction.hands(model, viewer, masks)
    assert view.count_hands(masks) == sum(weights.values())
    assert dict(view.hands(masks)) == weights
    if not weights:
        for ask in view.marginals, lambda masks: view.sample(ap.Rng(0), masks=masks):
            with pytest.raises(ap.NoHandFits):
                ask(masks)
        return
    exact, wanted = deduction.marginals(model, weights), data.draw(cards)
    assert view.marginals(masks).tolist() == [list(map(float, row)) for row in exact]
    chances = [sum((row[game.card(card)] for card in wanted), Fraction()) for row in exact]
    assert view.chances(wanted, masks).tolist() == list(map(float, chances))
    assert view.sure_slots(wanted, masks) == sum((p == 1) << s for s, p in enumerate(chances))


@given(mid_games(tower_settings(4)), st.integers(0, 2))
def test_tower_marginals_of_any_seat(twins, seat):
    state, model = twins
    assume(sum(card is None for hand in state.view(1).visible_hands for card in hand) <= 5)
    exact = deduction.marginals(model, deduction.hands(model, 1, seat=seat))
    assert state.view(1).marginals_of(seat).tolist() == [list(map(float, row)) for row in exact]


def test_the_worked_case():
    deck = "R1 G2 B5 Y1  B1 B1 B2 G1  R5 Y3 K1 R2  G5 K4 R1 Y2  Y5 K5"
    state = ap.load("air-parade").new(deck=deck, first=0)
    state.apply_all(["hint +1 blue", "hint +3 5", "hint +2 1", "discard 2"])
    view = state.view(0)
    assert view.overlay(0, 0) == {"B1": 1, "G1": 2, "R1": 2, "Y1": 3, "K1": 2}
    assert view.overlay(0, 2) == {"B5": 1, "K5": 1}
    assert state.view(2).overlay(0, 2) == {"B5": 1, "R5": 1, "K5": 1}
    assert view.overlay(1, 0) == {"B1": 3, "B2": 2, "B3": 2, "B4": 2, "B5": 1}
    for overlay, size in (view.overlay(0, 1), (15, 25)), (view.deck_overlay(), (22, 37)):
        assert (len(overlay), sum(overlay.values())) == size
    state.apply(state.game.action("play 0"))
    assert state.view(0).count_hands() == 14_850
    assert state.view(0).marginals()[3, state.game.card("B5")] == 1 / 66


def test_twenty_players_marginals_agree_with_samples():
    view = halfway(ap.load("tower", players=20, hints=2)).view(7)
    hands = view.sample_hands(40_000, ap.Rng(0))
    seen = np.array([[Counter(slot)[kind] for kind in range(21)] for slot in hands.T.tolist()])
    assert np.abs(seen / len(hands) - view.marginals()).max() < 0.01


def test_too_many_hands_to_list():
    with pytest.raises(ap.TooComplex, match="use marginals"):
        ap.load("hanabi", suits=6, hand_size=6).new(0).view().hands()
