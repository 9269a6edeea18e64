import copy
import pickle

import numpy as np
import pytest
from hypothesis import given

import airparade as ap
from airparade.reference.observation import observe
from support import every_game, python
from support.twins import mid_games, parade_settings, seeds


@given(mid_games())
def test_observations_match_the_reference(twins):
    state, model = twins
    for seat in range(min(state.game.players, 4)):
        vector, sections = state.observation(seat), observe(model, seat)
        layout = state.game.observation_layout
        assert {name: vector[part].tolist() for name, part in layout.items()} == sections
        assert sum(map(len, sections.values())) == len(vector) == state.game.observation_size


@every_game
@pytest.mark.parametrize("threads", [1, 3])
def test_a_batch_plays_the_games_that_states_play(game, threads):
    size, rng = 35, ap.Rng(0)
    batch = ap.Batch(game, size, seed=5, threads=threads)
    obs, mask = batch.reset()
    numbers, earned = list(range(size)), np.zeros(size)
    states = [game.new(ap.game_seed(5, number)) for number in numbers]
    for _ in range(70):
        assert (obs == [state.observation() for state in states]).all()
        assert [row.nonzero()[0].tolist() for row in mask] == [s.legal_actions() for s in states]
        assert batch.players.tolist() == [state.player for state in states]
        actions = [state.random_action(rng) for state in states]
        obs, mask, reward, done = batch.step(actions)
        earned += reward
        for index, state in enumerate(states):
            state.apply(actions[index])
            assert done[index] == state.done
            assert batch.final_scores[index] == (state.score if state.done else -1)
            if state.done:
                assert earned[index] == state.score
                numbers[index], earned[index] = numbers[index] + size, 0
                states[index] = game.new(ap.game_seed(5, numbers[index]))
    assert max(numbers) >= size


def test_arrays_may_be_given():
    batch = ap.Batch(ap.load(), 4)
    obs, _ = batch.reset()
    guarded = np.full((6, obs.shape[1]), 7, np.uint8)
    own = guarded[1:5]
    assert batch.step([0] * 4, obs=own)[0] is own
    assert own.max() == 1 and (guarded[[0, 5]] == 7).all()


def test_one_illegal_action_moves_no_game():
    batch, untouched = ap.Batch(ap.load("hanabi"), 4), ap.Batch(ap.load("hanabi"), 4)
    batch.reset(), untouched.reset()
    for bad in (0, -1, 64, 2**40):
        with pytest.raises(ap.IllegalAction, match="index 2"):
            batch.step([5, 5, bad, 5])
    assert (batch.step([6] * 4)[0] == untouched.step([6] * 4)[0]).all()


def test_bad_arrays():
    batch = ap.Batch(ap.load("hanabi"), 2)
    with pytest.raises(ap.AirParadeError, match="reset"):
        batch.step([5, 5])
    batch.reset()
    frozen = np.zeros((2, 658), np.uint8)
    frozen.flags.writeable = False
    for obs, message in [
        (np.zeros((2, 657), np.uint8), "shape"),
        (np.zeros((2, 658), np.float32), "dtype"),
        (frozen, "read-only"),
        (np.zeros((658, 2), np.uint8).T, "contiguous"),
    ]:
        with pytest.raises(ap.AirParadeError, match=message):
            batch.step([5, 5], obs=obs)
    with pytest.raises(TypeError, match="integers"):
        batch.step([5.0, 5.0])
    with pytest.raises(ap.AirParadeError, match="shape"):
        batch.step([5])


def test_threads_survive_a_fork():
    script = """
import os, signal, airparade as ap
batch = ap.Batch(ap.load(), 64, threads=2)
batch.reset()
batch.step([0] * 64)
if not os.fork():
    signal.alarm(60)
    print(batch.step([0] * 64)[0].sum(), flush=True)
    os._exit(0)
os.wait()
print(batch.step([0] * 64)[0].sum())
"""
    child, parent = python("-c", script).split()
    assert child == parent


def test_ctrl_c_leaves_every_game_stepped_or_none():
    script = """
import signal, numpy as np, airparade as ap
signal.signal(signal.SIGALRM, signal.default_int_handler)
batch, moves = ap.Batch(ap.load("hanabi", discard_at_max_hints=True), 4000, threads=4), [0] * 4000
for attempt in range(1, 150):
    batch.reset(0)
    try:
        signal.setitimer(signal.ITIMER_REAL, attempt * 1e-5)
        while True:
            batch.step(moves)
    except KeyboardInterrupt:
        assert len(set(batch.players)) == 1
"""
    python("-c", script)


def test_outputs_that_overlap_are_refused():
    batch, block = ap.Batch(ap.load("hanabi"), 4), np.zeros(4 * 678, np.uint8)
    obs, flags = block[: 4 * 658].reshape(4, 658), block.view(np.bool_)
    batch.reset(obs=obs, mask=flags[-80:].reshape(4, 20))
    with pytest.raises(ap.AirParadeError, match="obs and mask overlap"):
        batch.reset(obs=obs, mask=flags[-81:-1].reshape(4, 20))
    with pytest.raises(ap.AirParadeError, match="obs and mask overlap"):
        batch.step([5] * 4, obs=obs, mask=flags[:80].reshape(4, 20))
    with pytest.raises(ap.AirParadeError, match="reward and done overlap"):
        batch.step([5] * 4, reward=block[:16].view(np.float32), done=flags[12:16])
    assert not batch.players.any()


def random_moves(mask, noise):
    return (mask * (1 + noise.random(mask.shape))).argmax(axis=1)


def renamed(state, names):
    """The same game, dealt and played again with its suits renamed."""
    game, start = state.game, state.at_turn(0)
    ranks, old = game.options["ranks"], game.suit_permutation(names)[1].tolist()
    deck = [*sum(start.hands, ()), *start.deck]
    twin = game.new(
        0, [names[it.identity // ranks] * ranks + it.rank - 1 for it in deck], start.player
    )
    twin.apply_all([old.index(action) for action in state.actions])
    return twin


@given(mid_games(parade_settings()), seeds)
def test_a_suit_permutation_gives_the_renamed_game(twins, seed):
    state = twins[0]
    names = np.random.default_rng(seed).permutation(state.game.options["suits"]).tolist()
    (obs_index, action_index), twin = state.game.suit_permutation(names), renamed(state, names)
    assert (state.observation(0)[obs_index] == twin.observation(0)).all()
    assert sorted(action_index[twin.legal_actions()]) == state.legal_actions()


@every_game
@pytest.mark.parametrize("packed", [False, True])
def test_the_options_and_copies_of_a_batch(game, packed):
    size, noise, shuffled = 9, np.random.default_rng(0), game.options.get("variant") == ""
    batch = ap.Batch(game, size, 5, shuffle_suits=shuffled, packed=packed)
    obs, mask = batch.reset()
    singles, names_seen = [game.new(seed) for seed in batch.seeds], set()

    def as_seen(state, names):
        bits, actions = state.observation(), np.arange(game.num_actions)
        if shuffled:
            entries, actions = game.suit_permutation(names[state.player])
            bits = bits[entries]
        return np.packbits(bits, bitorder="little") if packed else bits, actions

    for step in range(160):
        names = batch.permutations if shuffled else [None] * size
        mask[:, [1] if game.name == "tower" else slice(game.hand_size, 2 * game.hand_size)] = False
        moves = random_moves(mask, noise)
        for row, state in enumerate(singles):
            bits, actions = as_seen(state, names[row])
            assert (obs[row] == bits).all()
            state.apply(actions[moves[row]])
            names_seen.add(str(names[row]))
        obs, mask, _, done = batch.step(moves)
        if step % 7 == 0:
            batch = copy.deepcopy(batch) if step % 2 else pickle.loads(pickle.dumps(batch))
        finals = batch.final_observations
        assert not finals[~done].any()
        for row in done.nonzero()[0]:
            assert (finals[row] == as_seen(singles[row], names[row])[0]).all()
            singles[row] = game.new(batch.seeds[row])
        assert step % 10 or list(batch.states()) == singles
    assert len(names_seen) > size or not shuffled


def test_tower_has_no_suits_to_rename():
    with pytest.raises(ap.NotInGame, match="no suits"):
        ap.Batch(ap.load("tower"), 2, shuffle_suits=True)
    with pytest.raises(ap.InvalidOption, match="each suit"):
        ap.load().suit_permutation([0, 0, 1, 2, 3])


def test_arrays_that_were_frozen_or_reshaped_are_replaced():
    batch, twin = (ap.Batch(ap.load("hanabi"), 4) for _ in range(2))
    obs, mask = batch.reset()
    obs.flags.writeable, before = False, obs.copy()
    mask.resize(mask.size, refcheck=False)
    twin.reset()
    for ours, expected in zip(batch.step([5] * 4), twin.step([5] * 4), strict=True):
        assert (ours == expected).all()
    assert (obs == before).all()


@pytest.mark.parametrize("options", [{}, {"packed": True}, {"partners": "piers"}])
def test_no_later_call_changes_a_step(options):
    batch, rng = ap.Batch(ap.load("hanabi"), 64, **options), ap.Rng(0)
    steps = [batch.reset()]
    copies = [[array.copy() for array in steps[0]]]
    for _ in range(20):
        steps.append(batch.step(ap.sample_actions(steps[-1][1], rng)))
        copies.append([array.copy() for array in steps[-1]])
    batch.reset()
    for step, kept in zip(steps, copies, strict=True):
        assert all(map(np.array_equal, step, kept))
