"""Calls from Numba into the function table of airparade.h.

Numba may cache compiled code, with the arrays that it found as globals. So no array here holds an
address. All addresses are in DIRECTORY, which the code finds by its symbol in each process.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from airparade.errors import require

numba = require("numba", "numba")
_ir = require("llvmlite.ir", "numba")
_extending = require("numba.extending", "numba")
_cgutils = require("numba.core.cgutils", "numba")
types = numba.types

Words = NDArray[np.uint64]
_Function = TypeVar("_Function", bound=Callable[..., Any])

# The layout of Rules, each kind of game's table of functions, and then the teams, four words each.
LAYOUT = 0
TABLES = 1
TEAMS = 8
MAX_TEAMS = 4096
DIRECTORY = np.zeros(TEAMS + 4 * MAX_TEAMS, np.uint64)
_SYMBOL = "airparade_directory"
require("llvmlite.binding", "numba").add_symbol(_SYMBOL, DIRECTORY.ctypes.data)

# The members of ap_functions, in order: the result's type, then the arguments'. `i` is an int,
# `u` a uint64_t or a pointer, `d` a double and `v` void.
FUNCTIONS = {
    "rng_new": "uu",
    "rng_next": "uu",
    "rng_below": "uuu",
    "rng_pick": "iuu",
    "new_game": "vuuu",
    "legal_mask": "uuu",
    "apply": "iuui",
    "player": "iuu",
    "done": "iuu",
    "score": "iuu",
    "key": "uuu",
    "view": "vuuiu",
    "sample": "iuuuuu",
    "rollout": "iuuui",
    "observation": "vuuiu",
    "card": "iuuii",
    "slot_mask": "iuuii",
    "playable": "iuu",
    "hints_left": "iuui",
    "fact": "iuuiii",
    "loose_key": "uuuii",
    "view_before": "iuuuu",
    "overlay": "vuuiiu",
    "deck_overlay": "vuuu",
    "count_hands": "duuuu",
    "recall": "iuuuui",
    "choose": "iuuuu",
    "advance": "iuuuiu",
    "play_out": "iuuuu",
    "probabilities": "iuuuu",
    "estimate": "duuu",
    "belief_size": "uui",
    "believe": "iuuiuuidu",
    "sample_belief": "iuuuu",
    "evaluate": "iuuuuuuu",
    "deal_deck": "iuuuuii",
    "choose_draw": "iuui",
    "odds": "iuuiuuuuuu",
}
_LLVM = {"u": _ir.IntType(64), "i": _ir.IntType(32), "d": _ir.DoubleType(), "v": _ir.VoidType()}
_NUMBA = {"u": types.uint64, "i": types.int32, "d": types.float64, "v": types.void}


def jit(function: _Function) -> _Function:
    return cast(_Function, numba.njit(nogil=True, forceinline=True)(function))


def _directory(_context: Any, _index: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, given: Any) -> Any:
        return builder.load(builder.gep(context.get_c_value(builder, _LLVM["u"], _SYMBOL), given))

    return types.uint64(types.intp), generate


directory = _extending.intrinsic(_directory)


def guarded(compiled: Any, arguments: tuple[Any, ...], places: list[int], returns: bool) -> Any:
    """An intrinsic that calls a jitted function with the items at `places` of a tuple.

    It gives the function's result, or 0. If the function raises, the exception is set in Python,
    and the result is -1.
    """
    compiled.compile(arguments)
    function = compiled.overloads[arguments]
    result = function.signature.return_type
    if returns and not isinstance(result, types.Integer) and result != types.none:
        raise TypeError(f"a policy must return an action, not {result}")

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        context.add_linking_libs([function.library])
        values = _cgutils.unpack_tuple(builder, given[0])
        passed = []
        for place, wanted in zip(places, arguments, strict=True):
            value = values[place]
            have = signature.args[0][place]
            if isinstance(wanted, types.Record):  # which comes as an array of words
                data = context.make_array(have)(context, builder, value).data
                passed.append(builder.bitcast(data, context.get_value_type(wanted)))
            else:
                passed.append(context.cast(builder, value, have, wanted))
        status, value = context.call_internal_no_propagate(
            builder, function.fndesc, function.signature, passed
        )
        with builder.if_then(status.is_error, likely=False):
            python = context.get_python_api(builder)
            held = python.gil_ensure()
            context.call_conv.raise_error(builder, python, status)
            python.gil_release(held)
        if not returns or result == types.none:
            value = _LLVM["u"](-returns)
        else:
            value = context.cast(builder, value, result, types.int64)
        return builder.select(status.is_error, _LLVM["u"](-1), value)

    def typed(_context: Any, given: Any) -> Any:
        return types.int64(given), generate

    return _extending.intrinsic(typed)


def caller(name: str) -> Any:
    """An intrinsic `(table, arguments)`. An array among the arguments stands for its address."""
    result = FUNCTIONS[name][0]
    wanted = FUNCTIONS[name][1:]
    function_type = _ir.FunctionType(_LLVM[result], [_LLVM[kind] for kind in wanted])

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        values = []
        for index, (kind, have) in enumerate(zip(wanted, signature.args[1], strict=True)):
            value = builder.extract_value(given[1], index)
            if isinstance(have, types.Array):
                data = context.make_array(have)(context, builder, value).data
                values.append(builder.ptrtoint(data, _LLVM["u"]))
            elif isinstance(have, types.Record | types.CPointer):
                values.append(builder.ptrtoint(value, _LLVM["u"]))
            else:
                values.append(context.cast(builder, value, have, _NUMBA[kind]))
        entry = builder.add(given[0], _LLVM["u"](8 * list(FUNCTIONS).index(name)))
        function = builder.load(builder.inttoptr(entry, function_type.as_pointer().as_pointer()))
        returned = builder.call(function, values)
        return context.get_dummy_value() if result == "v" else returned

    def typed(_context: Any, table: Any, arguments: Any) -> Any:
        for kind in arguments:
            if isinstance(kind, types.Array) and not (kind.ndim == 1 and kind.layout == "C"):
                raise TypeError("airparade's arrays must be flat and contiguous")
        return _NUMBA[result](types.uint64, arguments), generate

    return _extending.intrinsic(typed)


def stack_words(count: int) -> Any:
    """An intrinsic that points to so many words in its caller's frame."""

    def generate(_context: Any, builder: Any, _signature: Any, _given: Any) -> Any:
        return _cgutils.alloca_once(builder, _LLVM["u"], size=count)

    def typed(_context: Any) -> Any:
        return types.CPointer(types.uint64)(), generate

    return _extending.intrinsic(typed)


def pointer_to(kind: Any) -> Any:
    """An intrinsic that takes an address for a pointer to items of this kind."""

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        return builder.inttoptr(given[0], context.get_value_type(signature.return_type))

    def typed(_context: Any, _address: Any) -> Any:
        return types.CPointer(kind)(types.uint64), generate

    return _extending.intrinsic(typed)


def only(dtype: Any) -> Any:
    """An intrinsic that gives its argument back, and compiles only for a record of this type."""
    wanted = numba.from_dtype(dtype)

    def generate(_context: Any, _builder: Any, _signature: Any, given: Any) -> Any:
        return given[0]

    def typed(_context: Any, record: Any) -> Any:
        return (wanted(wanted), generate) if record == wanted else None

    return _extending.intrinsic(typed)
