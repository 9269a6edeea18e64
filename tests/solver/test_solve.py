import itertools
import math
from collections import Counter

import pytest
from hypothesis import assume, example, given, strategies as st

import airparade as ap
from airparade.solver._solver import Solver
from support import every_game, finished, halfway
from support.twins import (
    mid_games,
    own_variants,
    parade_settings,
    seeds,
    tower_settings,
    unusual_settings,
)


def checked(state, seconds=60):
    before, best = state.clone(), ap.solve(state, seconds)
    assert state == before
    before.apply_all(best.actions)
    assert before.done and before.score == best.score <= best.upper_bound
    assert best.proven == (best.score == best.upper_bound)
    return best


def brute_force(model, known):
    """The reference's best score. Hints of a kind are alike once every card is known."""
    if model.done:
        return model.score
    cards = tuple(tuple(sorted(held.card for held in hand)) for hand in model.hands)
    key = cards, model.player, model.hints, model.booms, len(model.deck)
    key += tuple(model.piles.values()), len(model.had_last_turn), model.last_hint
    if key not in known:
        moves = {action: model.all_moves()[action] for action in model.legal_actions()}
        kinds = {model.kind_of(it[2]) if it[2] else it: action for action, it in moves.items()}
        tried = kinds.values()
        known[key] = max(brute_force(model.after(action), known) for action in tried)
    return known[key]


@pytest.mark.slow
@given(mid_games(parade_settings(2, 3, 3, 3, always=("suits", "hand_size", "players", "hints"))))
def test_parade_matches_brute_force(twins):
    state, model = twins
    assume(state.deck_size + state.game.players * state.game.hand_size <= 10)
    best = checked(state)
    assert best.proven and best.score == brute_force(model, {})


@given(mid_games(unusual_settings(own_variants(2), hand_size=2, players=3, hints=2)))
def test_variants_match_brute_force(twins):
    state, model = twins
    assume(state.deck_size + sum(map(len, state.hands)) <= 8)
    best = checked(state)
    assert best.proven and best.score == brute_force(model, {})


def final_piles(state, seen):
    """The heights of the piles at the end of each way of playing on. One hint stands for all."""
    key = state.key(knowledge=False)
    if state.done or key in seen:
        return {state.piles} if state.done else set()
    seen.add(key)
    legal = state.legal_actions()
    with_cards = sum(action < 2 * state.game.hand_size for action in legal)
    found = set()
    for action in legal[: with_cards + 1]:
        state.apply(action)
        found |= final_piles(state, seen)
        state.undo()
    return found


@given(st.integers(2, 3), st.integers(1, 2), st.integers(1, 2), seeds)
@example(3, 2, 1, 624)
def test_no_bound_refutes_what_brute_force_reaches(players, hand_size, hints, seed):
    options = {"players": players, "hand_size": hand_size, "hints": hints}
    state = ap.load("hanabi", suits=1, booms=2, **options).new(seed)
    for heights in final_piles(state, set()):
        assert not Solver(state, math.inf).a_bound_refutes(heights)


@pytest.mark.parametrize(("players", "hand_size"), [(2, 2), (2, 3), (3, 2), (4, 1)])
def test_in_crowded_games_the_bounds_refute_much_but_no_score_that_is_reached(players, hand_size):
    game = ap.load("hanabi", players=players, hand_size=hand_size, suits=3, hints=3)
    refuted = 0
    for seed in range(100):
        state = game.new(seed)
        end = state.clone()
        end.apply_all(ap.solve(state, 0.05).actions)
        assert not Solver(state, math.inf).a_bound_refutes(end.piles)
        refuted += Solver(state, math.inf).a_bound_refutes([5, 5, 5])
    assert refuted > 1


def tower_brute_force(state, known):
    if state.done:
        return state.score
    cards = state.card_numbers, state.holders
    key = cards, state.player, state.up, state.passes, state.offer, state.barred, state.hints_left
    if key not in known:
        legal = state.legal_actions()
        best = 0
        for action in [a for a in legal if a < 12] + [a for a in legal if a >= 12][:1]:
            state.apply(action)
            best = max(best, tower_brute_force(state, known))
            state.undo()
        known[key] = best
    return known[key]


@pytest.mark.slow
@given(mid_games(tower_settings(4, 1)), st.integers(0, 2))
def test_tower_matches_brute_force(twins, passes):
    state = twins[0]
    for _ in range(passes):
        if 0 in state.legal_actions():
            state.apply(0)
    seats, ring = state.game.players, state.game.options["ring"]
    open_offers = sum(
        state.up[seat] and state.up[other % seats] and other % seats not in holders
        for seat in range(seats)
        for other in (seat - 1, seat + 1)
        for holders in state.holders[seat]
        if ring or 0 <= other < seats
    )
    assume(open_offers <= 7)
    best = checked(state)
    assert best.proven and best.score == tower_brute_force(state, {})


def test_the_table_of_best_scores_for_three_in_a_line():
    def deals(deck, places):
        if not places:
            yield deck
            return
        for others in itertools.combinations(places[1:], 2):
            chosen = {places[0], *others}
            kind = 4 - len(places) // 3
            placed = [kind if place in chosen else card for place, card in enumerate(deck)]
            yield from deals(placed, [place for place in places if place not in chosen])

    game = ap.load("tower", players=3)
    solved = [checked(game.new(deck=deck)) for deck in deals([0] * 12, list(range(12)))]
    assert all(best.proven for best in solved)
    assert Counter(best.score for best in solved) == {6: 36, 7: 7524, 10: 7560, 13: 280}


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_the_bound_is_tight_and_no_bot_beats_it(players):
    game, lost = ap.load("hanabi", players=players), 0
    for seed in range(40):
        end = finished(game, seed, "tips")
        state = end.at_turn(end.turn - 12)
        best = checked(state)
        assert best.proven and best.upper_bound >= state.play_out("hat", ap.Rng(0)).score
        assert end.score <= best.upper_bound <= state.best_score
        lost += best.upper_bound < state.best_score
    assert lost, "a search must sometimes prove more than counting cards does"


def test_a_deal_that_cannot_be_won():
    game = ap.load("hanabi")
    others = [card for card in game.cards if card != "R2" for _ in range(game.copies[card])]
    best = checked(game.new(deck=sorted(others, key=lambda card: card.rank)))
    assert (best.score, best.proven) == (24, True)


@every_game
def test_without_time_there_is_still_an_honest_answer(game):
    hasty, patient = checked(game.new(1), 0), checked(game.new(1), 0.2)
    assert not hasty.proven and hasty.score <= patient.score <= hasty.upper_bound
    assert checked(finished(game)) == (finished(game).score, (), True, finished(game).score)


def test_bad_arguments():
    with pytest.raises(TypeError, match="needs a State"):
        ap.solve(halfway(ap.load()).view())
    for seconds in (-1, float("nan")):
        with pytest.raises(ap.InvalidOption, match="seconds"):
            ap.solve(ap.load().new(0), seconds)
