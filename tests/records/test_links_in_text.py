"""Links are found in whatever text holds them."""

import io
import json

import pytest

import airparade as ap
from support import REAL_GAMES, finished

ENDS = [finished(ap.load("hanab-live"), seed) for seed in (1, 2)]
ONE, TWO = (ap.Record(end).to_link() for end in ENDS)
CASES = REAL_GAMES.with_name("cases")


def read(text):
    return [record.replay() for record in ap.read_records(io.StringIO(text))]


@pytest.mark.parametrize(
    "text",
    [
        f"{ONE}\t22\n{TWO} 25\n",
        f"Tuesday's games\n\n{ONE}\nand then\n{TWO}.\nThanks!",
        f"# Games\n- [the first]({ONE})\n- second try: <{TWO}>, at https://example.com",
        f"[one]({ONE})\n## [two]({TWO})",
        f'"game","score"\n"{ONE}",22\n"{TWO}",23\n',
        f"date;game\n2026-01-01;{ONE};22\n2026-01-02;{TWO};7",
        f"1,{ONE},22\n2,{TWO},7",
        f"| 1 | {ONE} |\n| 2 | `{TWO}` |",
        f'<a href="{ONE}#3">one</a><a href="{TWO}">two</a>',
        f"{ONE},{TWO.rpartition('/')[2]}",
        f"# {TWO}\n{ONE}\n// {ONE}\n{TWO}",
        json.dumps([ONE, TWO]).replace("/", "\\/"),
        json.dumps([{"url": ONE, "score": 22}, ap.Record(ENDS[1]).to_dict()], indent=1),
        json.dumps({"games": [ONE, TWO]}),
    ],
    ids=range(14),
)
def test_both_games_are_found(text):
    assert read(text) == ENDS


def test_a_score_after_a_link_is_not_its_variant():
    assert ap.read_record(f"{ONE}\t22").replay() == ENDS[0]
    with pytest.raises(ap.DamagedData, match="damaged"):
        ap.read_record(f"{ONE}-22")


def test_a_link_that_is_cut_off_is_not_passed_over():
    errors = []
    text = io.StringIO(f"Games\n{ONE[:-30]}\nhttps://hanab.live/replay/12\n{TWO}")
    assert len(list(ap.read_records(text, errors.append))) == 1
    assert "cut off" in str(errors[0]) and "no game inside" in str(errors[1])
    with pytest.raises(ap.DamagedData, match="line 1"):
        read("Tuesday's games\nnone today")


@pytest.mark.skipif(not CASES.is_dir(), reason="the sample files are not here")
@pytest.mark.parametrize(
    ("name", "scores"),
    [
        ("link-and-score.tsv", [19]),
        ("links-under-a-title.txt", [19, 23]),
        ("links-in-markdown.md", [19, 23]),
        ("links-in-a-list.json", [19, 23]),
        ("comment-first.json", [19]),
        ("oldest-export.json", [19]),
    ],
)
def test_files_as_people_keep_them(name, scores):
    ends = [record.replay() for record in ap.read_records(CASES / name)]
    assert [(end.score, end.game) for end in ends] == [(it, ap.load("hanab-live")) for it in scores]
