from airparade._core import State
from airparade.policy._lineup import Lineup

def luck(judge: Lineup, end: State, seed: int) -> float: ...
