import gc
import pickle

from hypothesis import assume, given

import airparade as ap
from support.policies import every_kind
from support.twins import mid_games, seeds

NAMES = ("random", "random-safe", "tips", "hat", "expert", "learned", "trader", "piers")
BOTS = [ap.bot(name) for name in NAMES]
SEARCHES = [ap.bot("search", rollouts=40, hands=10), ap.bot("ismcts", iterations=20)]


def with_hidden_cards_permuted(state, seat, rng):
    """Deal again with unseen cards swapped and make the same moves. It uses no view."""
    game, start = state.game, state.at_turn(0)
    if game.name == "tower":
        deck = [*sum(start.hands, ()), *start.pocket]
        sides = {(seat + step) % game.players for step in (-1, 1)}
        sides = sides if game.options["ring"] else sides & {seat - 1, seat + 1}
        holders = dict(zip(sum(state.card_numbers, ()), sum(state.holders, ()), strict=True))
        hidden = [card for card in range(len(deck)) if not sides & holders.get(card, set())]
    else:
        deck, top = [*sum(start.hands, ()), *start.deck], game.players * game.hand_size
        hidden = list(range(seat * game.hand_size, (seat + 1) * game.hand_size))
        for move in state.history:
            if move.slot is not None and move.player == seat:
                card = hidden.pop(move.slot)
                hidden += [top] * (top < len(deck)) if move.card else [card]
            top += move.card is not None
        hidden += range(top, len(deck))
    twin = state
    for _ in range(12 if hidden else 0):
        other, one, two = deck.copy(), rng.choice(hidden), rng.choice(hidden)
        other[one], other[two] = other[two], other[one]
        candidate = game.new(deck=other, first=start.player)
        try:
            candidate.apply_all(state.actions)
        except ap.IllegalAction:
            continue
        if (candidate.history, candidate.end) == (state.history, state.end):
            deck, twin = other, candidate
    return twin


def seat_s_memory(policy, state):
    """The mover's move and memory, when it takes over in a whole position."""
    games = ap.Lineup(state.game, policy, 1 << state.player).playouts(ap.States.of([state]), 0)
    (memory,) = games.memories()
    held = None if memory is None else [repr(getattr(it, "diary", it)) for it in memory.ravel()]
    return games.choose().tolist(), held


@given(mid_games(), seeds)
def test_what_a_seat_cannot_see_changes_nothing_for_it(twins, seed):
    state = twins[0]
    seat = state.player if seed % 3 else seed % state.game.players
    twin = with_hidden_cards_permuted(state, seat, ap.Rng(seed))
    assume(twin != state)
    one, other = state.view(seat), twin.view(seat)
    assert one == other
    for read in (
        ap.View.to_bytes,
        ap.View.key,
        ap.View.history_key,
        ap.View.public_view,
        lambda view: view.key(deck_order=False, knowledge=False),
        lambda view: list(view.sample_states(2, ap.Rng(seed))),
        ap.View._position_bytes,
        ap.View._repr_html_,
        ap.View.legal_actions,
        pickle.dumps,
        str,
        lambda view: view.observation().tolist(),
        lambda view: view.sample(ap.Rng(seed)),
    ):
        assert read(one) == read(other)
    assert (state.observation(seat) == twin.observation(seat)).all()
    for read in (
        lambda states: states.observations(seat).tolist(),
        lambda states: states.v0(seat).tolist(),
        lambda states: states.v0(seat, public=True).tolist(),
        lambda states: state.game.players > 8 or states.marginals(seat).tolist(),
        lambda states: list(states.resample(ap.Rng(seed), seat)),
    ):
        assert read(ap.States.of([state])) == read(ap.States.of([twin]))
    if one.legal_actions():
        for policy in every_kind(state.game):
            assert seat_s_memory(policy, state) == seat_s_memory(policy, twin)
        bots = [bot for bot in BOTS if bot.plays(state.game)]
        for bot in bots + SEARCHES * (state.game.players < 7):
            # The engine is handed the two whole positions, which differ.
            moves = [ap.States.of([it]).choose(bot, ap.Rng(seed)) for it in (state, twin)]
            assert moves[0] == moves[1]


@given(mid_games())
def test_a_view_is_a_snapshot_without_a_way_back(twins):
    state = twins[0]
    view = state.view(0)
    data = view.to_bytes()
    state.copy_from(state.game.new(99))
    assert view.to_bytes() == data and ap.from_bytes(data) == view
    assert not any(isinstance(held, ap.State) for held in gc.get_referents(view))
    assert not any(hasattr(view, name) for name in ("deck", "pocket", "to_text"))
