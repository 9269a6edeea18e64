import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from scipy import stats

import airparade as ap
from support import halfway
from support.twins import lively_action, mid_games, seeds

DRAWS = 6000


def fits(weights, hands):
    """A chi-square test of drawn hands against exact weights. Rare hands are pooled."""
    seen, total = Counter(map(tuple, hands)), sum(weights.values())
    if not set(seen) <= set(weights):
        return False
    bins, count, share = [], 0, 0.0
    for hand, weight in weights.items():
        count, share = count + seen[hand], share + len(hands) * weight / total
        if share >= 10:
            bins.append([count, share])
            count, share = 0, 0.0
    bins[-1] = [bins[-1][0] + count, bins[-1][1] + share]
    assert len(bins) > 1
    return stats.chisquare(*np.array(bins).T).pvalue > 0.001


def assert_uniform(view, masks=None):
    weights, rng, cards = dict(view.hands(masks)), ap.Rng(1), view.game.cards
    rows = view.sample_hands(DRAWS, rng, masks=masks)
    assert fits(weights, [[cards[card] for card in row] for row in rows])
    assert fits(weights, [view.sample(rng, masks=masks).hands[view.seat] for _ in range(DRAWS)])


def three_unseen(own, third):
    """Seat 0 holds two of three unseen cards, and everything else is in sight."""
    game = ap.load("air-parade", players=2, hand_size=2)
    rest = Counter(dict(zip(game.cards, game.copies, strict=True)))
    rest -= Counter([*(card[:2] for card in own.split()), third, "K2", "K3"])
    return game.from_text(f"hands: {own} / K2 K3; discards: {' '.join(rest.elements())}").view(0)


def slot_by_slot(view, order):
    """The tempting sampler: each slot in turn takes any card that is left and fits."""
    rng, hands = random.Random(0), []
    while len(hands) < DRAWS:
        pool, hand = list(Counter(view.deck_overlay()).elements()), {}
        for slot in order:
            hand[slot] = rng.choice([c for c in pool if view.masks[0][slot] >> c.identity & 1])
            pool.remove(hand[slot])
        hands.append([hand[0], hand[1]])
    return hands


def test_nested_masks_catch_a_newest_first_sampler():
    view = three_unseen("R5(5) G1", "B5")
    assert view.marginals()[1, view.game.card("G1")] == 1 / 2
    assert_uniform(view)
    assert not fits(dict(view.hands()), slot_by_slot(view, [1, 0]))


def test_crossed_masks_catch_any_slot_by_slot_sampler():
    view = three_unseen("R1(R) B5(5)", "R5")
    assert list(dict(view.hands()).values()) == [1, 1, 1]
    assert_uniform(view)
    assert not fits(dict(view.hands()), slot_by_slot(view, [0, 1]))


@pytest.mark.parametrize("name", ["air-parade", "hanabi", "tower"])
def test_samples_are_uniform_in_real_positions(name):
    game = ap.load(name)
    views = (halfway(game, seed, "random-safe").view(0) for seed in range(20))
    view = next(view for view in views if 20 < len(view.hands()) < 100_000)
    assert_uniform(view)
    rng, hand = ap.Rng(0), view.sample(ap.Rng(0)).hands[0]
    assert_uniform(view, [rng.next() | 1 << card.identity for card in hand])


def test_masks_under_which_rejection_seldom_succeeds():
    game = ap.load("hanabi", hand_size=6)
    view = game.new(deck="R1 R1 R1 R2 R2 R3  G1 G1 G1 G2 G2 G3").view(0)
    assert_uniform(view, ["R1 R2", "R1 R5", "R2 R5", "R1 R2", "R1 R5", "R1 R2 R5"])


def test_the_deck_of_a_sample_is_uniform_too():
    view, rng = halfway(ap.load("hanabi"), 3).view(0), ap.Rng(2)
    in_hand = view.marginals().sum(axis=0)
    weights = {(card,): n - in_hand[card] for card, n in view.deck_overlay().items()}
    samples = [view.sample(rng) for _ in range(DRAWS)]
    for place in (0, 5, -1):
        assert fits(weights, [[sample.deck[place]] for sample in samples])


@pytest.mark.parametrize(("players", "hints"), [(5, 12), (6, 8), (6, 16), (20, 1)])
def test_tower_with_many_empty_hints(players, hints):
    """With most types ruled out for most cards, plain rejection gives way to Huber's sampler."""
    game, rng = ap.load("tower", players=players, hints=hints), ap.Rng(players)
    state = game.new(1)
    for _ in range(players * hints):
        told = [card for card in game.cards if card not in state.hands[state.player - 1]]
        state.apply(game.action(f"hint left {rng.choice(told)}") if state.player else 0)
    assert_uniform(state.view(0))


@given(mid_games(), seeds)
def test_a_sample_has_the_same_view_and_plays_on(twins, seed):
    state, rng = twins[0], ap.Rng(seed)
    view, out = state.view(seed % state.game.players), state.game.new(0)
    assert view.sample(ap.Rng(seed), out=out) is out
    assert out == view.sample(rng) == ap.from_bytes(out.to_bytes())
    assert out.view(view.seat) == view
    while not out.done:
        out.apply(lively_action(out, rng))
    assert out.at_turn(0).history == ()


@pytest.mark.parametrize("name", ["hanabi", "tower"])
def test_masks_that_nothing_fits_raise_and_change_nothing(name):
    game = ap.load(name)
    view, out, rng = game.new(0).view(0), game.new(1), ap.Rng(0)
    rare = min(view.deck_overlay(), key=view.deck_overlay().get)
    masks = [[rare]] * game.hand_size
    with pytest.raises(ap.NoHandFits):
        view.sample(rng, out=out, masks=masks)
    with pytest.raises(ap.NoHandFits):
        view.sample_hands(10**6, rng, masks=masks)
    assert out == game.new(1) and rng.next() == ap.Rng(0).next()
