import contextlib
import pickle

import numpy as np
import pytest

import airparade as ap
from support import every_game, finished, halfway


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("hanabi", {"player": 3}, "did you mean 'players'"),
        ("hanbi", {}, "did you mean 'hanabi'"),
        ("hanabi", {"players": 1}, "from 2 to 6, not 1"),
        ("air-parade", {"players": 9}, "from 2 to 6, not 9"),
        ("tower", {"players": 21}, "from 3 to 20"),
        ("tower", {"booms": 2}, "unknown tower option"),
        ("hanabi", {"players": 6, "suits": 6, "hand_size": 5}, "65 actions"),
        ("hanabi", {"suits": 1, "players": 3}, "need 15 cards"),
        ("hanabi", {"hints": 10**5000}, "a huge number"),
    ],
)
def test_bad_options(name, options, message):
    with pytest.raises(ap.InvalidOption, match=message):
        ap.load(name, **options)


@pytest.mark.parametrize("options", [{"players": "3"}, {"players": 2.0}, {"empty_hints": "no"}])
def test_options_of_the_wrong_type(options):
    with pytest.raises(TypeError, match=next(iter(options))):
        ap.load("hanabi", **options)


@pytest.mark.parametrize(
    ("deck", "message"),
    [("R5 R5", "2 copies of R5"), ("R1 Q7", "'Q7' is not a card"), ([0] * 99, "99 copies")],
)
def test_bad_decks(deck, message):
    with pytest.raises(ap.InvalidPosition, match=message):
        ap.load().new(deck=deck)


@pytest.mark.parametrize(
    "deck", ["r1,g2;k5", "\ufeffR1\r\nG2\tW5 ", "R1G2K5", '["R1", "G2", "K5"]', ["r1", 6, "W5"]]
)
def test_decks_as_people_type_them(deck):
    assert ap.load().new(1, deck) == ap.load().new(1, "R1 G2 K5")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("piles: R1", "needs its hands"),
        ("hands: R1 R2", "need 2 hands"),
        ("hands: R1 R2 / G1", "has 1 cards"),
        ("hands: R5 R2 / G1 G2; piles: R5", "2 copies of R5"),
        ("hands: R1(G) R2 / G1 G2", "does not fit its own mask"),
        ("hands: R1 R2 / G1 G2; hint: 3", "did you mean 'hints'"),
        ("hands: R1 R2 / G1 G2; hints: 9", "from 0 to 8"),
        ("hands: R1 R2 / G1 G2; turns_left: 1", "only once the deck is empty"),
        pytest.param("x" * 20_000, "characters at most", id="long"),
    ],
)
def test_inconsistent_positions(text, message):
    with pytest.raises(ap.InvalidPosition, match=message):
        ap.load("hanabi", hand_size=2).from_text(text)


def test_positions_as_people_type_them():
    game = ap.load("hanabi", hand_size=2)
    typed = (
        "\ufeff# a puzzle\r\nHands:\r\n r1(r), r2\r\n g1 g2(23)\r\n\r\nPILES = b2 y0\r\nhints=3\r\n"
    )
    assert game.from_text(typed) == game.from_text(
        "hands: R1(R) R2 / G1 G2(23); piles: B2; hints: 3"
    )


@every_game
def test_bad_moves_change_nothing(game):
    state, over = halfway(game), finished(game)
    for action in (-1, game.num_actions, 64, 2**64 + 1):
        with pytest.raises(ap.IllegalAction, match="there is no action"):
            state.apply(action)
    for action in ("play 0", 1.0, None):
        with pytest.raises(TypeError, match="must be an integer"):
            state.apply(action)
    with pytest.raises(ap.IllegalAction, match=f"turn {state.turn + 2}"):
        state.apply_all([state.legal_actions()[-1], 99])
    with pytest.raises(ap.IllegalAction, match="the game is over"):
        over.apply(0)
    with pytest.raises(ap.AirParadeError, match="no move to undo"):
        game.new(0).undo()
    with pytest.raises(ap.AirParadeError, match="expected a position of"):
        state.copy_from(ap.load("hanabi", players=5).new(0))
    assert (state, over) == (halfway(game), finished(game))


def test_bad_draws_change_nothing():
    state = ap.load().new(0, "R5")
    for action, card, message in [(0, "R5", "none is in the deck"), (8, "R1", "a hint draws no")]:
        with pytest.raises(ap.IllegalAction, match=message):
            state.apply(action, draw=card)
    assert state == ap.load().new(0, "R5")


@every_game
def test_any_damage_to_bytes_is_noticed(game):
    data = halfway(game).to_bytes()
    for at in range(len(data)):
        for damaged in data[:at], data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]:
            with pytest.raises(ap.DamagedData):
                game.from_bytes(damaged)
    with pytest.raises(ap.AirParadeError, match="expected a position of"):
        ap.load("hanabi", players=5).from_bytes(data)


@pytest.mark.parametrize("kind", [ap.State, ap.View])
def test_objects_built_by_hand(kind):
    with pytest.raises(TypeError, match="cannot be built by hand"):
        kind()
    for use in (str, pickle.dumps, lambda blank: blank.legal_actions(), lambda blank: blank.player):
        with pytest.raises(TypeError, match="cannot be built by hand"):
            use(kind.__new__(kind))


def test_no_call_with_odd_arguments_crashes():
    blanks = [kind.__new__(kind) for kind in (ap.State, ap.View, ap.Rng, ap.Game)]
    tables = [halfway(ap.load(name)) for name in ("hanabi", "tower")]
    tables += [table.view() for table in tables]
    odd = [None, -1, 0, 3, 2**70, "R1", b"", [99], np.zeros(3), ap.Rng(0), *blanks[:2], *tables]
    owners = [*blanks, *tables, ap.load("tower"), ap.Batch(ap.load(), 3), ap.bot("tips")]
    owners += [ap.States.of(tables[:1]), ap.States.__new__(ap.States), tables[1].public_view()]
    owners += [tables[0].public_view(), ap.Lineup(ap.load(), "tips")]
    calls = 0
    for owner in owners:
        for name in [name for name in dir(owner) if not name.startswith("_")]:
            for arguments in [(), *((a,) for a in odd), *((a, b) for a in odd for b in odd)]:
                calls += 1
                with contextlib.suppress(ap.AirParadeError, TypeError):
                    getattr(owner, name)(*arguments)
    assert calls > 50_000


@pytest.mark.parametrize(
    "call",
    [
        lambda it: ap.ArrayPolicy(max, greedy=it),
        lambda it: ap.Network([(np.ones((2, 2)), np.ones(2))], greedy=it),
        lambda it: ap.Batch(ap.load(), 1, packed=it),
        lambda it: ap.load().new(0).key(knowledge=it),
        lambda it: ap.simulate(ap.load(), games=1, adjust=it),
    ],
)
def test_text_is_no_switch(call):
    with pytest.raises(TypeError, match="True or False, not 'false'"):
        call("false")
