"""A game's options and tables: the half of Game that needs no State."""

from cpython.pycapsule cimport PyCapsule_GetPointer, PyCapsule_New
from libc.string cimport memcpy

from airparade._objects.args cimport read_action
from airparade._objects.names cimport add_name, ascii_of, find_name
from airparade.engine.abi cimport AP_ABI_VERSION
from airparade.engine.bits cimport hash_bytes, u8
from airparade.engine.kernels.table cimport Kernels
from airparade.engine.rules cimport (
    ACCEPT, DISCARD, HINT_RANK, HINT_SUIT, HINT_TYPE, MAX_IDENTITIES, OFFER, PASS, PLAY, PUT_DOWN,
    REJECT, Action, Rules,
)

import sys
from types import MappingProxyType

from airparade.engine.kernels import cpu
from airparade.errors import AirParadeError
from airparade.games import SPEC_OF, changed_options, resolve
from airparade.games.history import History
from airparade.games.notation import EngineAction

cdef const Kernels* kernels = <const Kernels*>PyCapsule_GetPointer(cpu.tables, "airparade.kernels")
cdef dict KIND_NAMES = {
    DISCARD: "discard", PLAY: "play", HINT_SUIT: "hint suit", HINT_RANK: "hint rank", PASS: "pass",
    PUT_DOWN: "down", OFFER: "offer", REJECT: "reject", ACCEPT: "accept", HINT_TYPE: "hint type",
}


cdef int check_abi(object abi) except -1:
    if abi != AP_ABI_VERSION:
        raise ImportError(
            f"this module was built for airparade's ABI version {abi}, and the installed "
            f"airparade has version {AP_ABI_VERSION}: rebuild the module")
    return 0


cdef object native_capsule(const void* pointer, const char* name, object abi):
    check_abi(abi)
    return PyCapsule_New(<void*>pointer, name, NULL)


cdef object engine_action(const Action* action):
    return EngineAction(
        KIND_NAMES[action.kind], action.slot, action.ahead, action.side, action.value)


cdef class Ruleset:
    """The options of a game, and its cards and actions."""

    def __cinit__(self, name="air-parade", /, **given):
        self.name, options = resolve(name, given)
        self.settings = options
        self.known_moves = {}
        self.last_history = (None, History())
        # Interned, so that equal games compare by one pointer.
        self.signature = sys.intern(repr((self.name, options)))
        self._spec = SPEC_OF[self.name]
        cdef bytes built = self._spec.build_rules(options)
        memcpy(&self.rules, <char*>built, sizeof(Rules))
        self.copies = tuple(self.rules.copies_of[:self.rules.identities])
        self._notation = self._spec.notation(
            self.name, dict(options), self.copies,
            [engine_action(&self.rules.actions[at]) for at in range(self.rules.num_actions)])
        self.cards = self._notation.cards
        for text, number in self._notation.identity_of.items():
            add_name(&self.card_names, text, number)
        for text, number in self._notation.action_of.items():
            add_name(&self.action_names, text, number)
        self.rules.observation_size = sum(self._notation.sections().values())
        cdef bytes signature = self.signature.encode()
        self.rules.fingerprint = hash_bytes(0, <char*>signature, len(signature)) << 2 | 2
        self.rules.layout = AP_ABI_VERSION << 20 | sizeof(Rules)
        self.rules.kernels = &kernels[self.rules.kind]
        self.rules.call = &kernels[self.rules.kind].public_functions

    cdef int read_plain_deck(self, object deck, u8* identities) except -2:
        """`read_deck` for text as records have it, with one space between cards; else -1."""
        cdef Py_ssize_t at
        cdef Py_ssize_t length = 0
        cdef Py_ssize_t width = len(self.cards[0])
        cdef const char* text = ascii_of(deck, &length)
        cdef Py_ssize_t count = (length + 1) // (width + 1)
        cdef u8 left[MAX_IDENTITIES]
        cdef int identity
        if text == NULL or (length + 1) % (width + 1):
            return -1
        memcpy(left, self.rules.copies_of, sizeof(left))
        for at in range(count):
            identity = find_name(&self.card_names, text + at * (width + 1), width)
            if identity < 0 or left[identity] == 0 or (at and text[at * (width + 1) - 1] != b" "):
                return -1
            left[identity] -= 1
            identities[at] = identity
        return count

    cdef int read_deck(self, object deck, u8* identities) except -1:
        """Fill `identities` with the front of a deck, and return how many cards that is."""
        cdef int plain = self.read_plain_deck(deck, identities)
        if plain >= 0:
            return plain
        cdef list cards = self._notation.read_cards(deck)
        cdef u8 left[MAX_IDENTITIES]
        cdef int identity
        cdef int count = 0
        memcpy(left, self.rules.copies_of, sizeof(left))
        for identity in cards:
            if left[identity] == 0:
                self._notation.check_copies(cards, "the deck")
            left[identity] -= 1
            identities[count] = identity
            count += 1
        return count

    # Game builds on the classes here, and lends them these three.

    cdef object blank_state(self):
        raise TypeError("get a game from airparade.load")

    cdef object reader(self):
        """The function that pickles name to open their bytes."""
        raise TypeError("get a game from airparade.load")

    cdef object lineup(self, object policy):
        raise TypeError("get a game from airparade.load")

    cdef int check_same(self, Ruleset other) except -1:
        if other is not self and other.signature != self.signature:
            raise AirParadeError(f"expected a position of {self!r}, not of {other!r}")

    @property
    def options(self):
        """Every option, by name."""
        return MappingProxyType(self.settings)

    @property
    def changed_options(self):
        """The options that differ from the preset's."""
        return changed_options(self.name, self.options)

    @property
    def players(self):
        """The number of seats."""
        return self.rules.players

    @property
    def hand_size(self):
        """The cards in a full hand."""
        return self.rules.hand_size

    @property
    def num_actions(self):
        """Action ids run from 0 up to this."""
        return self.rules.num_actions

    @property
    def max_score(self):
        """The score of a perfect game."""
        return self.rules.max_score

    @property
    def observation_size(self):
        """The length of an observation."""
        return self.rules.observation_size

    @property
    def observation_layout(self):
        """The sections of an observation, as {name: slice}."""
        return self._notation.layout()

    def describe(self, action, /):
        """An action as text, such as "play 2" or "hint +1 blue"."""
        action = read_action(action)
        if not 0 <= action < self.rules.num_actions:
            raise self._notation.illegal(None, action)
        return self._notation.actions[action].text

    def action(self, text, /):
        """The action that `describe` writes so. Letter case and spacing are free."""
        return self._notation.read_action(text)

    def touched_by(self, action, /):
        """The identities that a hint touches, as bits; 0 for any other action."""
        return self._notation.touched_by(self._notation.actions[self.action(self.describe(action))])

    def card(self, name, /):
        """The Card with this name or identity."""
        return self.cards[self._notation.read_card(name)]

    def mask(self, cards, /):
        """The set of these cards as an int, with a bit for each identity."""
        return self._notation.read_mask(cards)

    def cards_in(self, mask, /):
        """The cards of a mask, as a tuple."""
        return self._notation.cards_in(self._notation.read_mask(mask))

    def suit_permutation(self, names, /):
        """(obs_index, action_index) for the same game with each suit s renamed `names[s]`.

        `obs[..., obs_index]` is its observation and `mask[..., action_index]` its legal mask.
        Action a there is `action_index[a]` here.
        """
        return self._notation.suit_permutation(names)

    def _native(self, abi):
        return native_capsule(&self.rules, "airparade.Game", abi)

    def _rules_bytes(self):
        return (<char*>&self.rules)[:sizeof(Rules)]

    def __eq__(self, other):
        if not isinstance(other, Ruleset):
            return NotImplemented
        return self.signature == (<Ruleset>other).signature

    def __hash__(self):
        return hash(self.signature)

    def __repr__(self):
        options = "".join([f", {name}={value!r}" for name, value in self.changed_options.items()])
        return f"airparade.load({self.name!r}{options})"
