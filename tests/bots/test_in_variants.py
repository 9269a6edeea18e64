"""`hat`, `expert` and `learned` in variants, and with the site's options."""

import itertools
import pickle

import pytest

import airparade as ap
from airparade.search.strongest import strongest_bot

BOTS = ("hat", "expert", "learned")
OPTIONS = ("card_cycle", "deck_plays", "all_or_nothing")
QUICK_HAT = ap.bot("hat", endgame=False)


def load(variant, players=2, **options):
    return ap.load("hanab-live", variant=variant, players=players, **options)


@pytest.mark.parametrize(
    ("bot", "variant", "players", "least"),
    [
        (QUICK_HAT, "Rainbow (6 Suits)", 4, 29.9),
        (QUICK_HAT, "Black (6 Suits)", 4, 29.2),
        (QUICK_HAT, "Orange (5 Suits)", 3, 24.5),
        (QUICK_HAT, "Null (5 Suits)", 3, 24.4),
        (QUICK_HAT, "Alternating Clues (5 Suits)", 4, 24.7),
        (QUICK_HAT, "Clue Starved (5 Suits)", 4, 24.3),
        ("expert", "Rainbow (6 Suits)", 2, 27.8),
        ("expert", "Null (5 Suits)", 2, 20.8),
        ("learned", "Rainbow (6 Suits)", 2, 28.7),
        ("learned", "Black (6 Suits)", 2, 27.4),
        ("learned", "Null (5 Suits)", 2, 21.8),
        ("learned", "Orange (5 Suits)", 2, 17),
        ("learned", "No Variant", 6, 19),
    ],
)
def test_strength(bot, variant, players, least):
    assert ap.simulate(load(variant, players), bot, 400, seed=4242).mean > least


@pytest.mark.parametrize("option", ["card_cycle", "deck_plays"])
@pytest.mark.parametrize(("bot", "players"), [(QUICK_HAT, 4), ("expert", 2), ("learned", 2)])
def test_an_option_of_the_site_confuses_nobody(bot, players, option):
    games = [load("No Variant", players, **{option: it}) for it in (False, True)]
    plain, changed = (ap.simulate(game, bot, 300).mean for game in games)
    assert changed > plain - 0.7


def test_hat_takes_its_time_when_there_is_no_last_round():
    assert ap.simulate(load("No Variant", 4, all_or_nothing=True), "hat", 200).mean > 24.5


def test_the_endgame_gains_and_can_be_turned_off():
    comparison = ap.compare(load("Black (6 Suits)", 5), "hat", QUICK_HAT, 200)
    assert comparison.difference > 2 * comparison.stderr
    assert pickle.loads(pickle.dumps(QUICK_HAT)).endgame is False
    assert ap.bot("hat").for_rollouts().endgame is False
    with pytest.raises(TypeError, match="endgame"):
        ap.bot("hat", endgame="no")


@pytest.mark.parametrize(
    ("variant", "players", "bot"),
    [
        ("Rainbow (6 Suits)", 2, "learned"),
        ("Orange (5 Suits)", 2, "hat"),
        ("Black (6 Suits)", 4, "hat"),
    ],
)
def test_a_search_takes_the_strongest_bot_for_its_table(variant, players, bot):
    game = load(variant, players)
    assert strongest_bot(game) == bot
    assert ap.Lineup(game, "search").players[0].blueprint == bot


@pytest.mark.parametrize(("rejections", "least"), [(0, 7.6), (2, 8)])
def test_trader_reckons_with_offers_that_must_be_accepted(rejections, least):
    assert ap.simulate(ap.load("tower", rejections=rejections), "trader", 300).mean > least


def tables():
    """Every variant, with the numbers of players and the options in turn."""
    switches = itertools.product([False, True], repeat=len(OPTIONS))
    turns = zip(ap.variants(), itertools.cycle(range(2, 7)), itertools.cycle(switches))
    for variant, players, values in turns:
        yield variant, players, dict(zip(OPTIONS, values, strict=True))


@pytest.mark.slow
@pytest.mark.parametrize("bot", BOTS)
def test_a_bot_moves_legally_in_every_variant(bot):
    for seed, (variant, players, options) in enumerate(tables()):
        game = load(variant, players, **options)
        beside_a_stranger = [bot] * (players - 1) + ["random-safe"]
        for team in bot, beside_a_stranger:
            assert game.new(seed).play_out(team, ap.Rng(seed)).done, variant


@pytest.mark.slow
def test_search_adjust_and_train_work_in_variants():
    search = ap.bot("search", blueprint="learned", rollouts=60)
    for variant, players, options in itertools.islice(tables(), 0, None, 97):
        game = load(variant, players, **options)
        result = ap.simulate(game, search, 2, adjust=True)
        assert abs(result.adjusted_mean - result.mean) < 2 * game.max_score, variant
        assert ap.train(game, 32, threads=1).games == 32
