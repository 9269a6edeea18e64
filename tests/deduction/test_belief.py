from collections import Counter

import numpy as np
import pytest

import airparade as ap
from airparade import reference
from airparade.reference import deduction
from support import finished, halfway

SMALL = {"suits": 2, "hand_size": 2, "players": 2}
GAME = ap.load("hanabi", **SMALL)
TIPS = ap.bot("tips")


def chance_under(bot):
    def chance(deal, earlier, action):
        deck = [held.card for hand in deal.hands for held in hand] + deal.deck
        state = GAME.new(deck=deck, first=deal.player)
        state.apply_all(earlier)
        if bot == "random":
            return 1 / len(state.legal_actions())
        return float(TIPS(state.view(), ap.Rng(0)) == action)

    return chance


@pytest.mark.parametrize("bot", ["tips", "random"])
@pytest.mark.parametrize("seed", range(4))
def test_weights_match_brute_force_move_by_move(bot, seed):
    end = finished(GAME, seed, "tips" if seed else "random-safe")
    start = reference.Parade("hanabi", seed, **SMALL)
    updated = ap.Belief(end.at_turn(0).view(0), bot, floor=0.01)
    for turn in range(end.turn + 1):
        view = end.at_turn(turn).view(0)
        updated.update(view)
        exact = deduction.belief(start, end.actions[:turn], 0, chance_under(bot), 0.01)
        assert dict(updated.hands()) == pytest.approx(exact)
        assert dict(ap.Belief(view, bot, floor=0.01).hands()) == pytest.approx(exact)


@pytest.mark.parametrize(
    ("game", "bot"), [(GAME, "tips"), (GAME, "hat"), (ap.load("tower", players=3), "trader")]
)
def test_a_python_policy_gives_the_compiled_one_s_belief(game, bot):
    view = halfway(game, 1, bot).view(1)
    in_python = ap.Belief(view, lambda view, rng: ap.bot(bot)(view, rng))
    assert in_python.marginals() == pytest.approx(ap.Belief(view, bot).marginals())


def test_a_belief_knows_more_than_the_hints_say():
    plain = informed = 0
    for seed in range(8):
        state = halfway(ap.load("hanabi"), seed)
        view, truth = state.view(0), (range(5), [card.identity for card in state.hands[0]])
        plain += np.log(view.marginals()[truth]).sum()
        informed += np.log(ap.Belief(view, "tips", max_hands=20_000).marginals()[truth]).sum()
    assert informed > 0.85 * plain


def test_samples_follow_the_weights():
    view, rng = halfway(GAME, 2).view(0), ap.Rng(0)
    belief = ap.Belief(view, "tips")
    samples = [belief.sample(rng) for _ in range(4000)]
    seen = Counter(sample.hands[0] for sample in samples)
    assert all(abs(seen[hand] / 4000 - weight) < 0.03 for hand, weight in belief.hands())
    assert all(sample.view(0) == view for sample in samples[:50])
    first = np.bincount(belief.sample_hands(4000, rng)[:, 0], minlength=10) / 4000
    assert first == pytest.approx(belief.marginals()[0], abs=0.03)


def test_a_thinned_belief_stays_near_the_exact_one():
    view = finished(ap.load("air-parade"), 1, "random-safe").at_turn(6).view(0)
    exact, thinned = ap.Belief(view, "random"), ap.Belief(view, "random", max_hands=5000)
    assert exact.exact and not thinned.exact
    assert np.abs(exact.marginals() - thinned.marginals()).max() < 0.06


def test_a_surprise_empties_only_a_belief_without_a_floor():
    state = GAME.new(0)
    state.apply_all(["hint +1 " + str(state.hands[1][0].rank), "play 1"])

    def never(view, rng):
        return -1

    assert ap.Belief(state.view(0), never).marginals() == pytest.approx(state.view(0).marginals())
    with pytest.raises(ap.NoHandFits):
        ap.Belief(state.view(0), never, floor=0)
