import re
from pathlib import Path

import numpy as np
import pytest

import airparade as ap
from support import every_game, halfway

numba = pytest.importorskip("numba")
import airparade.numba as apn  # noqa: E402
from airparade.numba.calls import FUNCTIONS  # noqa: E402


def test_the_table_is_the_header_s():
    header = Path(ap.get_include(), "airparade.h").read_text()
    assert re.findall(r"^    \w+ \(\*(\w+)\)", header, re.M) == list(FUNCTIONS)
    assert f"AP_POSITION_WORDS {len(apn.new_position()) - 1}" in header


@every_game
def test_each_function_agrees_with_python(game):
    state, rules, seen = halfway(game), apn.rules_of(game), apn.new_position()
    pos, view = apn.load_state(state), state.view(1)
    apn.make_view(rules, pos, 1, seen)
    assert (apn.key(rules, pos), apn.key(rules, seen)) == (state.key(), view.key())
    assert (apn.player(rules, pos), apn.done(rules, pos)) == (state.player, False)
    assert apn.legal_mask(rules, pos) == state.legal_mask()
    assert (apn.card(rules, pos, 0, 1), apn.card(rules, seen, 0, 1)) == (
        state.hands[0][1].identity,
    ) * 2
    assert apn.slot_mask(rules, seen, 1, 2) == view.masks[1][2]
    assert apn.playable(rules, seen) == getattr(view, "playable", 0)
    assert apn.hints_left(rules, seen, 0) == view.hints_left[0]
    out = np.empty(game.observation_size, np.uint8)
    apn.observation(rules, seen, 1, out)
    assert (out == view.observation()).all()

    rng, twin = apn.rng_new(rules, 5), ap.Rng(5)
    assert (apn.rng_next(rules, rng), apn.rng_below(rules, rng, 77)) == (
        twin.next(),
        twin.below(77),
    )
    masks = np.array([1 << card.identity for card in state.hands[1]], np.uint32)
    assert apn.sample(rules, seen, rng, pos, masks)
    assert apn.key(rules, pos) == view.sample(twin, masks=masks).key()
    assert not apn.sample(rules, seen, rng, pos, masks * 0)
    assert not apn.apply(rules, pos, 2**32 + state.legal_actions()[0])


def test_arrays_that_do_not_belong_are_refused():
    game = ap.load()
    rules, state = apn.rules_of(game), game.new(0)
    pos, rng = apn.load_state(state), apn.rng_new(rules, 0)
    for call, message in [
        (lambda: apn.done(rules, apn.new_position()), "empty"),
        (lambda: apn.done(rules, apn.load_state(ap.load("tower").new(0))), "another game"),
        (lambda: apn.done(rules, pos[:9]), "must come from new_position"),
        (lambda: apn.done(pos, pos), "must come from rules_of"),
        (lambda: apn.apply(rules, apn.load_view(state.view()), 0), "a view was given"),
        (lambda: apn.card(rules, pos, 4, 0), "no such seat"),
        (lambda: apn.rng_pick(rules, rng, 0), "empty mask"),
    ]:
        with pytest.raises(ap.AirParadeError, match=message):
            call()


def test_a_policy_s_illegal_action_or_exception_is_reported():
    @apn.policy
    def clumsy(rules, view, rng):
        if apn.player(rules, view) == 1:
            raise ValueError
        return 63

    for first, action in (0, 63), (1, -1):
        with pytest.raises(
            ap.IllegalAction, match=f"seat {first} chose the illegal action {action}"
        ):
            ap.load().new(0, first=first).rollout(clumsy, ap.Rng(0))
