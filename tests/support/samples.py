"""What the stored samples in tests/data hold."""

import operator

import numpy as np

import airparade as ap


def second_samples():
    """What tests/data/pickle-v2.pkl holds."""
    game = ap.load("hanabi", suits=2)
    state = game.new(3).play_out("random-safe", ap.Rng(0)).at_turn(6)
    batch = ap.Batch(game, 3, seed=1, shuffle_suits=True, packed=True)
    batch.step(batch.reset()[1].argmax(axis=1))
    return {
        "states": ap.States.of([state, game.new(4)]),
        "public view": state.public_view(),
        "record": ap.Record(state, seed=3, bots=["random-safe"] * 2),
        "result": ap.simulate(game, games=5),
        "table": ap.cross_play(game, {"a": "random", "b": "random-safe"}, games=4),
        "belief": ap.Belief(ap.load(suits=2, hand_size=2).new(3).view(), "random"),
        "search": ap.bot("search", blueprint=ap.ArrayPolicy(operator.add, greedy=True), depth=3),
        "batch": batch,
    }


def variant_samples():
    """What the stored records, bytes and pickles of version 2 hold."""
    own = ap.Variant("Sunset", {"red": "1123", "dusk": "3321"}, {"red": "red, dusk 3"})
    games = [
        ap.load("hanab-live", variant="White Reversed & Rainbow (6 Suits)", card_cycle=True),
        ap.load("hanabi", variant=own, hand_size=2, deck_plays=True, all_or_nothing=True),
        ap.load("tower", rejections=2),
    ]
    states = [game.new(5).play_out("random-safe", ap.Rng(0)) for game in games]
    starved = ap.load("hanab-live", variant="Clue Starved & Pink (5 Suits)", hand_size=2)
    return [*states, starved.from_text("hands: I1(+2 -red) R2 / G1(~green) B5; hints: 2.5")]


def third_samples():
    """What tests/data/pickle-v3.pkl holds."""
    game = ap.load("hanabi", suits=2)
    weights = np.linspace(-1, 1, 12).reshape(3, 4)
    return {
        "own variant": variant_samples()[1],
        "result": ap.simulate(game, games=5, first_game=3),
        "comparison": ap.compare(game, "random-safe", "random", 500, resolve=3),
        "table": ap.cross_play(game, ["random", "random-safe"], games=4, first_game=1),
        "network": ap.Network([(weights, weights[0])], "tanh", greedy=True),
        "learned": ap.bot("learned", temperature=0.25),
        "search": ap.bot("search", seconds=0.5),
        "ismcts": ap.bot("ismcts", iterations=7),
    }
