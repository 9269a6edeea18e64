import copy
import pickle

import numpy as np
import pytest
from hypothesis import given

import airparade as ap
from airparade.reference import deduction
from support import every_game, finished, halfway
from support.twins import any_settings, lively_action, mid_games, seeds, small_settings


def padded(rows, size, filler):
    return [*rows, *[filler] * (size - len(rows))]


def assert_rows(states, singles):
    game = states.game
    assert list(states) == singles
    for name in "player", "done", "score", *["scores"] * (game.name == "tower"):
        assert np.array_equal(getattr(states, name), [getattr(it, name) for it in singles])
    assert [row.nonzero()[0].tolist() for row in states.legal_masks()] == [
        it.legal_actions() for it in singles
    ]
    assert states.hands.tolist() == [
        [padded([card.identity for card in hand], game.hand_size, 255) for hand in it.hands]
        for it in singles
    ]
    seats = np.arange(len(singles)) % game.players
    for seat, each in (None, [None] * len(singles)), (1, [1] * len(singles)), (seats, seats):
        expected = [it.observation(own) for it, own in zip(singles, each, strict=True)]
        assert np.array_equal(states.observations(seat), expected)
    for options in {}, {"deck_order": False}, {"deck_order": False, "knowledge": False}:
        assert states.keys(**options).tolist() == [it.key(**options) for it in singles]


@given(any_settings, seeds)
def test_states_are_their_single_states(setting, seed):
    game, rng = ap.load(setting[0], **setting[1]), ap.Rng(seed)
    numbers = [rng.next() for _ in range(3)]
    states, singles = ap.States.new(game, numbers), [game.new(number) for number in numbers]
    for _ in range(rng.below(70)):
        actions = [99 if it.done else lively_action(it, rng) for it in singles]
        draws = [None] * 3
        for row, state in enumerate(singles):
            if actions[row] < 2 * game.hand_size and state.chance_outcomes() and not rng.below(4):
                draws[row] = rng.choice(state.deck)
            if not state.done:
                state.apply(actions[row], draw=draws[row])
        states.apply(actions, draws if any(draws) else None)
        if not rng.below(9):
            states = rng.choice([copy.copy, ap.States.of, lambda it: it[:]])(states)
    assert_rows(states, singles)
    assert_rows(states.take([2, 2, -3]), [singles[2], singles[2], singles[0]])
    assert list(pickle.loads(pickle.dumps(states))) == singles


@given(mid_games())
def test_v0_matches_the_reference(twins):
    state, model = twins
    game, seat = state.game, state.turn % state.game.players
    states = ap.States.of([state])
    for public, seats in (False, [seat]), (True, range(game.players)):
        expected = np.zeros((game.hand_size, len(game.cards)))
        unseen = deduction.unseen(model, *seats)
        for slot, held in enumerate(model.hands[seat]):
            known = set(seats) <= getattr(held, "seen_by", set())
            for card in game.cards:
                fits = card == held.card if known else unseen[card] * held.could_be(card)
                expected[slot, card.identity] = fits
            expected[slot] /= expected[slot].sum()
        assert states.v0(seat, public=public)[0] == pytest.approx(expected, abs=1e-6)


@given(mid_games(small_settings), seeds)
def test_marginals_and_resampling_are_the_view_s(twins, seed):
    state = twins[0]
    seat = seed % state.game.players
    states, view = ap.States.of([state, state]), state.view(seat)
    exact = view.marginals()
    assert (states.marginals(seat)[1, : len(exact)] == exact).all()
    rng, twin = ap.Rng(seed), ap.Rng(seed)
    assert list(states.resample(rng, seat)) == [view.sample(twin), view.sample(twin)]
    assert list(view.sample_states(2, rng)) == [view.sample(twin), view.sample(twin)]
    hands = view.sample_hands(3, rng)
    for world, hand in zip(view.states_with(hands, rng), hands, strict=True):
        assert world.view(seat) == view and [card.identity for card in world.hands[seat]] == list(
            hand
        )


def test_big_tower_marginals_fall_back_on_big_integers():
    state = halfway(ap.load("tower", players=16))
    assert (ap.States.of([state]).marginals()[0] == state.view().marginals()).all()


@every_game
def test_bad_input_names_the_row_and_changes_nothing(game):
    states, rng = ap.States.of([finished(game), halfway(game), halfway(game)]), ap.Rng(0)
    before, view = list(states), halfway(game).view()
    good = states.legal_masks().argmax(axis=1)
    for call, message in [
        (lambda: states.apply([0, good[1], 99]), "row 2"),
        (lambda: states.apply([0, 0]), "shape"),
        (lambda: states.apply(good, draw=[None, None, 77]), "row 2"),
        (lambda: states.observations([0, 0, 77]), "row 2"),
        (lambda: states.v0(out=np.zeros(3)), "shape"),
        (lambda: states.take([3]), "no position 3"),
        (lambda: view.states_with([[99] * game.hand_size], rng), "row 0"),
        (lambda: view.sample_states(10**9, rng), "must be from 0 to"),
        (lambda: ap.States.of([before[0], ap.load("hanabi", hints=2).new(0)]), "expected a pos"),
    ]:
        with pytest.raises(ap.AirParadeError, match=message):
            call()
    assert list(states) == before and rng.next() == ap.Rng(0).next()
    with pytest.raises(TypeError, match="by hand"):
        ap.States.__new__(ap.States).observations()


def test_a_huge_unsigned_index_does_not_wrap_round():
    states = ap.States.new(ap.load(), range(3))
    with pytest.raises(ap.AirParadeError, match=f"no position {2**64 - 1} "):
        states.take([2**64 - 1])
