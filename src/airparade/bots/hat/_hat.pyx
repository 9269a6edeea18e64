"""`hat`: choosing a move. Its code, its knowledge and its endgame are in the files beside this.

The idea is that of Cox and others, "How to Make the Perfect Fireworks Display" (2015). Asking
adaptive questions, and signalling by discards too, follow Jeff Wu's hanabi.rs. The weights
were tuned in self-play on seeds below 1,000.
"""

from airparade._core cimport Bot, Game
from airparade.bots.common cimport Notes, boom_is_free, is_last_round, may_discard
from airparade.bots.hat.code cimport awaits_news, coded_discard, coded_hint, observe
from airparade.bots.hat.endgame cimport ENDGAME_CARDS, best_in_endgame
from airparade.bots.hat.knowledge cimport Common, card_at, is_sure, useless_slots
from airparade.bots.hat.memo cimport Memo, memo_for, memo_has_room
from airparade.bots.hat.own_hand cimport (
    Discard, OwnHand, action_for, best_bet, find_own_hand, safest_discard, sure_play,
)
from airparade.engine.bits cimport bit, lowest_index, popcount
from airparade.engine.parade.moves cimport moves_while_playing
from airparade.engine.parade.position cimport Parade, deck_size
from airparade.engine.parade.variants cimport whole_hints
from airparade.engine.rng cimport Random
from airparade.engine.rules cimport PARADE, Rules
from airparade.engine.sets cimport ActionMask, IdentitySet, SlotSet
from airparade.engine.team cimport CompiledPolicy

from airparade.errors import flag
from airparade.storage.pickles import reduced, versioned

assert memo_has_room()

cdef extern from *:
    const float LEAST_ODDS "0.68f"             # of a bet
    const float LEAST_ODDS_LATER "0.72f"       # with one boom to spare
    const float COST_OF_NEEDED "6.f"           # in odds, of a bet on a card that is needed later
    const float LOSS_TO_WAIT "0.1f"            # for a partner's play, in place of a discard

cdef enum Tokens:
    FEW_TOKENS = 4         # with more, it hints rather than risk a card at all
    MANY_TOKENS = 8
    TOKENS_IF_SHORT = 2    # it acts as if it had so many more, when no discard can be spared


# The mover's turn.
cdef struct Turn:
    const Parade* view
    Memo* memo
    Common common
    OwnHand own
    ActionMask legal
    int spare          # the discards that leave a draw for every card still needed
    bint has_news      # a hint could show somebody a play


cdef bint sees_a_play(const Common* common, const Parade* view, bint unaware) noexcept nogil:
    cdef int seat, slot
    cdef IdentitySet cards
    for seat in range(common.rules.players):
        cards = 0
        for slot in range(common.slots[seat]):
            cards |= card_at(common.rules, view, seat, slot)
        if cards & common.playable and (not unaware or awaits_news(common, seat)):
            return True
    return False


cdef void start_turn(const Rules* rules, const Parade* view, const Notes* ruled_out,
                     Turn* turn) noexcept nogil:
    turn.view = view
    turn.memo = memo_for(rules, view, ruled_out, &turn.common)
    find_own_hand(&turn.common, view, &turn.own)
    turn.legal = moves_while_playing(rules, view)
    turn.spare = deck_size(rules, view)
    if not rules.all_or_nothing:
        turn.spare -= popcount(turn.common.needed)
    turn.has_news = whole_hints(rules, view) > 0 and sees_a_play(&turn.common, view, True)


cdef int risky_play(const Turn* turn) noexcept nogil:
    """A slot that is worth a boom, or -1."""
    cdef const Parade* view = turn.view
    if is_last_round(turn.common.rules, view) and boom_is_free(turn.common.rules, view):
        return best_bet(&turn.own, 0.5 if turn.has_news and view.turns_left > 1 else 0, 0)
    if view.booms == 1 or (turn.spare < -2 and turn.has_news):
        return -1
    return best_bet(&turn.own, LEAST_ODDS if view.booms > 2 else LEAST_ODDS_LATER, COST_OF_NEEDED)


cdef bint prefers_waiting(const Turn* turn, float loss) noexcept nogil:
    """Whether to hint although nobody lacks news, so as to put off a discard with this loss."""
    cdef int tokens = whole_hints(turn.common.rules, turn.view)
    if sees_a_play(&turn.common, turn.view, False):
        return turn.spare < 0 or loss > LOSS_TO_WAIT
    if turn.spare < 0:
        tokens += TOKENS_IF_SHORT
    if loss:
        return tokens > FEW_TOKENS * (1 - loss)
    return tokens > MANY_TOKENS


cdef Discard best_discard(const Turn* turn) noexcept nogil:
    cdef SlotSet useless = useless_slots(&turn.common, turn.own.could, turn.own.slots)
    if useless:
        return Discard(lowest_index(useless), 0)
    return safest_discard(&turn.own, turn.view.booms)


cdef int hint_move(const Turn* turn) noexcept nogil:
    """-1 if no legal hint would be read rightly."""
    if not turn.legal & turn.common.rules.hint_actions:
        return -1
    return coded_hint(turn.memo, turn.common, turn.view, turn.legal)


cdef int discard_move(const Turn* turn, Discard discard) noexcept nogil:
    cdef int slot = coded_discard(turn.memo, turn.common, turn.view, discard.slot)
    return action_for(&turn.own, slot, False)


cdef bint can_discard(const Turn* turn) noexcept nogil:
    return turn.own.slots > 0 and may_discard(turn.common.rules, turn.view)


cdef int forced_move(const Turn* turn, Discard discard) noexcept nogil:
    """A boom, which says nothing, does less harm than a hint that is misread."""
    cdef ActionMask hints = turn.legal & turn.common.rules.hint_actions
    if turn.own.slots and turn.view.booms > 1:
        return action_for(&turn.own, discard.slot, True)
    if hints:
        return lowest_index(hints)
    return action_for(&turn.own, best_bet(&turn.own, -1, 0), True)


cdef int hint_or_discard(const Turn* turn) noexcept nogil:
    cdef Discard discard = best_discard(turn)
    cdef int hint = -1
    if turn.has_news or not can_discard(turn) or prefers_waiting(turn, discard.loss):
        hint = hint_move(turn)
    if hint >= 0:
        return hint
    if can_discard(turn):
        return discard_move(turn, discard)
    return forced_move(turn, discard)


cdef ActionMask truthful_moves(const Turn* turn) noexcept nogil:
    """Those that risk no boom and mislead nobody."""
    cdef ActionMask moves = 0
    cdef int hint = hint_move(turn)
    cdef int slot
    for slot in range(turn.own.slots):
        if is_sure(&turn.common, turn.own.could[slot], turn.common.playable):
            moves |= bit(action_for(&turn.own, slot, True))
    if hint >= 0:
        moves |= bit(hint)
    if can_discard(turn) and not turn.has_news:
        moves |= bit(discard_move(turn, best_discard(turn)))
    return moves


cdef int checked_by_solver(const Turn* turn, int usual) noexcept nogil:
    cdef const Rules* rules = turn.common.rules
    if rules.all_or_nothing or not 0 < deck_size(rules, turn.view) <= ENDGAME_CARDS:
        return usual
    cdef ActionMask rivals = truthful_moves(turn) & ~bit(usual)
    if not rivals:
        return usual
    return best_in_endgame(rules, turn.view, turn.own.could, usual, rivals)


cdef int decide(const Rules* rules, const void* view, void* memory, Random* rng,
                const void* solves_endgame) noexcept nogil:
    cdef Turn turn
    cdef int action
    start_turn(rules, <const Parade*>view, <const Notes*>memory, &turn)
    cdef int slot = sure_play(&turn.own)
    if slot >= 0:
        action = action_for(&turn.own, slot, True)
    else:
        slot = risky_play(&turn)
        if slot >= 0:
            return action_for(&turn.own, slot, True)
        action = hint_or_discard(&turn)
    if (<const bint*>solves_endgame)[0]:
        return checked_by_solver(&turn, action)
    return action


cdef class Hat(Bot):
    """`hat`: the strongest bot, if every seat plays it. Its hints are a code, not advice.

    With `endgame`, it asks the solver about its moves once the deck is down to seven cards.
    """

    cdef readonly bint endgame

    def __cinit__(self):
        self.define("hat", PARADE,
                    CompiledPolicy(decide, observe, NULL, &self.endgame, sizeof(Notes), False))

    def __init__(self, endgame=True):
        self.endgame = flag("endgame", endgame)

    def plays(self, Game game not None):
        """Whether this bot plays that game."""
        return True

    def at_seat(self, seat):
        """In Tower its code is another one, which is written in Python."""
        from airparade.bots.hat.spelling import Speller
        return self if (<Game?>seat.game).rules.kind == PARADE else Speller()

    def declared_options(self):
        """Its `endgame`."""
        return {"endgame": self.endgame}

    def for_rollouts(self):
        return Hat(endgame=False)

    def __reduce__(self):
        return reduced("Bot", versioned({"name": self.name, "parameters": self.declared_options()}))
