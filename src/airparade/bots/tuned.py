"""The weights that `tune` has found for the bots."""

import json
from importlib import resources


def tuned_weights(package: str, file_name: str) -> dict[str, float]:
    return dict(json.loads(resources.files(package).joinpath(file_name).read_text("utf-8")))
