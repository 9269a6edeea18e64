import os

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("support")

# Seeded and quick by default. HYPOTHESIS_PROFILE=thorough explores anew, for longer.
_ALWAYS = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=80, derandomize=True, **_ALWAYS)
settings.register_profile("thorough", max_examples=500, **_ALWAYS)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))
