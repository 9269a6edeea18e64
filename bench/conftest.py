import pytest

from airparade.bench.timing import HEADING, format_row

_RATIOS = []


@pytest.fixture
def ratios():
    return _RATIOS


@pytest.hookimpl(trylast=True)
def pytest_terminal_summary(terminalreporter):
    if _RATIOS:
        terminalreporter.write_line("\n".join([HEADING, *map(format_row, _RATIOS)]))
