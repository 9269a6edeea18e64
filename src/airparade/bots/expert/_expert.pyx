"""`expert`. Its conventions, its view of the table and its choice are in the files beside this."""

from airparade.bots._weighing cimport WeighingBot
from airparade.bots.expert.conventions cimport Agreed, observe
from airparade.bots.expert.strategy cimport decide, value_moves
from airparade.bots.expert.weights cimport Weights
from airparade.engine.rules cimport PARADE
from airparade.native cimport CompiledPolicy

from airparade.bots._weighing import tuned_weights

cdef dict TUNED = tuned_weights(__package__, "weights.json")


cdef class Expert(WeighingBot):
    """`expert`: conventions and weights for two players.

    Its options are its `parameters`, and `temperature`.
    """

    cdef Weights weights

    def __cinit__(self):
        self.weights = TUNED
        self.define("expert", PARADE,
                    CompiledPolicy(decide, observe, NULL, &self.weights, sizeof(Agreed), True))
        self.plain_only = True
        self.tempered.value_moves = value_moves

    def __init__(self, temperature=0, **parameters):
        self.weights = self.with_changes(parameters)
        self.set_temperature(temperature)

    @property
    def parameters(self):
        """Its weights by name, in points."""
        return self.weights
