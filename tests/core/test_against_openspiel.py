import numpy as np
import pytest

import airparade as ap

pyspiel = pytest.importorskip("pyspiel")


@pytest.mark.parametrize(("players", "size"), [(2, 658), (3, 956), (4, 1041), (5, 1280)])
def test_moves_scores_ends_and_observations_match(players, size):
    game, peer = (
        ap.load("hanabi", players=players),
        pyspiel.load_game("hanabi", {"players": players}),
    )
    assert game.observation_size == size
    for seed in range(24):
        ours, theirs = game.new(seed), peer.new_initial_state()
        cards = iter([*sum(ours.hands, ()), *ours.deck])
        bot = ["random", "random-safe", "tips", "hat"][seed % 4]
        for action in ours.play_out(bot, ap.Rng(seed)).actions:
            while theirs.is_chance_node():
                theirs.apply_action(next(cards).identity)
            assert ours.player == theirs.current_player()
            assert ours.legal_actions() == theirs.legal_actions()
            for seat in range(players):
                assert np.array_equal(ours.observation(seat), theirs.observation_tensor(seat))
            ours.apply(action)
            theirs.apply_action(action)
            assert (ours.done, ours.score) == (theirs.is_terminal(), theirs.returns()[0])
        assert ours.done
