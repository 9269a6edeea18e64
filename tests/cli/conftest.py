import io
import sys

import pytest

from airparade.cli import run


@pytest.fixture
def cli(capsys, monkeypatch):
    def call(line, *more, stdin=b"", status=0):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin), "utf-8"))
        assert run([*line.split(), *map(str, more)]) == status
        return capsys.readouterr()

    return call
