"""`expert`. Its conventions, its view of the table and its choice are in the files beside this."""

from airparade._core cimport View, WeighingBot
from airparade.bots.common cimport Board, surely_in
from airparade.bots.expert.conventions cimport (
    Agreed, as_believed, chop_of, coming_cards, may_raise_alarm, observe, slots_in,
)
from airparade.bots.expert.hints cimport Heard, Target, aim_at, hint_worth
from airparade.bots.expert.scene cimport Scene, look_around
from airparade.bots.expert.strategy cimport decide, value_moves
from airparade.bots.expert.weights cimport Weights
from airparade.engine.rules cimport PARADE
from airparade.native cimport (
    DISCARD, PLAY, CompiledPolicy, Parade, action_kind, action_slot, action_towards,
)

from airparade.bots.tuned import tuned_weights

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
        self.tempered.value_moves = value_moves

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
        cdef int action = decide(view.rules, seen, <char*>memory, NULL, &self.weights)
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
    cdef Heard heard
    aim_at(scene, action_towards(scene.board.rules, hint), &target)
    hint_worth(scene, &target, hint, &heard)
    if slots_in(&heard.hand, coming_cards(&scene.board)) & ~target.context.coming:
        return "This hint shows them a card that they can play."
    if heard.touched >> target.context.chop & 1:
        return "This hint keeps them from discarding their oldest card."
    return "This hint tells them more than a discard would gain us."
