"""Each rule by example, so that a mistake which the core and the reference share shows too."""

from collections import Counter

import pytest
from scipy import stats

import airparade as ap

HANDS = "hands: R1 R5 G1 G2 B4 / Y1 Y2 B1 B2 G5"


def position(name, text="", **options):
    return ap.load(name, players=2, **options).from_text(f"{HANDS}; {text}")


def after(state, *moves):
    state.apply_all(moves)
    return state


def test_presets():
    game = ap.load("air-parade")
    state = game.new(0)
    assert (game.players, game.hand_size, game.num_actions, state.deck_size) == (4, 4, 38, 34)
    assert (state.hints, state.booms) == (8, 3)
    assert [card for card in game.cards if card.rank == 1] == ["B1", "G1", "R1", "Y1", "K1"]
    assert [ap.load("hanabi", players=n).hand_size for n in range(2, 7)] == [5, 5, 4, 4, 3]
    assert {game.new(seed).player for seed in range(40)} == {0, 1, 2, 3}
    assert {ap.load("hanabi").new(seed).player for seed in range(40)} == {0}


def test_action_numbering():
    game = ap.load("air-parade")
    texts = {0: "discard 0", 6: "play 2", 8: "hint +1 blue", 17: "hint +2 black", 37: "hint +3 5"}
    assert {action: game.describe(action) for action in texts} == texts
    assert [game.action(text) for text in ("PLAY  2", "Hint +2 White", "hint +3 fives")] == [
        6,
        17,
        37,
    ]


def test_a_card_leaves_and_the_drawn_one_is_newest():
    state = after(position("air-parade", "deck: K3"), "play 2")
    assert state.hands[0] == ("R1", "R5", "G2", "B4", "K3")
    assert (state.piles, state.score) == ((0, 1, 0, 0, 0), 1)


def test_a_hint_costs_a_token_and_tells_what_does_not_match():
    state = after(position("air-parade"), "hint +1 yellow")
    suits = [{card.suit for card in state.game.cards_in(mask)} for mask in state.masks[1]]
    assert suits == [{"Y"}] * 2 + [set("BGRK")] * 3
    assert state.hints == 7
    with pytest.raises(ap.IllegalAction, match="no hint token"):
        after(position("air-parade", "hints: 0"), "hint +1 yellow")


def test_empty_hints():
    assert after(position("air-parade"), "hint +1 red").last_move.touched == ()
    with pytest.raises(ap.IllegalAction, match="no matching card"):
        after(position("hanabi"), "hint +1 red")


def test_discarding_and_the_most_hints():
    assert after(position("hanabi", "hints: 7"), "discard 0").hints == 8
    assert after(position("air-parade"), "discard 0").hints == 8
    with pytest.raises(ap.IllegalAction, match="all 8 hint tokens"):
        after(position("hanabi"), "discard 0")


@pytest.mark.parametrize(
    ("name", "before", "then"), [("air-parade", 3, 3), ("hanabi", 3, 4), ("hanabi", 8, 8)]
)
def test_finishing_a_suit(name, before, then):
    assert after(position(name, f"piles: R4; hints: {before}"), "play 1").hints == then


def test_a_misplay_costs_a_boom_and_brings_no_token():
    state = after(position("hanabi", "hints: 3"), "play 1")
    assert (state.booms, state.hints, state.discards, state.done) == (2, 3, ("R5",), False)


@pytest.mark.parametrize(("name", "score"), [("air-parade", 2), ("hanabi", 0)])
def test_the_last_boom_ends_the_game_and_still_draws(name, score):
    state = after(position(name, "piles: R2; booms: 1"), "play 1")
    assert (state.end, state.score, len(state.hands[0])) == ("out of booms", score, 5)
    assert state.legal_mask() == 0


def test_a_perfect_score_ends_the_game():
    game = ap.load("hanabi", suits=1, ranks=2, hand_size=1)
    assert after(game.new(deck="R1 R2"), "play 0", "play 0").end == "perfect"


def test_the_longest_game_has_79_turns_and_a_full_last_round():
    state = ap.load("air-parade").new(3)
    while state.deck_size:
        state.apply(8 if state.hints else 0)
    assert state.turn == 75
    for left in (4, 3, 2, 1):
        assert (state.turns_left, state.done) == (left, False)
        state.apply(0)
    assert state.end == "out of turns"


@pytest.mark.parametrize(("name", "end"), [("hanab-live", "stuck"), ("hanabi", None)])
def test_stuck_by_discards(name, end):
    game = ap.load(name, suits=1, hand_size=2)
    state = game.from_text("hands: R1 R5 / R2 R3; discards: R1 R1; hints: 1")
    assert after(state, "discard 0").end == end


def test_stuck_when_the_next_card_is_with_a_seat_that_is_through():
    game = ap.load("hanab-live", suits=1, ranks=3, hand_size=2)
    state = game.from_text("hands: R2 R2 / R3 R1; piles: R1; discards: R1")
    assert not state.done
    assert after(state, "hint +1 3").end == "stuck"


def test_the_shuffle_is_unbiased():
    game = ap.load("hanabi", suits=1, ranks=3, hand_size=1)
    states = map(game.new, range(30_000))
    orders = Counter((*state.hands, state.deck) for state in states)
    assert len(orders) == 60
    assert stats.chisquare(list(orders.values())).pvalue > 0.001


@pytest.mark.parametrize(
    ("about", "told"),
    [
        ("1", "slots 0, 1 and 3 are 1s"),
        ("5", "slot 2 is a 5"),
        ("red", "slots 0 and 2 are red"),
        ("4", "no card is a 4"),
    ],
)
def test_a_hint_reads_as_a_sentence(about, told):
    state = ap.load(players=2, hand_size=4).new(deck="G2 G2 G3 G3  R1 B1 R5 Y1", first=0)
    state.apply_all([f"hint +1 {about}"])
    assert str(state.history[0]) == f"seat 0 tells seat 1 that {told}"
