"""A policy learns of its table through `at_seat`, and a subclass of a search is still a search."""

import copy
import pickle
import sys

import pytest

import airparade as ap
from airparade.search.blueprint import Search
from airparade.search.ismcts import Ismcts

GAME = ap.load("hanabi", suits=3, hand_size=3)


class MySearch(Search):
    pass


class MyIsmcts(Ismcts):
    pass


@pytest.fixture(autouse=True)
def _importable(monkeypatch):
    module = type("Module", (), {"MySearch": MySearch, "MyIsmcts": MyIsmcts})
    monkeypatch.setitem(sys.modules, __name__, module)


@pytest.mark.parametrize(
    ("base", "mine", "options"),
    [(Search, MySearch, {"rollouts": 60, "hands": 50}), (Ismcts, MyIsmcts, {"iterations": 20})],
)
def test_a_subclass_plays_and_pickles_as_its_base(base, mine, options):
    for table in (lambda it: it), (lambda it: [it, "piers"]):
        ends = [GAME.new(1).play_out(table(kind(**options)), ap.Rng(1)) for kind in (base, mine)]
        assert ends[0] == ends[1]
    search = mine(**options)
    search.note = "mine"
    twin = pickle.loads(pickle.dumps(search))
    assert (type(twin), twin.note) == (mine, "mine")
    assert all(getattr(twin, name) == value for name, value in options.items())


def test_a_subclass_keeps_its_own_way_to_choose():
    class Last(Search):
        def __call__(self, view, rng):
            return view.legal_actions()[-1]

    expected = GAME.new(0).play_out(lambda view, rng: view.legal_actions()[-1], ap.Rng(0))
    assert GAME.new(0).play_out(Last(), ap.Rng(0)) == expected


def test_a_user_s_policy_is_told_of_its_table():
    class Mirror(ap.Agent):
        def at_seat(self, seat):
            told.append(seat)
            return "tips" if seat.alone else seat.policies[1 - seat.number]

    told, mirror = [], Mirror()
    assert [it.name for it in ap.Lineup(GAME, ["piers", mirror]).players] == ["piers", "piers"]
    assert (told[0].game, told[0].number, told[0].policies[1]) == (GAME, 1, mirror)
    assert ap.compare(GAME, mirror, "tips", 5).difference == 0


def test_seating_leaves_the_given_search_as_it_was():
    search = ap.bot("search", rollouts=30, hands=20)
    before = copy.copy(search).__getstate__()
    GAME.new(0).play_out(search, ap.Rng(0))
    assert search.__getstate__() == before
