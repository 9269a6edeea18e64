"""`train`, and the bot `learned`."""

import pickle
import signal
import subprocess
import sys
from importlib import resources

import numpy as np
import pytest
from hypothesis import given, strategies as st

import airparade as ap
from support.twins import parade_settings

HANABI = ap.load("hanabi")
SMALL = ap.load("hanabi", suits=3)
SHIPPED = {  # with a floor for 1,000 games
    HANABI: 24.4,
    ap.load("hanabi", players=3): 24.5,
    ap.load("hanabi", players=4): 24.2,
    ap.load("hanabi", players=5): 23,
    ap.load("air-parade"): 23.4,
    ap.load("tower", players=3): 8.3,
    ap.load("tower"): 12.5,
    ap.load("tower", players=5): 15.2,
    ap.load("tower", players=6): 17.5,
    ap.load("tower", players=8): 22,
    ap.load("tower", ring=True): 13,
    ap.load("tower", rejections=2): 12,
}


def same_weights(one, other):
    ours, theirs = one.bot.weights.arrays(), other.bot.weights.arrays()
    return all(np.array_equal(ours[name], theirs[name]) for name in ours)


@pytest.mark.parametrize("game", SHIPPED, ids=repr)
def test_the_shipped_weights_are_strong(game):
    assert ap.simulate(game, "learned", 1000, seed=2026).mean > SHIPPED[game]


def test_the_shipped_weights_are_small():
    files = list(resources.files("airparade.bots.learned").joinpath("shipped").iterdir())
    assert len(files) == len(SHIPPED)
    assert max(len(file.read_bytes()) for file in files) < 2_000_000
    assert sum(len(file.read_bytes()) for file in files if "tower" in file.name) < 2_000_000


def test_untrained_it_is_expert():
    untrained = ap.train(HANABI, games=0).bot
    turns = [ap.simulate(HANABI, bot, 300).turns.tolist() for bot in (untrained, "expert")]
    assert turns[0] == turns[1]


@pytest.mark.slow
def test_training_helps():
    game = ap.load("hanabi", players=4)
    found = ap.compare(game, ap.train(game, games=20_000, threads=2).bot, "expert", 1000)
    assert found.difference > 5 * found.stderr


@given(parade_settings(), st.integers(0, 10**6))
def test_it_trains_at_any_plain_table_and_moves_legally_beside_any_partner(table, seed):
    game = ap.load(table[0], **table[1])
    bot = ap.train(game, games=3, seed=seed, threads=1).bot
    for partner in ("random", "random-safe", "tips"):
        assert game.new(seed).play_out([bot, *[partner] * (game.players - 1)], ap.Rng(seed)).done


@pytest.mark.parametrize("game", SHIPPED, ids=repr)
def test_hidden_cards_change_no_move(game):
    """The engine's own loop is asked, in worlds whose hidden cards and deck are drawn anew."""
    rng = ap.Rng(0)
    end = game.new(1).play_out("learned", rng)
    for turn in range(0, end.turn, 1 + end.turn // 70):
        view = end.at_turn(turn).view()
        worlds = ap.States.of([view.sample(rng) for _ in range(8)])
        assert set(worlds.choose("learned", rng)) == {end.actions[turn]}
        assert np.nanargmax(ap.bot("learned").values(view)) == end.actions[turn]


@pytest.mark.parametrize("threads", [1, 2])
def test_a_seed_repeats(threads):
    first, again, other = (ap.train(SMALL, 300, seed, threads) for seed in (1, 1, 2))
    assert same_weights(first, again)
    assert not same_weights(first, other)


def test_after_ctrl_c_it_goes_on_to_the_same_weights(tmp_path):
    def interrupt(done, point):
        if done > 0.4:
            raise KeyboardInterrupt

    file = tmp_path / "mine.npz"
    with pytest.raises(KeyboardInterrupt):
        ap.train(SMALL, 1000, threads=1, output=file, progress=interrupt)
    stopped = ap.Trained.load(file)
    assert (stopped.finished, stopped.games) == (False, 440)
    resumed = ap.train(SMALL, 1000, threads=1, start=file)
    assert same_weights(resumed, ap.train(SMALL, 1000, threads=1))
    longer = ap.train(SMALL, 200, start=resumed)
    assert [point.games for point in longer.curve] == [0, 1000, 1200]


def test_the_command_trains_a_bot(tmp_path, cli):
    pytest.importorskip("matplotlib")
    file, chart = tmp_path / "mine.npz", tmp_path / "curve.svg"
    command = "train --game hanabi --suits 3 --minutes 0.002 --output"
    assert "on fresh deals" in cli(command, file, "--chart", chart).out
    assert "<svg" in chart.read_text()
    assert "finished weights" in cli(command, file, status=2).err
    cli("simulate --game hanabi --suits 3 --games 5 --bot", f"learned?weights={file}")
    refused = cli("simulate --game hanabi --players 3 --bot", f"learned?weights={file}", status=2)
    assert "for 2 players, not 3" in refused.err


@pytest.mark.parametrize("players", [2, 3, 6])
def test_a_run_starts_from_the_weights_of_other_rules(players):
    start = ap.train(ap.load("hanabi", suits=3, players=3), 300, threads=1)
    game = ap.load("hanab-live", variant="Orange (3 Suits)", players=players)
    taken = ap.train(game, 0, start=start)
    assert (taken.is_for(game), start.is_for(game), taken.games) == (True, False, 300)
    rows = [it.bot.weights.policy.rows for it in (start, taken)]
    shared = min(map(len, rows))
    assert (rows[0][:shared] == rows[1][:shared]).all()
    assert taken.curve[:-1] == start.curve
    assert ap.train(game, 64, start=start).games == 364


def test_a_run_at_another_table_is_not_written_over(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        ap.train(SMALL, 1000, output=tmp_path / "run.npz", progress=stop_at(0.1))
    with pytest.raises(ap.InvalidOption, match="another table"):
        ap.train(HANABI, 100, output=tmp_path / "run.npz")


def test_bots_pickle_with_their_weights():
    own = ap.train(SMALL, 200, threads=1).bot
    for game, bot in (SMALL, own), (HANABI, ap.bot("learned", temperature=0.5)):
        turns = [ap.simulate(game, it, 30).turns for it in (bot, pickle.loads(pickle.dumps(bot)))]
        assert turns[0].tolist() == turns[1].tolist()


@pytest.mark.parametrize(
    "change",
    [
        {"policy_rows": np.zeros((5, 64), np.int16)},
        {"value_head": np.full((34, 64), np.nan, np.float32)},
        {"table": '{"players": 99}'},
        {"table": "[1]"},
        {"policy_hidden": 16},
        {"policy_outputs": 2},
        {"inputs": "tower facts"},
        {"inputs": "any"},
        {"version": 3},
        {"format": "airparade network"},
    ],
)
def test_damaged_weights_are_refused(tmp_path, change):
    ap.train(SMALL, 0).save(tmp_path / "good.npz")
    np.savez(tmp_path / "bad.npz", **dict(np.load(tmp_path / "good.npz")) | change)
    with pytest.raises(ap.AirParadeError):
        ap.bot("learned", weights=tmp_path / "bad.npz")


def stop_at(share, error=KeyboardInterrupt):
    def progress(done, point):
        if done >= share:
            raise error

    return progress


def test_finished_weights_are_never_lost(tmp_path):
    file = tmp_path / "mine.npz"
    first = ap.train(SMALL, 64, output=file)
    before = file.read_bytes()
    for start in None, ap.train(SMALL, 64, seed=1), ap.train(SMALL, 128, seed=1):
        with pytest.raises(ap.InvalidOption, match="finished weights"):
            ap.train(SMALL, 64, start=start, output=file)
    with pytest.raises(ZeroDivisionError):
        ap.train(SMALL, 64, start=file, output=file, progress=stop_at(0, ZeroDivisionError))
    assert file.read_bytes() == before
    assert ap.train(SMALL, 64, start=first, output=file).games == 128


def test_the_same_call_goes_on_from_its_output(tmp_path):
    start = ap.train(SMALL, 64, threads=1)
    call = {"threads": 1, "start": start, "output": tmp_path / "mine.npz"}
    with pytest.raises(KeyboardInterrupt):
        ap.train(SMALL, 320, **call, progress=stop_at(0.5))
    with pytest.raises(ap.InvalidOption, match="another start"):
        ap.train(SMALL, 320, **call | {"start": ap.train(SMALL, 64, seed=1)})
    shares = []
    resumed = ap.train(SMALL, 320, **call, progress=lambda done, point: shares.append(done))
    assert shares[0] == 0.5
    assert same_weights(resumed, ap.train(SMALL, 320, threads=1, start=start))


def test_sigterm_saves_the_run(tmp_path):
    program = """if True:
        import signal, airparade as ap
        def progress(done, point):
            if done >= 0.5:
                signal.raise_signal(signal.SIGTERM)
        ap.train(ap.load("hanabi", suits=3), 320, output="mine.npz", progress=progress)
    """
    ended = subprocess.run([sys.executable, "-c", program], cwd=tmp_path)
    assert ended.returncode == -signal.SIGTERM
    assert ap.Trained.load(tmp_path / "mine.npz").games == 160
