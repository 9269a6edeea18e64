from collections import Counter

import pytest
from hypothesis import given

import airparade as ap
from support.twins import lively_action, seeds, tower_settings


def played(actions="", deck="AAA BBB CCC | DDD", **options):
    state = ap.load("tower", players=len(deck.split("|")[0].split()), **options).new(deck=deck)
    state.apply_all(map(int, actions.split()))
    return state


def test_the_first_moves():
    assert played().legal_actions() == [0, 1, 5, 6, 7, 16, 17, 18, 19]


def test_passing_ends_the_game_and_bonuses_add_up():
    assert played("0 0 0").done
    assert (played("0 0 0").scores, played("0 0 0").score) == ((4, 5, 4), 13)
    assert played("0 0 0", ring=True).scores == (5, 5, 5)
    assert played("0 0 0 0", "AAA BCD EEE BBC | CDD").scores == (3, 2, 3, 2)


def test_seats_go_down_by_themselves():
    assert played("0 1").done
    state = played("5 9 3 10 0 7 11 0 0 16")
    assert ["".join(hand) for hand in state.hands] == ["BBB", "AAA", "CCC"]
    assert not state.up[0]


def test_answers():
    assert played("5 9 3").legal_actions() == [8, 10, 11]


@pytest.mark.parametrize(
    ("actions", "ring", "action", "reason"),
    [
        ("5 8 0 0", False, 5, "barred"),
        ("5 9 5 9", True, 5, "seat 0 has held this card"),
        ("", False, 2, "no neighbour on the left"),
        ("", False, 8, "no offer to answer"),
        ("5", False, 0, "must first answer"),
        ("5 9 3", False, 9, "seat 1 has held this card"),
        ("1", False, 2, "seat 0 is down"),
        ("16 0 0", False, 16, "no hint left"),
    ],
)
def test_an_illegal_action_says_why(actions, ring, action, reason):
    state = played(actions, ring=ring)
    with pytest.raises(ap.IllegalAction, match=reason):
        state.apply(action)
    assert state == played(actions, ring=ring)


@given(tower_settings(), seeds)
def test_cards_are_conserved_never_return_and_games_end(setting, seed):
    game, rng = ap.load("tower", **setting[1]), ap.Rng(seed)
    state, seats = game.new(seed), game.players
    held = [set(numbers) for numbers in state.card_numbers]
    trades = 0
    while not state.done:
        before = state.card_numbers
        state.apply(lively_action(state, rng))
        trades += state.last_move.kind == "accept"
        for seat, numbers in enumerate(state.card_numbers):
            assert not held[seat] & (set(numbers) - set(before[seat]))
            held[seat] |= set(numbers)
        assert state.turn < 100_000
    assert Counter(sum(state.hands, state.pocket)) == dict.fromkeys(game.cards, 3)
    assert trades <= (3 * seats * (seats - 1) // 2 if game.options["ring"] else 3 * (seats**2 // 4))


@pytest.mark.parametrize(("players", "mean"), [(3, 94 / 55), (4, 162 / 91)])
def test_random_play_scores_what_a_fresh_deal_does(players, mean):
    result = ap.simulate(ap.load("tower", players=players), games=200_000)
    assert abs(result.mean - mean) < 4 * result.stderr
    assert result.seat_means.sum() == pytest.approx(result.mean)
    assert result.seat_means[0] < result.seat_means[1]


@pytest.mark.parametrize("name", ["piles", "hints", "booms", "discards", "deck_size"])
def test_questions_without_meaning_say_so(name):
    with pytest.raises(ap.NotInGame, match="no meaning in Tower"):
        getattr(played(), name)
