"""Learning without conventions, in both games."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import airparade as ap
from airparade.bots.learned._brain import Learned
from support.twins import parade_settings, tower_settings, unusual_settings

TOWER = ap.load("tower")
SMALL = ap.load("hanabi", suits=2, hand_size=3)
TABLES = [
    TOWER,
    ap.load("tower", players=20, hints=3, pocket=False),
    ap.load("tower", players=7, ring=True, rejections=2),
    ap.load("hanabi"),
    ap.load("air-parade", players=6),
    ap.load("hanab-live", variant="Orange (3 Suits)", players=3, deck_plays=True, card_cycle=True),
    ap.load("hanab-live", variant="Clue Starved & Rainbow (6 Suits)", all_or_nothing=True),
]


def noisy(game):
    """A bot whose every output rests on every input."""
    weights = ap.train(game, 0, conventions="none").bot.weights
    rng = np.random.default_rng(0)
    policy, value = (
        network._replace(
            head=rng.normal(0, 0.1, network.head.shape).astype(np.float32),
            rows=rng.integers(-20, 21, network.rows.shape, np.int16),
        )
        for network in weights.networks
    )
    return Learned(weights._replace(policy=policy, value=value), temperature=1)


@settings(max_examples=15)
@given(parade_settings() | unusual_settings() | tower_settings(), st.integers(0, 10**6))
def test_it_trains_at_any_table_and_moves_legally_beside_any_partner(table, seed):
    game = ap.load(table[0], **table[1])
    bot = ap.train(game, 3, seed, 1, conventions="none").bot
    for partner in (bot, "random", "random-safe"):
        assert game.new(seed).play_out([bot, *[partner] * (game.players - 1)], ap.Rng(seed)).done


@pytest.mark.parametrize("game", TABLES, ids=repr)
def test_the_inputs_rest_on_the_view_alone(game):
    """The engine's own loop is asked, in worlds whose hidden cards are drawn anew."""
    bot = noisy(game)
    rng = ap.Rng(0)
    end = game.new(1).play_out("trader" if game.name == "tower" else "tips", rng)
    for turn in range(0, end.turn, 1 + end.turn // 25):
        state = end.at_turn(turn)
        worlds = ap.States.of([state, *(state.view().sample(rng) for _ in range(5))])
        chances = worlds.probabilities(bot)
        assert (chances == chances[0]).all()
        assert set(np.flatnonzero(chances[0])) == set(state.legal_actions())


def test_renaming_towers_types_changes_no_chance():
    bot = noisy(TOWER)
    state = TOWER.new(deck="A B C A D E B B D C E E A C D")
    renamed = TOWER.new(deck="C A E C B D A A B E D D C E B")
    for action in 5, 9, 6, 8, 0:
        for table in state, renamed:
            table.apply(action)
        chances = np.sort(ap.States.of([state, renamed]).probabilities(bot))
        assert chances[0] == pytest.approx(chances[1])


@pytest.mark.slow
@pytest.mark.parametrize(("game", "floor"), [(TOWER, 5), (SMALL, 6)], ids=repr)
def test_it_learns(game, floor):
    trained = ap.train(game, 16_000, threads=2, conventions="none")
    assert trained.curve[0].score < 2.5
    assert ap.simulate(game, trained.bot, 1000).mean > floor


@pytest.mark.parametrize("game", [TOWER, SMALL], ids=repr)
def test_a_stopped_run_goes_on_to_the_same_weights(game, tmp_path):
    def interrupt(done, point):
        if done > 0.4:
            raise KeyboardInterrupt

    call = {"game": game, "games": 600, "threads": 2, "conventions": "none"}
    with pytest.raises(KeyboardInterrupt):
        ap.train(**call, output=tmp_path / "run.npz", progress=interrupt)
    resumed = ap.train(**call, output=tmp_path / "run.npz")
    assert resumed.bot.weights.checksum() == ap.train(**call).bot.weights.checksum()


@pytest.mark.parametrize("game", [TOWER, SMALL], ids=repr)
def test_it_is_a_bot_like_any_other(game):
    bot = ap.train(game, 300, threads=1, conventions="none").bot
    again = pickle.loads(pickle.dumps(bot))
    result = ap.simulate(game, bot, 30, adjust=True)
    assert result.scores.tolist() == ap.simulate(game, again, 30).scores.tolist()
    assert result.adjusted_mean != result.mean
    search = ap.bot("search", blueprint=bot, rollouts=20, depth=3)
    end = game.new(0).play_out(search, ap.Rng(0))
    belief = ap.Belief(end.at_turn(end.turn - 1).view(), bot.with_chances(), max_hands=50)
    assert belief.sample(ap.Rng(0)).turn == end.turn - 1
    batch = ap.Batch(game, 8, partners=bot, seat=0)
    _, mask = batch.reset()
    batch.step(mask.argmax(axis=1))
    assert not batch.players.any()


@pytest.mark.parametrize("game", [TOWER, SMALL], ids=repr)
def test_a_run_starts_from_another_number_of_players(game):
    start = ap.train(game, 200, threads=1, conventions="none")
    larger = ap.load(game.name, **game.options | {"players": game.players + 1})
    taken = ap.train(larger, 0, start=start)
    before, after = (it.bot.weights.policy for it in (start, taken))
    assert taken.conventions == "none"
    assert (after.rows[: len(before.rows)] == before.rows).all()
    assert (after.layers()[1][:, : before.outputs] == before.layers()[1]).all()
    assert ap.train(larger, 64, start=start).games == 264


def test_what_does_not_fit_is_refused():
    tower, facts = (ap.train(game, 0, conventions="none") for game in (TOWER, SMALL))
    with pytest.raises(ap.InvalidOption, match="conventions for Tower"):
        ap.train(TOWER, 1, conventions="expert")
    with pytest.raises(ap.InvalidOption, match="the other game"):
        ap.train(SMALL, 1, start=tower)
    with pytest.raises(ap.InvalidOption, match="have the conventions 'none', not 'expert'"):
        ap.train(SMALL, 1, start=facts, conventions="expert")
    for game, trained in (SMALL, tower), (TOWER, facts):
        with pytest.raises(ap.InvalidOption, match="the other game"):
            ap.simulate(game, trained.bot, 1)


def test_the_command_takes_the_conventions(tmp_path, cli):
    file = tmp_path / "mine.npz"
    cli("train --game hanabi --suits 2 --games 10 --conventions none --output", file)
    assert ap.Trained.load(file).conventions == "none"
