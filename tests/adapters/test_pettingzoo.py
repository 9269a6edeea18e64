import copy
import pickle

import pytest

import airparade as ap
from support import every_game, finished

peer_tests = pytest.importorskip("pettingzoo.test")
from airparade.adapters.pettingzoo import env  # noqa: E402


@every_game
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_pettingzoo_s_own_tests(game):
    peer_tests.api_test(env(game), num_cycles=100)
    peer_tests.seed_test(lambda: env(game))


@every_game
@pytest.mark.parametrize("bot", [None, "random"])
def test_rewards_add_up_and_the_end_comes_on_the_last_move(game, bot):
    end, table = finished(game, 3, bot), env(game)
    table.reset(seed=3)
    actions, totals = list(end.actions), dict.fromkeys(table.agents, 0)
    for agent in table.agent_iter():
        seen, reward, ended, _, _ = table.last()
        totals[agent] += reward
        assert ended == (not actions)
        assert seen["action_mask"].nonzero()[0].tolist() == table.game_state.legal_actions()
        table.step(None if ended else actions.pop(0))
    assert set(totals.values()) == {end.score}


def test_copies_and_resets_keep_the_options():
    table = env("hanabi", players=3, booms=1)
    table.reset(seed=1)
    twins = [copy.deepcopy(table), pickle.loads(pickle.dumps(table))]
    for twin in table, *twins:
        assert twin.game_state == table.game.new(1)
        twin.reset()
        assert twin.game == ap.load("hanabi", players=3, booms=1)
        assert twin.game_state == table.game_state != table.game.new(1)


def test_misuse():
    table = env("hanabi")
    with pytest.raises(ap.AirParadeError, match="reset"):
        table.step(5)
    table.reset(seed=0)
    with pytest.raises(ap.IllegalAction):
        table.step(0)
    assert table.game_state.turn == 0
