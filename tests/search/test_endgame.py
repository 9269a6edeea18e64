import itertools

import pytest

import airparade as ap
from airparade.search.one_seat import ENDGAME_CARDS, Roles

HANABI = ap.load("hanabi")


def endgames(game, bot, cards):
    for seed in itertools.count():
        end = game.new(seed).play_out(bot, ap.Rng(0))
        yield from [it for it in map(end.at_turn, range(end.turn)) if it.deck_size == cards][:1]


def test_the_endgame_s_values_are_those_of_every_hand_and_order_of_draws():
    state = next(endgames(HANABI, "tips", 2))
    view, rng = state.view(), ap.Rng(0)
    expected = dict.fromkeys(view.legal_actions(), 0.0)
    for hand, weight in ap.Belief(view, "tips", floor=0).hands():
        world = view.states_with([[card.identity for card in hand]], rng)[0]
        deal, drawn = world.at_turn(0), len(world.at_turn(0).deck) - 2
        for order in itertools.permutations(world.deck):
            dealt = HANABI.new(deck=[*sum(deal.hands, ()), *deal.deck[:drawn], *order])
            for action in expected:
                after = dealt.clone()
                after.apply_all([*view.actions, action])
                expected[action] += weight / 2 * after.rollout("tips", rng)
    found = ap.bot("search", blueprint="tips").evaluate(view, rng)
    assert {it.action: it.score for it in found} == pytest.approx(expected)
    assert not any(it.stderr for it in found)


def test_every_seat_agrees_on_when_the_endgame_began():
    end = HANABI.new(2).play_out("tips", ap.Rng(0))
    states = [end.at_turn(turn) for turn in range(end.turn)]
    began = next(it.turn for it in states if it.deck_size <= ENDGAME_CARDS)
    roles = Roles(frozenset([0]), frozenset([1]))
    assert {roles.searching_from(it.view()) for it in states[began:]} == {(0, began)}


def test_a_second_searcher_does_not_drop_the_card_that_it_was_asked_to_play():
    state = HANABI.new(15824617304438902083)
    state.apply_all(
        bytes.fromhex(
            "0f0f090802050c0611051209070b060f0503060e0d090e0408070110090e0603120300030a0311081309"
            "000d0103130902130d090507070b0300"
        )
    )
    end = state.play_out(ap.bot("search", blueprint="expert", rollouts=1500), ap.Rng(0))
    assert end.history[state.turn + 1].kind == "play" and end.score == 24


def test_a_table_of_endgame_searchers_gains_on_its_blueprint():
    search = ap.bot("search", blueprint="tips", rollouts=0)
    comparison = ap.compare(HANABI, search, "tips", 60)
    assert comparison.difference > 2 * comparison.stderr


def test_the_exact_endgame_spoils_none_of_hat_s_perfect_games():
    game, search = ap.load("hanabi", players=3), ap.bot("search", rollouts=0)
    perfect = [seed for seed in range(40) if game.new(seed).rollout("hat", ap.Rng(seed)) == 25]
    assert {game.new(seed).rollout(search, ap.Rng(seed)) for seed in perfect} == {25}
