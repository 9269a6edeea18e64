from typing_extensions import disjoint_base

from airparade._core import View, WeighingBot

@disjoint_base
class Expert(WeighingBot):
    def __init__(self, temperature: float = 0, **parameters: float) -> None: ...
    def explain(self, view: View) -> tuple[int, str]: ...
    @property
    def parameters(self) -> dict[str, float]: ...
