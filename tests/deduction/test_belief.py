import copy
import pickle
import sys
import tracemalloc
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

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
        return view.game.action("play 0")

    assert ap.Belief(state.view(0), never).marginals() == pytest.approx(state.view(0).marginals())
    with pytest.raises(ap.NoHandFits):
        ap.Belief(state.view(0), never, floor=0)


@pytest.mark.slow
def test_a_sample_does_not_collapse_under_a_deterministic_partner():
    game = ap.load("hanabi", players=4)
    for seed in range(4):
        view = finished(game, seed, "hat").at_turn(8).view(0)
        exact, small = ap.Belief(view, "hat"), ap.Belief(view, "hat", max_hands=3000)
        assert exact.exact and np.abs(exact.marginals() - small.marginals()).max() < 0.15


@pytest.mark.parametrize("seed", range(3))
def test_a_tower_belief_covers_every_hidden_hand(seed):
    game = ap.load("tower", players=3, hints=2)
    end = finished(game, seed, "trader")
    belief = ap.Belief(end.at_turn(0).view(0), "trader")
    indifferent = ap.Belief(belief.view, "trader", floor=1)
    for turn in range(1, min(end.turn, 12)):
        view = end.at_turn(turn).view(0)
        belief.update(view), indifferent.update(view)
        for seat in range(3):
            assert indifferent.marginals_of(seat) == pytest.approx(view.marginals_of(seat))
    assert dict(belief.hands(2)) == pytest.approx(dict(ap.Belief(view, "trader").hands(2)))


def test_tower_masks_narrow_any_hand():
    view, rng = ap.load("tower", players=3).new(deck="ABC AAB CDD | BCD").view(0), ap.Rng(0)
    masks = {2: ["D", "D", "C D"], 0: [None, "B C", None]}
    everything = view.sample_states(6000, rng)
    fit = [
        world.hands[0]
        for world in everything
        if world.hands[2][:2] == ("D", "D")
        and world.hands[2][2] in "CD"
        and world.hands[0][1] in "BC"
    ]
    assert len(fit) / 6000 == pytest.approx(view.count_hands(masks) / view.count_hands(), rel=0.3)
    narrowed = view.sample_states(4000, rng, masks)
    assert (narrowed.hands[:, 2, :2] == 3).all() and narrowed[0].view(0) == view
    seen = np.bincount(narrowed.hands[:, 2, 2], minlength=4) / 4000
    assert seen == pytest.approx(view.marginals_of(2, masks)[2], abs=0.03)
    assert sum(weight for _, weight in view.hands(masks)) == view.count_hands(masks)
    assert view.count_hands({1: ["B", None, None]}) == 0
    assert halfway(GAME).view(0).count_hands({1: [0, None]}) == 0


class Says:
    def __init__(self, answer):
        self.probabilities = answer

    def __call__(self, view, rng):
        return view.legal_actions()[0]


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        (lambda view, rng: None, "must be an integer, not NoneType"),
        (lambda view, rng: "play 0", "must be an integer, not str"),
        (lambda view, rng: 999, "no action 999"),
        (Says(lambda view: np.full(11, -2.3)), "log-probabilities"),
        (Says(lambda view: {2: 1.5}), "chance 1.5"),
        (Says(lambda view: np.full(11, np.nan)), "chance nan"),
        (Says(lambda view: np.ones(len(view.legal_actions())) / 11), "each of the game's 11"),
        (Says(lambda view: {"play 0": 1}), "no action id"),
        (Says(lambda view: None), "must give"),
        (Says(lambda view: {}), "no legal action"),
    ],
)
def test_a_policy_s_wrong_answer_is_named(policy, message):
    with pytest.raises((TypeError, ap.AirParadeError), match=message):
        ap.Belief(halfway(GAME).view(0), policy)


def test_a_call_that_fails_draws_nothing():
    belief, rng = ap.Belief(halfway(GAME).view(0), "tips"), ap.Rng(0)
    for call in (
        lambda: belief.sample(rng, out=ap.load().new(0)),
        lambda: belief.sample(rng, out=belief.view),
        lambda: rng.choice({1}),
    ):
        with pytest.raises((TypeError, ap.AirParadeError)):
            call()
    assert rng.next() == ap.Rng(0).next()


def test_one_thread_may_sample_while_another_updates():
    end = finished(GAME, 1)
    views = [end.at_turn(turn).view(0) for turn in range(end.turn)]
    belief, rng, usual = ap.Belief(views[0], "tips"), ap.Rng(0), sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(1) as pool:
            updates = pool.submit(lambda: [belief.update(view) for view in views * 5])
            while not updates.done():
                assert belief.sample(rng).view(0) in views
                assert belief.marginals().sum(axis=1) == pytest.approx(1)
            updates.result()
    finally:
        sys.setswitchinterval(usual)


def test_a_belief_copies_and_pickles():
    end = finished(GAME, 1, "hat")
    belief = ap.Belief(end.at_turn(5).view(0), "hat")
    twins = copy.copy(belief), copy.deepcopy(belief), pickle.loads(pickle.dumps(belief))
    belief.update(end.at_turn(9).view(0))
    for twin in twins:
        assert twin.view.turn == 5
        twin.update(belief.view)
        assert dict(twin.hands()) == pytest.approx(dict(belief.hands()))


def test_a_belief_takes_little_memory():
    view = finished(ap.load("hanabi"), 1).at_turn(4).view(0)
    tracemalloc.start()
    try:
        ap.Belief(view, "tips")
        assert tracemalloc.get_traced_memory()[1] < 48_000_000
    finally:
        tracemalloc.stop()


class Hesitant:
    """It hints the rank of the partner's newest card three times in four."""

    def probabilities(self, view):
        hand = view.visible_hands[1 - view.seat]
        chances = Counter({view.game.action(f"hint +1 {hand[-1].rank}"): 0.75})
        chances[view.game.action(f"hint +1 {hand[0].rank}")] += 0.25
        return chances

    def __call__(self, view, rng):
        chances = self.probabilities(view)
        return min(chances) if rng.random() < chances[min(chances)] else max(chances)


@pytest.mark.parametrize("generator", [None, np.random.default_rng(0)])
def test_a_random_function_is_noticed_and_estimated(generator):
    def drawing(view, rng):
        return Hesitant()(view, generator or rng)

    state = ap.load("hanabi", suits=2, hand_size=2).new(deck="R1 Y2 R3 Y4")
    assert state.view().probabilities(drawing) == pytest.approx(
        state.view().probabilities(Hesitant()), abs=0.05
    )
    state.apply_all(["hint +1 4"])
    state.apply_all(["hint +1 2"])
    exact = ap.Belief(state.view(0), Hesitant()).marginals()
    assert ap.Belief(state.view(0), drawing).marginals() == pytest.approx(exact, abs=0.03)
