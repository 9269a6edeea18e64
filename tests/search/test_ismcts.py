import runpy

import pytest

import airparade as ap
from support import ROOT


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "rollout", "games"),
    [
        ("air-parade", "random", 40),
        ("tower", "random", 60),
        ("air-parade", "tips", 12),
    ],
)
def test_ismcts_is_as_good_as_its_own_rollouts(name, rollout, games):
    ismcts = ap.bot("ismcts", iterations=300, rollout=rollout)
    comparison = ap.compare(ap.load(name), ismcts, rollout, games)
    assert comparison.difference > (2 if rollout == "random" else 0) * comparison.stderr


@pytest.mark.slow
@pytest.mark.parametrize(("name", "games"), [("air-parade", 12), ("tower", 40)])
def test_the_example_search_beats_random(name, games):
    example = runpy.run_path(ROOT / "examples" / "ismcts.py")["ismcts"]
    result = ap.simulate(ap.load(name), example, games)
    assert result.mean - 2 * result.stderr > ap.simulate(ap.load(name)).mean
