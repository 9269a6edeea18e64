"""The moves of HLE's state, and its vectors: what a search calls in its inner loop.

HLE deals each card in a step of its own, and the engine draws with the move. So a card that HLE has
yet to deal is already in the hand, unseen. Dealing it swaps it with a random one of all that are
undealt, which gives each copy of a state its own future.
"""

from cpython.list cimport PyList_New, PyList_SET_ITEM
from cpython.ref cimport Py_INCREF

from airparade._core cimport PositionBase, Rng, State, push, settled
from airparade.engine.bits cimport bit, has, pop_lowest, popcount, u8
from airparade.engine.bitstream cimport STREAM_BYTES
from airparade.engine.parade.cards cimport NAMED, RANKS, SUITS, rank_of, suit_of
from airparade.engine.parade.position cimport Parade, code_at, deck_size, find_hintable
from airparade.engine.rng cimport rng_below
from airparade.engine.rules cimport NO_ACTION, Rules
from airparade.engine.sets cimport ActionMask

from airparade.errors import IllegalAction

cdef tuple BITS = (0, 1)


class IllegalMove(IllegalAction, AssertionError):
    """An IllegalAction that code written for HLE's AssertionError catches too."""

    __module__ = "airparade.adapters.rl_env"


cdef list vector_of(const Rules* rules, const Parade* pos, int seat, int size):
    cdef u8 bits[8 * STREAM_BYTES]
    cdef list vector = PyList_New(size)
    cdef int at
    rules.call.observation(rules, pos, seat, bits)
    for at in range(size):
        value = BITS[bits[at]]
        Py_INCREF(value)
        PyList_SET_ITEM(vector, at, value)
    return vector


cdef void name_every_card(const Rules* rules, Parade* pos) noexcept:
    """HLE's seer is told each card's suit and rank as it is dealt."""
    cdef int seat, slot, code
    for seat in range(rules.players):
        pos.hands[seat].known[SUITS] = pos.hands[seat].known[RANKS] = 0
        for slot in range(rules.hand_size):
            code = code_at(pos, seat, slot)
            if code:
                pos.hands[seat].known[SUITS] |= (bit(suit_of(code)) | NAMED) << (8 * slot)
                pos.hands[seat].known[RANKS] |= (bit(rank_of(code) - 1) | NAMED) << (8 * slot)


cdef inline u8* undealt_card(const Rules* rules, Parade* pos, int undealt, int index) noexcept:
    """The cards still to be dealt are in the hands, the next one first, and then in the deck."""
    cdef int place = rules.players * rules.hand_size - undealt + index
    if index >= undealt:
        return &pos.deck[pos.drawn + index - undealt]
    if pos.last_action != NO_ACTION:
        place = (rules.seat_at[pos.turn.player + rules.players - 1] + 1) * rules.hand_size - 1
    return <u8*>&pos.hands[place // rules.hand_size].codes + place % rules.hand_size


def encode(PositionBase table not None, int seat, int size, bint seer, bint undealt):
    """A seat's vector as a list. `undealt` leaves out the card that the last move drew."""
    cdef Parade pos = table.parade("an HLE observation")[0]
    cdef const Rules* rules = table.rules
    cdef int short = rules.seat_at[pos.turn.player + rules.players - 1]
    cdef int slot = rules.hand_size - 1
    if not (0 <= size <= rules.observation_size and 0 <= seat < rules.players):
        raise ValueError("HLE has no such observation")
    if seer:
        name_every_card(rules, &pos)
    if not undealt:
        return vector_of(rules, &pos, seat, size)
    if pos.last_action == NO_ACTION:
        raise IllegalMove("deal every hand before encoding an observation")
    (<u8*>&pos.hands[short].codes)[slot] = 0
    (<u8*>&pos.hands[short].known[SUITS])[slot] = (<u8*>&pos.hands[short].known[RANKS])[slot] = 0
    pos.drawn -= 1
    vector = vector_of(rules, &pos, seat, size)
    vector[table.game.observation_layout["short_hands"].start
           + rules.seat_at[short + rules.players - seat]] = 1
    return vector


cdef class Moving:
    """`engine` is the airparade State, in which `_undealt` cards of the hands are not dealt yet."""

    cdef readonly State engine
    cdef readonly object _game
    cdef readonly int _undealt
    cdef Rng dealer
    cdef tuple moves
    cdef dict uids

    def __init__(self, game, State state not None, bint dealt=True):
        state.parade("HLE's state")
        if len(game._moves) != state.rules.num_actions:
            raise ValueError("this state is of another game")
        self.engine = state
        self._game = game
        self.dealer = game._dealer
        self.moves = game._moves
        self.uids = game._uids
        self._undealt = 0 if dealt or state.turn else state.rules.players * state.rules.hand_size

    cdef Parade* pos(self) except NULL:
        if self.engine is None:
            raise TypeError("get a state from game.new_initial_state()")
        return <Parade*>self.engine.pos

    cdef ActionMask legal(self) except? 0:
        cdef Parade* pos = self.pos()
        return 0 if self._undealt else self.engine.rules.call.legal_mask(self.engine.rules, pos)

    def copy(self):
        self.pos()
        cdef Moving twin = Moving.__new__(type(self))
        twin.engine = self.engine.clone()
        twin._game = self._game
        twin._undealt = self._undealt
        twin.dealer = self.dealer
        twin.moves = self.moves
        twin.uids = self.uids
        return twin

    def cur_player(self):
        return -1 if self._undealt else self.pos().turn.player

    def is_terminal(self):
        return self.pos().turn.end != 0

    def legal_moves(self):
        cdef ActionMask legal = self.legal()
        cdef list moves = PyList_New(popcount(legal))
        cdef Py_ssize_t index
        for index in range(len(moves)):
            move = self.moves[pop_lowest(&legal)]
            Py_INCREF(move)
            PyList_SET_ITEM(moves, index, move)
        return moves

    cdef int legal_uid(self, object move) except -2:
        cdef ActionMask legal = self.legal()
        cdef int uid = self.uids.get(move._key, -1)
        return uid if 0 <= uid < 64 and has(legal, uid) else -1

    def move_is_legal(self, move):
        return self.legal_uid(move) >= 0

    def apply_move(self, move):
        cdef int uid = self.legal_uid(move)
        cdef int drawn = self.pos().drawn
        if uid < 0:
            raise IllegalMove(f"{move} is illegal: " + self.reason_against(move))
        push(self.engine, uid)
        self._undealt = self.pos().drawn - drawn

    cdef str reason_against(self, object move):
        if self._undealt:
            return "a card must be dealt first"
        if move._key not in self.uids:
            return "this game has no such move"
        return str(self.engine.game.notation.illegal(self.engine, self.uids[move._key]))

    def deal_random_card(self):
        self.pos()
        cdef Parade* pos = <Parade*>settled(self.engine)
        cdef const Rules* rules = self.engine.rules
        if not self._undealt or (self._undealt > 1 and pos.last_action != NO_ACTION):
            raise IllegalMove("no card is waiting to be dealt")
        cdef int chosen = rng_below(&self.dealer.stream, self._undealt + deck_size(rules, pos))
        cdef u8* dealt = undealt_card(rules, pos, self._undealt, 0)
        cdef u8* other = undealt_card(rules, pos, self._undealt, chosen)
        dealt[0], other[0] = other[0], dealt[0]
        find_hintable(rules, pos)
        self._undealt -= 1
