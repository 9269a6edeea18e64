from ._core import (
    Agent as Agent,
    ArrayPolicy as ArrayPolicy,
    Batch as Batch,
    Bot as Bot,
    Game as Game,
    Lineup as Lineup,
    NativePolicy as NativePolicy,
    Rng as Rng,
    State as State,
    States as States,
    View as View,
    from_bytes as from_bytes,
    game_seed as game_seed,
    load as load,
    sample_actions as sample_actions,
)
from .belief.belief import Belief as Belief
from .belief.beliefs import Beliefs as Beliefs
from .bots import BOTS as BOTS
from .core.bot_names import bot as bot
from .core.seats import Seat as Seat
from .engine.kernels.building import (
    get_compile_args as get_compile_args,
    get_include as get_include,
)
from .errors import (
    AirParadeError as AirParadeError,
    DamagedData as DamagedData,
    IllegalAction as IllegalAction,
    InvalidOption as InvalidOption,
    InvalidPosition as InvalidPosition,
    MissingExtra as MissingExtra,
    NoHandFits as NoHandFits,
    NotInGame as NotInGame,
    TooComplex as TooComplex,
)
from .evaluation import compare as compare, simulate as simulate
from .evaluation.cross import CrossPlay as CrossPlay, cross_play as cross_play
from .evaluation.result import Comparison as Comparison, Result as Result
from .evaluation.tuning import Tuned as Tuned, tune as tune
from .games.cards import Card as Card
from .games.history import History as History, Move as Move
from .games.parade.site_variants import variants as variants
from .games.parade.variant import Variant as Variant
from .networks._dense import Network as Network
from .records import (
    Record as Record,
    read_record as read_record,
    read_records as read_records,
    write_records as write_records,
)
from .records.dataset import dataset as dataset
from .reviewing.verdicts import Review as Review, review as review
from .solver import Solution as Solution, solve as solve
from .solver.odds import Odds as Odds, odds as odds
from .training import Trained as Trained, train as train

__version__: str
