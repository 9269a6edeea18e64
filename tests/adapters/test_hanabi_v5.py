import importlib
import pickle
import random

import pytest

pytest.importorskip("pettingzoo")

from pettingzoo.test import api_test, seed_test

from airparade.adapters import hanabi_v5, pettingzoo

CONFIGS = [
    {},
    {"players": 3, "observation_type": "minimal", "max_life_tokens": 1},
    {"players": 5, "observation_type": "seer"},
    {"players": 4, "colors": 4, "ranks": 3, "hand_size": 2, "max_life_tokens": 30},
]


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_it_passes_pettingzoo_s_checks():
    api_test(hanabi_v5.env(players=3), 300)
    seed_test(hanabi_v5.env)
    assert pickle.loads(pickle.dumps(hanabi_v5.raw_env(players=4))).game.players == 4


@pytest.mark.parametrize(("players", "sizes"), [(4, (1254, 40)), (5, (1552, 50))])
def test_hands_have_five_cards(players, sizes):
    space = hanabi_v5.env(players=players).observation_space("player_0")
    assert space["observation"].shape + space["action_mask"].shape == sizes


def test_an_unnamed_game_is_not_silently_air_parade():
    with pytest.warns(UserWarning, match="hanabi_v5"):
        assert pettingzoo.env(players=2).game.name == "air-parade"


def transcript(table, choose):
    steps = []
    for agent in table.agent_iter():
        seen, reward, over, cut, _ = table.last()
        masks = seen["action_mask"].tolist()
        steps.append(
            (agent, seen["observation"].tolist(), masks, reward, over, cut, {**table.rewards})
        )
        table.step(None if over or cut else choose(masks))
    return steps


@pytest.mark.parametrize("config", CONFIGS, ids=str)
@pytest.mark.parametrize("slips", [0, 0.1])
def test_every_step_equals_the_original_s(config, slips):
    pytest.importorskip("shimmy")
    theirs = importlib.import_module("pettingzoo.classic.hanabi_v5").env(**config)
    ours = hanabi_v5.env(**config)
    assert ours.observation_space("player_0") == theirs.observation_space("player_0")

    def chooser():
        rng = random.Random(1)

        def choose(mask):
            wanted = rng.random() >= slips
            return rng.choice([at for at, flag in enumerate(mask) if flag == wanted] or [0])

        return choose

    theirs.reset(seed=1)
    expected = transcript(theirs, chooser())
    steps = theirs.unwrapped.hanabi_env.game_state.full_history()
    deck = [step.action for step in steps if step.player < 0]
    ours.reset(seed=1)
    ours.unwrapped.game_state.copy_from(ours.unwrapped.game.new(deck=deck))
    found = transcript(ours, chooser())
    if not slips:  # the original deals no card after the last move
        assert [it[2:] for it in found] == [it[2:] for it in expected]
        found, expected = ([it for it in steps if not it[4]] for steps in (found, expected))
    assert [it[:1] + it[3:] for it in found] == [it[:1] + it[3:] for it in expected]
    assert [it for it in found if not it[4]] == [it for it in expected if not it[4]]


def test_a_flattened_observation_starts_with_the_mask_as_the_original_s_does():
    space = hanabi_v5.env().observation_space("player_0")
    assert list(space.keys()) == ["action_mask", "observation"]
