"""Policies that are compiled by Numba."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from airparade.errors import whole_number
from airparade.numba.calls import guarded, numba, stack_words, types
from airparade.numba.positions import _FINGERPRINT, _RULES_WORDS, _VIEW, _WORDS
from airparade.policy._bot import NativePolicy, _policy_at

MAX_MEMORY = 65_536
Function = Callable[..., Any]
# ap_move. `target` and `card` are -1 where the move has none.
MOVE = np.dtype(
    [
        *((name, "i1") for name in ("action", "player", "target", "card", "touched", "outcome")),
        ("unused", "u2"),
        ("before", "u8", 5),
    ]
)
_MOVE = numba.from_dtype(MOVE)
_MOVE_WORDS = MOVE.itemsize // 8
_WORD_ARRAY = types.uint64[::1]
_BYTES = types.uint8[::1]
_RULES = _WORD_ARRAY.copy(readonly=True)
_WORDS_AT = types.CPointer(types.uint64)
_position_on_stack = stack_words(_WORDS + 1)


class _Compiled(NamedTuple):
    """What a policy keeps alive, and how another process makes it again."""

    decide: Function
    options: dict[str, Any]
    entries: list[Any]

    def recipe(self) -> tuple[Any, ...]:
        return functools.partial(policy, **self.options), (self.decide,)


def _jitted(function: Function, names: list[str], cache: bool) -> Any:
    plain = getattr(function, "py_func", function)
    try:
        inspect.signature(plain).bind(*names)
    except TypeError:
        raise TypeError(f"{plain.__name__} must take ({', '.join(names)})") from None
    return function if plain is not function else numba.njit(cache=cache)(function)


def _fill_view(view: Any, view_at: Any, rules: Any) -> Any:
    for index in range(rules[3] >> np.uint64(35)):  # position_size, in words
        view[index] = view_at[index]
    view[_WORDS] = rules[_FINGERPRINT] | np.uint64(_VIEW)
    return view


_viewed = numba.njit(inline="always")(_fill_view)


@overload
def policy(decide: Function, **options: Any) -> NativePolicy: ...
@overload
def policy(decide: None = None, **options: Any) -> Callable[[Function], NativePolicy]: ...
def policy(decide: Function | None = None, **options: Any) -> Any:
    """Compile `decide(rules, view, rng) -> action` into a policy that runs without the GIL.

    With `memory=bytes`, it is `decide(rules, view, memory, rng)`: each seat of each game has a
    uint8 array that starts as zeros. `observe=` names a function `(rules, move, view, memory)`
    that is called after every move; `move` has the fields of MOVE. With `public_memory=True` all
    seats share one memory, and `observe` gets the public view. An array given as `parameters=`
    is copied, and passed read-only as a last argument to both. `cache=True` is Numba's.

    An exception in either reaches the caller.
    """
    if decide is None:
        return functools.partial(policy, **options)
    return _compile(decide, **options)


def _compile(
    decide: Function,
    *,
    memory: int | None = None,
    observe: Function | None = None,
    parameters: NDArray[Any] | None = None,
    public_memory: bool = False,
    cache: bool = False,
) -> NativePolicy:
    size = whole_number("memory", memory or 0, 0, MAX_MEMORY)
    shared = np.zeros(1) if parameters is None else np.array(parameters, order="C", ndmin=1)
    if shared.dtype.kind not in "biuf":
        raise TypeError(f"parameters must be an array of numbers, not of {shared.dtype}")
    shape = shared.shape
    dtype = shared.dtype
    carray = numba.carray
    kinds = {
        "rules": _RULES,
        "move": _MOVE,
        "view": _WORD_ARRAY,
        "memory": _BYTES,
        "rng": _WORD_ARRAY,
        "parameters": numba.typeof(shared).copy(readonly=True),
    }
    absent = {"parameters"} if parameters is None else set()
    if memory is None and observe is None:
        absent.add("memory")

    def call_of(function: Function, offered: str, returns: bool) -> Any:
        names = [name for name in offered.split() if name not in absent]
        places = [offered.split().index(name) for name in names]
        wanted = tuple(kinds[name] for name in names)
        return guarded(_jitted(function, names, cache), wanted, places, returns)

    call_decide = call_of(decide, "rules view memory rng parameters", True)

    def decide_at(rules_at: Any, view_at: Any, memory_at: Any, rng_at: Any, shared_at: Any) -> int:
        rules = carray(rules_at, _RULES_WORDS)
        view = _viewed(carray(_position_on_stack(), _WORDS + 1), view_at, rules)
        rest = carray(memory_at, size), carray(rng_at, 1), carray(shared_at, shape, dtype)
        return int(min(max(call_decide((rules, view, *rest)), -(2**30)), 2**30))

    bytes_at = types.CPointer(types.uint8)
    any_at = types.voidptr
    entries = [
        numba.cfunc(types.int32(_WORDS_AT, _WORDS_AT, bytes_at, _WORDS_AT, any_at))(decide_at)
    ]
    if observe is not None:
        call_observe = call_of(observe, "rules move view memory parameters", False)

        def observe_at(
            rules_at: Any, move: Any, view_at: Any, memory_at: Any, shared_at: Any
        ) -> int:
            rules = carray(rules_at, _RULES_WORDS)
            view = _viewed(carray(_position_on_stack(), _WORDS + 1), view_at, rules)
            rest = carray(memory_at, size), carray(shared_at, shape, dtype)
            # The engine undoes moves by this one, so the policy gets a copy.
            twin = carray(_position_on_stack(), _MOVE_WORDS)
            for index in range(_MOVE_WORDS):
                twin[index] = move[index]
            return int(call_observe((rules, twin, view, *rest)))

        signature = types.int32(_WORDS_AT, _WORDS_AT, _WORDS_AT, bytes_at, any_at)
        entries.append(numba.cfunc(signature)(observe_at))
    options: dict[str, Any] = {"memory": memory, "observe": observe, "public_memory": public_memory}
    options["parameters"] = None if parameters is None else shared
    addresses = [entry.address for entry in entries] + [0]
    owner = _Compiled(decide, options, [*entries, shared])
    return _policy_at(addresses[0], addresses[1], shared.ctypes.data, size, public_memory, owner)
