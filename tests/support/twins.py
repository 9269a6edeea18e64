"""The core and the reference, side by side."""

import re

from hypothesis import strategies as st

import airparade as ap
from airparade import reference
from airparade.reference import deduction
from airparade.reference.variants import Table

seeds = st.integers(0, 2**64 - 1)
_FLAGS = ("empty_hints", "discard_at_max_hints", "suit_returns_hint", "keep_score_on_boom")
_FLAGS += ("end_when_stuck", "random_first")


def _loads(setting):
    try:
        ap.load(setting[0], **setting[1])
    except ap.InvalidOption:
        return False
    return True


def parade_settings(suits=6, hand_size=6, players=6, hints=9, always=()):
    numbers = {
        "players": st.integers(2, players),
        "hand_size": st.integers(1, hand_size),
        "suits": st.integers(1, suits),
        "ranks": st.integers(1, 5),
        "hints": st.integers(0, hints),
        "booms": st.integers(1, 4),
    }
    required = {name: numbers.pop(name) for name in always}
    flags = dict.fromkeys(_FLAGS, st.booleans())
    options = st.fixed_dictionaries(required, optional=numbers | flags)
    return st.tuples(st.sampled_from(["air-parade", "hanabi", "hanab-live"]), options).filter(
        _loads
    )


def _selection(cards):
    return ", ".join(f"{_SUITS[place]} {rank}" for place, rank in sorted(cards))


_SUITS = ["red", "mauve", "sand"]
TABLES = {}  # for the reference, by a Variant's JSON


@st.composite
def own_variants(draw, suits=3):
    """Any small deck, with hints that touch any cards."""
    ranks = range(1, draw(st.integers(1, 4)) + 1)
    piles = [
        [rank for rank in draw(st.permutations(ranks)) for _ in range(draw(st.integers(1, 3)))]
        for _ in range(draw(st.integers(1, suits)))
    ]
    cards = st.sets(st.tuples(st.integers(0, len(piles) - 1), st.sampled_from(ranks)))
    table = Table(
        piles,
        {name: draw(cards) for name in _SUITS[: draw(st.integers(1, len(piles)))]},
        {str(rank): draw(cards) for rank in ranks},
        draw(st.booleans()),
        draw(st.booleans()),
        draw(st.just(set()) | st.sets(st.integers(0, len(piles) - 1))),
    )
    variant = ap.Variant(
        "Drawn",
        {name: "".join(map(str, pile)) for name, pile in zip(_SUITS, piles, strict=False)},
        {name: _selection(touched) for name, touched in table.suit_hints.items()},
        {name: _selection(touched) for name, touched in table.rank_hints.items()},
        table.clue_starved,
        table.alternating,
        [_SUITS[place] for place in table.inverted],
    ).to_json()
    TABLES[variant] = table
    return variant


# Each theme is as likely as another, though most names have a special rank.
_THEMES = {}
for _name in ap.variants()[4:]:
    _THEMES.setdefault(re.split("[ -]", _name)[0], []).append(_name)
site_variants = st.sampled_from(list(_THEMES.values())).flatmap(st.sampled_from)
any_variants = site_variants | own_variants()
_HOUSE_RULES = ("card_cycle", "deck_plays", "all_or_nothing")


def unusual_settings(variants=any_variants, hand_size=6, players=6, hints=9):
    """A variant, some of hanab.live's options, or both."""
    numbers = {"players": st.integers(2, players), "hand_size": st.integers(1, hand_size)}
    numbers |= {"hints": st.integers(0, hints), "variant": variants}
    flags = dict.fromkeys(_FLAGS + _HOUSE_RULES, st.booleans())
    options = st.fixed_dictionaries(numbers, optional=flags)
    return st.tuples(st.just("hanab-live"), options).filter(_loads)


def tower_settings(players=20, hints=3):
    options = {
        "players": st.integers(3, players),
        "ring": st.booleans(),
        "hints": st.integers(0, hints),
        "pocket": st.booleans(),
        "rejections": st.none() | st.integers(0, 4),
    }
    return st.tuples(st.just("tower"), st.fixed_dictionaries(options))


any_settings = (
    parade_settings() | tower_settings() | unusual_settings() | unusual_settings(st.just(""))
)
# Small enough for the reference to list every hand.
small_settings = parade_settings(3, 3, always=("suits", "hand_size")) | tower_settings(3)
small_settings |= unusual_settings(hand_size=2) | unusual_settings(own_variants(), hand_size=3)


def new_twins(setting, seed, deck=None, first=None):
    name, options = setting
    state = ap.load(name, **options).new(seed, deck, first)
    if name == "tower":
        return state, reference.Tower(seed, deck, **options)
    if variant := options.get("variant"):
        letters = state.game.options["letters"]
        options = options | {"variant": TABLES.get(variant, variant), "letters": letters}
    return state, reference.Parade(name, seed, deck, first, **options)


def lively_action(state, rng):
    """A move that keeps a game going: a good play if there is one, and seldom a way to end it."""
    legal, size = state.legal_actions(), state.game.hand_size
    if state.game.name == "tower":
        return rng.choice([action for action in legal if action > 1 or not rng.below(8)] or legal)
    hand = state.hands[state.player]
    inverted = state.game.notation.deck.inverted
    plays = [slot if card.suit in inverted else size + slot for slot, card in enumerate(hand)]
    good = [it for it, card in zip(plays, hand, strict=True) if state.playable >> card.identity & 1]
    others = [action for action in legal if action not in plays]
    return rng.choice(good if good and rng.below(4) else others or legal)


@st.composite
def mid_games(draw, settings=any_settings):
    """A state at any turn of a lively game, with the reference at the same turn."""
    seed = draw(seeds)
    state, model = new_twins(draw(settings), seed)
    rng = ap.Rng(seed)
    while not state.done:
        state.apply(lively_action(state, rng))
    state = state.at_turn(rng.below(state.turn + 1))
    for action in state.actions:
        model.apply(action)
    return state, model


def assert_same(state, model):
    game = state.game
    assert state._is_ok() and state.view()._is_ok() and state.view(0)._is_ok()
    assert (state.player, state.done, state.score) == (model.player, model.done, model.score)
    assert state.legal_actions() == model.legal_actions()
    assert state.legal_mask() == sum(1 << action for action in model.legal_actions())
    assert state.hands == tuple(tuple(held.card for held in hand) for hand in model.hands)
    assert state.masks == tuple(
        tuple(game.mask(list(filter(held.could_be, model.identities))) for held in hand)
        for hand in model.hands
    )
    (_assert_same_tower if game.name == "tower" else _assert_same_parade)(state, model)


def _assert_same_parade(state, model):
    assert (state.hints, state.booms) == (model.hints, model.booms)
    assert state.piles == tuple(model.piles.values())
    assert sorted(state.discards) == sorted(model.discards)
    assert (list(state.deck), state.deck_size) == (model.deck, len(model.deck))
    assert state.best_score == deduction.best_score(model)
    for mask, holds in [
        (state.playable, model.is_playable),
        (state.useless, lambda card: deduction.is_useless(model, card)),
        (state.last_copies, lambda card: deduction.is_last_copy(model, card)),
    ]:
        assert list(state.game.cards_in(mask)) == list(filter(holds, model.identities))


def _assert_same_tower(state, model):
    assert (list(state.scores), list(state.hints_left)) == (model.scores, model.hints)
    assert {seat for seat, up in enumerate(state.up) if up} == model.up
    assert (state.barred, state.passes) == (model.barred, model.passes)
    left = None if model.rejections is None else model.rejections - model.rejected
    assert state.rejections_left == state.view().rejections_left == left
    assert state.offer == (model.offer and (model.offer[0], model.offer[2]))
    assert list(state.pocket) == [physical.card for physical in model.pocket]
    assert state.holders == tuple(tuple(one.held_by for one in hand) for hand in model.hands)
