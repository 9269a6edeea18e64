import re
import subprocess
import sys

import pytest


@pytest.fixture(scope="session")
def address():
    pytest.importorskip("uvicorn")
    command = [sys.executable, "-m", "airparade", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
        finally:
            server.kill()
