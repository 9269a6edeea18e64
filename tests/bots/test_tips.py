"""Each habit of `tips` and `companion`, in a position of its own."""

import pytest
from hypothesis import given, strategies as st

import airparade as ap
from support.twins import parade_settings, seeds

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


@pytest.mark.parametrize(
    ("text", "by_tips", "by_companion"),
    [
        ("hands: G4 G1(1) B3 / Y1 Y3 R4; piles: R1", "hint", "play"),
        ("hands: G4 G1(1) B3 / Y1 Y3 R4; piles: R1; booms: 2", "hint", "hint"),
    ],
)
def test_companion_bets_before_it_hints_while_it_has_three_booms(text, by_tips, by_companion):
    view = GAME.from_text(text).view()
    moves = [GAME.describe(ap.bot(name)(view, ap.Rng(0))) for name in ("tips", "companion")]
    assert [move.split()[0] for move in moves] == [by_tips, by_companion]


def test_a_bet_is_forecast_before_the_hint_that_leads_to_it():
    text, bot = "hands: G4 G3 B3 / Y3 G1 B1; piles: R1", ap.bot("companion")
    state, ones = GAME.from_text(text), GAME.action("hint +1 1")
    assert bot.bet(state.view(), 1) is None
    assert bot.reading(state.view(), 1, ones)[0] == [] and bot.bet(state.view(), 1, ones) == 2
    assert bot.bet(state.view(), 1, GAME.action("hint +1 green")) is None  # a sure play is no bet
    assert bot.bet(GAME.from_text(text + "; booms: 1").view(), 1, ones) is None
    state.apply(ones)
    assert GAME.describe(bot(state.view(), ap.Rng(0))) == "play 2"


def test_stall_turns_moves_into_hints_only_as_the_deck_runs_out():
    game, rng = ap.load(), ap.Rng(0)
    ends = [game.new(seed).play_out("companion", rng) for seed in range(30)]
    views = [end.at_turn(turn).view() for end in ends for turn in range(end.turn)]
    stalls, hurries = ap.bot("companion"), ap.bot("companion", stall=0.0)
    changed = [view for view in views if stalls(view, rng) != hurries(view, rng)]
    assert changed and all(view.deck_size < game.players for view in changed)
    assert all(game.describe(stalls(view, rng)).startswith("hint") for view in changed)


@given(parade_settings(), seeds, st.data())
def test_it_moves_legally_with_any_weights(setting, seed, data):
    game, tips = ap.load(setting[0], **setting[1]), ap.bot("tips")
    weight = st.sampled_from([-1e6, -1.0, 0.0, 1.0, 1e6])
    weights = data.draw(st.fixed_dictionaries(dict.fromkeys(tips.parameters, weight)))
    assert game.new(seed).play_out(ap.bot("tips", **weights), ap.Rng(seed)).done
