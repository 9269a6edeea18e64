import pytest

import airparade as ap
from airparade.seating import Seating
from support.newcomer import newcomer

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("name", "games", "least"), [("air-parade", 4000, 21.5), ("hanabi", 300, 21.3)]
)
def test_the_page_s_tips_score_well_beside_the_default_bots(name, games, least):
    game = ap.load(name)
    assert ap.simulate(game, [newcomer, *Seating(game).players[1:]], games, 2026).mean > least


@pytest.mark.parametrize("name", ["companion", "tips"])
def test_the_bot_plays_what_the_page_forecast(name):
    game, bot, forecasts = ap.load("air-parade"), ap.bot(name), 0
    for seed in range(20):
        end = game.new(seed).play_out(bot, ap.Rng(0))
        for turn, move in enumerate(end.history[:-1]):
            if move.target == (move.player + 1) % game.players:
                plays, _ = bot.reading(end.at_turn(turn).view(), move.target, move.action)
                forecasts += bool(plays)
                assert not plays or end.history[turn + 1].kind == "play"
    assert forecasts > 50
