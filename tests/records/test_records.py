import io
import json
import os
import sys
import tracemalloc

import pytest
from hypothesis import given

import airparade as ap
from airparade.reviewing.hindsight import Hindsight
from support import DATA, every_game, finished, python
from support.twins import mid_games

SITE = json.loads((DATA / "hanab-live.json").read_text())
RECORD = ap.Record.from_dict(SITE)


def read(data, **options):
    data = data.encode() if isinstance(data, str) else data
    return list(ap.read_records(io.BytesIO(data), **options))


@given(mid_games())
def test_any_game_or_position_comes_back(twins):
    for state in twins[0], twins[0].game.from_text(twins[0].to_text()):
        assert read(ap.Record(state).to_json())[0].replay() == state


@pytest.mark.parametrize(
    ("options", "site"),
    [
        ({"suits": 3, "letters": "RGB"}, {"variant": "3 Suits"}),
        ({"suits": 4, "hand_size": 4}, {"variant": "4 Suits", "oneLessCard": True}),
        ({"suits": 6, "hand_size": 6}, {"variant": "6 Suits", "oneExtraCard": True}),
        ({"empty_hints": True}, {"variant": "No Variant", "emptyClues": True}),
    ],
)
def test_the_site_s_variants_and_options(options, site):
    end = ap.load("hanab-live", players=3, **options).new(1, first=2).play_out("hat", ap.Rng(0))
    written = ap.Record(end).to_dict("hanab-live")
    assert written["options"] == {**site, "startingPlayer": 2}
    assert ap.Record.from_dict(written).replay() == end


def test_writing_for_the_site():
    state = ap.load("air-parade").new(0, "B1 R1 K1 Y1  R2", first=0)
    state.apply_all(["hint +1 red", "play 0"])
    written = ap.Record(state).to_dict("hanab-live")
    assert [card["suitIndex"] for card in written["deck"][:4]] == [3, 0, 4, 1]
    assert [tuple(entry.values()) for entry in written["actions"]] == [
        (2, 1, 0),
        (0, 4, 0),
        (4, 2, 4),
    ]
    state = state.at_turn(0)
    state.apply(0)
    for refused, message in [
        (state, "do not allow turn 1"),
        (ap.load("tower").new(0), "does not play Tower"),
        (ap.load("hanabi", hints=5).new(0), "hints=5"),
    ]:
        with pytest.raises(ap.AirParadeError, match=message):
            ap.Record(refused).to_dict("hanab-live")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"options": {"variant": "Duck (5 Suits)"}}, "hints that do not say"),
        ({"options": {"variant": "Rainbow (6 Suits)"}}, "50 cards, not 60"),
        ({"options": {"variantID": 999}}, "--variant"),
        ({"options": {"somethingNew": 1}}, "option 'somethingNew'"),
        ({"options": {"emptyClues": "no"}}, "true or false"),
        ({"characters": [{"name": "Fuming"}]}, "detrimentalCharacters"),
        ({"players": ["A"]}, "2 to 6 players"),
        ({"players": ["A", "B", 3]}, "a name must be text"),
        ({"deck": SITE["deck"][:-1]}, "49 cards, not 50"),
        ({"deck": SITE["deck"][:1] * 50}, "50 copies"),
        ({"deck": [{"suitIndex": 5, "rank": 1}]}, "card 1 of the deck"),
        ({"actions": [{"type": 0, "target": 30}]}, "turn 1: seat 0 does not hold card 30"),
        ({"actions": [{"type": 1, "target": 0}]}, "turn 1: cannot discard"),
        ({"actions": [{"type": 3, "target": 0, "value": 1}]}, "cannot give a hint to seat 0"),
        ({"actions": [{"type": 9}]}, "no action of type 9"),
        ({"actions": [{"type": 4}, *SITE["actions"]]}, "the game is over"),
        ({"format": "airparade", "version": 4}, "format version 4"),
    ],
)
def test_refusals_name_the_cause(change, message):
    with pytest.raises(ap.AirParadeError, match=f"game 1: .*{message}"):
        read(json.dumps(SITE | change))


def test_options_that_leave_the_rules_alone():
    options = {
        "timed": True,
        "timeBase": 120,
        "deckPlays": True,
        "allOrNothing": False,
    }
    assert ap.Record.from_dict(SITE | {"options": options, "notes": [[]], "id": 7}) == RECORD


@pytest.mark.parametrize("kind", [4, 5])
def test_a_game_that_ended_early(kind):
    ending = {"type": kind, "target": 1, "value": 4}
    record = ap.Record.from_dict(SITE | {"actions": [*SITE["actions"][:9], ending]})
    assert (record.abandoned, len(record), record.replay().done) == (True, 9, False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("format", ["airparade", "hanab-live"])
def test_files_as_people_save_them(encoding, format):
    data = RECORD.to_dict(format) | {"comment": "é" * 3000}
    line, pretty = (json.dumps(data, indent=n, ensure_ascii=False) for n in (None, 2))
    shouting = json.dumps({key.upper(): value for key, value in data.items()})
    for text in [
        f"\n{line}\n\n  \n" * 30,
        pretty.replace("\n", "\r\n") * 30,
        json.dumps([data] * 30, indent=1),
        json.dumps([data] * 30),
        "// my games\n```json\n" + f"{line}\n" * 30 + "```",
        f"\ufeff{shouting}\n" * 30,
    ]:
        assert read(text.encode(encoding)) == [RECORD] * 30


def test_a_bad_game_does_not_stop_the_rest():
    good, errors = RECORD.to_json(), []
    lines = [good, good[:200], "{}", "7", good[: good.index('"moves"')], good, good[:99]]
    assert read("\n".join(lines), on_error=errors.append) == [RECORD] * 2
    assert [str(error).split(":")[0] for error in errors] == [
        f"the input, game {n}" for n in (2, 3, 4, 5, 7)
    ]
    assert "cut off" in str(errors[0]) and "line 7" in str(errors[-1])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "holds no game"),
        ('{\n# the seats\n"players": []}', "starts with //, unlike the one at line 2"),
        (b'{"a": "\xe9"}', "save it as UTF-8"),
        ("[" + RECORD.to_json(), "no closing bracket"),
        ('{"a": ' + "[" * 40 + "]" * 40 + "}", "32 levels"),
        ('{"a": ' + "[" * 500_000, "32 levels"),
        ('{"a": "' + "x" * 40_000_000, "32,000,000 characters"),
        ('{"a": ' + "9" * 50_000 + "}", "thousands of digits"),
    ],
    ids=range(8),
)
def test_limits_and_damage(text, message):
    with pytest.raises(ap.DamagedData, match=message):
        read(text)


@pytest.mark.slow
def test_memory_stays_flat(tmp_path):
    ap.simulate(ap.load(), "random", 6000, record=tmp_path / "games.jsonl")
    tracemalloc.start()
    try:
        assert sum(1 for _ in ap.read_records(tmp_path / "games.jsonl")) == 6000
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()


@every_game
def test_simulate_records_its_games_in_order(game, tmp_path):
    ap.simulate(game, "random", 80, threads=3, record=tmp_path / "games.jsonl")
    ends = [record.replay() for record in ap.read_records(tmp_path / "games.jsonl")]
    assert [end.turn for end in ends] == ap.simulate(game, "random", 80).turns.tolist()
    with pytest.raises(ap.DamagedData, match="several games"):
        ap.read_record(tmp_path / "games.jsonl")


def test_writing_is_atomic(tmp_path):
    def records():
        yield RECORD
        raise KeyboardInterrupt

    (tmp_path / "games").write_text("before")
    with pytest.raises(KeyboardInterrupt):
        ap.write_records(tmp_path / "games", records())
    assert [file.read_text() for file in tmp_path.iterdir()] == ["before"]
    with pytest.raises(ap.AirParadeError, match="cannot write"):
        RECORD.save(tmp_path / "missing" / "games")


@every_game
def test_arrays_for_imitation(game):
    record = ap.Record(finished(game))
    arrays, fifth = record.arrays(), record.replay(5)
    assert arrays["masks"][range(len(record)), arrays["actions"]].all()
    assert (arrays["observations"][5] == fifth.observation()).all()
    assert arrays["players"][5] == fifth.player
    assert arrays["masks"][5].nonzero()[0].tolist() == fifth.legal_actions()


def test_a_review_finds_the_move_that_cost_a_point():
    state = ap.load("air-parade").new(2, "K5", first=3)
    state.apply_all(["hint +1 5", "discard 0", "hint +1 1"])
    hindsight = Hindsight(ap.Record(state), 1)
    assert hindsight.best == hindsight.bounds == [25, 25, 24, 24]
    assert [hindsight.loss(turn) for turn in range(3)] == [0, 1, 0]


@pytest.mark.skipif(sys.platform != "linux", reason="it reads the peak memory from /proc")
@pytest.mark.skipif("asan" in os.environ.get("LD_PRELOAD", ""), reason="it keeps what is freed")
def test_a_data_set_needs_its_memory_once():
    """tracemalloc would count an array that grows in place twice."""
    script = """
import re, airparade as ap
def peak():
    return 1024 * int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
records = [ap.Record(ap.load("hanabi").new(0).play_out("tips", ap.Rng(0)))]
ap.dataset(records)
before = peak()
arrays = ap.dataset(records * 1000)
print((peak() - before) / sum(array.nbytes for array in arrays.values()))
"""
    assert 0.8 < float(python("-c", script)) < 1.3
