"""Opens the pickle of a bot that has options. Pickles name this module."""

from typing import Any

from airparade._objects.pickles import fields_of
from airparade.policy.names import bot


def _unpickle(stored: dict[str, Any]) -> Any:
    fields = fields_of(stored, "Bot")
    return bot(fields["name"], **fields["parameters"])
