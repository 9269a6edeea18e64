"""hanab.live's variants, options and links in files."""

import io
import json
import pickle
import warnings

import pytest
from hypothesis import given, strategies as st

import airparade as ap
from airparade.records.links import VARIANT_NUMBERS
from support import DATA, finished
from support.twins import lively_action, seeds, site_variants

SITE = json.loads((DATA / "hanab-live.json").read_text())
RAINBOW = ap.load("hanab-live", variant="Rainbow (6 Suits)", players=3)
SWITCHES = ("card_cycle", "deck_plays", "all_or_nothing", "empty_hints")


def lively_game(game, seed):
    state, rng = game.new(seed), ap.Rng(seed)
    while not state.done:
        state.apply(lively_action(state, rng))
    return state


@given(site_variants, st.integers(2, 6), st.sets(st.sampled_from(SWITCHES)), seeds)
def test_a_variant_comes_back_from_the_site_s_json(variant, players, switches, seed):
    game = ap.load("hanab-live", variant=variant, players=players, **dict.fromkeys(switches, True))
    end = lively_game(game, seed)
    back = ap.Record.from_dict(ap.Record(end).to_dict("hanab-live")).replay()
    assert (back.history, back.hands, back.score) == (end.history, end.hands, end.score)
    assert back.game.options["variant"] == variant


def site_file(variant, front, actions, **options):
    """Two players, and a deck that starts with these (suit, rank)."""
    game = ap.load("hanab-live", variant=variant)
    deck = [
        (card.identity // 5, card.rank) for card in game.cards for _ in range(game.copies[card])
    ]
    for card in front:
        deck.remove(card)
    return {
        "players": ["A", "B"],
        "deck": [{"suitIndex": suit, "rank": rank} for suit, rank in front + deck],
        "actions": [dict(zip(("type", "target", "value"), it, strict=False)) for it in actions],
        "options": {"variant": variant, **options},
    }


FRONT = [(4, 5), (0, 1), (1, 1), (2, 1), (3, 1), (0, 2), (4, 3), (1, 5), (2, 3), (3, 4)]


@pytest.mark.parametrize(
    ("variant", "hint", "about", "touched"),
    [
        ("Rainbow (5 Suits)", (2, 1, 1), "yellow", (1, 2)),
        ("Pink (5 Suits)", (2, 1, 4), "pink", (1,)),
        ("Pink-Ones (5 Suits)", (3, 1, 2), "2", (0,)),
        ("Odds and Evens (5 Suits)", (3, 1, 2), "even", (0, 4)),
        ("Prism (5 Suits)", (2, 1, 2), "green", (1, 3)),
    ],
)
def test_the_site_s_numbers_for_hints(variant, hint, about, touched):
    move = ap.Record.from_dict(site_file(variant, FRONT, [hint])).replay().last_move
    assert (move.about, move.touched) == (about, touched)


def test_a_reversed_suit_starts_with_the_site_s_five():
    state = ap.Record.from_dict(site_file("Reversed (5 Suits)", FRONT, [(0, 0)])).replay()
    assert (state.last_move.card, state.score) == ("P5", 1)


def test_card_cycle_reorders_the_giver_s_hand():
    actions = [(3, 1, 2), (3, 0, 1), (0, 1)]
    state = ap.Record.from_dict(site_file("No Variant", FRONT, actions, cardCycle=True)).replay()
    assert state.at_turn(2).hands == (
        ("R1", "Y1", "G1", "B1", "P5"),
        ("R2", "Y5", "G3", "B4", "P3"),
    )
    assert [move.slot for move in state.history] == [0, 1, 0]


def test_a_deck_play_needs_its_option():
    game = ap.load("hanab-live", deck_plays=True)
    end = finished(game, 2)
    state = next(it for it in ap.Record(end).states() if it.deck_size == 1)
    hands, last = state.hands, state.deck[0]
    state.apply(game.action("play deck"))
    assert (state.hands, state.last_move.card, state.turns_left) == (hands, last, 2)
    data = ap.Record(state, abandoned=True).to_dict("hanab-live")
    assert data["actions"][-2] == {"type": 0, "target": 49, "value": 0}
    assert ap.Record.from_dict(data).replay() == state
    with pytest.raises(ap.IllegalAction, match="without 'deckPlays'"):
        ap.Record.from_dict(data | {"options": {}})


def test_all_or_nothing_goes_on_past_the_last_round():
    game = ap.load("hanab-live", all_or_nothing=True, players=3)
    ends = [finished(game, seed) for seed in range(60)]
    assert {end.score for end in ends} == {0, 25}
    assert any(min(map(len, end.hands)) < 4 for end in ends)


def test_a_speedrun_that_fails_on_its_last_move_scores_nothing():
    game = ap.load("hanab-live")
    for seed in range(3000):
        end = finished(game, seed)
        state = end.at_turn(end.turn - 1)
        fives = [slot for slot, card in enumerate(state.hands[state.player]) if card.rank == 5]
        if state.turns_left == 1 and state.useless.bit_count() == state.score and fives:
            break
    state.apply(fives[0])
    data = ap.Record(state).to_dict("hanab-live")
    assert state.done and not ap.Record.from_dict(data).abandoned
    failed = ap.Record.from_dict(data | {"options": {"speedrun": True}})
    assert failed.abandoned and failed.to_dict("hanab-live")["options"]["speedrun"]


def test_an_export_that_the_site_scores_differently_warns():
    state = ap.load("air-parade").new(0, "B1 B5 G5 R5 Y5 K5 B4 B4 G4 G4 R4 R4 Y4", first=0)
    state.apply_all(["play 0"] * 4)
    with pytest.warns(UserWarning, match="score this game 0, not 1"):
        ap.Record(state).to_dict("hanab-live")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        ap.Record(finished(RAINBOW)).to_dict("hanab-live")


def test_a_rule_at_the_top_of_a_file_is_not_passed_over():
    data = site_file("Rainbow (5 Suits)", FRONT, [])
    top = data.pop("options") | {"cardCycle": True, "firstPlayer": 1}
    state = ap.Record.from_dict(data | top).replay()
    assert state.game == ap.load("hanab-live", variant="Rainbow (5 Suits)", card_cycle=True)
    assert state.player == 1
    with pytest.raises(ap.DamagedData, match="belongs in 'options'"):
        ap.Record.from_dict(ap.Record.from_dict(SITE).to_dict() | {"Variant": "Pink (5 Suits)"})


def test_older_cards_and_comments_inside_a_game():
    data = SITE | {"players": ["http://a", "b /* c */", "d // e"][: len(SITE["players"])]}
    text = json.dumps(data, indent=1).replace("suitIndex", "suit")
    text = text.replace("{\n", '{ // a "card\n').replace("[\n", "[ /* two\nlines */")
    link = ap.Record(finished(RAINBOW)).to_link()
    found = list(ap.read_records(io.StringIO(f"{text}\n{link}\n" * 40)))
    assert found == [ap.Record.from_dict(data), ap.read_record(link)] * 40


def test_a_link_worked_out_by_hand():
    deck = "".join(
        suit * 3 + "".join(chr(ord(suit) + n) for n in (1, 1, 2, 2, 3, 3, 4)) for suit in "afk"
    )
    record = ap.read_record(f"https://hanab.live/replay-json/215{deck},03aapaeb,18")
    assert [str(move) for move in record.replay().history] == [
        "seat 0 plays R1 (slot 0)",
        "seat 1 tells seat 0 that slots 2 and 3 are 2s",
        "seat 0 plays R1 (slot 0): boom!",
    ]


def test_links_in_every_form():
    end = finished(RAINBOW)
    link = ap.Record(end).to_link()
    bare = link.rpartition("/")[2]
    for form in [
        link,
        link.replace(bare, bare.replace("-", "")),
        f"{link},p3v3s12",
        f"{link},p3v3s-my-seed#14",
        f" <{link}#3>\n",
        link.replace(",", "%2C").removeprefix("https://"),
        bare,
    ]:
        assert ap.read_record(form).replay() == end
    for damaged, cause in [
        (link[:-40], "cut off"),
        ("https://hanab.live/replay/1", "no game inside"),
    ]:
        with pytest.raises(ap.DamagedData, match=cause):
            ap.read_record(damaged)


def test_a_link_s_variant():
    assert set(VARIANT_NUMBERS.values()) - set(ap.variants()) == {
        f"Up or Down ({count} Suits)" for count in (5, 6)
    }
    link = ap.Record(finished(RAINBOW)).to_link()
    with pytest.raises(ap.InvalidOption, match=r"number 3000.*--variant"):
        ap.read_record(link + "000")
    assert ap.read_record(link + "000", variant="rainbow (6 suits)").game == RAINBOW
    with pytest.raises(ap.InvalidOption, match="not 'Pink"):
        ap.read_record(link, variant="Pink (6 Suits)")


def test_a_link_turns_the_seats_and_refuses_what_it_cannot_hold():
    end = RAINBOW.new(1, first=2).play_out("tips", ap.Rng(0))
    back = ap.read_record(ap.Record(end).to_link()).replay()
    assert (back.actions, back.score, back.hands[0]) == (end.actions, end.score, end.hands[2])
    with pytest.raises(ap.AirParadeError, match="cannot hold the option 'cardCycle'"):
        ap.Record(finished(ap.load("hanab-live", card_cycle=True))).to_link()


def test_an_export_that_is_read_and_written_again_is_the_same():
    data = ap.Record(finished(RAINBOW).at_turn(9)).to_dict("hanab-live")
    data["actions"][-1] = {"type": 4, "target": 2, "value": 3}
    data["options"] |= {"speedrun": True, "timed": True, "timeBase": 120, "deckPlays": True}
    data |= {"id": 123, "seed": "p3v3s9", "notes": [["chop", ""], [], ["finessed"]]}
    record = ap.Record.from_dict(data)
    stored = ap.Record.from_dict(json.loads(record.to_json())), pickle.loads(pickle.dumps(record))
    for twin in record, *stored:
        assert twin.to_dict("hanab-live") == data
    assert ap.read_record(record.to_link()).site["ending"] == data["actions"][-1]


def test_the_oldest_exports_number_their_actions_otherwise():
    def oldest(action):
        if action["type"] < 2:
            return {"type": action["type"] + 1, "target": action["target"]}
        clue = {"type": 3 - action["type"], "value": action["value"]}
        return {"type": 0, "target": action["target"], "clue": clue}

    game = ap.load("hanab-live")
    opens_with_a_play = game.new(1)
    opens_with_a_play.apply(game.action("play 0"))
    for end in finished(game), opens_with_a_play.play_out("tips", ap.Rng(0)):
        data = json.loads(ap.Record(end).to_json("hanab-live").replace("suitIndex", "suit"))
        data["actions"] = list(map(oldest, data["actions"]))
        assert ap.Record.from_dict(data).replay() == end


def test_a_link_with_a_morphed_card_says_so():
    head, _, rest = ap.Record(finished(RAINBOW)).to_link().partition("/315")
    with pytest.raises(ap.InvalidPosition, match="morphed"):
        ap.read_record(f"{head}/315{'f' if rest[0] == 'a' else 'a'}{rest[1:]}")


def test_a_link_has_no_value_for_a_card_or_a_vote():
    state = ap.load("hanab-live").new(deck="R1 R2 R3 R4 R5 Y1")
    state.apply_all(["hint +1 1", "discard 0", "play 0"])
    data = ap.Record(state, abandoned=True).to_dict("hanab-live")
    data["actions"][-1] = {"type": 5, "target": -1, "value": 10}
    link = ap.Record.from_dict(data).to_link()
    assert link.replace("-", "").split(",")[1] == "05" + "pb" + "bf" + "aa" + "fb"
    assert (ap.read_record(link).replay(), ap.read_record(link).abandoned) == (state, True)


@pytest.mark.parametrize(
    ("typed", "name"),
    [("Six Suits", "6 Suits"), ("Black\u00a0(Five\u00a0Suits)", "Black (5 Suits)")],
)
def test_a_variant_s_name_as_it_is_typed(typed, name, cli):
    game = ap.load("hanab-live", variant=name)
    assert ap.load("hanab-live", variant=typed) == game
    data = ap.Record(game.new(0), abandoned=True).to_dict("hanab-live")
    assert (
        ap.read_record(io.StringIO(json.dumps(data | {"options": {"variant": typed}}))).game == game
    )
    cli("simulate --games 1 --game hanab-live --variant", typed)


def test_a_variant_of_one_s_own_may_have_a_no_break_space():
    assert ap.Variant("My\u00a0own", ["red"]).to_json() == ap.Variant("My own", ["red"]).to_json()
