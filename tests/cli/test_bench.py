import json

import pytest

from airparade.bench.comparing import change_of
from airparade.bench.rows import HEADLINE, ROWS
from support import DATA

ROW = "expert, hanabi"


def test_the_headline_leads_and_each_of_its_rows_has_a_peer_or_a_limit(cli):
    assert cli("bench --list").out.splitlines()[: len(HEADLINE)] == list(HEADLINE)
    assert cli("bench --list --quick").out.splitlines() == list(HEADLINE)
    assert all(row.against_work for row in ROWS[: len(HEADLINE)])


def test_rows_are_chosen_by_name(cli):
    assert cli("bench --list", "BATCH of 1,024").out == "Batch of 1,024\n"
    assert len(json.loads(cli("bench --list --json clone marginals").out)) == 4


def test_a_change_must_be_clear_of_both_runs_spread():
    before = [95, 100, 105]
    assert change_of([190, 200, 210], before) == {"change": 1, "beyond_noise": True}
    assert not change_of([100, 200, 210], before)["beyond_noise"]
    assert not change_of([106, 107, 108], before)["beyond_noise"]
    assert change_of([], before) is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_run_is_compared_with_a_saved_one(cli, tmp_path, encoding):
    path = tmp_path / "run.json"
    cli("bench --seconds 0 --save", path, ROW)
    run = json.loads(path.read_text())
    run["rows"][0]["rounds"] = [rate * 10**6 for rate in run["rows"][0]["rounds"]]
    path.write_text(json.dumps(run), encoding)
    *_, changed, added = cli("bench --seconds 0 --compare", path, ROW, "tips").out.splitlines()
    assert "SLOWER" in changed and "not measured in both" in added


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_run_opens(cli, version):
    file = DATA / f"bench-v{version}.json"
    (row,) = json.loads(cli("bench --seconds 0 --json --compare", file, ROW).out)["rows"]
    (stored,) = json.loads(file.read_text())["rows"]
    assert row["compared"]["change"] == pytest.approx(row["rate"] / stored["rate"] - 1)


@pytest.mark.parametrize("content", ["", "[]", '{"rows": [{"name": []}]}', "[" * 100_000], ids=len)
def test_another_file_is_refused_before_the_run(cli, tmp_path, content):
    (tmp_path / "run.json").write_text(content)
    refused = cli("bench --compare", tmp_path / "run.json", status=2)
    assert "is not a run" in refused.err and refused.out == ""


def test_runs_of_other_lengths_are_not_compared(cli, tmp_path):
    file = tmp_path / "run.json"
    cli("bench expert --seconds 0.01 --save", file)
    assert (
        "--seconds 0.01, not 0.02"
        in cli("bench expert --seconds 0.02 --compare", file, status=2).err
    )
    assert json.loads(cli("bench expert --json --compare", file).out)["seconds"] == 0.01
