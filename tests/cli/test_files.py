"""The commands lose no file, and read the files that people have."""

import json

import pytest

import airparade as ap
from support import finished

RECORD = ap.Record(finished(ap.load("hanab-live")))


@pytest.mark.parametrize(
    "command", ["dataset", "replay --to link", "replay --to airparade --turn 3"]
)
def test_an_input_is_not_written_over(cli, tmp_path, command):
    file = tmp_path / "games.jsonl"
    RECORD.save(file)
    (tmp_path / "alias").symlink_to(file)
    for source, output in (file, file), (tmp_path, file), (file, tmp_path / "alias"):
        assert "is an input" in cli(command, source, "-o", output, status=2).err
    assert ap.read_record(file) == RECORD == ap.read_record(tmp_path)


def test_a_bad_path_is_found_before_the_run(cli, tmp_path):
    pytest.importorskip("matplotlib")
    (tmp_path / "folder.png").mkdir()
    for line in "simulate --bot search --worst 1 --record", "cross-play search --heat-map":
        for path in tmp_path / "missing" / "a.png", tmp_path / "folder.png":
            assert "cannot write" in cli(line, path, "--games", 10**6, status=2).err


def test_a_heat_map_appears_whole_or_not_at_all(tmp_path, monkeypatch):
    figure = pytest.importorskip("matplotlib.figure")

    def fail_midway(self, file, **options):
        (file if hasattr(file, "write") else open(file, "wb")).write(b"half")  # noqa: SIM115
        raise KeyboardInterrupt

    monkeypatch.setattr(figure.Figure, "savefig", fail_midway)
    with pytest.raises(KeyboardInterrupt):
        ap.cross_play(ap.load(), ["tips"], 4).heat_map(tmp_path / "table.png")
    assert list(tmp_path.iterdir()) == []


def test_a_variant_a_position_and_parameters_come_from_files(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    variant = ap.Variant("Sunset", {"red": "1123", "dusk": "3321", "blue": "1123"})
    text = json.dumps(json.loads(variant.to_json()), sort_keys=True, indent=1)
    (tmp_path / "sunset.json").write_text(f"// ours\n/* really */\n{text}", "utf-16")
    game = ap.load("hanabi", variant=variant, hand_size=2)
    (tmp_path / "start.txt").write_text(game.new(1).to_text() + "\r\n", "utf-8-sig")
    flags = "--game hanabi --variant sunset.json --hand-size 2 --json"
    solved = json.loads(cli(f"solve --position start.txt {flags}").out)
    assert tuple(solved["actions"]) == ap.solve(game.from_text(game.new(1).to_text())).actions
    assert "missing.json" in cli("solve --variant missing.json", status=2).err
    (tmp_path / "empty.json").touch()
    assert "is empty" in cli("solve --variant empty.json", status=2).err

    (tmp_path / "tuned.json").write_text(json.dumps({"stall": 3.0, "haste": 2.0}))
    row = json.loads(cli("simulate --bot tips?parameters=tuned.json&haste=1 --games 99 --json").out)
    assert row["mean"] == ap.simulate(ap.load(), ap.bot("tips", stall=3, haste=1), 99).mean


def test_every_command_takes_a_link_s_variant(cli, tmp_path):
    link = ap.Record(finished(ap.load("hanab-live", variant="Pink (5 Suits)"))).to_link() + "00"
    for command in "replay", "solve", f"dataset -o {tmp_path}/data.npz":
        assert "--variant" in cli(command, link, status=2).err
        cli(command, link, "--variant", "Pink (5 Suits)")


DECORATED = """
import functools
def plain(function):
    def wrapper(*args, **options):
        return function(*args, **options)
    return wrapper
def with_a_model(function):
    @functools.wraps(function)
    def wrapper(view, rng):
        return function(-1, view, rng)
    return wrapper
@plain
@plain
def bare(view, rng):
    return view.legal_actions()[-1]
@with_a_model
def injected(model, view, rng):
    return view.legal_actions()[model]
@plain
def make():
    return bare
@functools.cache
def cached():
    return bare
"""


@pytest.mark.parametrize("name", ["bare", "injected", "make", "cached"])
def test_a_bot_may_have_a_decorator(cli, tmp_path, name):
    (tmp_path / "decorated.py").write_text(DECORATED)
    row = json.loads(cli("simulate --games 5 --json --bot", f"{tmp_path}/decorated.py:{name}").out)
    assert row["moves"] == ap.simulate(ap.load(), lambda view, _: view.legal_actions()[-1], 5).moves


def test_a_review_gives_a_bot_s_reason_or_says_why_it_cannot(cli, tmp_path):
    ends = (finished(ap.load("hanabi"), seed, "expert") for seed in range(99))
    ap.Record(next(end for end in ends if end.score < 22)).save(tmp_path / "game.json")

    def slips(bot):
        return json.loads(cli("replay --review --json --bot", bot, tmp_path).out)["review"]

    assert slips("expert") and all(it["reason"].endswith(".") for it in slips("expert"))
    assert {it["no_reason"] for it in slips("hat")} == {"hat gives no reasons"}
    assert "hat gives no reasons" in cli("replay --review --bot hat", tmp_path).out
