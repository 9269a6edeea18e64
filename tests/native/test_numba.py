import re
import weakref
from pathlib import Path

import numpy as np
import pytest

import airparade as ap
from support import every_game, halfway, python
from support.policies import every_kind

numba = pytest.importorskip("numba")
import airparade.numba as apn  # noqa: E402
from airparade.numba.calls import FUNCTIONS  # noqa: E402

pytestmark = pytest.mark.slow


def test_the_table_is_the_header_s():
    header = Path(ap.get_include(), "airparade.h").read_text()
    table = header[: header.index("} ap_functions;")]
    assert re.findall(r"^    \w+ \(\*(\w+)\)", table, re.M) == list(FUNCTIONS)
    assert f"AP_POSITION_WORDS {len(apn.new_position()) - 1}" in header


@every_game
def test_each_function_agrees_with_python(game):
    state, rules, seen = halfway(game), apn.rules_of(game), apn.new_position()
    pos, view = apn.load_state(state), state.view(1)
    apn.make_view(rules, pos, 1, seen)
    assert (apn.key(rules, pos), apn.key(rules, seen)) == (state.key(), view.key())
    assert (apn.player(rules, pos), apn.done(rules, pos)) == (state.player, False)
    assert apn.legal_mask(rules, pos) == state.legal_mask()
    assert (apn.card(rules, pos, 0, 1), apn.card(rules, seen, 0, 1)) == (
        state.hands[0][1].identity,
    ) * 2
    assert apn.slot_mask(rules, seen, 1, 2) == view.masks[1][2]
    assert apn.playable(rules, seen) == getattr(view, "playable", 0)
    assert apn.hints_left(rules, seen, 0) == view.hints_left[0]
    out = np.empty(game.observation_size, np.uint8)
    apn.observation(rules, seen, 1, out)
    assert (out == view.observation()).all()

    rng, twin = apn.rng_new(rules, 5), ap.Rng(5)
    assert (apn.rng_next(rules, rng), apn.rng_below(rules, rng, 77)) == (
        twin.next(),
        twin.below(77),
    )
    masks = np.array([1 << card.identity for card in state.hands[1]], np.uint32)
    assert apn.sample(rules, seen, rng, pos, masks)
    assert apn.key(rules, pos) == view.sample(twin, masks=masks).key()
    assert not apn.sample(rules, seen, rng, pos, masks * 0)
    assert not apn.apply(rules, pos, 2**32 + state.legal_actions()[0])


def test_arrays_that_do_not_belong_are_refused():
    game = ap.load()
    rules, state = apn.rules_of(game), game.new(0)
    pos, rng = apn.load_state(state), apn.rng_new(rules, 0)
    for call, message in [
        (lambda: apn.done(rules, apn.new_position()), "empty"),
        (lambda: apn.done(rules, apn.load_state(ap.load("tower").new(0))), "another game"),
        (lambda: apn.done(rules, pos[:9]), "must come from new_position"),
        (lambda: apn.done(pos, pos), "must come from rules_of"),
        (lambda: apn.apply(rules, apn.load_view(state.view()), 0), "a view was given"),
        (lambda: apn.card(rules, pos, 4, 0), "no such seat"),
        (lambda: apn.rng_pick(rules, rng, 0), "empty mask"),
    ]:
        with pytest.raises(ap.AirParadeError, match=message):
            call()


def test_a_policy_s_illegal_action_or_exception_is_reported():
    def observe(rules, move, view, memory):
        if move.player == 2:
            raise KeyError("while watching")

    @apn.policy(observe=observe)
    def clumsy(rules, view, memory, rng):
        if apn.player(rules, view) == 1:
            raise ZeroDivisionError("while thinking")
        return 0 if apn.player(rules, view) else 2**32

    game, rng = ap.load(), ap.Rng(0)
    for first, error, message in [
        (0, ap.IllegalAction, "seat 0 chose the illegal action"),
        (1, ZeroDivisionError, "while thinking"),
        (2, KeyError, "while watching"),
    ]:
        state = game.new(0, first=first)
        for play in state.rollout, state.play_out, ap.States.of([state]).rollout:
            with pytest.raises(error, match=message):
                play(clumsy, rng)
    with pytest.raises((ZeroDivisionError, KeyError, ap.IllegalAction)):
        ap.simulate(game, clumsy, 100, threads=2)


def test_the_constants_are_the_header_s():
    header, values = Path(ap.get_include(), "airparade.h").read_text(), {}
    for enum in re.findall(r"enum \{(.*?)\}", re.sub(r"/\*.*?\*/", "", header), re.S):
        for place, (name, value) in enumerate(re.findall(r"AP_(\w+)(?: = (\d+))?", enum)):
            values[name] = int(value or place)
    ours = {name: it for name, it in vars(apn).items() if name.isupper() and type(it) is int}
    assert len(ours) > 30 and ours.items() <= values.items()


@every_game
def test_numba_reads_all_that_a_view_can(game):
    view, rules = halfway(game).view(1), apn.rules_of(game)
    seen, copies = apn.load_view(view), np.zeros(len(game.cards), np.uint8)
    assert (apn.viewer(rules, seen), apn.cards_held(rules, seen, 0)) == (1, game.hand_size)
    assert apn.key(rules, seen, False, False) == view.key(deck_order=False, knowledge=False)
    for name in "booms", "deck_size", "useless", "last_copies", "best_score", "passes":
        assert getattr(apn, name)(rules, seen) == getattr(view, name, -1)
    if game.name == "tower":
        assert apn.card_number(rules, seen, 2, 1) == view.card_numbers[2][1]
        assert apn.holders(rules, seen, 2, 1) == sum(1 << seat for seat in view.holders[2][1])
    else:
        assert apn.pile(rules, seen, 2) == view.piles[2]
        assert apn.discarded(rules, seen, view.discards[0].identity) == view.discards.count(
            view.discards[0]
        )
        assert game.describe(apn.hint_rank(rules, 1, 2)) == "hint +1 3"
        hints = apn.suit_hints(rules) + apn.rank_hints(rules)
        assert 2 * game.hand_size + (game.players - 1) * hints == game.num_actions
        assert all(apn.touched_by(rules, it) == game.touched_by(it) for it in range(2 * hints))
        assert apn.hints_left(rules, seen, 0) + apn.half_hint(rules, seen) / 2 == view.hints
    apn.overlay(rules, seen, 0, 1, copies)
    assert {game.cards[at]: copies[at] for at in copies.nonzero()[0]} == view.overlay(0, 1)
    chances = np.empty((game.hand_size, len(game.cards)))
    assert apn.marginals(rules, seen, chances) == pytest.approx(view.count_hands())
    assert chances == pytest.approx(view.marginals())
    history, earlier = apn.load_history(view), apn.new_position()
    assert history["action"].tolist() == list(view.actions)
    apn.view_before(rules, seen, history[-1], earlier)
    assert apn.key(rules, earlier) == halfway(game).at_turn(view.turn - 1).view(1).key()


@every_game
def test_numba_rolls_out_with_a_built_in_bot(game):
    bot, rules = every_kind(game)[0], apn.rules_of(game)
    state, team = halfway(game, 0, bot), apn.team_of(game, bot)
    pos, memory, rng = apn.load_state(state), apn.new_memory(rules, team), apn.rng_new(rules, 0)
    apn.recall(rules, team, memory, pos, apn.load_history(state))
    apn.advance(rules, team, memory, pos, apn.choose(rules, team, memory, pos, rng))
    apn.play_out(rules, team, memory, pos, rng)
    assert apn.key(rules, pos) == state.play_out(bot, ap.Rng(0)).key()
    if bot == "hat":
        with pytest.raises(ap.AirParadeError, match="failed"):
            apn.recall(rules, team, memory, pos, apn.load_history(halfway(game, 5)))


def test_parameters_and_pickles():
    cloudpickle = pytest.importorskip("cloudpickle")

    @apn.policy(parameters=np.array([[1, 6]]))
    def stubborn(rules, view, rng, parameters):
        return parameters[0, 1]

    twin = cloudpickle.loads(cloudpickle.dumps(stubborn))
    assert set(ap.load("hanabi").new(0).play_out(twin, ap.Rng(0)).actions) == {6}


def test_cached_code_works_in_the_next_process(tmp_path):
    (tmp_path / "cached.py").write_text("""
import numba, airparade as ap, airparade.numba as apn
RULES = apn.rules_of(ap.load())

@numba.njit(cache=True)
def moves(pos):
    return apn.rollout(RULES, pos, apn.rng_new(RULES, 1))

def decide(rules, view, rng):
    return apn.rng_pick(RULES, rng, apn.legal_mask(rules, view))

print(moves(apn.load_state(ap.load().new(1))))
print(ap.simulate(ap.load(), apn.policy(decide, cache=True), 50).moves)
print(sum(moves.stats.cache_hits.values()), len(apn.rollout.overloads), len(apn.rng_pick.overloads))
""")
    first, second = (python("cached.py", cwd=tmp_path).splitlines() for _ in range(2))
    assert first[:2] == second[:2] and (first[2], second[2]) == ("0 1 1", "1 0 0")


def test_a_numba_policy_weighs_many_views_in_one_call():
    def count_moves(rules, move, view, memory, parameters):
        memory[0] += 1

    @apn.policy(weigh=True, memory=1, observe=count_moves, parameters=np.array([2.0]))
    def by_turn(rules, views, memories, weights, parameters):
        for row in range(len(views)):
            weights[row] = 1
            weights[row, apn.player(rules, views[row])] = parameters[0] + memories[row, 0]
            weights[row, -1] = len(views)

    game = ap.load("air-parade")
    state = halfway(game)
    expected = np.ones(game.num_actions)
    expected[[state.player, -1]] = 2 + state.turn, 3
    expected *= ap.States.of([state]).legal_masks()[0]
    chances = ap.States.of([state] * 3).probabilities(by_turn)
    assert state.hints and chances[2] == pytest.approx(expected / expected.sum())
    assert ap.simulate(game, by_turn, 100, threads=2).games == 100

    rules, team = apn.rules_of(game), apn.team_of(game, by_turn)
    memory, pos, out = apn.new_memory(rules, team), apn.load_state(state), chances[0]
    apn.recall(rules, team, memory, pos, apn.load_history(state))
    apn.probabilities(rules, team, memory, pos, out)
    assert out == pytest.approx(state.view().probabilities(by_turn))


def test_weights_that_are_no_weights_are_refused():
    @apn.policy(weigh=True)
    def negative(rules, views, weights):
        weights[:] = -1

    with pytest.raises(ap.AirParadeError, match="negative"):
        ap.simulate(ap.load(), negative, 3)


def test_a_team_lasts_while_it_or_its_policy_is_kept():
    game = ap.load("hanabi")
    rules = apn.rules_of(game)
    network = ap.Network([(np.zeros((658, 20)), np.zeros(20))])
    watch = weakref.ref(network)
    number = int(apn.team_of(game, network))
    assert len(apn.new_memory(rules, number)) == 0
    team = apn.team_of(ap.Lineup(game, network))
    assert team == number == apn.team_of(game, ap.Lineup(game, network))
    del network
    assert len(apn.new_memory(rules, team)) == 0
    del team
    assert watch() is None
    with pytest.raises(ap.AirParadeError, match="be kept"):
        apn.new_memory(rules, number)


@pytest.mark.parametrize(("limit", "left"), [(2, 1), (None, -1)])
def test_the_rejections_left(limit, left):
    state = ap.load("tower", rejections=limit).new(0)
    state.apply_all(["offer right 0", "reject"])
    assert apn.rejections_left(apn.rules_of(state.game), apn.load_state(state)) == left
