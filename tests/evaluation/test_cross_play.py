import json
import pickle

import numpy as np
import pytest

import airparade as ap
from airparade.cli import run
from support import every_game, partner
from support.policies import Diarist

MINE = """
import airparade as ap

def policy(view, rng):
    return view.legal_actions()[-1]

class Nth(ap.Agent):
    def __init__(self, place=0):
        self.place = place
    def act(self, view, rng):
        return view.legal_actions()[self.place]
    def explain(self, view):
        return self.act(view, None), "It is my habit."

def make(name="tips"):
    return ap.bot(name)

number = 3
"""


@every_game
def test_each_cell_rotates_one_seat_over_the_same_deals(game):
    policies = {"mine": Diarist(), "usual": partner(game)}
    table = pickle.loads(pickle.dumps(ap.cross_play(game, policies, games=9, seed=4)))
    assert table.names == ["mine", "usual"] and table.means.shape == table.stderrs.shape == (2, 2)
    assert (table["usual", "usual"].turns == ap.simulate(game, partner(game), 9, 4).turns).all()
    cell = table["mine", "usual"]
    for index in range(9):
        seats, seed = [partner(game)] * game.players, ap.game_seed(4, index)
        seats[index % game.players] = Diarist()
        end = game.new(seed).play_out(seats, ap.Rng(seed))
        assert (cell.scores[index], cell.turns[index]) == (end.score, end.turn)
    assert (table.means[0, 1], table.stderrs[0, 1]) == (cell.mean, cell.stderr)
    assert (table[0, 1, 1].scores == cell.scores[1 :: game.players]).all()


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(MINE)

    def call(line, status=0):
        assert run(line.split()) == status
        out, err = capsys.readouterr()
        return err if status else out

    return call


def test_the_command(cli, tmp_path):
    pytest.importorskip("matplotlib")
    line = "cross-play mine.py:policy tips piers --game hanabi --games 20"
    found = json.loads(cli(line + " --json --heat-map map.png"))
    assert found["names"] == ["mine.py:policy", "tips", "piers"]
    assert found["means"][1][1] == ap.simulate(ap.load("hanabi"), "tips", 20).mean
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")
    assert f"{found['means'][2][1]:.2f} ± {found['stderrs'][2][1]:.2f}" in cli(line)


def test_a_bot_may_be_a_file_with_options(cli):
    def mean(bot):
        return json.loads(cli(f"simulate --game hanabi --games 9 --json --bot {bot}"))["histogram"]

    assert mean("mine.py:Nth?place=-1") == mean("mine.py:policy")
    assert mean("mine.py:make") == mean("tips") != mean("mine.py:make?name=hat") == mean("hat")
    assert mean("airparade:Bot") == mean("random")
    for bot, cause in [
        ("yours.py:policy", "no file"),
        ("mine.py:polic", "did you mean 'policy'"),
        ("mine.py:number", "no policy"),
        ("mine.py:policy?x=1", "cannot make"),
        ("no_such_module:policy", "no module"),
        ("search?rolouts=5", "rolouts"),
        ("search?rollouts", "name=value"),
    ]:
        assert cause in cli(f"simulate --bot {bot}", status=2)


def test_a_paper_s_table(cli):
    line = "simulate --game hanabi --bot flawed --bot hat --players 2 --players 3 --games 50"
    rows = [row.split(",") for row in cli(line + " --csv").splitlines()]
    assert [row[1:3] for row in rows[1:]] == [[n, bot] for n in "23" for bot in ("flawed", "hat")]
    assert rows[0][-1] == "boomed" and float(rows[1][-1]) > 0.9 > float(rows[2][-1])
    assert len(cli(line).splitlines()) == 6 and len(cli(line + " --json").splitlines()) == 4


@pytest.mark.slow
def test_the_worst_games_and_their_reasons(cli):
    cli("simulate --bot tips --games 200 --worst 3 --record worst.jsonl")
    records = list(ap.read_records("worst.jsonl"))
    scores = np.sort(ap.simulate(ap.load(), "tips", 200).scores)
    assert [record.replay().score for record in records] == scores[:3].tolist()
    first = records[0]
    assert first.bots == ("tips",) * 4
    assert ap.load().new(first.seed).play_out(first.bots, ap.Rng(first.seed)) == first.replay()
    slips = json.loads(cli("replay worst.jsonl --review --seconds 0.02 --json").splitlines()[0])[
        "review"
    ]
    assert slips and all(slip["reason"].endswith(".") for slip in slips)
    cli("simulate --bot mine.py:Nth --games 1 --record own.jsonl")
    assert "habit" not in cli("replay own.jsonl --review --seconds 0.02")
    assert "habit" in cli("replay own.jsonl --review --seconds 0.02 --bot mine.py:Nth")


@pytest.mark.parametrize("name", ["hanabi", "tower"])
def test_a_data_set(cli, name):
    cli(f"simulate --game {name} --bot {partner(ap.load(name))} --games 3 --record games.jsonl")
    cli("dataset games.jsonl --output data.npz")
    data, last = np.load("data.npz"), list(ap.read_records("games.jsonl"))[-1]
    rows, state = data["game_ids"] == 2, last.replay(5)
    assert data["actions"][rows].tolist() == list(last.actions)
    assert data["rewards"][rows].sum() == last.replay().score
    assert data["hands"][rows][5].tolist() == [it.identity for it in state.hands[state.player]]
    assert (data["observations"][rows][5] == state.observation()).all()
