"""Runs that are split, stopped, decided early, or adjusted for luck."""

import json
import pickle

import numpy as np
import pytest

import airparade as ap
from airparade.evaluation.run import Run
from airparade.evaluation.sequential import ERROR_RATE, SequentialTest
from support import DATA, every_game

HANABI = ap.load("hanabi")


def contents(result):
    summary = result.summary()
    del summary["seconds"], summary["moves_per_second"]
    return summary, result.scores.tolist(), result.turns.tolist(), result.endings.tolist()


def ctrl_c_after(games):
    def progress(done):
        if done >= games:
            raise KeyboardInterrupt

    return progress


def stopped(run, *arguments, after, **options):
    with pytest.raises(KeyboardInterrupt) as caught:
        run(*arguments, progress=ctrl_c_after(after), **options)
    return caught.value.partial


@every_game
def test_runs_over_other_ranges_merge(game):
    parts = [
        ap.simulate(game, "random", games, seed=1, first_game=first)
        for first, games in [(250, 50), (0, 100), (100, 150)]
    ]
    merged = ap.Result.merge([ap.Result.merge(parts[:2]), pickle.loads(pickle.dumps(parts[2]))])
    assert contents(merged) == contents(ap.simulate(game, "random", 300, seed=1))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"first_game": 9}, "game 9 is in two"),
        ({"seed": 1}, "different seeds"),
        ({"policy": "piers"}, "different bots"),
        ({"game": ap.load()}, "different games"),
        ({"adjust": True}, "with and without adjust"),
    ],
)
def test_other_runs_do_not_merge(change, cause):
    usual = {"game": HANABI, "policy": "tips", "games": 10}
    with pytest.raises(ap.InvalidOption, match=cause):
        ap.Result.merge([ap.simulate(**usual), ap.simulate(**usual | {"first_game": 10} | change)])


@pytest.mark.parametrize(
    ("game", "policy", "adjust"), [(HANABI, "tips", True), (ap.load("tower"), "trader", False)]
)
@pytest.mark.parametrize("threads", [1, 2])
def test_a_stopped_run_goes_on_to_the_same_result(tmp_path, game, policy, adjust, threads):
    options = {"checkpoint": tmp_path / "run.json", "adjust": adjust, "threads": threads}
    partial = stopped(ap.simulate, game, policy, 200, after=30, **options)
    assert contents(partial) == contents(ap.simulate(game, policy, partial.games, adjust=adjust))
    counts = []
    resumed = ap.simulate(game, policy, 200, progress=counts.append, **options)
    assert counts[0] > partial.games
    assert contents(resumed) == contents(ap.simulate(game, policy, 200, adjust=adjust))


def test_a_comparison_and_a_table_go_on_too(tmp_path):
    pair = HANABI, "expert", "tips", 300
    partial = stopped(ap.compare, *pair, after=250, checkpoint=tmp_path / "pair")
    assert partial.difference == ap.compare(*pair[:3], partial.policy.games).difference
    assert ap.compare(*pair, checkpoint=tmp_path / "pair").stderr == ap.compare(*pair).stderr
    table = ap.load(players=3), ["tips", "piers"], 100
    partial = stopped(ap.cross_play, *table, after=200, checkpoint=tmp_path / "table")
    assert partial[0, 1].games == 40
    resumed = ap.cross_play(*table, checkpoint=tmp_path / "table")
    whole = ap.cross_play(*table)
    assert contents(resumed[0, 1]) == contents(whole[0, 1])
    later = ap.cross_play(*table[:2], 60, first_game=40)
    assert contents(ap.Result.merge([partial[0, 1, 2], later[0, 1, 2]])) == contents(whole[0, 1, 2])
    assert later[0, 1].scores.tolist() == whole[0, 1].scores[40:].tolist()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"seed": 1}, "seed 0, not 1"),
        ({"policy": "piers"}, "bots"),
        ({"policy": ap.bot("expert", play=3.0)}, "other options"),
        ({"game": ap.load("hanabi", hints=7)}, "has game"),
        ({"first_game": 5}, "first_game"),
        ({"games": 5}, "more games"),
        ({"record": "games.jsonl"}, "keeps no moves"),
    ],
)
def test_the_file_of_another_run_is_refused_and_left_alone(tmp_path, change, cause):
    file = tmp_path / "run.json"
    usual = {"game": HANABI, "policy": "expert", "games": 10, "checkpoint": file}
    ap.simulate(**usual)
    before = file.read_bytes()
    with pytest.raises(ap.InvalidOption, match=cause):
        ap.simulate(**usual | change)
    assert file.read_bytes() == before


PLACE = 0


def by_global(view, rng):
    return view.legal_actions()[PLACE]


def taking(place):
    return lambda view, rng: view.legal_actions()[place]


def test_a_changed_bot_does_not_resume(tmp_path, monkeypatch):
    class Mine(ap.Agent):
        def act(self, view, rng):
            return view.legal_actions()[0]

    weights = np.arange(1.0, 21)
    places = [0]
    bots = [
        by_global,
        lambda view, rng: view.legal_actions()[places[0]],
        Mine(),
        ap.ArrayPolicy(lambda obs, mask: mask * weights),
    ]
    for number, bot in enumerate(bots):
        for games in 30, 40:
            ap.simulate(HANABI, bot, games, checkpoint=tmp_path / str(number))
    monkeypatch.setitem(globals(), "PLACE", -1)
    places[0] = -1
    Mine.act = lambda self, view, rng: view.legal_actions()[-1]
    weights[5:10] /= 10
    for number, bot in enumerate(bots):
        with pytest.raises(ap.InvalidOption, match="come out otherwise"):
            ap.simulate(HANABI, bot, 50, checkpoint=tmp_path / str(number))


def test_an_unchanged_bot_resumes(tmp_path):
    class Counting:
        calls = 0

        def __call__(self, view, rng):
            self.calls += 1
            return view.legal_actions()[0]

    own_generator = np.random.default_rng(0)
    for number, bot in enumerate(
        [Counting(), lambda view, rng: own_generator.choice(view.legal_actions())]
    ):
        for games in 20, 30:
            assert ap.simulate(HANABI, bot, games, checkpoint=tmp_path / str(number)).games == games
    for threads in 1, 2:
        search = ap.bot("search", rollouts=10, threads=threads)
        ap.simulate(HANABI, search, 1, checkpoint=tmp_path / "search")


def network(seed):
    return ap.Network([(np.random.default_rng(seed).normal(size=(658, 20)), np.zeros(20))])


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda n: ap.bot("expert", temperature=n), "temperature 1.0 and 2.0"),
        (network, "weights"),
        (lambda n: ap.bot("search", rollouts=n), "rollouts 1 and 2"),
        (lambda n: taking(1 - n), "same deals otherwise"),
    ],
)
def test_bots_that_share_a_name_do_not_merge(make, cause):
    first, same, other = (
        pickle.loads(pickle.dumps(ap.simulate(HANABI, make(n), 3, first_game=first_game)))
        for n, first_game in [(1, 0), (1, 3), (2, 3)]
    )
    assert ap.Result.merge([first, same]).games == 6
    with pytest.raises(ap.InvalidOption, match=cause):
        ap.Result.merge([first, other])


def test_the_stored_checkpoint_of_version_2_goes_on(tmp_path):
    file = tmp_path / "run.json"
    file.write_bytes((DATA / "run-v2.json").read_bytes())
    bot = ap.bot("tips", temperature=0.5)
    resumed = ap.simulate(HANABI, bot, 30, checkpoint=file)
    assert contents(resumed) == contents(ap.simulate(HANABI, bot, 30))
    file.write_bytes((DATA / "run-v2.json").read_bytes())
    with pytest.raises(ap.InvalidOption, match="temperature"):
        ap.simulate(HANABI, "tips", 30, checkpoint=file)


def test_a_stored_checkpoint_opens_and_a_damaged_one_is_refused(tmp_path):
    file = tmp_path / "run.json"
    whole = (DATA / "run-v1.json").read_text()
    file.write_text(whole, "utf-8-sig")
    counts = []
    resumed = ap.simulate(HANABI, "random", 20, checkpoint=file, progress=counts.append)
    assert (contents(resumed), counts) == (contents(ap.simulate(HANABI, "random", 20)), [])
    job = json.loads(whole)["jobs"][0]
    changes = [{"games": 19}, {"scores": job["turns"][:-8]}, {"seat_totals": [1]}, {"turns": 3}]
    damaged = [json.dumps(json.loads(whole) | {"jobs": [job | change]}) for change in changes]
    for text in [*damaged, "", "[1]", whole[:-9], whole.replace('"version": 1', '"version": 3')]:
        file.write_text(text)
        with pytest.raises(ap.DamagedData):
            ap.simulate(HANABI, "random", 20, checkpoint=file)


def test_the_commands_take_the_keywords(tmp_path, cli, monkeypatch):
    line = "simulate --game hanabi --json --games 50 --bot learned --first-game 7 --adjust"
    printed = json.loads(cli(line, "--checkpoint", tmp_path / "run.json").out)
    wanted = ap.simulate(HANABI, "learned", 50, first_game=7, adjust=True)
    assert printed["adjusted_mean"] == wanted.adjusted_mean
    line = "simulate --game hanabi --games 100000 --bot expert --compare tips --resolve 0.5"
    assert "verdict: better" in cli(line).out

    play = Run.play
    monkeypatch.setattr(
        Run, "play", lambda run, jobs, outcome, *_: play(run, jobs, outcome, ctrl_c_after(200))
    )
    assert "mean 2" in cli("simulate --bot tips --games 100000", status=130).out
    assert "after 40 games" in cli("cross-play tips piers", status=130).out


def test_a_comparison_stops_when_it_is_clear(tmp_path):
    runs = [
        ap.compare(HANABI, "companion", "tips", 10**6, threads=threads, resolve=0.1)
        for threads in (1, 2)
    ]
    assert (runs[0].verdict, runs[0].difference) == ("better", runs[1].difference)
    assert runs[0].policy.games < 10_000
    options = {"resolve": 0.1, "checkpoint": tmp_path / "run.json"}
    stopped(ap.compare, HANABI, "companion", "tips", 10**6, after=300, **options)
    for _ in range(2):
        resumed = ap.compare(HANABI, "companion", "tips", 10**6, **options)
        assert (resumed.verdict, resumed.difference) == ("better", runs[0].difference)
    assert ap.compare(HANABI, "tips", "tips", 10**6, resolve=0.1).verdict == "not better"
    assert ap.compare(HANABI, "companion", "tips", 50, resolve=0.01).verdict is None


@pytest.mark.parametrize("gain", [0.1, 0.4])
def test_the_error_rates_hold(gain):
    """The gaps are those of two real bots, rare lost games included, moved to a known mean."""
    pair = ap.compare(HANABI, "expert", "companion", 5000)
    noise = pair.policy.scores - pair.baseline.scores - pair.difference
    run = Run(20_000, 0, 1, None)
    rounds = list(run._rounds([run.job(ap.Lineup(HANABI, "tips"))] * 2, True))
    rng = np.random.default_rng(0)
    trials = 500
    for true_gain, wrong in (0, "better"), (gain, "not better"):
        errors = 0
        for _ in range(trials):
            gaps = rng.choice(noise, rounds[-1]) + true_gain
            test = SequentialTest(gain, HANABI.max_score)
            is_decided = any(test.is_decided(gaps[:games]) for games in rounds)
            errors += test.verdict == wrong or not is_decided
        print(gain, wrong, errors / trials)
        assert errors / trials < ERROR_RATE + 2 * np.sqrt(ERROR_RATE / trials)


@pytest.mark.parametrize("policy", ["learned", "piers", "random", "random-safe"])
def test_luck_averages_to_nothing_for_any_policy(policy):
    result = ap.simulate(HANABI, policy, 1500, threads=2, adjust=True)
    assert result.luck.std() > 0.05
    assert abs(result.luck.mean()) < 3 * result.luck.std() / np.sqrt(result.games)
    assert result.scores.tolist() == ap.simulate(HANABI, policy, 1500).scores.tolist()
    if policy == "learned":
        assert result.adjusted_stderr < 0.8 * result.stderr


def test_tower_has_the_luck_of_its_deal():
    assert ap.simulate(HANABI, games=5).adjusted_mean is None
    result = ap.simulate(ap.load("tower"), "learned", 600, adjust=True)
    assert abs(result.luck.mean()) < 3 * result.luck.std() / np.sqrt(result.games)
    assert result.adjusted_stderr < 0.9 * result.stderr
