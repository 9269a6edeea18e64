import copy
import pickle

import numpy as np
import pytest

gymnasium = pytest.importorskip("gymnasium", "1.1")

from gymnasium.utils.env_checker import check_env, data_equivalence  # noqa: E402

import airparade as ap  # noqa: E402
from airparade.adapters.gymnasium import Env, VectorEnv  # noqa: E402
from support.policies import every_kind  # noqa: E402


def last_legal(seen):
    masks = seen["action_mask"]
    return masks.shape[-1] - 1 - masks[..., ::-1].argmax(axis=-1)


@pytest.mark.parametrize("game", ["hanabi", "tower"])
def test_it_passes_gymnasium_s_checks(game):
    check_env(
        gymnasium.make("airparade/Hanabi-v1", game=game, seat=1, render_mode="ansi").unwrapped
    )
    assert isinstance(gymnasium.make_vec("airparade/Hanabi-v1", 3, game=game), VectorEnv)


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_restarts_and_seeds_are_those_of_gymnasium_s_own_vector(mode):
    options = {"partners": "random", "seat": 1, "players": 3, "booms": 1}
    ours = VectorEnv("hanabi", 5, autoreset_mode=mode, **options)
    theirs = gymnasium.vector.SyncVectorEnv([lambda: Env(**options)] * 5, autoreset_mode=mode)
    assert data_equivalence(ours.reset(seed=7), theirs.reset(seed=7))
    ours.action_space.seed(0)
    for _ in range(60):
        actions = ours.action_space.sample()
        found, expected = ours.step(actions), theirs.step(actions)
        assert found[0] in ours.observation_space
        assert data_equivalence(found[:4], expected[:4])
        for index in np.flatnonzero(found[2] & (mode == "SameStep")):
            assert data_equivalence(found[4]["final_obs"][index], expected[4]["final_obs"][index])
    chosen = np.arange(5) % 2 == 0
    assert data_equivalence(*(it.reset(options={"reset_mask": chosen}) for it in (ours, theirs)))


@pytest.mark.parametrize("name", ["hanabi", "tower"])
def test_episodes_are_the_games_that_any_partner_would_play(name):
    game = ap.load(name)
    for partner in every_kind(game):
        envs, totals = VectorEnv(game, 3, partner, 1), [[0.0] for _ in range(3)]
        seen, _ = envs.reset(seed=10)
        while min(map(len, totals)) < 3:
            seen, rewards, ended, _, _ = envs.step(last_legal(seen))
            for index, total in enumerate(totals):
                total[-1] += rewards[index]
                total += [0.0] * int(ended[index])
        team = [partner] * game.players
        team[1] = lambda view, rng: view.legal_actions()[-1]
        for index, total in enumerate(totals):
            seeds = [ap.game_seed(10 + index, deal) for deal in range(12)]
            ends = [game.new(seed).play_out(team, ap.Rng(seed)) for seed in seeds]
            scores = [end.score for end in ends if any(it.player == 1 for it in end.history)]
            assert total[:2] == scores[:2]


def test_an_illegal_action_can_raise_and_then_moves_no_game():
    envs = VectorEnv("hanabi", 2, illegal_reward=None, render_mode="ansi")
    envs.reset(seed=0)
    before = envs.render()
    with pytest.raises(ap.IllegalAction, match="index 1"):
        envs.step([5, 0])
    assert envs.render() == before


def first_legal(seen):
    return seen["action_mask"].argmax(axis=-1)


def outcomes(env, seen, steps=30):
    found = []
    for _ in range(steps):
        seen, *rest, _ = env.step(first_legal(seen))
        found.append([np.asarray(it).tolist() for it in (seen["observation"], *rest)])
    return found


def test_a_step_in_which_a_partner_raises_changes_nothing():
    def moody(view, rng):
        if moods and moods.pop():
            raise KeyError("mine")
        return view.random_action(rng)

    moods, envs = [], [VectorEnv("hanabi", 3, moody) for _ in range(2)]
    seen = [env.reset(seed=1)[0] for env in envs][0]  # noqa: RUF015
    moods += [True, False]
    with pytest.raises(KeyError):
        envs[0].step(first_legal(seen))
    assert outcomes(envs[0], seen) == outcomes(envs[1], seen)


@pytest.mark.parametrize(
    "copied", [copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))]
)
@pytest.mark.parametrize("partners", ["expert", "flawed"])
def test_a_copy_goes_on_as_the_original_does(copied, partners):
    for env, steps in (VectorEnv("hanabi", 3, partners), 60), (Env(), 2):
        seen = env.step(first_legal(env.reset(seed=1)[0]))[0]
        twin = copied(env)
        assert outcomes(twin, seen, steps) == outcomes(env, seen, steps)


def test_it_is_made_by_its_id_as_trainers_make_it():
    pytest.importorskip("matplotlib")
    env = gymnasium.make("airparade/Hanabi-v1", render_mode="rgb_array")
    env.reset(seed=0)
    picture = env.render()
    assert (picture.dtype, picture.shape[2]) == (np.uint8, 3) and picture.std() > 0
    envs = gymnasium.make_vec("airparade/Hanabi-v1", 2, game="air-parade", max_episode_steps=3)
    truncations = [step[3] for step in outcomes(envs, envs.reset(seed=0)[0], 7)]
    assert [it[0] for it in truncations] == [False, False, True, False, False, False, True]


@pytest.mark.parametrize(("name", "partner"), [("air-parade", "random"), ("tower", "trader")])
def test_compiled_and_python_partners_play_the_same_episodes(name, partner):
    def in_python(view, rng):
        return ap.bot(partner)(view, rng)

    envs = [VectorEnv(name, 6, partners, seat=1) for partners in (partner, in_python)]
    envs[1].reset(seed=3)
    mask = envs[0].reset(seed=3)[0]["action_mask"]
    rng = ap.Rng(0)
    for step in range(40):
        if step % 9 == 0:
            envs[0] = pickle.loads(pickle.dumps(envs[0]))
        actions = ap.sample_actions(mask, rng)
        (seen, *ours, _), (wanted, *theirs, _) = (env.step(actions) for env in envs)
        assert np.array_equal(ours, theirs)
        assert np.array_equal(seen["observation"], wanted["observation"])
        mask = seen["action_mask"]


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_no_later_call_changes_a_step(mode):
    envs = VectorEnv("hanabi", 8, "piers", autoreset_mode=mode)
    steps = [envs.reset(seed=0)]
    kept = [pickle.dumps(steps[0])]
    for _ in range(40):
        steps.append(envs.step(9 - envs.action_masks()[:, 9::-1].argmax(axis=1)))
        kept.append(pickle.dumps(steps[-1]))
    assert [pickle.dumps(step) for step in steps] == kept
