"""A game's options and tables: the half of Game that needs no State."""

from cpython.pycapsule cimport PyCapsule_GetPointer, PyCapsule_New
from libc.string cimport memset

from airparade._args cimport read_action
from airparade.engine.abi cimport AP_ABI_VERSION
from airparade.engine.bits cimport u64
from airparade.engine.kernels cimport Kernels
cimport airparade.engine.parade.cards as parade
from airparade.engine.parade.position cimport Parade
from airparade.engine.rules cimport MAX_IDENTITIES, PARADE, TOWER
cimport airparade.engine.tower.position as tower

from types import MappingProxyType

from airparade import cpu, presets
from airparade.errors import AirParadeError
from airparade.notation import notation_for

cdef const Kernels* kernels = <const Kernels*>PyCapsule_GetPointer(cpu.tables, "airparade.kernels")


cdef object native_capsule(const void* pointer, const char* name, object abi):
    if abi != AP_ABI_VERSION:
        raise ImportError(
            f"this module was built for airparade's ABI version {abi}, and the installed "
            f"airparade has version {AP_ABI_VERSION}: rebuild the module")
    return PyCapsule_New(<void*>pointer, name, NULL)


cdef int set_parade_options(Rules* rules, dict options) except -1:
    rules.kind = PARADE
    rules.position_size = sizeof(Parade)
    rules.hand_size = options["hand_size"]
    rules.suits = options["suits"]
    rules.ranks = options["ranks"]
    rules.booms = options["booms"]
    rules.empty_hints = options["empty_hints"]
    rules.discard_at_max_hints = options["discard_at_max_hints"]
    rules.suit_returns_hint = options["suit_returns_hint"]
    rules.keep_score_on_boom = options["keep_score_on_boom"]
    rules.end_when_stuck = options["end_when_stuck"]
    rules.random_first = options["random_first"]
    parade.build_tables(rules)


cdef int set_tower_options(Rules* rules, dict options) except -1:
    rules.kind = TOWER
    rules.position_size = sizeof(tower.Tower)
    rules.ring = options["ring"]
    rules.pocket = options["pocket"]
    tower.build_tables(rules)


cdef class Ruleset:
    """The options of a game, and its cards and actions."""

    def __cinit__(self, name="air-parade", /, **given):
        self.name, options = presets.resolve(name, given)
        self.identity = (self.name, *options.items())
        self.hashed = hash(self.identity)
        self._notation = notation_for(self.name, dict(options))
        self.cards, self.copies = self._notation.cards, self._notation.copies
        self.identity_of = dict(self._notation.identity_of)
        self.action_of = dict(self._notation.action_of)
        self.rules.players = options["players"]
        self.rules.hints = options["hints"]
        if self.name == "tower":
            set_tower_options(&self.rules, options)
        else:
            set_parade_options(&self.rules, options)
        self.rules.observation_size = sum(self._notation.sections().values())
        self.rules.fingerprint = <u64>self.hashed << 2 | 2
        self.rules.kernels = &kernels[self.rules.kind]
        self.rules.call = &kernels[self.rules.kind].public_functions

    cdef int read_deck(self, object deck, u8* identities) except -1:
        """Fill `identities` with the front of a deck, and return how many cards that is."""
        cdef u8 used[MAX_IDENTITIES]
        cdef int count = 0, identity
        memset(used, 0, sizeof(used))
        if type(deck) is list or type(deck) is tuple:
            # Clean decks, as records have, skip the notation.
            for card in deck:
                if isinstance(card, str):
                    card = self.identity_of.get(card)
                if type(card) is not int or not 0 <= card < len(self.cards):
                    break
                identity = identities[count] = card
                used[identity] += 1
                if used[identity] > <int>self.copies[identity]:
                    break
                count += 1
            else:
                return count
        return self.read_deck(self._notation.read_deck(deck), identities)

    cdef int check_same(self, Ruleset other) except -1:
        if other is not self and other.identity != self.identity:
            raise AirParadeError(f"expected a position of {self!r}, not of {other!r}")

    @property
    def options(self):
        """Every option, by name."""
        return MappingProxyType(dict(self.identity[1:]))

    @property
    def changed_options(self):
        """The options that differ from the preset's."""
        return presets.changed_options(self.name, self.options)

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

    def card(self, name, /):
        """The Card with this name or identity."""
        return self.cards[self._notation.read_card(name)]

    def mask(self, cards, /):
        """The set of these cards as an int, with a bit for each identity."""
        return self._notation.read_mask(cards)

    def cards_in(self, mask, /):
        """The cards of a mask, as a tuple."""
        return self._notation.cards_in(self._notation.read_mask(mask))

    def _native(self, abi):
        return native_capsule(&self.rules, "airparade.Game", abi)

    def _rules_bytes(self):
        return (<char*>&self.rules)[:sizeof(Rules)]

    def __eq__(self, other):
        if not isinstance(other, Ruleset):
            return NotImplemented
        return self.identity == (<Ruleset>other).identity

    def __hash__(self):
        return self.hashed

    def __repr__(self):
        options = "".join([f", {name}={value!r}" for name, value in self.changed_options.items()])
        return f"airparade.load({self.name!r}{options})"
