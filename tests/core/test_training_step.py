"""A Batch in lanes and with partners, and `sample_actions`."""

import pickle

import numpy as np
import pytest
from hypothesis import given, strategies as st

import airparade as ap
from airparade.engine.kernels.cpu import AVAILABLE
from support import every_game, python
from support.networks import network_for
from support.twins import parade_settings

HANABI = ap.load("hanabi")


@given(parade_settings(), st.sampled_from([8, 33, 64, 70]), st.booleans(), st.integers(0, 999))
def test_the_lanes_play_the_games_of_states(settings, size, packed, seed):
    game = ap.load(settings[0], **settings[1])
    batch, rng = ap.Batch(game, size, seed, threads=1 + seed % 2, packed=packed), ap.Rng(seed)
    obs, mask = batch.reset()
    twins = [game.new(int(it)) for it in batch.seeds]
    for step in range(90):
        states = ap.States.of(twins)
        wanted = states.observations()
        assert (obs == (np.packbits(wanted, 1, "little") if packed else wanted)).all()
        assert (mask == states.legal_masks()).all() and (batch.players == states.player).all()
        if step % 37 == 5:
            assert list(batch.states()) == twins
            batch = pickle.loads(pickle.dumps(batch))
        actions = states.choose(["random", "tips", "hat"][seed % 3], rng)
        obs, mask, rewards, done = batch.step(actions)
        before = states.score
        states.apply(actions)
        assert (rewards == states.score - before).all() and (done == states.done).all()
        assert (batch.final_scores == np.where(done, states.score, -1)).all()
        seeds = batch.seeds.tolist()
        twins = [game.new(seeds[at]) if it.done else it for at, it in enumerate(states)]


def test_every_build_steps_and_draws_alike():
    script = """
import zlib, numpy as np, airparade as ap
total, rng = 0, ap.Rng(0)
for players, packed in (2, False), (2, True), (5, False):
    batch = ap.Batch(ap.load("hanabi", players=players), 150, packed=packed)
    mask = batch.reset()[1]
    logits = np.sin(np.arange(mask.size)).round(2).reshape(mask.shape)
    for _ in range(60):
        arrays = batch.step(ap.sample_actions(mask, rng, logits))
        mask = arrays[1]
        total = zlib.crc32(b"".join(array.tobytes() for array in arrays), total)
print(total)
"""
    builds = [{"AIRPARADE_KERNELS": name} for name in AVAILABLE] + [{"AIRPARADE_LANES": "0"}]
    assert len({python("-c", script, env=build) for build in builds}) == 1


@pytest.mark.parametrize("action", [-1, 0, 20, 64, 256 + 5, 2**40 + 5])
@pytest.mark.parametrize("index", [0, 63, 69])
def test_an_illegal_action_moves_no_game_in_lanes(action, index):
    batch = ap.Batch(HANABI, 70)
    batch.reset()
    before = pickle.dumps(batch)
    with pytest.raises(ap.IllegalAction, match=f"index {index}:"):
        batch.step(np.where(np.arange(70) == index, action, 5))
    assert pickle.dumps(batch) == before


def partner_for(game):
    return "trader" if game.name == "tower" else "tips"


@every_game
def test_partners_play_inside_the_step(game):
    seat, partner = game.players - 1, ap.bot(partner_for(game))
    batch, rng = ap.Batch(game, 5, threads=2, partners=partner, seat=seat), ap.Rng(0)

    def at_own_turn(state):
        while not state.done and state.player != seat:
            state.apply(partner(state.view(), rng))
        return state

    obs, mask = batch.reset()
    twins = [at_own_turn(game.new(int(seed))) for seed in batch.seeds]
    totals = np.zeros(5)
    for step in range(40):
        assert list(batch.states()) == twins
        assert (obs == [twin.observation(seat) for twin in twins]).all()
        if step == 9:
            batch = pickle.loads(pickle.dumps(batch))
        actions = ap.sample_actions(mask, rng)
        obs, mask, rewards, done = batch.step(actions)
        totals += rewards
        for index, twin in enumerate(twins):
            twin.apply(actions[index])
            assert at_own_turn(twin).done == done[index]
            if twin.done:
                assert totals[index] == twin.score == batch.final_scores[index]
                assert (batch.final_observations[index] == twin.observation(seat)).all()
                totals[index] = 0
                twins[index] = at_own_turn(game.new(int(batch.seeds[index])))


def test_a_network_is_a_partner_and_a_pickle_keeps_its_luck():
    batch = ap.Batch(HANABI, 20, partners=network_for(HANABI, 8), shuffle_suits=True)
    actions = batch.reset()[1].argmax(axis=1)
    twin = pickle.loads(pickle.dumps(batch))
    assert (batch.step(actions)[0] == twin.step(actions)[0]).all()


def test_partners_in_python_play_as_the_compiled_ones():
    partners = "tips", lambda view, rng: ap.bot("tips")(view, rng)
    batches = [ap.Batch(HANABI, 5, partners=it, seat=1) for it in partners]
    mask, rng = batches[0].reset()[1], ap.Rng(0)
    batches[1].reset()
    for _ in range(30):
        actions = ap.sample_actions(mask, rng)
        steps = [batch.step(actions) for batch in batches]
        np.testing.assert_equal(*steps)
        mask = steps[0][1]
    assert list(batches[0].states()) == list(batches[1].states())


def test_partners_that_cannot_serve_are_refused():
    with pytest.raises(ap.IllegalAction, match="seat 0"):
        ap.Batch(HANABI, 2, partners=lambda view, rng: 0, seat=1).reset()
    with pytest.raises(ap.InvalidOption, match="seat"):
        ap.Batch(HANABI, 2, partners="tips", seat=2)
    with pytest.raises(ap.InvalidOption, match="needs partners"):
        ap.Batch(HANABI, 2, seat=1)


@pytest.mark.parametrize("width", [1, 7, 20, 64])
@pytest.mark.parametrize("has_logits", [False, True])
def test_actions_are_drawn_by_the_softmax_over_the_legal(width, has_logits):
    noise, rows = np.random.default_rng(width), 40_001
    mask = (noise.random(width) < 0.6) | (np.arange(width) == width - 1)
    logits = noise.normal(size=width) + 1000 if has_logits else np.zeros(width)
    chances = np.exp(logits - logits.max()) * mask
    chances /= chances.sum()
    given = np.tile(np.where(mask, logits, np.nan), (rows, 1)) if has_logits else None
    actions, logs = ap.sample_actions(
        np.tile(mask, (rows, 1)), ap.Rng(0), given, log_probabilities=True
    )
    assert mask[actions].all()
    assert np.bincount(actions, minlength=width) / rows == pytest.approx(chances, abs=0.01)
    assert np.allclose(logs, np.log(chances[actions]), atol=2e-4)


def test_a_row_without_a_draw():
    mask, rng = np.array([[0, 0, 0], [1, 1, 0]], bool), ap.Rng(0)
    assert ap.sample_actions(mask, rng)[0] == -1
    assert ap.sample_actions(mask, rng, [[0, 0, 0], [-np.inf, 0, 0]]).tolist() == [-1, 1]
    before, out = pickle.dumps(rng), np.zeros(2, np.int64)
    for row in [np.nan, 0, 0], [0, np.nan, 0], [0, np.inf, 0], [-np.inf, -np.inf, 0]:
        with pytest.raises(ap.AirParadeError, match="row 1"):
            ap.sample_actions(mask, rng, [[0, 0, 0], row], out=out)
    assert pickle.dumps(rng) == before and not out.any()
    for bad in mask[0], np.ones((2, 65), bool):
        with pytest.raises(ap.AirParadeError, match="shape"):
            ap.sample_actions(bad, rng)


def test_dataset_gives_what_the_command_gives(tmp_path, cli):
    ap.simulate(HANABI, "tips", 5, record=tmp_path / "games.jsonl")
    records = list(ap.read_records(tmp_path / "games.jsonl"))
    cli("dataset", tmp_path / "games.jsonl", "-o", tmp_path / "set.npz")
    saved = np.load(tmp_path / "set.npz")
    for arrays in ap.dataset(tmp_path / "games.jsonl"), ap.dataset(iter(records)):
        assert set(arrays) == set(saved)
        assert all(np.array_equal(arrays[name], saved[name]) for name in saved)
    assert np.bincount(saved["game_ids"]).tolist() == [len(record) for record in records]
    with pytest.raises(TypeError, match="records or paths"):
        ap.dataset([3])
