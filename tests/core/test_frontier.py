"""States as the frontier of a tree: joining, masks, facts, and the memories that go along."""

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import airparade as ap
from support import GAMES, every_game, halfway
from support.policies import every_kind, recurrent

HANABI = ap.load("hanabi")
FACTS = ["turn", "hints", "booms", "piles", "deck_size", "best_score", "hints_left", "up", "passes"]


def mixed(game):
    dealt = ap.States.new(game, range(4))
    dealt.play("random-safe", ap.Rng(0), 3)
    sampled = halfway(game).view().sample_states(3, ap.Rng(0))
    return [dealt, sampled, dealt.resample(ap.Rng(1)), ap.States.new(game, [9]), dealt[:0]]


@every_game
def test_joining_keeps_every_position_and_history(game):
    parts = mixed(game)
    joined = ap.States.of([*parts, halfway(game)])
    wanted = [*(state for part in parts for state in part), halfway(game)]
    assert list(joined) == wanted
    actions = joined.choose("random", ap.Rng(0))
    joined.apply(actions)
    for state, action in zip(wanted, actions, strict=True):
        if not state.done:
            state.apply(action)
    assert list(joined) == wanted
    with pytest.raises(ap.AirParadeError, match="expected a position of"):
        ap.States.of([joined, ap.States.new(ap.load(suits=2), [1])])


@every_game
def test_a_row_outside_where_stays_whatever_its_action(game):
    states = ap.States.new(game, range(4))
    where = np.array([True, False, True, False])
    states.apply(np.where(where, states.choose("random", ap.Rng(0)), -7), where=where)
    assert states.turn.tolist() == [1, 0, 1, 0] and states[1] == game.new(1)
    with pytest.raises((TypeError, ap.AirParadeError), match="where"):
        states.apply([0] * 4, where=where[:3])


@pytest.mark.parametrize("game", [*GAMES, ap.load("tower", rejections=2)], ids=repr)
def test_the_facts_are_those_of_each_state(game):
    end = game.new(1).play_out("random-safe", ap.Rng(0))
    states = ap.States.of([*mixed(game), *map(end.at_turn, range(end.turn + 1))])
    for name in [*FACTS, "turns_left", "offer", "rejections_left"]:
        try:
            wanted = [getattr(state, name) for state in states]
        except ap.NotInGame:
            with pytest.raises(ap.NotInGame):
                getattr(states, name)
            continue
        if name == "rejections_left" and wanted[0] is None:
            assert states.rejections_left is None
            continue
        nothing = (-1, -1) if name == "offer" else -1
        wanted = [nothing if it is None else it for it in wanted]
        assert getattr(states, name).tolist() == np.array(wanted).tolist(), name
    if game.name != "tower":
        counts = [[state.discards.count(card) for card in game.cards] for state in states]
        assert states.discarded.tolist() == counts
    assert states.keys(seat=1).tolist() == [state.view(1).key() for state in states]
    assert states.keys(seat=states.player).tolist() == [state.view().key() for state in states]


def afresh(states):
    return ap.States.of(list(states))


@settings(max_examples=60)
@given(st.integers(0, 4), st.lists(st.integers(0, 7), max_size=14), st.integers(0, 99))
def test_kept_memories_are_those_of_a_replay(kind, steps, seed):
    game = ap.load("hanab-live", suits=3, hand_size=3)
    kinds = [*every_kind(game)[:2], recurrent(game, greedy=True), "hat"]
    policy = kinds[kind] if kind < 4 else kinds[1:3]
    rng = ap.Rng(seed)
    noise = np.random.default_rng(seed)
    states = ap.States.new(game, range(4))
    for step in steps:
        if step == 0:
            states.play(policy, rng, 2)
        elif step == 1:
            states.play("random-safe", rng, 2)
        elif step == 2:
            states.apply(states.choose("random-safe", rng), where=noise.random(4) < 0.6)
        elif step == 3:
            states = states.take(noise.integers(0, 4, 4))
        elif step == 4:
            states = ap.States.of([states[2:], ap.States.new(game, [seed]), states[:1]])
        elif step == 5:
            draws = [state.deck[-1] if state.deck else None for state in states]
            states.apply([game.action("play 0")] * 4, draws)
        elif step == 6:
            states = states.resample(rng)
        else:
            states.choose(policy, rng)
    assert (states.choose(policy, ap.Rng(0)) == afresh(states).choose(policy, ap.Rng(0))).all()
    assert (states.rollout(policy, ap.Rng(0)) == afresh(states).rollout(policy, ap.Rng(0))).all()
    assert states.hidden(kinds[2]) == pytest.approx(afresh(states).hidden(kinds[2]), abs=1e-5)


class Counting:
    """Its state is the number of turns that it has seen. It never plays a card."""

    def __init__(self):
        self.rows = 0
        self.policy = ap.ArrayPolicy(self, hidden=1)

    def __call__(self, obs, mask, hidden):
        self.rows += len(obs)
        return mask * (np.arange(20) // 5 != 1) * 1.0, hidden + 1


def test_a_recurrent_policy_sees_each_move_once():
    counting, rng = Counting(), ap.Rng(0)
    states = ap.States.new(HANABI, range(8))
    for _ in range(20):
        states.play(counting.policy, rng, 1)
        actions = states.choose(counting.policy, rng)
        states = ap.States.of([states[:3], states.take([3, 4, 5, 6, 7])])
        states.apply(actions)
        states.apply(states.choose("random-safe", rng))
    assert (states.hidden(counting.policy) == 60).all()
    assert counting.rows == 60 * 8 * 2


def test_sampled_worlds_replay_the_game_only_once():
    counting, rng = Counting(), ap.Rng(0)
    states = ap.States.new(HANABI, range(2))
    states.play(counting.policy, rng, 10)
    worlds = ap.Beliefs(states, counting.policy, 8).sample_states(3, rng)
    counting.rows = 0
    for _ in range(5):
        worlds.play(counting.policy, rng, 1)
    assert counting.rows == 15 * 6 * 2


def test_a_failure_leaves_the_games_and_their_memory_as_they_were():
    counting = Counting()
    states = ap.States.new(HANABI, range(2))
    states.play(counting.policy, ap.Rng(0), 4)
    counting.policy.fn = lambda obs, mask, hidden: counting(obs, mask, hidden)[
        : int(hidden.max() < 6) + 1
    ]
    with pytest.raises(TypeError):
        states.play(counting.policy, ap.Rng(0), 4)
    assert (states.turn == 4).all() and (states.hidden(counting.policy) == 4).all()
    with pytest.raises(TypeError, match="ArrayPolicy"):
        states.hidden("tips")
