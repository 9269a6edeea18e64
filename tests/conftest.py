import io
import os
import sys

import pytest
from hypothesis import HealthCheck, Phase, settings

from airparade.cli import run

pytest.register_assert_rewrite("support")

# Seeded and quick by default. HYPOTHESIS_PROFILE=thorough explores anew, for longer.
_ALWAYS = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=80, derandomize=True, **_ALWAYS)
settings.register_profile("thorough", max_examples=500, **_ALWAYS)
# For mutate.py, which needs only the verdict: shrinking a whole game takes minutes.
settings.register_profile(
    "verdict", settings.get_profile("quick"), phases=[Phase.explicit, Phase.generate]
)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(scope="session", autouse=True)
def own_settings_folder(tmp_path_factory):
    """A served table keeps its games there."""
    os.environ["XDG_CONFIG_HOME"] = str(tmp_path_factory.mktemp("settings"))


@pytest.fixture
def cli(capsys, monkeypatch):
    def call(line, *more, stdin=b"", status=0):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin), "utf-8"))
        assert run([*line.split(), *map(str, more)]) == status
        return capsys.readouterr()

    return call
