"""Everything that pickles, for the stored samples. Run this file to print the pickle."""

import pickle
import sys

import numpy as np

import airparade as ap


def samples():
    from airparade.adapters.gymnasium import Env, VectorEnv

    game = ap.load("hanabi", suits=2, hand_size=2)
    end = game.new(1).play_out("tips", ap.Rng(0))
    view = end.at_turn(6).view()
    batch = ap.Batch(game, 3, partners="piers", seat=1)
    batch.step(batch.reset()[1].argmax(axis=1))
    envs = VectorEnv(game, 3, "piers", seat=1)
    envs.step(envs.reset(seed=1)[0]["action_mask"].argmax(axis=1))
    env = Env(game, "tips")
    env.reset(seed=2)
    search = ap.Lineup(game, ap.bot("search", blueprint="tips", rollouts=50)).players[0]
    tower = ap.load("tower").new(1).play_out("trader", ap.Rng(0)).at_turn(5).view()
    return {
        "state": end,
        "history": end.history,
        "rng": ap.Rng(5),
        "states": ap.States.of([end]),
        "hands": view.hands(),
        "variant": ap.Variant("Mine", ["red", "blue"]),
        "lineup": ap.Lineup(game, ["tips", ap.bot("expert", play=3.0)]),
        "seat": ap.Seat(game, 0, (), True),
        "batch": batch,
        "envs": envs,
        "env": env,
        "network": ap.Network([(np.eye(2), np.ones(2))]),
        "array policy": ap.ArrayPolicy(max, hidden=2),
        "learned": ap.bot("learned", temperature=0.5),
        "speller": ap.Lineup(ap.load("tower"), "hat").players[0],
        "belief": ap.Belief(view, "tips"),
        "tower belief": ap.Belief(tower, "trader", max_hands=20),
        "search": search,
        "estimates": search.evaluate(view, ap.Rng(0)),
        "solution": ap.solve(game.new(1)),
        "record": ap.Record(end),
        "review": ap.review(ap.Record(end), worlds=16),
        "result": ap.simulate(game, "tips", 5),
        "trained": ap.train(ap.load("hanabi", suits=1, hand_size=1), 0),
        "tuned": ap.tune(game, lambda place: "tips", {"place": 0.5}, generations=1, games=2),
        "odds": ap.odds(end.at_turn(end.turn - 4)),
        "int16": ap.Network([(np.eye(2), np.ones(2))] * 2, precision="int16"),
        "hat": ap.bot("hat", endgame=False),
        "error": ap.IllegalAction("no"),
    }


if __name__ == "__main__":
    sys.stdout.buffer.write(pickle.dumps(samples(), 4))
