"""The commands lose no file, and read the files that people have."""

import json

import pytest

import airparade as ap
from support import DATA, finished

RECORD = ap.Record(finished(ap.load("hanab-live")))


@pytest.mark.parametrize("command", ["dataset", "replay --to link", "replay --to airparade --turn 3"])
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
