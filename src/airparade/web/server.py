"""Runs the app under uvicorn."""

import socket
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import uvicorn

from airparade.web.app import create_app


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # uvicorn would wait for ever for a request that is half sent, or a reply that nobody reads.
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await super().shutdown(sockets)


def run(
    listener: socket.socket,
    hosts: Iterable[str],
    bots: Mapping[str, Any] | None = None,
    folder: Path | None = None,
) -> None:
    # Else a reply's second packet waits 40 ms for the first to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    _Server(uvicorn.Config(create_app(hosts, bots, folder), log_level="warning")).run([listener])
