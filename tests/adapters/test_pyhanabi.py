import itertools
import random
from collections import Counter

import pytest

import airparade as ap
from airparade.adapters import pyhanabi, rl_env

CONFIGS = [
    {"players": 2},
    {"players": 3, "max_life_tokens": 40, "observation_type": 0},
    {"players": 5, "max_life_tokens": 40},
    {"players": 4, "observation_type": 2, "max_life_tokens": 40},
    {"colors": 2, "ranks": 3, "hand_size": 2, "max_information_tokens": 3, "max_life_tokens": 9},
]
ITEM_FACTS = [
    "player",
    "scored",
    "information_token",
    "color",
    "rank",
    "card_info_revealed",
    "deal_to_player",
]


def items(history):
    move_facts = "type", "card_index", "target_offset", "color", "rank", "to_dict"
    return [
        (
            str(it),
            it.card_info_newly_revealed(),
            [getattr(it, name)() for name in ITEM_FACTS],
            [getattr(it.move(), name)() for name in move_facts],
        )
        for it in history
    ]


def described(module, game, state):
    facts = [str(state), state.cur_player(), state.deck_size(), state.fireworks(), state.score()]
    facts += [state.end_of_game_status(), str(state.player_hands()), items(state.move_history())]
    hands_are_dealt = len(state.move_history()) >= game.num_players() * game.hand_size()
    for seat in range(game.num_players()):
        seen = state.observation(seat)
        facts += [str(seen), seen.cur_player_offset(), items(seen.last_moves())]
        facts.append(hands_are_dealt and module.ObservationEncoder(game).encode(seen))
    if state.cur_player() >= 0 and not state.is_terminal():
        facts.append([(str(it), it.to_dict(), game.get_move_uid(it)) for it in state.legal_moves()])
        facts.append([state.move_is_legal(game.get_move(uid)) for uid in range(game.max_moves())])
    return facts


@pytest.mark.parametrize("config", CONFIGS, ids=str)
def test_every_step_equals_hle_s(config):
    original = pytest.importorskip("hanabi_learning_environment.pyhanabi")
    their_game, game = (
        original.HanabiGame(config | {"seed": 1}),
        pyhanabi.HanabiGame(config | {"seed": 1}),
    )
    theirs, ours, rng = their_game.new_initial_state(), game.new_initial_state(), random.Random(0)
    for card in itertools.product(range(-1, 7), repeat=2):
        assert game.num_cards(*card) == their_game.num_cards(*card)
    while not theirs.is_terminal():
        if theirs.cur_player() == original.CHANCE_PLAYER_ID:
            theirs.deal_random_card()
            before, wanted = ours, str(theirs.player_hands())
            while str(ours.player_hands()) != wanted:  # each copy is dealt a card of its own
                ours = before.copy()
                ours.deal_random_card()
        else:
            index = rng.randrange(len(ours.legal_moves()))
            theirs.apply_move(theirs.legal_moves()[index])
            ours.apply_move(ours.legal_moves()[index])
        assert described(pyhanabi, game, ours) == described(original, their_game, theirs)


def test_copies_draw_uniformly_and_leave_the_environment_alone():
    env = rl_env.HanabiEnv({"colors": 2, "hand_size": 2, "seed": 3})
    env.reset()
    before, drawn = env.state.engine.to_bytes(), Counter()
    for _ in range(3200):
        state = env.state.copy()
        state.apply_move(pyhanabi.HanabiMove.get_play_move(0))
        state.deal_random_card()
        drawn[str(state.player_hands()[0][-1])] += 1
    assert env.state.engine.to_bytes() == before
    expected = {card: 200 * count for card, count in Counter(env.state.engine.deck).items()}
    assert dict(drawn) == pytest.approx(expected, abs=80)
    assert ap.from_bytes(state.engine.to_bytes()) == state.engine


def test_a_wrong_step_says_why_and_changes_nothing():
    state, move = pyhanabi.HanabiGame().new_initial_state(), pyhanabi.HanabiMove
    with pytest.raises(AssertionError, match="dealt first"):
        state.apply_move(move.get_play_move(0))
    while state.cur_player() == pyhanabi.CHANCE_PLAYER_ID:
        state.deal_random_card()
    before = str(state)
    for wrong in move.get_discard_move(0), move.get_play_move(9), move.get_reveal_rank_move(0, 0):
        assert not state.move_is_legal(wrong)
        with pytest.raises(ap.IllegalAction):
            state.apply_move(wrong)
    with pytest.raises(ap.IllegalAction, match="no card is waiting"):
        state.deal_random_card()
    assert str(state) == before
