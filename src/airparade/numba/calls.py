"""Calls from Numba into the function table of airparade.h."""

from typing import Any

from airparade.errors import require

numba = require("numba", "numba")
_ir = require("llvmlite.ir", "numba")
_extending = require("numba.extending", "numba")
_cgutils = require("numba.core.cgutils", "numba")
types = numba.types

# The members of ap_functions, in order: the result's type, then the arguments'. `i` is an int,
# `u` a uint64_t or a pointer, and `v` void.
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
}
_LLVM = {"u": _ir.IntType(64), "i": _ir.IntType(32), "v": _ir.VoidType()}
_NUMBA = {"u": types.uint64, "i": types.int32, "v": types.void}


def caller(name: str) -> Any:
    """An intrinsic `(table, arguments)`. An array among the arguments stands for its address."""
    result, wanted = FUNCTIONS[name][0], FUNCTIONS[name][1:]
    function_type = _ir.FunctionType(_LLVM[result], [_LLVM[kind] for kind in wanted])

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        values = []
        for index, (kind, have) in enumerate(zip(wanted, signature.args[1], strict=True)):
            value = builder.extract_value(given[1], index)
            if isinstance(have, types.Array):
                data = context.make_array(have)(context, builder, value).data
                values.append(builder.ptrtoint(data, _LLVM["u"]))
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
