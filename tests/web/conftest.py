import contextlib
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

DESKTOP = {"width": 1280, "height": 800}


@contextlib.contextmanager
def serving(*options, port=0):
    pytest.importorskip("uvicorn")
    command = [sys.executable, "-m", "airparade", "serve", "--port", str(port), *map(str, options)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
        finally:
            server.kill()


@pytest.fixture(scope="session")
def serve():
    return serving


@pytest.fixture(scope="session")
def address():
    with serving() as found:
        yield found


@pytest.fixture(scope="module")
def browser():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        found = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
        path = next(filter(None, found), driver.chromium.executable_path)
        if not Path(path).exists():
            pytest.skip("Chromium is not installed")
        yield driver.chromium.launch(executable_path=path)


@pytest.fixture
def blank_page(browser):
    """Its script must raise nothing."""
    context = browser.new_context(viewport=DESKTOP, reduced_motion="reduce")
    page, problems = context.new_page(), []
    page.on("pageerror", lambda error: problems.append(str(error)))
    yield page
    context.close()
    assert problems == []


@pytest.fixture
def shaky_page(blank_page, address):
    """A page on which failed requests are expected."""
    blank_page.goto(address)
    blank_page.wait_for_selector(".ap-seat")
    return blank_page


@pytest.fixture
def page(blank_page, address):
    page, problems = blank_page, []
    page.on("console", lambda line: line.type == "error" and problems.append(line.text))
    page.on("request", lambda sent: sent.url.startswith(address) or problems.append(sent.url))
    page.goto(address)
    page.wait_for_selector(".ap-seat")
    yield page
    assert problems == []
