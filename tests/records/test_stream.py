"""A file reads the same wherever a read splits it, and whatever is written opens."""

import io
import json
import signal
import subprocess
import sys
import time

import pytest
from hypothesis import given, strategies as st

import airparade as ap
from airparade.records.stream import MAX_RECORD
from airparade.storage.state_bytes import MAX_BYTES

RECORD = ap.Record(ap.load("tower", players=3).new(1), ["Zoë", "Jen", "#1 // fan"])
LINE = json.dumps(RECORD.to_dict(), ensure_ascii=False)
GAMES = [LINE, json.dumps(RECORD.to_dict(), indent=1)]
GAPS = ["", "  ", "// a {comment}", "# [another]", "```", "```jsonl", "```JSON", "~~~json", "//"]
GAPS += ["/* a {block}\n comment */"]
DAMAGE = [LINE[:40], '{"a": tru}', "/ x", '{"a": 1 // no', "12345", "``"]


class Trickle:
    def __init__(self, data, cuts):
        ends = sorted({*cuts, len(data)} - {0})
        self.parts = (data[start:end] for start, end in zip([0, *ends], ends, strict=False))

    def read(self, size):
        return next(self.parts, b"")


def outcomes(file):
    found = []
    for record in ap.read_records(file, on_error=lambda error: found.append(str(error))):
        found.append(record)
    return found


@given(
    st.lists(st.sampled_from(GAMES + GAPS + DAMAGE), max_size=5),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.booleans(),
)
def test_no_split_changes_what_is_read(lines, line_end, encoding, ends_its_line):
    data = ("\n".join(lines) + "\n" * ends_its_line).replace("\n", line_end).encode(encoding)
    whole = outcomes(io.BytesIO(data))
    if set(lines) & set(GAMES) and not set(lines) & set(DAMAGE):
        assert whole == [RECORD] * sum(line in GAMES for line in lines)
    for cuts in [range(len(data)), *([cut] for cut in range(len(data)))]:
        assert outcomes(Trickle(data, cuts)) == whole


def test_a_comment_across_the_end_of_a_read():
    assert ap.read_record(io.BytesIO(("\n" * 65_533 + "// comment\n" + LINE).encode())) == RECORD


def test_a_very_long_game_opens(tmp_path):
    game = ap.load("tower", players=20, ring=True, hints=100)
    state = game.new(0)
    while state.turn < 200_000:
        legal = state.legal_actions()
        offers = [action for action in legal if 2 <= action <= 8]
        state.apply(0 if state.passes < 18 and legal[0] == 0 else (offers or legal)[-1])
    ap.Record(state).save(tmp_path / "long.json")
    assert ap.read_record(tmp_path / "long.json").replay() == state
    longest = game.spec.longest_game(game)
    assert longest + 1000 < MAX_BYTES and len("12, ") * longest + 20_000 < MAX_RECORD


def test_whatever_is_written_opens(tmp_path):
    ap.write_records(tmp_path / "none.jsonl", [])
    assert list(ap.read_records(tmp_path / "none.jsonl")) == []
    renamed = ap.Record(RECORD.replay())
    renamed.names = ("x" * 200,) * 3
    with pytest.raises(ap.DamagedData, match="at most 100"):
        renamed.save(tmp_path / "game.json")
    with pytest.raises(TypeError, match=r"Record\(state\)"):
        ap.write_records(tmp_path / "game.json", [RECORD.replay()])
    assert [file.name for file in tmp_path.iterdir()] == ["none.jsonl"]


@pytest.mark.parametrize("sent", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_no_draft_behind(sent, tmp_path):
    command = [sys.executable, "-m", "airparade", "simulate", "--games", "9000000", "--record"]
    with subprocess.Popen(
        [*command, tmp_path / "games.jsonl"],
        preexec_fn=lambda: signal.signal(sent, signal.SIG_DFL),
    ) as run:
        while run.poll() is None and not any(it.stat().st_size for it in tmp_path.iterdir()):
            time.sleep(0.02)
        run.send_signal(sent)
        assert run.wait(60) == -sent
    assert list(tmp_path.iterdir()) == []
