import json
import os
import signal

import pytest

import airparade as ap
from airparade.cli import run

pytestmark = pytest.mark.slow

distributed = pytest.importorskip("distributed")
GAME = ap.load("hanabi", players=3)


@pytest.fixture(scope="module")
def client():
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


def test_a_scheduler_s_address_gives_one_thread_s_results(client, capsys):
    arguments = ["simulate", "--game", "hanabi", "--players", "3", "--bot", "tips", "--json"]
    assert run([*arguments, "--games", "2000", "--scheduler", client.scheduler.address]) == 0
    alone = ap.simulate(GAME, "tips", 2000)
    assert json.loads(capsys.readouterr().out)["histogram"] == alone.histogram.tolist()


def test_searches_and_records_travel(client, tmp_path):
    team = [ap.bot("search", rollouts=50, hands=20), ap.bot("ismcts", iterations=10), "tips"]
    ap.simulate(GAME, team, 3, client=client, record=tmp_path / "far")
    ap.simulate(GAME, team, 3, record=tmp_path / "near")
    assert (tmp_path / "far").read_text() == (tmp_path / "near").read_text()


def test_every_kind_of_policy_travels(client):
    apn = pytest.importorskip("airparade.numba")

    class Counter(ap.Agent):
        seen = 0

        def observe(self, move, view):
            self.seen += move.action

        def act(self, view, rng):
            return view.legal_actions()[self.seen % 5]

    compiled = apn.policy(
        lambda rules, view, rng: apn.rng_pick(rules, rng, apn.legal_mask(rules, view))
    )
    team = [Counter(), ap.ArrayPolicy(lambda obs, mask: mask * 1.0), compiled]
    far, near = ap.simulate(GAME, team, 40, client=client), ap.simulate(GAME, team, 40)
    assert far.turns.tolist() == near.turns.tolist()


def test_a_worker_that_is_killed_midway_changes_nothing(client):
    victims, killed_at = list(client.run(os.getpid).values())[:1], []

    def kill_once(done):
        if done > 1000 and victims:
            os.kill(victims.pop(), signal.SIGKILL)
            killed_at.append(done)

    result = ap.simulate(GAME, "hat", 8000, seed=2, client=client, progress=kill_once)
    alone = ap.simulate(GAME, "hat", 8000, seed=2)
    assert killed_at[0] < 4000
    assert (result.scores == alone.scores).all() and (result.turns == alone.turns).all()
