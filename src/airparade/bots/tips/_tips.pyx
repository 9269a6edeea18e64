"""`tips` and `companion`, with their reasons. docs/bots.md lists their habits."""

from airparade._objects.args cimport checked_int
from airparade._objects.view cimport View
from airparade.bots.slots cimport Notes
from airparade.bots.tips.outlook cimport Choice, Outlook, Scene, belief, find_outlook
from airparade.bots.tips.reading cimport NO_FOCUS, focus_for, surely_in
from airparade.bots.tips.strategy cimport (
    best_bet, bets, choose_move, safest_discard, sure_play, tips,
)
from airparade.bots.tips.weights cimport Weights
from airparade.engine.parade.position cimport Parade
from airparade.engine.policy cimport NOT_UNIFORM
from airparade.engine.rules cimport PARADE
from airparade.native cimport (
    Rules, action_kind, action_slot, action_towards, all_if, booms, cards_touched, last_copy_cards,
    needed_cards, playable_cards, player, seat_after, slots_named, slots_touched,
)
from airparade.policy._bot cimport Bot

from airparade.bots.tunable import recipe, tuned_weights, with_changes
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


cdef class Tips(Bot):
    """`tips`: a partner that a person can play with, in Air Parade and every Hanabi preset.

    Its options are its `parameters`.
    """

    cdef Weights weights

    def __cinit__(self):
        self.name = "tips"
        self.game_kind = PARADE
        self.uniform = NOT_UNIFORM
        self.policy = tips(&self.weights)
        self.weights = TIPS

    def __init__(self, **parameters):
        self.weights = with_changes(self.parameters, parameters, self.name)

    @property
    def parameters(self):
        """Its weights by name, in points."""
        return self.weights

    def __reduce__(self):
        return recipe(self) if type(self) in (Tips, Companion) else Bot.__reduce__(self)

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
        cdef Outlook outlook
        cdef int slot
        self.look_as(view, seat, hint, &scene, &outlook)
        plays = [slot for slot in range(outlook.slots)
                 if surely_in(belief(&scene, &outlook, slot), scene.playable)]
        return plays, action_slot(view.rules, safest_discard(&scene, &outlook).action)

    def bet(self, View view not None, seat, hint=None):
        """The slot that is not sure, but has odds at which this bot may play it; or None.

        The arguments are those of `reading`. The holder's own odds differ a little, since they
        see the cards of the view's seat.
        """
        cdef Scene scene
        cdef Outlook outlook
        self.look_as(view, seat, hint, &scene, &outlook)
        cdef Choice best = best_bet(&scene, &outlook)
        if sure_play(&scene, &outlook).action >= 0 or not bets(
                best, booms(view.rules, <const Parade*>view.pos),
                min(self.weights.good_odds, self.weights.bold_odds),
                min(self.weights.good_odds_later, self.weights.bold_odds_later)):
            return None
        return action_slot(view.rules, best.action)

    cdef int look_as(self, View view, seat, hint, Scene* scene, Outlook* outlook) except -1:
        cdef bytearray memory = self.memory_for(view)
        cdef const Rules* rules = view.rules
        cdef const Parade* seen = <const Parade*>view.pos
        cdef int holder = checked_int("seat", seat, 0, rules.players - 1)
        scene.rules = rules
        scene.playable = playable_cards(seen)
        scene.needed = needed_cards(rules, seen)
        scene.last_copies = last_copy_cards(rules, seen, scene.needed)
        find_outlook(scene, seen, <Notes*><char*>memory, holder, outlook)
        if hint is not None:
            hear_one(scene, seen, holder, view.check_legal(hint), outlook)
        return 0


cdef class Companion(Tips):
    """`companion`: `tips` with better weights. It bets before it hints, and spares the deck."""

    def __cinit__(self):
        self.name = "companion"
        self.weights = COMPANION


cdef int hear_one(const Scene* scene, const Parade* view, int seat, int hint,
                  Outlook* outlook) except -1:
    cdef const Rules* rules = scene.rules
    cdef int slot
    cdef int ahead = action_towards(rules, hint)
    if ahead <= 0 or seat_after(rules, player(rules, view), ahead) != seat:
        raise InvalidOption(f"action {hint} is no hint to seat {seat}")
    cdef int touched = slots_touched(rules, view, seat, hint)
    cdef int focus = focus_for(
        rules, view, seat, hint, slots_named(view, seat, action_kind(rules, hint)), touched)
    for slot in range(outlook.slots):
        outlook.fits[slot] &= cards_touched(rules, hint) ^ ~all_if(touched >> slot & 1)
    outlook.named |= touched
    if focus != NO_FOCUS:
        outlook.asked[focus] = scene.playable
    return 0
