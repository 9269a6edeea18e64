from typing_extensions import disjoint_base

from airparade._core import Bot

@disjoint_base
class Hat(Bot):
    def __init__(self, endgame: bool = True) -> None: ...
    @property
    def endgame(self) -> bool: ...
