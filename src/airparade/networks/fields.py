"""How a network's first layer splits an observation into fields.

A table holds the sum of the weights for each common value of each field, so the layer adds one row
for a field. A value that is not in the table is added bit by bit. Every sum is taken less that of
the field's usual value, which therefore needs no row at all.

The table starts with each input's weights, and then their negatives. The fields' rows follow.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from airparade._core import load

LARGEST_TABLE = 64_000_000  # bytes
_SUITS = _RANKS = 5
_COPIES = (3, 2, 2, 2, 1)
_MOST_EXCLUDED = 4  # suits and ranks together, in a slot that no hint has touched
_ADDED, _TAKEN, _EARLIER = range(3)
# first_layer.pxi reads these.
_ROW_BITS = 16
_EMPTY = 2**64 - 1
_GOLDEN = 0x9E3779B97F4A7C15
_WORD_BITS = 64
_WIDEST_UNHASHED = 11
_ENTRIES_FOR_A_VALUE = 4
FIELD = np.dtype(
    [
        *((name, np.uint64) for name in ("mask", "usual", "multiplier")),
        *((name, np.int32) for name in ("start", "shift", "first_entry", "first_row")),
    ]
)


class Kind(NamedTuple):
    """The width of a field, and its common values with the usual one first."""

    width: int
    values: tuple[int, ...]


class Layout(NamedTuple):
    fields: NDArray[np.void]  # the cards in sight come last
    card_fields: int
    card_bits: int  # with which an observation starts
    entries: NDArray[np.uint64]  # each kind's hash table of value << 16 | its number
    usual: NDArray[np.bool_]  # by input
    parts: NDArray[np.int32]  # the earlier rows whose sum is each of the fields' rows, in runs
    part_counts: NDArray[np.int32]


def layout_for(inputs: int, row_bytes: int) -> Layout:
    """The fastest whose table is not too large."""
    for layout in _layouts(inputs):
        if (2 * inputs + len(layout.part_counts)) * row_bytes <= LARGEST_TABLE:
            break
    return layout


def _layouts(inputs: int) -> Iterator[Layout]:
    if inputs in _usual_players():
        yield _hanabi_layout(_usual_players()[inputs])
    yield _plain_layout(inputs, 8)
    yield _plain_layout(inputs, 4)


@functools.cache
def _usual_players() -> dict[int, int]:
    return {load("hanabi", players=players).observation_size: players for players in (2, 3, 4, 5)}


@functools.lru_cache(maxsize=16)
def _plain_layout(inputs: int, width: int) -> Layout:
    return _laid_out([], [_any_bits(min(width, inputs - at)) for at in range(0, inputs, width)])


@functools.cache
def _hanabi_layout(players: int) -> Layout:
    """games/parade/notation.py names the sections."""
    game = load("hanabi", players=players)
    slots = game.hand_size
    card = _one_hot(_SUITS * _RANKS)
    pile = _one_hot(_RANKS)
    deck = _level(sum(game.copies) - players * slots)
    table = [
        _any_bits(players),
        deck,
        _joined(pile, pile, pile),
        _joined(pile, pile),
        _joined(_level(game.options["hints"]), _level(game.options["booms"])),
        *[_joined(*map(_level, _COPIES))] * _SUITS,
        _joined(_one_hot(players), _one_hot(4), _one_hot(players)),
        _one_hot(_SUITS + _RANKS),
        _joined(_any_bits(slots), _one_hot(slots)),
        _joined(card, _any_bits(2)),
    ]
    return _laid_out([card] * ((players - 1) * slots), table + [_knowledge()] * (players * slots))


def _any_bits(width: int) -> Kind:
    return Kind(width, tuple(range(1 << width)))


def _one_hot(width: int) -> Kind:
    return Kind(width, (0, *(1 << bit for bit in range(width))))


def _level(width: int) -> Kind:
    return Kind(width, tuple((1 << level) - 1 for level in range(width + 1)))


def _joined(first: Kind, *others: Kind) -> Kind:
    for kind in others:
        pairs = itertools.product(kind.values, first.values)
        first = Kind(
            first.width + kind.width, tuple(high << first.width | low for high, low in pairs)
        )
    return first


def _knowledge() -> Kind:
    """The cards that a slot's hints allow, then the suit and the rank that they have named."""
    cards = _SUITS * _RANKS
    told = [(allowed, 0) for allowed in range(1, 1 << _SUITS)]
    told.sort(key=lambda known: -known[0].bit_count())
    told += [(1 << named, 1 << named) for named in range(_SUITS)]
    values = []
    for (suits, named_suit), (ranks, named_rank) in itertools.product(told, told):
        excluded = _SUITS + _RANKS - suits.bit_count() - ranks.bit_count()
        if named_suit or named_rank or excluded <= _MOST_EXCLUDED:
            allowed = sum(ranks << _RANKS * suit for suit in range(_SUITS) if suits >> suit & 1)
            values.append(allowed | named_suit << cards | named_rank << cards + _SUITS)
    return Kind(cards + _SUITS + _RANKS, (*values, 0))


def _laid_out(cards: Sequence[Kind], others: Sequence[Kind]) -> Layout:
    kinds = [*cards, *others]
    inputs = sum(kind.width for kind in kinds)
    tables = {kind: _hash_table(kind) for kind in set(kinds)}
    sizes = [len(table.entries) for table in tables.values()]
    first_entries = dict(zip(tables, itertools.accumulate(sizes, initial=0), strict=False))
    fields = []
    parts = []
    counts = []
    usual = []
    start = 0
    first_row = 2 * inputs - 1  # the usual value, number 0, has no row
    for kind in kinds:
        table = tables[kind]
        numbers = (1 << kind.width) - 1, kind.values[0], table.multiplier
        fields.append((*numbers, start, table.shift, first_entries[kind], first_row))
        sources, places, own_counts = _recipe(kind)
        parts.append(np.array([start, inputs + start, first_row])[sources] + places)
        counts.append(own_counts)
        usual.append(_bits_of(kind)[0])
        start += kind.width
        first_row += len(own_counts)
    return Layout(
        np.array(fields[len(cards) :] + fields[: len(cards)], FIELD),
        len(cards),
        sum(kind.width for kind in cards),
        np.concatenate([table.entries for table in tables.values()]),
        np.concatenate(usual),
        np.concatenate(parts).astype(np.int32),
        np.concatenate(counts).astype(np.int32),
    )


class _HashTable(NamedTuple):
    entries: NDArray[np.uint64]
    multiplier: int
    shift: int


def _hash_table(kind: Kind) -> _HashTable:
    """A value that finds its place taken moves on to the next, so the table has room at its end."""
    bits = kind.width
    multiplier = 1 << _WORD_BITS - bits
    if bits > _WIDEST_UNHASHED:
        bits = (_ENTRIES_FOR_A_VALUE * len(kind.values)).bit_length()
        multiplier = _GOLDEN
    entries = [_EMPTY] * ((1 << bits) + len(kind.values))
    for number, value in enumerate(kind.values):
        place = value * multiplier % 2**_WORD_BITS >> _WORD_BITS - bits
        entries[entries.index(_EMPTY, place)] = value << _ROW_BITS | number
    return _HashTable(np.array(entries, np.uint64), multiplier, _WORD_BITS - bits)


def _bits_of(kind: Kind) -> NDArray[np.bool_]:
    bits: NDArray[np.bool_] = np.array(kind.values)[:, None] >> np.arange(kind.width) & 1 == 1
    return bits


@functools.cache
def _recipe(kind: Kind) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.intp]]:
    """Each value's row is that of the nearest earlier value, with some weights added and some taken
    away. Gives each part's source, its place there, and their counts."""
    bits = _bits_of(kind)
    found = []
    counts = []
    for number in range(1, len(bits)):
        nearest = int((bits[:number] != bits[number]).sum(axis=1).argmin())
        own: list[tuple[int, Any]] = [
            (_ADDED, bit) for bit in np.flatnonzero(bits[number] & ~bits[nearest])
        ]
        own += [(_TAKEN, bit) for bit in np.flatnonzero(bits[nearest] & ~bits[number])]
        if nearest:
            own.append((_EARLIER, nearest))
        found += own
        counts.append(len(own))
    sources, places = np.array(found, np.intp).T
    return sources, places, np.array(counts, np.intp)
