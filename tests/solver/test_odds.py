"""`odds` against brute force through `chance_outcomes`."""

import json
import math
import pickle

import pytest
from hypothesis import example, given, settings, strategies as st

import airparade as ap
from support import CASES, finished
from support.networks import network_for

HANABI = ap.load("hanabi")


def after_each_draw(state, action):
    takes_a_card = action < 2 * state.game.hand_size
    for card, chance in (takes_a_card and state.chance_outcomes()) or [(None, 1)]:
        after = state.clone()
        after.apply(action, draw=card)
        yield after, chance


def brute_force(state, target, policy=None, known=None):
    """Each legal move's chance. It leaves no move out, and merges only equal positions."""
    known = {} if known is None else known

    def chance_of(after):
        if after.done:
            return after.score >= target
        if policy is not None:
            later = brute_force(after, target, policy)
            return sum(later[it] * after.view().probabilities(policy)[it] for it in later)
        key = after.key(deck_order=False, knowledge=False)
        if key not in known:
            known[key] = max(brute_force(after, target, None, known).values())
        return known[key]

    return {
        action: sum(chance * chance_of(after) for after, chance in after_each_draw(state, action))
        for action in state.legal_actions()
    }


SWITCHES = ["empty_hints", "discard_at_max_hints", "suit_returns_hint", "keep_score_on_boom"]
small_games = st.fixed_dictionaries(
    {
        "players": st.integers(2, 4),
        "suits": st.just(2),
        "ranks": st.integers(3, 4),
        "hand_size": st.integers(1, 2),
        "hints": st.integers(0, 5),
        "booms": st.integers(1, 3),
    }
    | dict.fromkeys([*SWITCHES, "end_when_stuck"], st.booleans())
).map(lambda options: ap.load("hanabi", **options))
VARIANTS = [f"{name} (3 Suits)" for name in ("Orange", "Null", "Reversed", "Rainbow", "Dual-Color")]
VARIANTS += ["Alternating Clues (3 Suits)", "Clue Starved (5 Suits)", "Black (5 Suits)"]
variant_games = st.builds(
    lambda name, option, **options: ap.load("hanab-live", variant=name, **option, **options),
    st.sampled_from(VARIANTS),
    st.sampled_from([{}, {}, {"deck_plays": True}, {"all_or_nothing": True}, {"card_cycle": True}]),
    hand_size=st.just(2),
    hints=st.integers(1, 3),
)


def endgame(game, seed, cards):
    """A position with so many cards to draw, from play that wastes little."""
    state, rng = game.new(seed), ap.Rng(seed)
    while not state.done and state.deck_size > cards:
        afters = [state.clone() for _ in state.legal_actions()]
        for after, action in zip(afters, state.legal_actions(), strict=True):
            after.apply(action)
        state = max(
            afters, key=lambda it: (not it.done, it.score, it.booms, it.best_score, rng.random())
        )
    return None if state.done else state


@settings(max_examples=300)
@given(small_games | variant_games, st.integers(0, 999), st.integers(0, 4), st.integers(0, 2))
@example(
    ap.load("hanabi", hand_size=1, suits=2, ranks=3, hints=1, booms=2, suit_returns_hint=False),
    0,
    0,
    0,
)
def test_the_odds_are_those_of_brute_force(game, seed, cards, slack):
    state = endgame(game, seed, min(cards, 6 - game.players))
    if state is not None:
        target = max(state.best_score - slack, 0)
        found = ap.odds(state, target)
        assert found.exact and not any(found.stderr.values())
        assert found.chances == pytest.approx(brute_force(state, target), abs=1e-9)


@pytest.mark.parametrize("seed", range(12))
def test_longer_endgames_in_which_tokens_are_few_or_many(seed):
    game = ap.load("hanabi", suits=2, hand_size=2, hints=(2, 4, 8)[seed % 3], players=2 + seed // 9)
    state = endgame(game, seed, 6 - seed // 9)
    found = ap.odds(state)
    assert found.chances == pytest.approx(brute_force(state, found.target), abs=1e-9)
    assert list(found.chances.values()) == sorted(found.chances.values(), reverse=True)


def position(text, **options):
    """Of one suit. The cards that the text leaves out are in the deck."""
    return ap.load("hanabi", suits=1, hand_size=2, **options).from_text(text)


def test_a_misplay_with_every_token_in_hand_can_be_the_only_way():
    state = position("hands: R1 R1 / R5 R3; piles: R2; discards: R2 R3 R4; hints: 1", hints=1)
    chances = ap.odds(state).chances
    assert chances == pytest.approx(brute_force(state, 5))
    state = position("hands: R1 R1 / R5 R4; piles: R2; discards: R2 R3 R4; hints: 1", hints=1)
    chances = ap.odds(state, 3).chances
    assert chances[state.game.action("play 0")] == 1
    assert chances == pytest.approx(brute_force(state, 3))


def test_a_view_has_the_mean_over_its_hands_and_nothing_else():
    game = ap.load("hanabi", suits=2, hand_size=3)
    view = endgame(game, 2, 4).view()
    hands = view.hands()
    worlds = view.states_with(hands.identities, ap.Rng(0))
    each = [ap.odds(world, view.best_score).chances for world in worlds]
    total = hands.weights.sum()
    wanted = {
        action: sum(one[action] * ways for one, ways in zip(each, hands.weights, strict=True))
        / total
        for action in view.legal_actions()
    }
    assert len(set(map(str, each))) > 1
    assert ap.odds(view).chances == pytest.approx(wanted)


def at_cards(game, bot, cards, seed=1):
    end = finished(game, seed, bot)
    return next(it for it in map(end.at_turn, range(end.turn)) if it.deck_size == cards)


@pytest.mark.parametrize("kind", ["tips", "network"])
def test_under_a_policy_a_small_endgame_is_exact(kind):
    game = ap.load("air-parade", players=2, suits=2, ranks=3, hand_size=1, hints=1)
    policy = "tips" if kind == "tips" else network_for(game, 4)
    state = at_cards(game, "tips", 2 if kind == "tips" else 1)
    target = state.score + 1
    found = ap.odds(state, target, policy=policy)
    assert found.exact and found.chances == pytest.approx(brute_force(state, target, policy))
    view = state.view()
    wanted = dict.fromkeys(view.legal_actions(), 0)
    for hand, weight in ap.Belief(view, policy, floor=0).hands():
        world = view.states_with([[card.identity for card in hand]], ap.Rng(0))[0]
        for action, chance in brute_force(world, target, policy).items():
            wanted[action] += weight * chance
    assert ap.odds(view, target, policy=policy).chances == pytest.approx(wanted)


def test_without_the_time_a_policy_is_sampled_with_a_true_error():
    state = at_cards(HANABI, "tips", 4, seed=2)
    exact = ap.odds(state, 23, math.inf, policy="tips")
    sampled = ap.odds(state, 23, 0, policy="tips")
    assert exact.exact and not sampled.exact and len(set(exact.chances.values())) > 1
    for action, chance in exact.chances.items():
        assert abs(sampled.chances[action] - chance) < 4 * sampled.stderr[action]
    assert all(exact.chances[it] <= best + 1e-9 for it, best in ap.odds(state, 23).chances.items())


def test_without_the_time_the_chances_are_ceilings():
    state = at_cards(HANABI, "learned", 16, seed=0)
    exact, hasty = ap.odds(state, seconds=math.inf), ap.odds(state, seconds=0)
    assert exact.exact and not hasty.exact and all(map(math.isnan, hasty.stderr.values()))
    assert all(hasty.chances[action] >= chance - 1e-9 for action, chance in exact.chances.items())
    for table in HANABI.new(0), HANABI.new(0).view(), ap.load(players=6, suits=6).new(0):
        assert not ap.odds(table, seconds=0.01).exact


def test_what_has_no_odds_is_refused():
    state = at_cards(HANABI, "tips", 3)
    for table, options, cause in [
        (ap.load("tower").new(0), {}, "no meaning"),
        (state.view(1 - state.player), {}, "to move"),
        (state.public_view(), {}, "public"),
        (state, {"target": 26}, "target"),
        (state, {"seconds": -1}, "seconds"),
        ("hanabi", {}, "State or a View"),
    ]:
        with pytest.raises((TypeError, ap.AirParadeError), match=cause):
            ap.odds(table, **options)
    assert ap.odds(finished(HANABI)).chances == {}
    assert pickle.loads(pickle.dumps(ap.odds(state))) == ap.odds(state)


def test_the_command_prints_the_moves_in_order(cli, tmp_path):
    state = at_cards(HANABI, "learned", 4, seed=0)
    ap.write_records(tmp_path / "game.json", [ap.Record(finished(HANABI, 0, "learned"))])
    asked = "solve --odds", tmp_path / "game.json", "--turn", state.turn
    moves = json.loads(cli(*asked, "--json").out)["moves"]
    assert [(it["action"], it["chance"]) for it in moves] == list(ap.odds(state).chances.items())
    assert "ceilings" in cli(*asked, "--hidden").out
    assert "24 points or more, if the bot" in cli(*asked, "--bot", "learned", "--target", 24).out
    assert "need --odds" in cli("solve --target 3", status=2).err


def test_no_card_can_follow_the_last_one():
    state = position("hands: R1 R5 / R1 R2; piles: R3; discards: R3 R4; deck: R4")
    best = ap.solve(state)
    assert (best.score, best.proven) == (4, True) and "last turn" in best.reason


@pytest.mark.skipif(not (CASES / "slow-deal.txt").exists(), reason="it needs ../shared/cases")
def test_a_deal_whose_last_card_is_a_spare_4_is_settled():
    state = HANABI.new(deck=(CASES / "slow-deal.txt").read_text())
    assert ap.solve(state, 5)[::2] == (25, True)
