"""`expert`. Its conventions, its view of the table and its choice are in the files beside this."""

from airparade._core cimport View, WeighingBot
from airparade.bots.common cimport Board, surely_in
from airparade.bots.convention_table cimport Conventions, best_conventions
from airparade.bots.expert.conventions cimport Agreed, as_believed, chop_of, may_raise_alarm
from airparade.bots.expert.hints cimport Target, Weighed, aim_at, weigh_hints
from airparade.bots.expert.scene cimport Scene, look_around
from airparade.bots.expert.weights cimport Weights
from airparade.engine.bits cimport bit, has
from airparade.engine.rules cimport PARADE
from airparade.engine.slots cimport lane_of
from airparade.native cimport (
    DISCARD, PLAY, CompiledPolicy, Parade, action_kind, action_slot, action_towards,
)

from airparade.bots.tuned import tuned_weights

cdef const Conventions* conventions = best_conventions()
cdef dict TUNED = tuned_weights(__package__, "weights.json")


cdef class Expert(WeighingBot):
    """`expert`: conventions and weights for two players.

    Its options are its `parameters`, and `temperature`.
    """

    cdef Weights weights

    def __cinit__(self):
        self.weights = TUNED
        self.define("expert", PARADE, CompiledPolicy(
            conventions.decide, conventions.observe, NULL, &self.weights, sizeof(Agreed), True))
        self.tempered.value_moves = conventions.value_moves

    def __init__(self, temperature=0, **parameters):
        self.weights = self.with_changes(parameters)
        self.set_temperature(temperature)

    @property
    def parameters(self):
        """Its weights by name, in points."""
        return self.weights

    def explain(self, View view not None):
        """The move that it makes here, and one sentence that says why."""
        cdef bytearray memory = self.memory_for(view)
        cdef const Parade* seen = <const Parade*>view.pos
        cdef Scene scene
        cdef int action = conventions.decide(view.rules, seen, <char*>memory, NULL, &self.weights)
        look_around(view.rules, seen, <Agreed*><char*>memory, &self.weights, &scene)
        return action, reason_for(&scene, as_believed(view.rules, &scene.own, action))


cdef str reason_for(const Scene* scene, int action):
    cdef const Board* board = &scene.board
    cdef int kind = action_kind(board.rules, action)
    cdef int slot = action_slot(board.rules, action)
    if kind == PLAY:
        if surely_in(scene.own.could[slot], board.playable):
            return "By the hints and our conventions, this card is playable."
        return "I have no sure play, and a bet on this card is worth more than anything else."
    if kind != DISCARD:
        return reason_for_hint(scene, action)
    if may_raise_alarm(board, scene.view, &scene.hands[scene.mover]):
        return "I discard although I could play, to warn that the next player must keep their chop."
    if surely_in(scene.own.could[slot], ~board.needed):
        return "I take this card to be no longer needed."
    if slot == chop_of(&scene.own):
        return "No hint is worth its token, and this is my oldest card that no hint has touched."
    return "I was told to keep every card, and losing this one should cost the least."


cdef str reason_for_hint(const Scene* scene, int hint):
    cdef Target target
    cdef Weighed weighed
    aim_at(scene, action_towards(scene.board.rules, hint), &target)
    target.hints = bit(hint)
    weigh_hints(scene, &target, &weighed)
    if lane_of(weighed.outlook.coming, 0) & ~target.context.coming:
        return "This hint shows them a card that they can play."
    if has(lane_of(weighed.hints.touched, 0), target.context.chop):
        return "This hint keeps them from discarding their oldest card."
    return "This hint tells them more than a discard would gain us."
