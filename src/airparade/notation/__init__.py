"""Cards, actions and tables as text. The compiled classes come here for their cold paths."""

from typing import Any

from airparade.notation.base import Notation
from airparade.notation.parade import ParadeNotation
from airparade.notation.tower import TowerNotation


def notation_for(name: str, options: dict[str, Any]) -> Notation:
    return (TowerNotation if name == "tower" else ParadeNotation)(name, options)
