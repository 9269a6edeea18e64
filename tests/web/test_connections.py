import re
import signal
import socket
import subprocess
import sys
import time

import pytest

pytest.importorskip("uvicorn")
HALF_AN_UPLOAD = (
    b"POST /api/records HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\n"
    b"Content-Length: 999\r\n\r\n{"
)


def test_half_an_upload_neither_holds_the_server_up_nor_prints_a_traceback():
    command, pipe = [sys.executable, "-m", "airparade", "serve", "--port", "0"], subprocess.PIPE
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True) as server:
        try:
            address = "127.0.0.1", int(re.search(r":(\d+)/", server.stdout.readline())[1])
            with (
                socket.create_connection(address) as kept,
                socket.create_connection(address) as cut,
            ):
                for connection in kept, cut:
                    connection.sendall(HALF_AN_UPLOAD)
                    assert b"100 Continue" in connection.recv(999)
                cut.close()
                server.send_signal(signal.SIGTERM)
                assert server.communicate(timeout=30)[1] == ""
        finally:
            server.kill()


def test_replies_do_not_wait_for_an_acknowledgement(monkeypatch):
    from airparade.web import server

    monkeypatch.setattr(server._Server, "run", lambda self, sockets: None)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server.run(listener, [])
        with socket.create_connection(listener.getsockname()), listener.accept()[0] as accepted:
            assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_abandoned_searches_stop_and_so_does_a_busy_server():
    body = b'{"preset": "hanabi", "bots": ["search?rollouts=9999999", "tips"]}'
    watch = b"POST /api/watch HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s"
    quick = b'{"preset": "hanabi"}'
    command = [sys.executable, "-m", "airparade", "serve", "--port", "0"]
    command += ["--bot", "search?rollouts=9999999"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as server:
        try:
            address = "127.0.0.1", int(re.search(r":(\d+)/", server.stdout.readline())[1])
            searches = [socket.create_connection(address) for _ in range(5)]
            for connection in searches:
                connection.sendall(watch % (len(body), body))
            time.sleep(1)
            for connection in searches[1:]:
                connection.close()
            with socket.create_connection(address, timeout=30) as later, searches[0]:
                later.sendall(watch % (len(quick), quick))
                assert b"201 Created" in later.recv(999)
                server.send_signal(signal.SIGINT)
                assert server.communicate(timeout=30)[1].strip() == "airparade: interrupted"
        finally:
            server.kill()
