import copy
import itertools
import pickle
import re
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

import airparade as ap
from airparade import reference
from airparade.reference import deduction
from support.twins import (
    any_settings,
    assert_same,
    lively_action,
    mid_games,
    new_twins,
    parade_settings,
    seeds,
    tower_settings,
    unusual_settings,
)

playing = precondition(lambda machine: not machine.state.done)


class Twins(RuleBasedStateMachine):
    """`models` has the reference at every turn so far."""

    def deal(self, setting, seed, data):
        game = ap.load(setting[0], **setting[1])
        cards = [str(card) for card in game.cards for _ in range(game.copies[card])]
        deck = data.draw(st.permutations(cards))[: data.draw(st.integers(0, len(cards)))]
        seats = st.none() if game.name == "tower" else st.none() | st.integers(0, game.players - 1)
        self.state, model = new_twins(setting, seed, deck, data.draw(seats))
        self.models, self.left_behind = [model], []

    def move(self, action):
        self.state.apply(action)
        assert self.state._is_ok()
        self.models.append(self.models[-1].after(action))

    @playing
    @rule(data=st.data())
    def legal_move(self, data):
        self.move(data.draw(st.sampled_from(self.models[-1].legal_actions())))

    @playing
    @rule(seed=seeds, moves=st.integers(1, 30))
    def lively_moves(self, seed, moves):
        rng = ap.Rng(seed)
        while moves and not self.state.done:
            self.move(lively_action(self.state, rng))
            moves -= 1

    @rule(action=st.integers(-2, 66))
    def any_move(self, action):
        if action in self.models[-1].legal_actions():
            return self.move(action)
        before = self.state.clone()
        with pytest.raises(ap.IllegalAction):
            self.state.apply(action)
        assert self.state == before

    @precondition(lambda machine: len(machine.models) > 1)
    @rule(moves=st.integers(1, 5))
    def undo(self, moves):
        for _ in range(min(moves, len(self.models) - 1)):
            self.state.undo()
            self.models.pop()

    def store_draws(self):
        pass

    @rule(how=st.sampled_from(["clone", "copy", "deepcopy", "copy_from", "bytes", "pickle"]))
    def carry_on_with_a_copy(self, how):
        state, game = self.state, self.state.game
        if how in ("bytes", "pickle"):
            self.store_draws()
        twin = {
            "clone": state.clone,
            "copy": lambda: copy.copy(state),
            "deepcopy": lambda: copy.deepcopy(state),
            "copy_from": lambda: game.new(0),
            "bytes": lambda: game.from_bytes(state.to_bytes()),
            "pickle": lambda: pickle.loads(pickle.dumps(state)),
        }[how]()
        if how == "copy_from":
            twin.copy_from(state)
        assert twin == state and twin.key() == state.key() and twin.history == state.history
        self.left_behind.append((state, state.key()))
        self.state = twin

    @rule()
    def text_round_trip(self):
        twin = self.state.game.from_text(self.state.to_text())
        assert_same(twin, self.models[-1])
        assert twin.key() == self.state.key()

    @invariant()
    def agree(self):
        assert_same(self.state, self.models[-1])
        assert self.state.turn == len(self.models) - 1
        assert all(state.key() == key for state, key in self.left_behind)


class ParadeTwins(Twins):
    @initialize(setting=parade_settings(), seed=seeds, data=st.data())
    def start(self, setting, seed, data):
        self.deal(setting, seed, data)

    @precondition(lambda machine: not machine.state.done and machine.state.deck_size)
    @rule(data=st.data())
    def chosen_draw(self, data):
        model = self.models[-1]
        outcomes = dict(self.state.chance_outcomes())
        assert outcomes == {card: model.deck.count(card) / len(model.deck) for card in model.deck}
        card = data.draw(st.sampled_from(sorted(outcomes)))
        action = data.draw(st.sampled_from(model.legal_actions()[: model.hand_size]))
        self.state.apply(action, draw=card)
        self.models.append(model.after(action, card))

    def store_draws(self):
        """Bytes hold one deck, in which each card lies where it was drawn."""
        for later, earlier in itertools.pairwise(reversed(self.models)):
            earlier.deck[:] = [*(Counter(earlier.deck) - Counter(later.deck)), *later.deck]


class VariantTwins(Twins):
    @initialize(setting=unusual_settings(), seed=seeds, data=st.data())
    def start(self, setting, seed, data):
        self.deal(setting, seed, data)


class TowerTwins(Twins):
    @initialize(setting=tower_settings(), seed=seeds, data=st.data())
    def start(self, setting, seed, data):
        self.deal(setting, seed, data)


TestParade, TestTower = ParadeTwins.TestCase, TowerTwins.TestCase
TestVariant = VariantTwins.TestCase
TestParade.settings = TestTower.settings = TestVariant.settings = settings(stateful_step_count=25)


@given(any_settings, seeds)
def test_whole_games_agree_forwards_and_backwards(setting, seed):
    state, model = new_twins(setting, seed)
    rng, earlier = ap.Rng(seed), []
    while not model.done:
        earlier.append(state.clone())
        action = lively_action(state, rng)
        state.apply(action)
        model.apply(action)
        assert state._is_ok()
        assert (state.legal_actions(), state.score) == (model.legal_actions(), model.score)
    assert_same(state, model)
    while earlier:
        state.undo()
        assert state == earlier.pop() and state._is_ok()


@given(mid_games(parade_settings() | unusual_settings()))
def test_pace_and_efficiency_agree(twins):
    state, model = twins
    assert state.pace == state.view().pace == deduction.pace(model)
    assert state.efficiency == deduction.efficiency(model)


@pytest.mark.parametrize("name", ["air-parade", "hanabi", "hanab-live"])
def test_strong_games_reach_every_ending(name):
    ends = set()
    for seed in range(36):
        state, model = new_twins((name, {"players": 2 + seed % 5}), seed)
        bot = ["hat", "tips", "random"][seed % 3]
        for action in state.play_out(bot, ap.Rng(seed)).actions:
            state.apply(action)
            model.apply(action)
            assert_same(state, model)
        ends.add(state.end)
    assert ends >= {"perfect", "out of booms", "stuck" if name == "hanab-live" else "out of turns"}


PERFT = [
    (("air-parade", {}), 1, [38, 1444, 54872]),
    (("hanabi", {}), 2, [14, 211, 3541, 55370]),
    (("hanab-live", {"players": 3, "booms": 1, "hints": 1}), 3, [21, 179, 2019, 18077]),
    (
        ("hanabi", {"suits": 1, "ranks": 3, "hand_size": 2, "hints": 2}),
        4,
        [4, 24, 128, 696, 2976, 7992],
    ),
    (("tower", {}), 5, [10, 130, 1729, 16012]),
    (("tower", {"players": 3, "ring": True, "hints": 0}), 6, [8, 37, 237, 1108, 6152]),
]


@pytest.mark.parametrize(("setting", "seed", "counts"), PERFT)
def test_perft(setting, seed, counts):
    state, model = new_twins(setting, seed)
    assert [state.perft(depth) for depth in range(1, len(counts) + 1)] == counts
    assert [reference.perft(model, depth) for depth in range(1, len(counts) + 1)] == counts


def test_the_reference_imports_nothing_of_the_engine():
    for file in Path(reference.__file__).parent.glob("*.py"):
        imported = re.findall(r"^\s*(?:from|import) (airparade\S*)", file.read_text(), re.M)
        assert all(name.startswith("airparade.reference") for name in imported)
