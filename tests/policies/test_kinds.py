"""Every kind of policy goes wherever a policy goes, and means the same there."""

import copy

import numpy as np
import pytest

import airparade as ap
from support import every_game, finished, halfway
from support.policies import Diarist, Unrolled, UnrolledChances, every_kind, network, recurrent

SMALL = [ap.load("hanab-live", suits=2, hand_size=2), ap.load("tower", players=3)]
every_small_game = pytest.mark.parametrize("game", SMALL, ids=lambda game: game.name)


def by_hand(game, policies, seed):
    state, rng = game.new(seed), ap.Rng(seed)
    players = ap.Lineup(game, policies).players
    while not state.done:
        state.apply(players[state.player](state.view(), rng))
    return state


@every_game
@pytest.mark.parametrize("kind", range(5))
def test_a_simulation_plays_the_games_that_bare_views_give(game, kind):
    kinds = every_kind(game)
    policy = kinds[kind] if kind < 4 else [kinds[seat % 4] for seat in range(game.players)]
    result = ap.simulate(game, policy, 5, seed=3, threads=2)
    for index in range(2):
        seed = ap.game_seed(3, index)
        end = by_hand(game, policy, seed)
        assert game.new(seed).play_out(policy, ap.Rng(seed)) == end
        found = result.scores[index], result.turns[index], result.endings[index]
        assert found == (end.score, end.turn, end.end)


@every_game
def test_a_recurrent_network_sees_every_turn_of_its_seat(game):
    one, other = (ap.simulate(game, it, 6) for it in (recurrent(game, greedy=True), Unrolled(game)))
    assert (one.turns == other.turns).all() and (one.scores == other.scores).all()


@every_game
def test_memories_are_rebuilt_for_the_cards_of_each_world(game):
    for policy in [*every_kind(game)[:2], recurrent(game, greedy=True)]:
        view, rng = halfway(game, 1, policy).view(), ap.Rng(0)
        worlds = view.sample_states(4, rng)
        worlds.apply(worlds.legal_masks().argmax(axis=1))
        expected = [world.play_out(policy, rng) for world in worlds]
        assert worlds.rollout(policy, rng).tolist() == [end.score for end in expected]
        worlds.play(policy, rng, moves=2)
        turn = view.turn + 3
        assert list(worlds) == [end.at_turn(min(turn, end.turn)) for end in expected]
        worlds.play(policy, rng)
        assert list(worlds) == expected


@every_small_game
def test_a_belief_is_the_same_over_a_network_and_its_twin_in_python(game):
    end = finished(game, 2, recurrent(game))
    kept = ap.Belief(end.at_turn(0).view(0), recurrent(game))
    for turn in range(1, min(end.turn, 9)):
        kept.update(end.at_turn(turn).view(0))
    twin = ap.Belief(kept.view, UnrolledChances(game))
    assert kept.exact and dict(kept.hands()) == pytest.approx(dict(twin.hands()))
    assert not np.allclose(kept.marginals(), kept.view.marginals())


@every_small_game
def test_a_kept_belief_weighs_only_the_new_move(game):
    rows, inner = [], recurrent(game)
    counted = ap.ArrayPolicy(lambda *given: rows.append(1) or inner.fn(*given), hidden=inner.hidden)
    end = finished(game, 2, inner)
    belief = ap.Belief(end.at_turn(7).view(0), counted)
    rows.clear()
    belief.update(end.at_turn(8).view(0))
    assert len(rows) <= 2


@every_small_game
@pytest.mark.parametrize("kind", range(1, 4))
def test_the_searches_take_every_kind(game, kind):
    policy = every_kind(game)[kind]
    view = halfway(game, 1, policy).view()
    for bot in (
        ap.bot("search", blueprint=policy, rollouts=60, hands=50),
        ap.bot("ismcts", iterations=40, rollout=policy),
    ):
        assert bot(view, ap.Rng(0)) == bot(view, ap.Rng(0)) in view.legal_actions()


def test_a_value_function_gives_the_points_still_to_come():
    view = halfway(ap.load("hanabi")).view()
    options = {"rollouts": 100, "hands": 300, "depth": 2}
    plain = ap.bot("search", **options).evaluate(view, ap.Rng(0))
    valued = ap.bot("search", value=lambda obs: np.full(len(obs), 7.0), **options)
    assert valued.evaluate(view, ap.Rng(0))[0].score == pytest.approx(plain[0].score + 7)
    assert view.score <= plain[0].score <= view.score + 3
    with pytest.raises(ap.AirParadeError, match=r"row 0 .* NaN"):
        ap.bot("search", value=lambda obs: np.full(len(obs), np.nan), **options)(view, ap.Rng(0))


def test_a_network_gets_big_batches():
    game, sizes = ap.load("hanabi"), []
    policy = ap.ArrayPolicy(lambda obs, mask: sizes.append(len(obs)) or mask / 1.0)
    ap.simulate(game, policy, 2000)
    assert max(sizes) == 1024


def test_each_seat_of_each_game_has_its_own_agent():
    class Counter(ap.Agent):
        def __init__(self):
            self.seen = []

        def observe(self, move, view):
            assert view.last_move == move
            self.seen.append(view.seat)

        def act(self, view, rng):
            assert self.seen == [view.seat] * view.turn
            return view.random_action(rng)

    agent = Counter()
    assert (ap.simulate(ap.load(), agent, 20).turns == ap.simulate(ap.load(), games=20).turns).all()
    assert agent.seen == []


def spoilt(row, value):
    def fn(obs, mask):
        chances = mask / 1.0
        chances[row] = value(mask[row])
        return chances

    return fn


@pytest.mark.parametrize(
    ("fn", "message"),
    [
        (spoilt(2, lambda mask: np.nan), "row 2 .* NaN"),
        (spoilt(1, lambda mask: np.inf), "row 1 .* inf"),
        (spoilt(3, lambda mask: ~mask), "row 3 .* no legal action"),
        (spoilt(1, lambda mask: -0.5), "row 1 .* logits"),
        (lambda obs, mask: mask[:2] / 1.0, r"shape \(4, 20\), not \(2, 20\), from row 2"),
        (lambda obs, mask: mask.argmax(axis=1), "row 0 .* dtype int64"),
    ],
)
def test_a_network_s_bad_answer_names_the_row_and_changes_nothing(fn, message):
    states, rng = ap.States.new(ap.load("hanabi"), range(4)), ap.Rng(0)
    before = list(states)
    with pytest.raises(ap.AirParadeError, match=message):
        states.play(["random", ap.ArrayPolicy(fn)], rng)
    assert list(states) == before and rng.next() == ap.Rng(0).next()


@pytest.mark.parametrize("hook", ["start", "observe", "act", "copy", "network"])
def test_an_exception_reaches_the_caller_as_itself(hook):
    error, game = KeyError("mine"), SMALL[0]

    def fail(*_):
        raise error

    policy = ap.ArrayPolicy(fail) if hook == "network" else type("Bad", (Diarist,), {hook: fail})()
    state, rng = halfway(game, 0, network(game)), ap.Rng(0)
    for use in (
        lambda: ap.simulate(game, policy, 3, threads=2),
        lambda: state.rollout(policy, rng),
        lambda: ap.States.of([state]).rollout(policy, rng),
        lambda: ap.Belief(state.view(), policy),
        lambda: ap.bot("search", blueprint=policy)(state.view(), rng),
        lambda: ap.bot("ismcts", rollout=policy)(state.view(), rng),
    ):
        with pytest.raises(KeyError) as caught:
            use()
        assert caught.value is error and copy.copy(rng).next() == ap.Rng(0).next()


@pytest.mark.parametrize("wrong", [3, "tipz", ["tips", None], Diarist])
def test_a_wrong_blueprint_is_refused_at_once(wrong):
    for name, option in ("search", "blueprint"), ("ismcts", "rollout"):
        with pytest.raises((TypeError, ap.InvalidOption), match=r"policy|tipz"):
            ap.bot(name, **{option: wrong})


def test_two_networks_may_return_one_buffer():
    game, buffer = SMALL[0], np.zeros((8, SMALL[0].num_actions), "f4")
    step = recurrent(game).fn

    def reusing(obs, mask, hidden):
        weights, buffer[: len(obs)] = step(obs, mask, hidden)
        return weights, buffer[: len(obs)]

    teams = [
        [ap.ArrayPolicy(fn, hidden=game.num_actions) for _ in range(2)] for fn in (reusing, step)
    ]
    ends = [ap.States.new(game, range(8)) for _ in teams]
    for states, team in zip(ends, teams, strict=True):
        states.play(team, ap.Rng(0))
    assert list(ends[0]) == list(ends[1])


def test_no_later_call_changes_what_a_network_was_handed():
    handed = []

    def network(obs, mask, hidden):
        handed.extend((array, array.copy()) for array in (obs, mask, hidden))
        return np.ones(mask.shape), hidden + 1

    ap.simulate(ap.load("hanabi"), ap.ArrayPolicy(network, hidden=2), 8)
    assert len(handed) > 9
    assert all(np.array_equal(*pair) for pair in handed)
