"""The stand-in, step by step against JaxMARL on the same decks."""

import pickle

import numpy as np
import pytest

import airparade as ap
from airparade.adapters import layouts

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def jax():
    pytest.importorskip("jaxmarl")
    return pytest.importorskip("jax")


@pytest.fixture(scope="module")
def make(jax):
    return pytest.importorskip("airparade.adapters.jaxmarl").make


@pytest.mark.parametrize("players", [2, 4])
def test_each_step_is_jaxmarls(jax, make, players):
    import jaxmarl

    envs = make("hanabi", num_agents=players), jaxmarl.make("hanabi", num_agents=players)
    steps = [jax.jit(env.step_env) for env in envs]
    legal_moves = [jax.jit(env.get_legal_moves) for env in envs]
    game, key = envs[0].game, jax.random.key(0)

    def assert_same(ours, theirs):
        assert ours.keys() == theirs.keys()
        for name in ours:
            assert np.allclose(ours[name], theirs[name], atol=1e-6)

    for seed, bot in enumerate(["expert", "random", "piers", "random-safe"]):
        state = game.new(seed)
        deck = [divmod(card.identity, 5) for card in sum(state.hands, ()) + state.deck]
        (obs, ours), (wanted, theirs) = (
            env.reset_from_deck_of_pairs(np.array(deck)) for env in envs
        )
        assert_same(obs, wanted)
        for action in state.play_out(bot, ap.Rng(0)).actions:
            assert_same(legal_moves[0](ours), legal_moves[1](theirs))
            converted = layouts.convert(game, [state.observation(0)], "v0")[0]
            assert np.allclose(converted, wanted["agent_0"], atol=1e-6)
            actions = dict.fromkeys(envs[0].agents, game.num_actions)
            actions[f"agent_{state.player}"] = action
            obs, ours, *rest = steps[0](key, ours, actions)
            wanted, theirs, *their_rest = steps[1](key, theirs, actions)
            for pair in zip([obs, *rest], [wanted, *their_rest], strict=True):
                assert_same(*pair)
            for name in "score", "step", "terminal", "cur_player_idx":
                assert np.array_equal(getattr(ours, name), getattr(theirs, name))
            state.apply(action)
        assert ours.done


@pytest.mark.parametrize("shuffled", [False, True])
def test_a_training_loop_runs_under_jit_vmap_and_scan(jax, make, shuffled):
    from jaxmarl.wrappers.baselines import LogWrapper

    env = LogWrapper(make("hanabi", shuffle_player_order=shuffled))

    def step(state, key):
        legal = env.get_legal_moves(state.env_state)
        actions = {it: jax.random.categorical(key, jax.numpy.log(legal[it])) for it in env.agents}
        _, state, _, dones, infos = env.step(key, state, actions)
        return state, (dones["__all__"], infos["returned_episode_lengths"][0])

    def run(key):
        return jax.lax.scan(step, env.reset(key)[1], jax.random.split(key, 200))[1]

    dones, lengths = jax.jit(jax.vmap(run))(jax.random.split(jax.random.PRNGKey(0), 32))
    assert lengths[dones].mean() == pytest.approx(ap.simulate(env.game).turns.mean(), abs=1.2)


def test_a_damaged_state_or_an_illegal_action_ends_the_episode(jax, make):
    env, key = make(), jax.random.key(1)
    _, state = env.reset(key)

    @jax.vmap
    def step(game, action):
        return env.step(key, state.replace(game=game), dict.fromkeys(env.agents, action))

    noise = np.random.default_rng(0)
    games = np.tile(state.game, (3000, 1))
    games[:1000] = noise.integers(0, 256, games[:1000].shape)
    games[1000:2000, 0] = noise.integers(1, 256, 1000)
    actions = np.where(np.arange(3000) < 2000, 5, noise.choice([-1, 0, 20, 64, 2**31 - 1], 3000))
    obs, after, rewards, dones, _ = step(games, actions)
    assert dones["__all__"].all() and not rewards["__all__"].any() and not after.step.any()
    assert np.isfinite(obs["agent_0"]).all()


@pytest.mark.parametrize("action", [0, 5.9])
def test_an_episode_that_an_illegal_action_ended_stays_ended(jax, make, action):
    env, key = make("hanabi"), jax.random.key(0)
    state = env.reset(key)[1]
    for chosen in action, 5, 5:
        _, state, rewards, dones, _ = env.step_env(key, state, dict.fromkeys(env.agents, chosen))
        assert (dones["__all__"], rewards["__all__"], state.legal.any()) == (True, 0, False)


def test_it_has_the_original_s_attributes_and_pickles(jax, make):
    import jaxmarl

    options = {"num_agents": 3, "num_cards_of_rank": np.array([3, 2, 2, 2, 1])}
    env, original = make("hanabi", **options), jaxmarl.make("hanabi", **options)
    for name in "action_encoding", "max_info_tokens", "max_life_tokens", "color_map":
        assert getattr(env, name) == getattr(original, name)
    deals = [it.reset(jax.random.key(0))[1].game for it in (env, pickle.loads(pickle.dumps(env)))]
    assert np.array_equal(*deals)
