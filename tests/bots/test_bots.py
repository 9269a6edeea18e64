import pickle

import pytest
from hypothesis import given

import airparade as ap
from support import finished
from support.twins import any_settings, mid_games, seeds

PARTNERS = ("iggi", "piers", "outer", "van-den-bergh", "flawed")
GENERAL = ("tips", "companion", "hat", "expert", "learned")
COMPILED = [ap.bot(name) for name in (*GENERAL, "trader", *PARTNERS)]


@given(any_settings, seeds)
def test_bots_finish_any_game_beside_any_partner(setting, seed):
    game, rng = ap.load(setting[0], **setting[1]), ap.Rng(seed)
    bots = [bot for bot in COMPILED if bot.plays(game)]
    if game.players > 8:  # long lines are slow, so only the mixed team plays them
        assert (
            game.new(seed)
            .play_out([rng.choice([*bots, "random", "random"]) for _ in range(game.players)], rng)
            .done
        )
        return
    mixed = [rng.choice([*bots, "random", "random-safe"]) for _ in range(game.players)]
    for team in *bots, mixed:
        assert game.new(seed).play_out(team, rng).done


@given(mid_games())
def test_bots_move_legally_in_any_position(twins):
    state = twins[0]
    set_up = state.game.from_text(state.to_text())
    for bot in COMPILED:
        if bot.plays(state.game) and not state.done:
            assert bot(state.view(), ap.Rng(0)) in state.legal_actions()
            assert bot(set_up.view(), ap.Rng(0)) in state.legal_actions()


@pytest.mark.parametrize("bot", ["tips", "hat"])
def test_a_bare_view_gives_the_move_that_a_running_memory_gives(bot):
    end = finished(ap.load("hanabi", players=4), 1, bot)
    again = [ap.bot(bot)(end.at_turn(turn).view(), ap.Rng(0)) for turn in range(end.turn)]
    assert tuple(again) == end.actions


@pytest.mark.parametrize(
    ("bot", "name", "players", "games", "mean"),
    [
        ("tips", "air-parade", 4, 2000, 21.475),
        ("tips", "hanabi", 2, 2000, 22.256),
        ("tips", "hanab-live", 6, 2000, 21.515),
        ("companion", "air-parade", 4, 2000, 21.627),
        ("companion", "hanabi", 2, 2000, 22.44),
        ("hat", "hanabi", 2, 2000, 23.15),
        ("hat", "hanabi", 3, 2000, 24.94),
        ("hat", "hanabi", 4, 1000, 24.97),
        ("hat", "hanabi", 5, 1000, 24.96),
        ("hat", "air-parade", 4, 1000, 24.97),
        ("expert", "hanabi", 2, 2000, 23.9),
        ("trader", "tower", 4, 500, 9.0),
        ("trader", "tower", 8, 100, 15.0),
        ("trader", "tower", 14, 10, 18.0),
    ],
)
def test_strength(bot, name, players, games, mean):
    """`mean` was measured on these deals. A bot may get stronger, and then it should be raised."""
    result = ap.simulate(ap.load(name, players=players), bot, games, seed=4242)
    assert result.mean > mean - min(2 * result.stderr, 0.1)


@pytest.mark.parametrize("name", ap.BOTS)
def test_bots_pickle_and_refuse_to_move_out_of_turn(name):
    bot = pickle.loads(pickle.dumps(ap.bot(name)))
    assert bot.name == name
    with pytest.raises(ap.IllegalAction, match="seat 0 is to move"):
        bot(ap.load("tower" if name == "trader" else "hanabi").new(0).view(1), ap.Rng(0))


def test_trader_takes_a_card_that_makes_a_triple_and_keeps_one_that_it_has():
    game = ap.load("tower", players=3, hints=2)
    state = game.new(deck="ABC AAB CDD | BCD")
    state.apply_all(["hint right A", "pass", "pass", "offer right 0"])
    action, reason = ap.bot("trader").explain(state.view())
    assert game.describe(action) == "accept 2" and reason.endswith(".")
    state = game.new(deck="BBC AAA CDD | BCD")
    state.apply_all(["hint right A", "pass", "pass", "offer right 2"])
    assert game.describe(ap.bot("trader")(state.view(), ap.Rng(0))) == "reject"
