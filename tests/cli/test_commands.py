import json
import os
import pty
import re
import subprocess
import sys

import pytest

import airparade as ap
from support import DATA, finished, python

SITE = DATA / "hanab-live.json"


def test_the_main_job():
    lines = python("-m", "airparade", "simulate", "--games", "1000000").splitlines()
    assert "1,000,000 games" in lines[0] and "±" in lines[1] and "#" in lines[2]
    assert lines[-1].endswith("moves a second")


def test_simulate_as_json(cli):
    flags = "--game hanabi --players 3 --no-empty-hints --bot tips,hat,tips --games 50 --seed 1"
    found = json.loads(cli(f"simulate {flags} --threads 2 --json --compare tips").out)
    wanted = ap.compare(ap.load("hanabi", players=3), ["tips", "hat", "tips"], "tips", 50, 1)
    assert (found["mean"], found["stderr"]) == (wanted.policy.mean, wanted.policy.stderr)
    assert (found["games"], found["difference"]) == (50, wanted.difference)
    assert "by seat" in cli("simulate --game tower --ring --bot search --rollouts 9 --games 1").out


def test_a_long_run_at_a_terminal_shows_progress():
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "airparade", "simulate", "--bot", "hat", "--games", "9000000"]
    with subprocess.Popen(command, stderr=terminal, env={**os.environ, "TERM": "xterm"}) as child:
        os.close(terminal)
        shown = b""
        try:
            while b"playing" not in shown:
                shown += os.read(screen, 1000)
        finally:
            child.kill()
            os.close(screen)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("simulate --players 9", "players must be from 2 to 6"),
        ("simulate --playrs 3", "--players"),
        ("simulate --games many", "not a valid integer"),
        ("simulate --bot hats", "did you mean 'hat'"),
        ("simulate --ring", "unknown air-parade option"),
        ("simulate --record /no/such/folder/file", "cannot write"),
        ("simulat", "simulat"),
        ("solve --deck R5,R5", "2 copies of R5"),
        ("solve --turn 3", "needs a record"),
        ("replay no-such-file", "no-such-file: No such file"),
        ("replay", "holds no game"),
        ("play --bot tips,hat", "name one bot, or 3"),
        ("bench nothing", "no row"),
        ("serve --port 70000", "70000"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(cli, line, cause):
    out, err = cli(line, status=2)
    assert not out and cause in err and err.count("\n") == 1


def test_solve(cli):
    found = json.loads(cli("solve --game hanabi --seed 3 --json").out)
    state = ap.load("hanabi").new(3)
    state.apply_all(found["moves"])
    assert (found["score"], found["proven"]) == (state.score, True)
    assert cli("solve --game tower --players 3 --deck AABBBACCC").out.endswith("13 (proven)\n")
    assert "best score" in cli("solve --turn 50", SITE).out


@pytest.mark.slow
def test_bench(cli, tmp_path):
    pytest.importorskip("pyspiel"), pytest.importorskip("matplotlib")
    flags = "bench --seconds 0 clone --chart"
    rows = json.loads(cli(flags, tmp_path / "chart.svg", "--json").out)["rows"]
    assert [row["ratio"] > 0 for row in rows] == [True, True]
    assert (tmp_path / "chart.svg").read_text().startswith("<?xml")


def test_bench_without_peers(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    assert cli("bench --seconds 0 marginals").out.splitlines()[3].split()[-2:] == ["-", "-"]


def test_replay(cli):
    record = ap.read_record(SITE)
    end = record.replay()
    assert f"{end.turn}. {end.last_move.tell(record.names)}" in cli("replay", SITE).out
    found = json.loads(cli("replay --json", stdin=SITE.read_bytes()).out)
    facts = [found[key] for key in ("score", "cards_played", "turns", "hints", "booms", "done")]
    assert facts == [end.score, sum(end.piles), end.turn, end.hints, end.booms, True]
    seen = cli("replay --turn 9 --seat jen", SITE).out
    assert record.replay(9).view(1).show(record.names) in seen and "playable" in seen
    assert "the best falls from 25 to 24" in cli("replay --review --seconds 0.5", SITE).out
    assert json.loads(cli("replay --to hanab-live", SITE).out) == json.loads(SITE.read_text())
    assert "turn must be" in cli("replay --turn 999", SITE, status=2).err


def test_replay_goes_through_folders_and_past_bad_games(cli, tmp_path):
    (tmp_path / "a.JSON").write_text(SITE.read_text()[:500])
    (tmp_path / "notes.txt").write_text("not a game")
    (tmp_path / "more").mkdir()
    cli("simulate --game tower --games 3 --record", tmp_path / "more" / "b.jsonl")
    out, err = cli("replay --json", tmp_path, SITE, status=2)
    assert [json.loads(line)["index"] for line in out.splitlines()] == [1, 2, 3, 1]
    assert err.count("\n") == 1 and "a.JSON, game 1: the JSON is cut off" in err
    cli("replay --to airparade -o", tmp_path / "notes.txt", tmp_path, status=2)
    assert (tmp_path / "notes.txt").read_text() == "not a game"


def test_names_are_shown_as_text(cli):
    names = ["\x1b[2J\x9b", "[bold]b[/] :smile:", "\ud800\n"]
    record = ap.Record(ap.read_record(SITE).replay(), names).to_json().encode()
    out = cli("replay --turn 5 --seat 0", stdin=record).out
    assert out.replace("\n", "").isprintable() and "\\x1b[2J" in out and names[1] in out


def test_play_with_typed_moves(cli, tmp_path):
    typed = ["HINT Jen Blue", "history", "undo", "overlay", "overlay sue", "overlay deck", "dance"]
    typed += ["hint you 1", "", "Play 2", f"save {tmp_path / 'game.json'}", "quit"]
    out = cli("play --seed 1", stdin="\n".join(typed).encode()).out
    for shown in "You tell Jen that", "% playable", "Sue, slot 3:", "deck: ", "not an action":
        assert shown in out
    moves = ap.read_record(tmp_path / "game.json").replay().history
    assert [(move.kind, move.slot) for move in moves if move.player == 0] == [("play", 2)]


@pytest.mark.parametrize("name", ["hanabi", "tower"])
def test_play_a_whole_game(cli, name):
    game = ap.load(name)
    end = finished(game, 5, game.spec.defaults.partner_bot)
    typed = [game.describe(move.action) for move in end.history if move.player == 1]
    text = "\n".join(typed).replace("left", "Terry").replace("right", "Jen").replace("+1", "Terry")
    out = cli(f"play --game {name} --seed 5 --seat 1", stdin=text.encode()).out
    assert f"Game over: score {end.score}" in out


def test_variants_and_links(cli, tmp_path):
    assert cli("variants ambiguous mix").out == "Ambiguous Mix\nAmbiguous & Dual-Color Mix\n"
    file, name = tmp_path / "games.jsonl", "Black (6 Suits)"
    cli("simulate --game hanab-live --bot tips --games 2 --variant", name, "--record", file)
    links = cli("replay --to link", file).out
    shown = [json.loads(line) for line in cli("replay --json", *links.split()).out.splitlines()]
    assert [it["score"] for it in shown] == [it.replay().score for it in ap.read_records(file)]
    assert name in cli("replay", stdin=links.encode()).out
    assert "--variant" in cli("replay", links.split()[0] + "999", status=2).err
    assert "plays only plain" in cli("simulate --bot piers --variant", name, status=2).err


def test_a_long_run_says_first_which_games_the_site_cannot_show(cli, tmp_path):
    line = "simulate --games 200 --bot hat --record"
    assert "all 8 hint tokens" in cli(line, tmp_path / "games.jsonl").err
    assert not cli(line, tmp_path / "games.jsonl", "--game", "hanab-live").err


def test_the_terminal_shows_only_a_certainty_as_0_or_100_percent(monkeypatch):
    from airparade.cli.screen import hand_overlays

    view = ap.load(hand_size=3).new(0).view()
    chances = [0.001, 0.999, 1]
    monkeypatch.setattr(type(view.game.spec), "chances_to_play", lambda *_: chances)
    shown = [re.search(r"\d+%", line)[0] for line in hand_overlays(view, view.seat, None)]
    assert shown == ["1%", "99%", "100%"]
