from typing import final

from airparade._objects.rng import Rng
from airparade._objects.view import View
from airparade.networks._network import Network
from airparade.policy._lineup import Lineup
from airparade.search._race import Race

@final
class Rollouts:
    def __new__(
        cls,
        blueprint: Lineup,
        reading: Lineup,
        value: Network | None,
        hands: int,
        floor: float,
        threads: int,
    ) -> Rollouts: ...
    @property
    def has_value(self) -> bool: ...
    def run(self, race: Race, view: View, rng: Rng, depth: int | None) -> None: ...
