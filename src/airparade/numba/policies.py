"""Policies that are compiled by Numba."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from airparade._core import NativePolicy, policy_at
from airparade.errors import whole_number
from airparade.numba.calls import guarded, numba, pointer_to, stack_words, types
from airparade.numba.positions import (
    _FINGERPRINT,
    _NUM_ACTIONS,
    _POSITION_SIZE,
    _RULES_WORDS,
    _VIEW,
    _WORDS,
    _field,
)

MAX_MEMORY = 65_536
MAX_VIEWS = 64  # AP_MAX_VIEWS
_FAR_FROM_ANY_ACTION = 2**30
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
_positions_on_stack = stack_words(MAX_VIEWS * (_WORDS + 1))
_BYTES_AT = types.CPointer(types.uint8)
_words_at = pointer_to(types.uint64)
_bytes_at = pointer_to(types.uint8)
_carray = numba.carray


class _Compiled(NamedTuple):
    """What a policy keeps alive, and how another process makes it again."""

    function: Function
    options: dict[str, Any]
    entries: list[Any]

    def recipe(self) -> tuple[Any, ...]:
        return functools.partial(policy, **self.options), (self.function,)


def _fill_view(view: Any, view_at: Any, rules: Any) -> Any:
    for index in range(_field(rules, _POSITION_SIZE) // 8):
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
    is copied, and passed read-only as a last argument to each. `cache=True` is Numba's.

    `weigh=` names a function `(rules, views, weights)`, or `(rules, views, memories, weights)`,
    that answers many views in one call. It fills `weights[view, action]`, which become the
    policy's chances. With `weigh=True` the decorated function is that one, and the moves are
    drawn by its weights.

    An exception in any of them reaches the caller.
    """
    if decide is None:
        return functools.partial(policy, **options)
    return _compile(decide, **options)


def _compile(
    function: Function,
    *,
    memory: int | None = None,
    observe: Function | None = None,
    weigh: Function | bool | None = None,
    parameters: NDArray[Any] | None = None,
    public_memory: bool = False,
    cache: bool = False,
) -> NativePolicy:
    size = whole_number("memory", memory or 0, 0, MAX_MEMORY)
    shared = np.zeros(1) if parameters is None else np.array(parameters, order="C", ndmin=1)
    if shared.dtype.kind not in "biuf":
        raise TypeError(f"parameters must be an array of numbers, not of {shared.dtype}")
    absent = {"parameters"} if parameters is None else set()
    if memory is None and observe is None:
        absent |= {"memory", "memories"}
    maker = _EntryMaker(size, shared, absent, cache)
    weigher = function if weigh is True else weigh
    entries = [
        None if weigh is True else maker.decide(function),
        None if observe is None else maker.observe(observe),
        maker.weigh(weigher) if weigher else None,
    ]
    decide_at, observe_at, weigh_at = (0 if it is None else it.address for it in entries)
    options = {
        "memory": memory,
        "observe": observe,
        "weigh": weigh,
        "public_memory": public_memory,
        "parameters": None if parameters is None else shared,
    }
    owner = _Compiled(function, options, [*entries, shared])
    return policy_at(
        decide_at, observe_at, weigh_at, shared.ctypes.data, size, public_memory, owner
    )


class _EntryMaker(NamedTuple):
    """Wraps a user's functions as the C functions of an ap_bot."""

    memory_size: int
    parameters: NDArray[Any]
    absent: set[str]  # the arguments that the user's functions do not take
    cache: bool

    def _call_of(self, function: Function, offered: list[str], returns: bool) -> Any:
        kinds = {
            "rules": _RULES,
            "move": _MOVE,
            "view": _WORD_ARRAY,
            "views": types.uint64[:, ::1],
            "memory": _BYTES,
            "memories": types.uint8[:, ::1],
            "rng": _WORD_ARRAY,
            "weights": types.float64[:, ::1],
            "parameters": numba.typeof(self.parameters).copy(readonly=True),
        }
        names = [name for name in offered if name not in self.absent]
        plain = getattr(function, "py_func", function)
        try:
            inspect.signature(plain).bind(*names)
        except TypeError:
            raise TypeError(f"{plain.__name__} must take ({', '.join(names)})") from None
        if plain is function:
            function = numba.njit(cache=self.cache)(function)
        places = [offered.index(name) for name in names]
        return guarded(function, tuple(kinds[name] for name in names), places, returns)

    def decide(self, function: Function) -> Any:
        call = self._call_of(function, ["rules", "view", "memory", "rng", "parameters"], True)
        size = self.memory_size
        shape = self.parameters.shape
        dtype = self.parameters.dtype

        def entry(rules_at: Any, view_at: Any, memory_at: Any, rng_at: Any, shared_at: Any) -> int:
            rules = _carray(rules_at, _RULES_WORDS)
            view = _viewed(_carray(_position_on_stack(), _WORDS + 1), view_at, rules)
            memory = _carray(memory_at, size)
            action = call(
                (rules, view, memory, _carray(rng_at, 1), _carray(shared_at, shape, dtype))
            )
            return int(min(max(action, -_FAR_FROM_ANY_ACTION), _FAR_FROM_ANY_ACTION))

        signature = types.int32(_WORDS_AT, _WORDS_AT, _BYTES_AT, _WORDS_AT, types.voidptr)
        return numba.cfunc(signature)(entry)

    def observe(self, function: Function) -> Any:
        call = self._call_of(function, ["rules", "move", "view", "memory", "parameters"], False)
        size = self.memory_size
        shape = self.parameters.shape
        dtype = self.parameters.dtype

        def entry(rules_at: Any, move_at: Any, view_at: Any, memory_at: Any, shared_at: Any) -> int:
            rules = _carray(rules_at, _RULES_WORDS)
            view = _viewed(_carray(_position_on_stack(), _WORDS + 1), view_at, rules)
            # The engine undoes moves by this one, so the policy gets a copy.
            move = _carray(_position_on_stack(), _MOVE_WORDS)
            for index in range(_MOVE_WORDS):
                move[index] = move_at[index]
            memory = _carray(memory_at, size)
            return int(call((rules, move, view, memory, _carray(shared_at, shape, dtype))))

        signature = types.int32(_WORDS_AT, _WORDS_AT, _WORDS_AT, _BYTES_AT, types.voidptr)
        return numba.cfunc(signature)(entry)

    def weigh(self, function: Function) -> Any:
        offered = ["rules", "views", "memories", "weights", "parameters"]
        call = self._call_of(function, offered, False)
        size = self.memory_size
        shape = self.parameters.shape
        dtype = self.parameters.dtype

        def entry(
            rules_at: Any,
            views_at: Any,
            memories_at: Any,
            count: int,
            weights_at: Any,
            shared_at: Any,
        ) -> int:
            rules = _carray(rules_at, _RULES_WORDS)
            views = _carray(_positions_on_stack(), (count, _WORDS + 1))
            memories = np.empty((count, size), np.uint8)  # the seats' own lie far apart
            for row in range(count):
                _viewed(views[row], _words_at(views_at[row]), rules)
                memory = _bytes_at(memories_at[row])
                for index in range(size):
                    memories[row, index] = memory[index]
            weights = _carray(weights_at, (count, _field(rules, _NUM_ACTIONS)))
            return int(call((rules, views, memories, weights, _carray(shared_at, shape, dtype))))

        weights_at = types.CPointer(types.float64)
        signature = types.int32(
            _WORDS_AT, _WORDS_AT, _WORDS_AT, types.int32, weights_at, types.voidptr
        )
        return numba.cfunc(signature)(entry)
