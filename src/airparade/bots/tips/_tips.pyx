"""`tips` and `companion`, with their reasons. docs/bots.md lists their habits."""

from airparade._core cimport View, WeighingBot, checked_int
from airparade.bots.common cimport Choice, Notes, read_board, seems_inverted, surely_in
from airparade.bots.tips.conventions cimport NO_FOCUS, focus_for
from airparade.bots.tips.scene cimport HandBelief, Scene, belief, read_hand
from airparade.bots.tips.strategy cimport (
    best_bet, bets, choose_move, safest_discard, sure_play, tips, value_moves,
)
from airparade.bots.tips.weights cimport Weights
from airparade.engine.parade.position cimport Parade
from airparade.engine.rules cimport PARADE
from airparade.native cimport (
    Rules, action_kind, action_slot, action_towards, all_if, booms, cards_touched, player,
    seat_after, slots_named, slots_touched,
)

from airparade.bots.tuned import tuned_weights
from airparade.errors import InvalidOption

cdef dict TIPS = tuned_weights(__package__, "tips.json")
cdef dict COMPANION = tuned_weights(__package__, "companion.json")
cdef tuple REASONS = (
    "I know that this card is playable.",
    "A hint singled this card out, so I take it to be playable.",
    "It is my last turn and a miss costs nothing, so I try my best card.",
    "I have no sure play, and the odds on this card are good.",
    "I may neither hint nor discard, so I try my best card.",
    "This hint shows them a card that they can play.",
    "This hint keeps them from discarding a card that we need.",
    "I have nothing to play, and this hint tells them the most.",
    "I may not discard with every hint token in hand, so I give the best hint that I see.",
    "I know that this card is no longer needed.",
    "I have nothing to play, and this card is the least likely to be a last copy.",
)


cdef class Tips(WeighingBot):
    """`tips`: a partner that a person can play with, in Air Parade and every Hanabi preset.

    Its options are its `parameters`, and `temperature`.
    """

    cdef Weights weights

    def __cinit__(self):
        self.weights = TIPS
        self.define("tips", PARADE, tips(&self.weights))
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
        cdef Choice choice = choose_move(
            view.rules, <const Parade*>view.pos, <Notes*><char*>memory, &self.weights)
        return choice.action, REASONS[choice.reason]

    def reading(self, View view not None, seat, hint=None):
        """(plays, discard): the slots that `tips` at a seat would take for playable, and the one
        that it would discard, as far as the view's own seat can tell. With `hint`, after that hint.
        """
        cdef Scene scene
        cdef HandBelief hand
        cdef int slot
        self.look_as(view, seat, hint, &scene, &hand)
        plays = [slot for slot in range(hand.slots)
                 if surely_in(belief(&scene, &hand, slot), scene.board.playable)]
        return plays, action_slot(view.rules, safest_discard(&scene, &hand).action)

    def inverted_slots(self, View view not None, seat, hint=None):
        """Those that it takes for inverted, and so discards to play. It is asked like `reading`."""
        cdef Scene scene
        cdef HandBelief hand
        cdef int slot
        self.look_as(view, seat, hint, &scene, &hand)
        return [slot for slot in range(hand.slots)
                if seems_inverted(view.rules, belief(&scene, &hand, slot))]

    def bet(self, View view not None, seat, hint=None):
        """The slot that is not sure, but has odds at which this bot may play it; or None.

        The arguments are those of `reading`. The holder's own odds differ a little, since they
        see the cards of the view's seat.
        """
        cdef Scene scene
        cdef HandBelief hand
        self.look_as(view, seat, hint, &scene, &hand)
        cdef Choice best = best_bet(&scene, &hand)
        if sure_play(&scene, &hand).action >= 0 or not bets(
                best, booms(view.rules, <const Parade*>view.pos),
                min(self.weights.good_odds, self.weights.bold_odds),
                min(self.weights.good_odds_later, self.weights.bold_odds_later)):
            return None
        return action_slot(view.rules, best.action)

    cdef int look_as(self, View view, seat, hint, Scene* scene, HandBelief* hand) except -1:
        cdef bytearray memory = self.memory_for(view)
        cdef const Rules* rules = view.rules
        cdef const Parade* seen = <const Parade*>view.pos
        cdef int holder = checked_int("seat", seat, 0, rules.players - 1)
        read_board(rules, seen, &scene.board)
        read_hand(scene, seen, <Notes*><char*>memory, holder, hand)
        if hint is not None:
            hear_one(scene, seen, holder, view.check_legal(hint), hand)
        return 0


cdef class Companion(Tips):
    """`companion`: `tips` with better weights. It bets before it hints, and spares the deck."""

    def __cinit__(self):
        self.name = "companion"
        self.weights = COMPANION


cdef int hear_one(const Scene* scene, const Parade* view, int seat, int hint,
                  HandBelief* hand) except -1:
    cdef const Rules* rules = scene.board.rules
    cdef int slot
    cdef int ahead = action_towards(rules, hint)
    if ahead <= 0 or seat_after(rules, player(rules, view), ahead) != seat:
        raise InvalidOption(f"action {hint} is no hint to seat {seat}")
    cdef int touched = slots_touched(rules, view, seat, hint)
    cdef int focus = focus_for(
        rules, view, seat, hint, slots_named(view, seat, action_kind(rules, hint)), touched)
    for slot in range(hand.slots):
        hand.fits[slot] &= cards_touched(rules, hint) ^ ~all_if(touched >> slot & 1)
    hand.named |= touched
    if focus != NO_FOCUS:
        hand.asked[focus] = scene.board.playable
    return 0
