import pickle

import pytest
from hypothesis import given

import airparade as ap
from support import every_game, halfway
from support.twins import mid_games, seeds


def facts(state, knowledge):
    """All that a key without the deck's order must tell apart."""
    tower = state.game.name == "tower"
    hands = []
    for seat, hand in enumerate(state.hands):
        slots = []
        for slot, card in enumerate(hand):
            slots.append([card, state.masks[seat][slot] * knowledge])
            if tower:
                bars = [(seat, side, slot) in state.barred for side in (0, 1)]
                slots[-1] += [sorted(state.holders[seat][slot]), bars, state.offer == (seat, slot)]
        hands.append(slots if knowledge else sorted(slots))
    names = ["up", "passes"] if tower else ["piles", "discards", "booms", "turns_left"]
    return repr([hands, *(getattr(state, it) for it in ["player", "end", "hints_left", *names])])


@pytest.mark.parametrize("knowledge", [True, False])
@pytest.mark.parametrize(
    "game", [ap.load("hanabi", suits=2, ranks=2, hand_size=2, hints=2), ap.load("tower", players=3)]
)
def test_keys_are_equal_just_when_the_facts_are(game, knowledge):
    pairs, full = set(), set()
    for seed in range(1500):
        state, rng = game.new(seed, deck=[0, 0, 1]), ap.Rng(seed)
        while not state.done:
            state.apply(state.random_action(rng))
            pairs.add((state.key(deck_order=False, knowledge=knowledge), facts(state, knowledge)))
            full.add(state.key())
    assert len(pairs) == len({key for key, _ in pairs}) == len({it for _, it in pairs}) < len(full)


def test_a_history_key_remembers_the_order_of_hints():
    one, other = (ap.load("air-parade", players=2).new(4, first=0) for _ in range(2))
    one.apply_all(["hint +1 red", "hint +1 1", "hint +1 2", "hint +1 blue"])
    other.apply_all(["hint +1 2", "hint +1 blue", "hint +1 red", "hint +1 1"])
    for view in ap.State.view, ap.State.public_view:
        assert view(one).key() == view(other).key()
        assert view(one).history_key() != view(other).history_key()


@given(mid_games(), seeds)
def test_a_public_view_is_what_every_seat_knows(twins, seed):
    state, model = twins
    public = state.public_view()
    assert public.seat is None and public._is_ok() and public.history == state.history
    everyone = set(range(state.game.players))
    assert public.visible_hands == tuple(
        tuple(it.card if getattr(it, "seen_by", None) == everyone else None for it in hand)
        for hand in model.hands
    )
    view = state.view(seed % state.game.players)
    twin = view.sample(ap.Rng(seed)).public_view()
    assert twin == public == view.public_view() == pickle.loads(pickle.dumps(public))
    assert (twin.history_key(), twin.to_bytes()) == (public.history_key(), public.to_bytes())


@every_game
def test_a_public_view_has_no_hand_of_its_own(game):
    public = halfway(game).public_view()
    assert str(public) and public._repr_html_() and public.overlay(0, 0) and public.deck_overlay()
    for use in public.marginals, public.observation, lambda: public.sample(ap.Rng(0)):
        with pytest.raises(ap.AirParadeError, match="public view"):
            use()


def test_undo_takes_back_a_chosen_draw():
    state = ap.load("hanabi").new(3)
    earlier = []
    for action in 5, 6:
        earlier.append(state.clone())
        state.apply(action, draw=state.deck[-3])
    many = ap.States.of([earlier[-1]])
    many.apply([6], draw=[earlier[-1].deck[-3]])
    assert ap.from_bytes(state.to_bytes()) == state
    sample = state.view().sample(ap.Rng(0))
    sample.undo()
    assert sample.deck[0] == state.hands[1][-1]
    for table in state, many[0]:
        for before in reversed(earlier):
            table.undo()
            assert (table, table.key()) == (before, before.key())
