from collections.abc import Callable, Iterable
from typing import Any, TypeVar, final

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

MAX_THREADS: int

class Stopped(BaseException): ...

@final
class Stop:
    def request(self) -> None: ...
    def run(self, function: Callable[..., _Result], /, *arguments: Any) -> _Result: ...

@final
class Tasks: ...

def raise_if_stopped() -> None: ...
def map_on_threads(
    function: Callable[[_Item], _Result], items: Iterable[_Item], threads: int
) -> list[_Result]: ...
