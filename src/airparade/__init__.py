"""A fast engine for Air Parade, Hanabi and Tower of Hanabi. Start with `load`."""

import importlib as _importlib
import typing as _typing

# First, since the other compiled modules would crash on a processor that is too old.
from airparade.engine.kernels import cpu as cpu

# isort: split
from airparade import _old_paths
from airparade._core import Game, State, from_bytes, load
from airparade._objects.rng import Rng, game_seed
from airparade._objects.states import States
from airparade._objects.view import View
from airparade.bots import BOTS, bot
from airparade.errors import (
    AirParadeError,
    DamagedData,
    IllegalAction,
    InvalidOption,
    InvalidPosition,
    MissingExtra,
    NoHandFits,
    NotInGame,
    TooComplex,
)
from airparade.games.cards import Card
from airparade.games.history import History, Move
from airparade.games.parade.variant import Variant
from airparade.policy._bot import Bot, NativePolicy
from airparade.policy._lineup import Lineup
from airparade.policy.agent import Agent
from airparade.policy.network import ArrayPolicy
from airparade.policy.seats import Seat

__version__ = "1.1.0"
_old_paths.forward_old_paths()

# The rest is imported at first use, which keeps `import airparade` quick.
_MODULES = {
    "_objects.batch": ["Batch"],
    "_objects.sampling": ["sample_actions"],
    "engine.kernels.building": ["get_compile_args", "get_include"],
    "deduction.belief": ["Belief"],
    "evaluation": ["compare", "simulate"],
    "evaluation.cross": ["CrossPlay", "cross_play"],
    "evaluation.result": ["Comparison", "Result"],
    "evaluation.tuning": ["Tuned", "tune"],
    "games.parade.site_variants": ["variants"],
    "networks._network": ["Network"],
    "records": ["Record", "read_record", "read_records", "write_records"],
    "records.dataset": ["dataset"],
    "records.judging": ["Review", "review"],
    "solver": ["Solution", "solve"],
    "training": ["Trained", "train"],
}

if _typing.TYPE_CHECKING:
    from airparade._objects.batch import Batch
    from airparade._objects.sampling import sample_actions
    from airparade.deduction.belief import Belief
    from airparade.engine.kernels.building import get_compile_args, get_include
    from airparade.evaluation import compare, simulate
    from airparade.evaluation.cross import CrossPlay, cross_play
    from airparade.evaluation.result import Comparison, Result
    from airparade.evaluation.tuning import Tuned, tune
    from airparade.games.parade.site_variants import variants
    from airparade.networks._network import Network
    from airparade.records import Record, read_record, read_records, write_records
    from airparade.records.dataset import dataset
    from airparade.records.judging import Review, review
    from airparade.solver import Solution, solve
    from airparade.training import Trained, train
else:

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                globals()[name] = getattr(_importlib.import_module(f"airparade.{module}"), name)
                return globals()[name]
        if name in _old_paths.MOVED:
            return _importlib.import_module(f"airparade.{name}")
        raise AttributeError(f"module 'airparade' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "BOTS",
    "Agent",
    "AirParadeError",
    "ArrayPolicy",
    "Batch",
    "Belief",
    "Bot",
    "Card",
    "Comparison",
    "CrossPlay",
    "DamagedData",
    "Game",
    "History",
    "IllegalAction",
    "InvalidOption",
    "InvalidPosition",
    "Lineup",
    "MissingExtra",
    "Move",
    "NativePolicy",
    "Network",
    "NoHandFits",
    "NotInGame",
    "Record",
    "Result",
    "Review",
    "Rng",
    "Seat",
    "Solution",
    "State",
    "States",
    "TooComplex",
    "Trained",
    "Tuned",
    "Variant",
    "View",
    "bot",
    "compare",
    "cross_play",
    "dataset",
    "from_bytes",
    "game_seed",
    "get_compile_args",
    "get_include",
    "load",
    "read_record",
    "read_records",
    "review",
    "sample_actions",
    "simulate",
    "solve",
    "train",
    "tune",
    "variants",
    "write_records",
]
