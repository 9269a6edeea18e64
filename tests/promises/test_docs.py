import doctest
import re
import shlex

import pytest

import airparade as ap
from airparade.cli import commands
from support import DATA, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.mark.parametrize(
    "page", [it for it in PAGES if ">>>" in it.read_text("utf-8")], ids=lambda page: page.name
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    for module in {
        "embedding": ["numba"],
        "learning": ["gymnasium"],
        "adapters": ["pettingzoo", "pyspiel"],
    }.get(page.stem, []):
        pytest.importorskip(module)
    monkeypatch.chdir(tmp_path)
    failed, tried = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert tried and not failed


@every_page
def test_commands_parse_and_links_lead_somewhere(page):
    text = page.read_text("utf-8")
    for line in re.findall(r"(?:^|&& |`)airparade ([\w-]+ [^`\n]*)", text, re.M):
        name, *arguments = shlex.split(line)
        commands.commands[name].make_context(name, arguments)
    links = re.findall(r"\]\((?!https?:)([^)#]+)", text)
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.slow
def test_the_manual_builds_into_a_site_with_every_public_name(tmp_path):
    build = pytest.importorskip("sphinx.cmd.build")
    assert build.main(["-q", "--fail-on-warning", str(ROOT / "docs"), str(tmp_path)]) == 0
    reference = (tmp_path / "reference.html").read_text("utf-8")
    assert [name for name in ap.__all__ if f'id="airparade.{name}"' not in reference] == []
    assert 'id="airparade.State.legal_actions"' in reference
    for page in PAGES[1:]:  # Sphinx writes its own pages over any that have their names
        assert "<h1>" in (tmp_path / f"{page.stem}.html").read_text("utf-8"), page.name


def layout_table(name, counts):
    layouts = [ap.load(name, players=count).observation_layout for count in counts]
    rows = [["Section", *(f"{count} players" for count in counts)], ["---"] * (len(counts) + 1)]
    rows += [
        [f"`{section}`", *(f"{it[section].start}:{it[section].stop}" for it in layouts)]
        for section in layouts[0]
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


@pytest.mark.parametrize(("name", "counts"), [("hanabi", [2, 3, 4, 5]), ("tower", [3, 4, 8])])
def test_the_observation_tables_are_the_layout_s(name, counts):
    table = layout_table(name, counts)
    assert table in (ROOT / "docs" / "learning.md").read_text("utf-8"), f"paste this in:\n{table}"


def test_the_manual_describes_every_native_name():
    from airparade.engine.fact_table import FACTS

    listed = (DATA / "public-names.txt").read_text().split()
    names = {name.removeprefix("cython:") for name in listed if name.startswith("cython:")}
    described = set(re.findall(r"`(\w+)", (ROOT / "docs" / "native.md").read_text("utf-8")))
    assert names - described - {fact.name for fact in FACTS} == set()


def test_the_manual_s_native_signatures_are_those_of_the_source():
    def plain(text):
        return re.sub(r"\s+", "", re.sub(r"\bu(8|32|64)\b", r"uint\1_t", text))

    source = plain("".join(path.read_text("utf-8") for path in (ROOT / "src").rglob("*.pxd")))
    page = (ROOT / "docs" / "native.md").read_text("utf-8")
    signatures = re.split(r"\n(?! )", "".join(re.findall(r"```cython\n(.*?)```", page, re.S)))
    assert len(signatures) > 60
    assert [line for line in signatures if plain(line) not in source] == []
