from typing_extensions import disjoint_base

from airparade._core import View, WeighingBot

@disjoint_base
class Trader(WeighingBot):
    def __init__(self, temperature: float = 0, **parameters: float) -> None: ...
    @property
    def parameters(self) -> dict[str, float]: ...
    def explain(self, view: View) -> tuple[int, str]: ...
