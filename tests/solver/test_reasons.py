"""Proofs that a perfect score is out of reach, and the figures that players watch."""

import pickle

import pytest

import airparade as ap

HANABI = ap.load("hanabi")
SMALL = ap.load("hanabi", suits=1, hand_size=2)


@pytest.mark.parametrize(
    ("deck", "reason"),
    [
        (
            "R1 R3 R4 R5 R1 R1 R3 R4 R2 R2",
            "The next red 2 has only 1 below it in the deck, so only 3 plays can follow its draw, "
            "too few for the red 2, red 3, red 4 and red 5.",
        ),
        ("R1 R2 R3 R4 R5 R1 R1 R2 R3 R4", None),
    ],
)
def test_a_bound_says_why(deck, reason):
    best = pickle.loads(pickle.dumps(ap.solve(SMALL.new(deck=deck))))
    assert (best.reason, best.score < 5, len(best)) == (reason, reason is not None, 4)


def test_a_lost_card_and_full_hands_are_named():
    state = SMALL.new(deck="R5 R1 R2 R3 R4")
    state.apply_all(["play 0"])
    assert ap.solve(state).reason == "Every copy of the red 5 is gone."
    crowded = ap.load("hanabi", suits=2, hand_size=1).new(deck="R5 Y5")
    assert "red 5 and yellow 5 must be kept" in ap.solve(crowded).reason


def test_a_head_start_proves_what_no_count_does():
    best = ap.solve(ap.load("hanabi", players=3).new(874), seconds=60)
    assert (best.score, best.proven) == (24, True)
    assert "every token is in hand" in best.reason


@pytest.mark.parametrize("seed", [195, 203, 301, 671, 1296])
def test_a_deal_with_a_card_too_deep_is_settled(seed):
    assert ap.solve(HANABI.new(seed), seconds=60).proven


def test_a_shared_hand_shows_that_room_is_lacking():
    best = ap.solve(HANABI.new(ap.game_seed(1, 198)), seconds=60)
    assert (best.score, best.proven) == (24, True)
    assert "one big hand" in best.reason


def test_pace_and_efficiency():
    state = HANABI.new(deck="R1 R1 G5 B2 B3  Y1 G1 W2 W3 B1")
    assert (state.pace, state.efficiency) == (17, None)
    state.apply_all(["hint +1 1", "hint +1 red", "play 0"])
    # Only a seat that sees the second red 1 knows that it is junk.
    assert (state.pace, state.efficiency, state.view(0).efficiency) == (17, 4 / 2, 5 / 2)
    state.apply_all(["play 2", "discard 1"])
    assert (state.view().pace, state.efficiency) == (16, 4 / 3)
    assert state.play_out("tips", ap.Rng(0)).pace is None
    with pytest.raises(ap.NotInGame):
        _ = ap.load("tower").new(0).pace


def test_a_reason_counts_the_play_from_the_deck():
    game = ap.load("hanabi", suits=1, hand_size=2, deck_plays=True)
    position = "hands: R4 R5 / R1 R1; piles: R1; discards: R2 R3 R4; deck: R2 R3"
    assert ap.solve(game.from_text(position)).score < 5
    assert "red 3 is the deck's last card" not in (ap.solve(game.from_text(position)).reason or "")
    lost = game.from_text("hands: R3 R4 / R5 R1; discards: R1 R2 R3 R4; deck: R1 R2")
    assert "only 3 plays can be made once it is on top" in ap.solve(lost).reason
