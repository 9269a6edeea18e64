"""Game and State: they check their arguments, then call the engine."""

cimport cython
from libc.string cimport memcmp

from airparade._objects.args cimport checked_int, read_seed, small_integer
from airparade._objects.base cimport (
    PositionBase, allocate, legal_list, position_of, push, random_action, settled,
)
from airparade._objects.names cimport find_text
from airparade._objects.rng cimport Rng
from airparade._objects.ruleset cimport Ruleset
from airparade._objects.view cimport View, view_at
from airparade._threads cimport check_stop
from airparade.engine.abi cimport ap_position
from airparade.engine.bits cimport has, pop_lowest, u8, u64
from airparade.engine.kernels.table cimport Kernels, kernels_of
from airparade.engine.parade.position cimport Parade, deck_size, put_back, put_on_top
from airparade.engine.rules cimport (
    EVERYONE, MAX_ACTIONS, MAX_CARDS, PLAYING, STUCK, Rules, Turn, copy_position,
)
from airparade.engine.sets cimport ActionMask
from airparade.engine.tower.position cimport Tower
from airparade.policy._lineup cimport Lineup, at_view, played_out, roll_out

import os
from collections import Counter

from airparade.errors import (
    AirParadeError, DamagedData, IllegalAction, InvalidOption, InvalidPosition, whole_number,
)


def load(name="air-parade", /, **options):
    """The Game called "air-parade", "hanabi", "hanab-live" or "tower", with any options."""
    return Game(name, **options)


def from_bytes(data):
    """The State or View that `to_bytes` stored, with its game and its history."""
    from airparade._objects.storage import read_bytes
    return read_bytes(data, load)


def _unpickle_game(version, name, options):
    whole_number("a pickled game's format version", version, 1, 3)
    return Game(name, **options)


cdef State blank_state(Ruleset ruleset):
    cdef State state = State.__new__(State)
    allocate(state, ruleset)
    return state


@cython.final
cdef class Game(Ruleset):
    """A game and its options, from `load`. It is immutable, and threads may share it.

    `name` is its preset, `cards` has a Card for each identity, and `copies` their numbers.
    """

    def __cinit__(self, *args, **options):
        self.state_type = State

    cdef object blank_state(self):
        return blank_state(self)

    cdef object reader(self):
        return from_bytes

    cdef object lineup(self, object policy):
        return Lineup(self, policy)

    def _lineup(self, policy):
        return Lineup(self, policy)

    def _at_view(self, player, View view not None, Rng rng not None):
        return at_view(player, view, rng)

    def new(self, seed=None, deck=None, first=None):
        """Deal a new State.

        `deck` is a string or a sequence of cards; if it is short, `seed` shuffles the rest.
        Without a seed, a given deck uses seed 0, and any other deal a seed from the system.
        """
        cdef u8 front[MAX_CARDS]
        cdef int given = 0 if deck is None else self.read_deck(deck, front)
        if seed is None:
            seed = int.from_bytes(os.urandom(8), "little") if deck is None else 0
        return self.deal(read_seed(seed), front, given, first)

    cdef State deal(self, u64 seed, const u8* front, int given, object first):
        cdef int starter = -1
        if first is not None:
            starter = checked_int("first", first, 0, self.rules.players - 1)
            if starter and not self._spec.first_is_free:
                raise InvalidOption(
                    f"first has no meaning in {self._spec.name}, where seat 0 starts")
        cdef State state = blank_state(self)
        kernels_of(&self.rules).deal(&self.rules, state.pos, seed, front, given, starter)
        return state

    def _deal_full_deck(self, deck, first):
        """`new` for a record, whose deck must leave nothing to chance."""
        cdef u8 front[MAX_CARDS]
        cdef int given = self.read_deck(deck, front)
        if given != self.rules.card_count:
            raise InvalidPosition(f"the deck has {given} cards, not {self.rules.card_count}")
        return self.deal(0, front, given, first)

    def from_text(self, text, seed=0):
        """The State that `to_text` writes so. `seed` shuffles the cards that it leaves out."""
        start = self._spec.read_position(self._notation, self._rules_bytes(), text, seed)
        if isinstance(start, bytes):
            return self._at(start)
        state = self.new(seed, start.deck)
        state.apply_all(start.moves)
        return state

    def _at(self, bytes position not None):
        """A State without a history, from the engine's struct."""
        cdef State state = blank_state(self)
        if len(position) == self.rules.position_size:
            copy_position(&self.rules, state.pos, <char*>position)
            if state._is_state and state._is_ok():
                return state
        raise InvalidPosition("this is no position that the game can have")

    def from_bytes(self, data, /):
        """The State or View that `to_bytes` stored. It must be of this game."""
        table = from_bytes(data)
        self.check_same(table.game)
        return table

    def __reduce__(self):
        return _unpickle_game, (self._spec.format_version(self), self.name, self.changed_options)


cdef u64 count_sequences(const Rules* rules, const void* pos, int depth) except? 0:
    """perft, with the top levels here so that Ctrl-C is heard."""
    cdef ap_position after
    cdef ActionMask legal = rules.call.legal_mask(rules, pos)
    cdef u64 total = 0
    check_stop()
    if depth <= 4:
        with nogil:
            total = kernels_of(rules).perft(rules, pos, depth)
        return total
    while legal:
        copy_position(rules, &after, pos)
        rules.call.apply(rules, &after, pop_lowest(&legal))
        total += count_sequences(rules, &after, depth - 1)
    return total


@cython.final
@cython.no_gc
cdef class State(PositionBase):
    """A game in progress, with every card known. Get one from `Game.new`."""

    cdef int push_with_draw(self, int action, object card) except -1:
        cdef Parade* pos = <Parade*>self.pos
        if self.rules.actions[action].ahead:
            raise IllegalAction("a hint draws no card, so draw cannot be given")
        cdef int passed_over = put_on_top(self.rules, pos, card)
        if passed_over < 0:
            raise IllegalAction(f"cannot draw {self.ruleset.cards[card]}: " + (
                "none is in the deck" if deck_size(self.rules, pos) else "the deck is empty"))
        push(self, action)
        self.last.passed_over = passed_over
        self.last.key_after = self.rules.call.key(self.rules, pos)
        return 0

    def apply(self, action, /, draw=None):
        """Make a move, in place. `draw` first moves that card to the top of the deck."""
        cdef void* pos = position_of(self)
        cdef long long number = small_integer(action)
        if not (0 <= number < MAX_ACTIONS
                and has(self.rules.call.legal_mask(self.rules, pos), number)):
            number = -1
        if draw is None:
            push(self, number if number >= 0 else self.check_legal(action))
            return
        self.parade("draw")
        card = self.ruleset._notation.read_card(draw)
        self.push_with_draw(self.check_legal(action), card)

    # Python calls a class's own methods faster than those that it inherits.

    def legal_actions(self):
        """The legal actions, as a rising list."""
        return legal_list(self)

    def random_action(self, Rng rng not None, /):
        """A uniform legal action."""
        return random_action(self, &rng.stream)

    def apply_all(self, actions, /):
        """Make several moves, given as ids or as text. If one is illegal, none is made."""
        cdef State after = self.clone()
        cdef int number
        if isinstance(actions, str):
            raise TypeError("actions must be a sequence, such as ['play 0'], not one string")
        try:
            for action in actions:
                number = find_text(&self.ruleset.action_names, action)
                if number < 0 or not has(self.rules.call.legal_mask(self.rules, after.pos), number):
                    number = after.check_legal(
                        self.ruleset.action(action) if isinstance(action, str) else action)
                push(after, number)
        except IllegalAction as error:
            raise IllegalAction(f"turn {after.turn + 1}: {error}") from None
        copy_position(self.rules, self.pos, after.pos)
        self.last = after.last

    def undo(self):
        """Take back the last move."""
        position_of(self)
        if self.last is None:
            raise AirParadeError("there is no move to undo")
        cdef int passed_over = self.last.passed_over
        if passed_over and self.last.key_after != self.rules.call.key(self.rules, self.pos):
            passed_over = 0
        self.pop()
        if passed_over:
            put_back(<Parade*>self.pos, passed_over)

    cpdef State clone(self):
        """An independent copy, with the history."""
        cdef void* pos = position_of(self)
        cdef State twin = blank_state(self.ruleset)
        copy_position(self.rules, twin.pos, pos)
        twin.last = self.last
        return twin

    def copy_from(self, State other not None, /):
        """Become a copy of another state of the same game."""
        position_of(self)
        position_of(other)
        self.ruleset.check_same(other.ruleset)
        if other is not self:
            copy_position(self.rules, self.pos, other.pos)
            self.last = other.last

    def at_turn(self, turn, /):
        """A copy of this game after `turn` moves, whose deck holds the later draws in order."""
        cdef State earlier = self.clone()
        cdef Py_ssize_t wanted = checked_int("turn", turn, 0, earlier.turn)
        while earlier.last is not None and earlier.last.turn > wanted:
            earlier.pop()
        return earlier

    def view(self, player=None):
        """A snapshot of what a seat knows, and nothing else. By default the mover's."""
        cdef int seat = (<Turn*>position_of(self)).player
        if player is not None:
            seat = checked_int("player", player, 0, self.rules.players - 1)
        return view_at(self.ruleset, self.pos, self.last, seat)

    def public_view(self):
        """What every seat knows, as a View that has no seat and no hand of its own."""
        return view_at(self.ruleset, position_of(self), self.last, EVERYONE)

    def rollout(self, policy, Rng rng not None):
        """Play a copy to the end with a policy, or one for each seat, and return its score."""
        return roll_out(self, policy, rng)

    def play_out(self, policy, Rng rng not None):
        """Like `rollout`, but returns the finished copy, with its history."""
        return played_out(self, policy, rng)

    def perft(self, depth, /):
        """The number of move sequences of exactly `depth` moves from here."""
        cdef State start = self.clone()
        return count_sequences(self.rules, start.pos, checked_int("depth", depth, 0, 100))

    def chance_outcomes(self):
        """[(card, probability)] for the next draw. Empty if there is none, as always in Tower."""
        deck = () if self.done else self.ruleset._spec.drawable(self)
        counts = Counter(deck)
        return [(card, counts[card] / <double>len(deck))
                for card in self.ruleset.cards if card in counts]

    @property
    def hands(self):
        """Each seat's cards, oldest slot first."""
        return self.visible_hands

    @property
    def deck(self):
        """The cards left to draw, the next one first."""
        cdef Parade* pos = self.parade("deck")
        settled(self)
        return tuple([self.ruleset.cards[self.rules.identity[pos.deck[at]]]
                      for at in range(pos.drawn, self.rules.card_count)])

    @property
    def pocket(self):
        """The cards that were not dealt."""
        cdef Tower* pos = self.tower("pocket")
        return tuple([self.ruleset.cards[pos.type_of[card]]
                      for card in range(3 * self.rules.players, self.rules.card_count)])

    def to_text(self):
        """The position on one line, for `Game.from_text`."""
        return self.game._notation.write_position(self)

    def _deal(self):
        """The deck, as identities, that deals this very position; None if no deal does."""
        cards = [card for hand in self.hands for card in hand]
        cards += self.ruleset._spec.undealt(self)
        if len(cards) != self.rules.card_count or self.last is not None:
            return None
        cdef State dealt = self.ruleset.new(0, cards, self.player)
        if memcmp(settled(dealt), settled(self), self.rules.position_size):
            return None
        return bytes([card.identity for card in cards])

    def _replay(self, bytes actions not None, bint done):
        """Make stored moves, which must end the game or not as `done` says."""
        cdef Turn* turn = <Turn*>position_of(self)
        cdef const Kernels* kernels = kernels_of(self.rules)
        for action in actions:
            if turn.end == STUCK and kernels.end_may_be_hidden(self.rules, turn):
                turn.end = PLAYING
            push(self, self.check_legal(action))
        if turn.end in (PLAYING, STUCK) and kernels.end_may_be_hidden(self.rules, turn):
            turn.end = STUCK if done else PLAYING
        if done != (turn.end != PLAYING):
            raise DamagedData("the moves do not end as the header says")

    def __copy__(self):
        return self.clone()

    def __deepcopy__(self, memo):
        return self.clone()

    def __repr__(self):
        return f"{self.game!r}.from_text({self.to_text()!r})"
