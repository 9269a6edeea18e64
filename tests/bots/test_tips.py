"""Each habit of `tips`, in a position of its own."""

import airparade as ap

GAME = ap.load("air-parade", players=2, hand_size=3)


def choice(text, *moves):
    state = GAME.from_text(text)
    state.apply_all(moves)
    action, reason = ap.bot("tips").explain(state.view())
    assert action == ap.bot("tips")(state.view(), ap.Rng(0))
    assert reason.endswith(".") and reason.count(".") == 1
    return GAME.describe(action), reason


def test_a_sure_card_comes_before_a_hint():
    assert choice("hands: G4 R1(1) B3 / Y1 K4 K3")[0] == "play 1"


def test_a_hint_that_touches_one_card_means_play_it():
    move, reason = choice("hands: G4 G3 B3 / Y3 K4 R1", "hint +1 red")
    assert move == "play 2" and "singled" in reason


def test_unless_it_clearly_cannot_be_played():
    assert not choice("hands: G4 G3 B3 / Y3 K4 R5", "hint +1 5")[0].startswith("play")


def test_it_shows_a_play_and_gives_no_misleading_hint():
    assert choice("hands: G4 G3 B3 / Y3 K4 Y1")[0] == "hint +1 1"


def test_an_empty_hint_can_show_a_play():
    assert choice("hands: G4 G3 B3 / R2(R23) B1(B13) Y2; piles: R1; hints: 3")[0] == "hint +1 3"


def test_it_does_not_hint_a_player_who_has_a_play():
    assert choice("hands: G4 G3 B3 / Y1(1) K4 R1")[0].startswith("discard")


def test_it_does_not_hint_a_card_known_to_be_useless():
    move, _ = choice("hands: G4 G3 B3 / R1(R1) R1(R1) B1(B1); piles: R1 B1")
    assert move.startswith("discard")


def test_it_protects_a_last_copy():
    move, reason = choice("hands: G4 G3 B3 / K5 Y4 Y3; hints: 2")
    assert move == "hint +1 5" and "discarding" in reason


def test_it_discards_a_card_with_copies_left_rather_than_play_blind():
    assert choice("hands: K5(5) G3(3) B3 / Y4 Y3 R4; hints: 0")[0] in ("discard 1", "discard 2")
    assert choice("hands: G3 R1(R1) B3 / Y4 Y3 R4; piles: R1; hints: 0")[0] == "discard 1"


def test_in_a_pinch_it_plays_at_good_odds_but_not_on_the_last_boom():
    text = "hands: G4 G1(1) B3 / Y4 Y3 R4; piles: R1; hints: 0"
    assert choice(text)[0] == "play 1"
    assert choice(text + "; booms: 1")[0].startswith("discard")
