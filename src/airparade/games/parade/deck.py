"""A game's cards and hints, from its checked options: a variant's, or the plain ones."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from typing import Any, NamedTuple

from airparade.games.parade.knowledge import Plan, plan_of
from airparade.games.parade.variant import SUIT_NAMES, Variant, from_json


class Deck(NamedTuple):
    """Identities run through each suit in the order of its pile. A hint is a set of them."""

    suit_names: dict[str, str]  # by letter
    cards: tuple[str, ...]
    copies: tuple[int, ...]
    suit_hints: dict[str, int]
    rank_hints: dict[str, int]
    plan: Plan
    title: str = ""
    half_hints: bool = False
    alternating: bool = False
    inverted: str = ""  # the letters of the suits whose plays and discards swap their effects


def deck_of(options: Mapping[str, Any]) -> Deck:
    if options["variant"]:
        return _of_variant(options["variant"])
    return _plain(options["letters"], options["ranks"])


@functools.lru_cache(maxsize=256)
def variant_of(text: str) -> Variant:
    """From a proper name, or from JSON."""
    from airparade.games.parade.site_variants import site_variant

    return from_json(text) if "{" in text else site_variant(text)


@functools.lru_cache(maxsize=256)
def _of_variant(text: str) -> Deck:
    it = variant_of(text)
    letter_of = dict(zip(it._piles, it._letters, strict=True))
    suit_hints, rank_hints = it._hints
    return Deck(
        {letter: name for name, letter in letter_of.items()},
        tuple(letter_of[suit] + rank for suit, rank in it._cards),
        it._copies,
        suit_hints,
        rank_hints,
        plan_of([*suit_hints.values()], [*rank_hints.values()], len(it._cards)),
        it.name,
        it._half_hints,
        it._alternating,
        "".join(letter_of[suit] for suit in it._inverted),
    )


@functools.lru_cache(maxsize=256)
def _plain(letters: str, ranks: int) -> Deck:
    digits = "12345"[:ranks]
    cards = tuple(letter + digit for letter in letters for digit in digits)
    copies = (3, *[2] * (ranks - 2), 1)[:ranks] * len(letters)
    of_suits, of_ranks = (
        [sum(1 << at for at, card in enumerate(cards) if mark in card) for mark in marks]
        for marks in (letters, digits)
    )
    names = {letter: SUIT_NAMES[letter] for letter in letters}
    return Deck(
        names,
        cards,
        copies,
        dict(zip(names.values(), of_suits, strict=True)),
        dict(zip(digits, of_ranks, strict=True)),
        plan_of(of_suits, of_ranks, len(cards)),
    )
