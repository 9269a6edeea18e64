import copy
import pickle
import sys

import pytest

import airparade as ap

COPIES = [copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))]
every_copy = pytest.mark.parametrize("copied", COPIES, ids=["copy", "deepcopy", "pickle"])


class Lazy(ap.Bot):
    __slots__ = ("__dict__", "place")

    def __init__(self, place, label):
        self.place, self.label = place, label

    def __call__(self, view, rng):
        return view.legal_actions()[self.place]


def test_a_subclass_of_bot_stays_itself(monkeypatch):
    monkeypatch.setitem(sys.modules, __name__, type("Module", (), {"Lazy": Lazy}))
    for copied in COPIES:
        twin = copied(Lazy(-1, "mine"))
        assert (type(twin), twin.place, twin.label) == (Lazy, -1, "mine")


@every_copy
def test_a_result_comes_back_whole(copied):
    comparison = ap.compare(ap.load("tower"), "random", "trader", 5)
    twin = copied(comparison)
    assert twin.summary() == comparison.summary()
    assert (twin.policy.scores == comparison.policy.scores).all()


def test_a_result_names_nothing_of_numpy_s():
    assert b"numpy" not in pickle.dumps(ap.simulate(ap.load(), games=5))


@pytest.mark.parametrize("made", [ap.bot("search"), ap.simulate(ap.load(), games=2)], ids=type)
def test_a_newer_version_is_refused(made):
    with pytest.raises(ap.DamagedData, match="format version 99"):
        copy.copy(made).__setstate__(made.__getstate__() | {"version": 99})


def test_a_renamed_attribute_keeps_its_stored_name():
    from airparade.storage.pickles import Pickled

    before = type("Before", (Pickled,), {"_STORED": {"size": "_count"}})()
    after = type("After", (Pickled,), {"_STORED": {"size": "_length"}})()
    before._count = 3
    after.__setstate__(before.__getstate__())
    assert vars(after) == {"_length": 3}


def test_every_attribute_is_named_as_stored_or_not():
    game = ap.load("hanabi", suits=2)
    comparison = ap.compare(game, "tips", "random", 2)
    search = ap.Lineup(game, "search").players[0]
    others = ap.bot("ismcts"), ap.ArrayPolicy(max), ap.Belief(game.new(0).view(), "tips")
    for it in comparison, comparison.policy, search, *others:
        assert set(it.__getstate__()) == {"version", *it._STORED}
