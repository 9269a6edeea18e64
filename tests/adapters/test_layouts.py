import numpy as np
import pytest

import airparade as ap
from airparade.adapters import layouts

HANABI = ap.load("hanabi")


@pytest.mark.parametrize("game", [HANABI, ap.load(players=5, suits=6)], ids=repr)
def test_the_beliefs_are_the_public_v0_of_each_seat(game):
    end = game.new(1).play_out("tips", ap.Rng(0))
    states = ap.States.of(end.at_turn(turn) for turn in range(end.turn + 1))
    obs = states.observations(1)
    floats = layouts.convert(game, obs, "v0")
    knowledge = game.observation_layout["knowledge"]
    assert (floats[:, : knowledge.start] == obs[:, : knowledge.start]).all()
    shape = len(states), game.players, game.hand_size, -1
    cards, bits = floats[:, knowledge].reshape(shape), obs[:, knowledge].reshape(shape)
    kinds = len(game.cards)
    assert (cards[..., kinds:] == bits[..., kinds:]).all()
    for ahead in range(game.players):
        wanted = states.v0((1 + ahead) % game.players, public=True)
        assert cards[:, ahead, :, :kinds] == pytest.approx(wanted, abs=1e-6)


def test_the_longer_layouts_add_a_blank_hand_and_the_last_move():
    states = ap.States.new(HANABI, range(9))
    states.play("tips", ap.Rng(0), 7)
    v0, obl, sad = (layouts.convert(HANABI, states.observations(), it) for it in layouts.NAMES)
    assert [layouts.size(HANABI, name) for name in layouts.NAMES] == [658, 783, 838]
    assert (obl == np.hstack([np.zeros((9, 125)), v0])).all()
    assert (sad == np.hstack([obl, v0[:, 253:308]])).all()


def test_what_has_no_such_layout_is_refused():
    obs = ap.States.new(HANABI, [0]).observations()
    with pytest.raises(ap.InvalidOption, match="layout"):
        layouts.convert(HANABI, obs, "hle")
    with pytest.raises(ap.AirParadeError, match="658"):
        layouts.convert(HANABI, obs[:, 1:], "sad")
    with pytest.raises(ap.AirParadeError, match="out must"):
        layouts.convert(HANABI, obs, "sad", np.empty((1, 658), np.float32))
    with pytest.raises(ap.InvalidOption, match="plain games"):
        layouts.size(ap.load("tower"), "v0")


@pytest.mark.parametrize("entry", [np.uint8(2), np.int8(-1)])
def test_entries_that_are_not_bits_are_refused(entry):
    with pytest.raises(ap.AirParadeError, match="only 0 and 1"):
        layouts.convert(ap.load("hanabi"), np.full((1, 658), entry), "v0")
