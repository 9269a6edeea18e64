import json

import pytest
from hypothesis import given, strategies as st

import airparade as ap
from airparade.adapters import text
from support import CASES
from support.twins import any_settings, mid_games, seeds

HANABI = ap.load("hanabi")
VIEW = HANABI.new(deck="R1 G1 B1 Y2 Y3  R5 G2 B2 W2 W3").view()


@pytest.mark.parametrize(
    ("reply", "move"),
    [
        ("play 2", "play 2"),
        ("\ufeff  PLAY   Slot 2.\r\n", "play 2"),
        ("I'll play the card in slot #2!", "play 2"),
        ("I could play 0 or play 1.\n\n**Move:** `hint +1 red`", "hint +1 red"),
        ('{"thought": "play 0 is risky", "move": "hint +1 5"}', "hint +1 5"),
        ("Final answer:\n```\nplay 4\n```\nNext turn I may play 0.", "play 4"),
        ("<think>Move: play 0</think> play 3", "play 3"),
        ("Tell player 1 about their 2s", "hint +1 2"),
        ("Give a hint of colour green to seat 1", "hint +1 green"),
        ("hint blue.", "hint +1 blue"),
        ("Don't play 0, play 1 instead", "play 1"),
        ("Perhaps play 0? Or play 1?\nplay 2", "play 2"),
        ("- hint +1 2 (to seat 1)", "hint +1 2"),
        ("Move: play the 1 in slot 0", "play 0"),
        ("Move: play R1 from slot 3 because it fits", "play 3"),
        ("Move: tell seat 1 that slot 1 is green", "hint +1 green"),
        ("Move: tell seat 1 that slots 1, 2 and 3 are 2s", "hint +1 2"),
        ("Move: play 1\nAlternative move: play 3", "play 1"),
        ("Move: hint +1 5 (they will then play slot 1)", "hint +1 5"),
        ("Move: (Reveal player +1 color R)", "hint +1 red"),
        ('{"action_type": "REVEAL_RANK", "rank": 1, "target_offset": 1}', "hint +1 2"),
        ("{'action_type': 'PLAY', 'card_index': 3}", "play 3"),
        ('```json\n{"move": {"type": "hint", "target": 1, "color": "blue"}}\n```', "hint +1 blue"),
    ],
)
def test_a_reply_is_read_kindly(reply, move):
    assert HANABI.describe(text.parse(VIEW, reply)) == move


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ("", "no move"),
        ("7", "no move"),
        ("play 0\nMove: play 9", "no move"),
        ("play the red 1", "no move"),
        ("Move: play the 1", "no move"),
        ("Move: play 0 or 1", "more than one"),
        ("Move: play 0 (or 1)", "more than one"),
        ("Move: hint +1 red 5", "more than one"),
        ("Move: play my newest card\nThen I can play 2.", "no move"),
        ("Move: play the 2nd card", "no move"),
        ("I don't want to play 0", "no move"),
        ("They can play slot 0.", "no move"),
        ("If it is a 1, play 0.", "no move"),
        ("<think>I will play 0", "thinking"),
        ("hint seat 0 red", "no move"),
        ("play 0 or play 1", "more than one move, such as 'play 0' and 'play 1'"),
        ("discard 0", "cannot discard 0: all 8 hint tokens are in hand"),
        ("hint +1 yellow", "seat 1 has no matching card"),
        pytest.param("play 0 " * 30_000, "200,000 characters", id="long"),
    ],
)
def test_a_bad_reply_gets_a_reason(reply, reason):
    with pytest.raises(ap.IllegalAction, match=reason):
        text.parse(VIEW, reply)


@pytest.mark.skipif(not CASES.exists(), reason="the cases are not here")
def test_the_replies_that_a_release_misread():
    state = HANABI.new(deck="R1 Y2 G3 B4 W5 R1 Y1 G2 B3 W4")
    state.apply_all(["hint +1 1"] * 2)
    for case in map(json.loads, (CASES / "replies.jsonl").read_text().splitlines()):
        try:
            move = HANABI.describe(text.parse(state.view(), case["reply"]))
        except ap.IllegalAction:
            move = None
        assert move == case["move"], case["reply"]


def test_tower_s_moves_are_read_by_side_or_by_seat():
    state = ap.load("tower").new(0)
    for reply in "Offer slot 2 to the right", "offer seat 1 card 2":
        assert state.game.describe(text.parse(state.view(), reply)) == "offer right 2"
    for reply, move in ("hint right a B", "hint right B"), ("Move: put my hand down", "down"):
        assert state.game.describe(text.parse(state.view(), reply)) == move
    for reply in "Let me break it down", "I will pass slot 1 on":
        with pytest.raises(ap.IllegalAction, match="no move"):
            text.parse(state.view(), reply)
    with pytest.raises(ap.IllegalAction, match="no neighbour on the left"):
        text.parse(state.view(), "hint left A")


@given(mid_games(any_settings), st.booleans(), seeds)
def test_a_prompt_tells_nothing_hidden_and_its_moves_are_read_back(twins, deductions, seed):
    view = twins[0].view()
    shown = text.prompt(view, deductions)
    assert shown == text.prompt(view.sample(ap.Rng(seed)).view(), deductions)
    assert ("By counting" in shown) <= deductions
    offered = shown.partition("The legal moves are:\n")[2].partition("\n\n")[0].splitlines()
    assert [text.parse(view, f"Move: {line}") for line in offered] == view.legal_actions()
    assert f"one of {view.game.players} players" in text.rules(view.game)


@given(st.text())
def test_any_reply_is_a_legal_move_or_is_refused(reply):
    try:
        assert text.parse(VIEW, reply) in VIEW.legal_actions()
    except ap.IllegalAction as error:
        assert str(error)


def test_the_deductions_count_the_cards():
    state = HANABI.new(deck="R5 G1 B1 Y2 Y3  Y5 G5 B5 W5 W3")
    state.apply_all(["hint +1 5", "hint +1 5"])
    assert "it is one of R5: 0% playable, 0% no longer needed, 100% a last" in text.prompt(
        state.view()
    )
    assert "slot 0: hidden. Hints allow any suit, of rank 5.\n" in text.prompt(state.view(), False)


@pytest.mark.parametrize(
    ("name", "option", "value", "words"),
    [
        ("hanabi", "hints", 5, "with 5 hint tokens"),
        ("hanabi", "empty_hints", True, "may touch no card"),
        ("hanabi", "keep_score_on_boom", True, "the score stands"),
        ("air-parade", "discard_at_max_hints", False, "may not discard"),
        ("air-parade", "suit_returns_hint", True, "Finishing a pile"),
        ("hanabi", "end_when_stuck", True, "no pile's next card"),
        ("hanabi", "card_cycle", True, "becomes your newest"),
        ("hanabi", "deck_plays", True, "play it unseen"),
        ("hanabi", "all_or_nothing", True, "Only a perfect game"),
        ("hanabi", "variant", "Rainbow (3 Suits)", "- red: R1 R2 R3 R4 R5 M1"),
        ("hanabi", "variant", "Reversed (5 Suits)", "P5 P5 P5 P4"),
        ("hanabi", "variant", "Orange (5 Suits)", "For orange cards"),
        ("hanabi", "variant", "Clue Starved (5 Suits)", "half a hint token"),
        ("hanabi", "variant", "Alternating Clues (5 Suits)", "must alternate"),
        ("tower", "ring", True, "two ends are neighbours"),
        ("tower", "pocket", False, "All are dealt"),
        ("tower", "rejections", 2, "After 2 rejections"),
    ],
)
def test_the_rules_follow_the_options(name, option, value, words):
    assert words in text.rules(ap.load(name, **{option: value}))
    assert words not in text.rules(ap.load(name))


def test_a_policy_asks_again_with_the_reason():
    questions = []

    def ask(question):
        questions.append(question)
        return ["discard 0", "hmm", "play 1"][len(questions) - 1]

    assert text.policy(ask)(VIEW, ap.Rng(0)) == HANABI.action("play 1")
    assert questions[0].startswith(text.rules(HANABI)) and "refused" not in questions[0]
    assert "all 8 hint tokens are in hand" in questions[1] and "names no move" in questions[2]


def test_a_model_that_never_answers_raises_or_falls_back():
    with pytest.raises(ap.IllegalAction, match="no reply of 1 had a legal move"):
        ap.simulate(HANABI, text.policy(lambda _: "hmm", retries=0), 1)
    helped = text.policy(lambda _: "hmm", retries=0, fallback=ap.bot("tips"))
    assert ap.simulate(HANABI, helped, 2).mean == ap.simulate(HANABI, "tips", 2).mean


def test_only_a_seat_s_view_is_taken():
    state = HANABI.new(0)
    with pytest.raises(TypeError, match="not State"):
        text.prompt(state)
    with pytest.raises(ap.AirParadeError, match="public"):
        text.prompt(state.public_view())
    with pytest.raises(ap.IllegalAction, match="not your turn"):
        text.parse(state.view(1), "play 0")
    assert "legal moves" not in text.prompt(state.view(1))
