"""Suits whose plays and discards swap their effects."""

import json

import pytest

import airparade as ap
from support import DATA, finished

ORANGE = ap.load("hanab-live", variant="Orange (5 Suits)")


def after(top, *moves):
    state = ORANGE.new(deck=top)
    state.apply_all(moves)
    return state


def test_a_discard_goes_to_the_pile_and_a_play_to_the_discards():
    fitting, early = after(["O1"], "discard 0"), after(["O2"], "discard 0")
    assert (fitting.score, fitting.booms, fitting.discards) == (1, 3, ())
    assert (early.score, early.booms, early.discards) == (0, 2, ("O2",))
    deal = ["R1", "R1", "R1", "R2", "R2", "O1"]
    dropped = after(deal, "hint +1 orange", "play 0")
    assert (dropped.score, dropped.booms, dropped.hints, dropped.discards) == (0, 3, 8, ("O1",))


@pytest.mark.parametrize(("card", "move"), [("R1", "discard 0"), ("O1", "play 0")])
def test_a_card_may_be_dropped_with_eight_tokens_and_wins_none(card, move):
    state = after([card], move)
    assert (state.hints, state.discards) == (8, (card,))


def test_an_export_holds_what_became_of_the_card():
    state = after(["O1", "R1", "R1", "R1", "R2", "O2"], "discard 0", "play 0")
    with pytest.warns(UserWarning, match="unfinished"):
        exported = ap.Record(state).to_dict("hanab-live")
    assert [(it["type"], it["target"]) for it in exported["actions"][:2]] == [(0, 0), (1, 5)]


@pytest.mark.parametrize("seed", range(5))
def test_a_whole_game_comes_back_from_an_export(seed, tmp_path):
    game = ap.load("hanab-live", variant="Pink & Orange (5 Suits)", deck_plays=True)
    end = finished(game, seed, "tips")
    (tmp_path / "game.json").write_text(ap.Record(end).to_json("hanab-live"))
    [record] = ap.read_records(tmp_path / "game.json")
    assert record.actions == end.actions


def test_the_deck_s_last_card_can_be_discarded_onto_its_pile():
    short = ap.Variant("Short", {"red": "112", "orange": "112"}, inverted=["orange"])
    game = ap.load("hanabi", variant=short, hand_size=2, deck_plays=True)
    state = game.new(deck=["R1", "R1", "R2", "O2", "O1", "O1"])
    with pytest.raises(ap.IllegalAction, match="last card can be discarded"):
        state.apply(game.action("discard deck"))
    state.apply_all(["play 0", "discard deck"])
    assert state.piles == (1, 1)


def test_tips_knows_which_way_to_move_an_orange_card():
    assert ap.simulate(ORANGE, "tips", 1000, seed=2026).mean > 17


def test_a_variant_s_json_of_version_3_opens_and_is_written_only_if_needed():
    own = ap.Variant("Dusk", ["red", "amber"], inverted=["Amber"])
    stored = (DATA / "variant-v3.json").read_text()
    assert ap.load("hanabi", variant=stored) == ap.load("hanabi", variant=own)
    assert json.loads(own.to_json())["version"] == 3
    assert json.loads(ap.Variant("Dusk", ["red"]).to_json())["version"] == 2
    with pytest.raises(ap.InvalidOption, match="did you mean 'amber'"):
        ap.Variant("Dusk", ["red", "amber"], inverted=["ambre"])
