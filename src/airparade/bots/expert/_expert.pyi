from typing_extensions import disjoint_base

from airparade.bots._weighing import WeighingBot

@disjoint_base
class Expert(WeighingBot):
    def __init__(self, temperature: float = 0, **parameters: float) -> None: ...
    @property
    def parameters(self) -> dict[str, float]: ...
