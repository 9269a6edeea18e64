# Game: the options and the tables of one game.

cdef const Kernels* kernels_by_kind = <const Kernels*>PyCapsule_GetPointer(
    cpu.tables, "airparade.kernels")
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


def load(name="air-parade", /, **options):
    """The Game called "air-parade", "hanabi", "hanab-live" or "tower", with any options."""
    return Game(name, **options)


@cython.final
cdef class Game:
    """A game and its options, from `load`. It is immutable, and threads may share it.

    `name` is its preset, `cards` has a Card for each identity, and `copies` their numbers. For the
    package's own layers, `spec` has what is particular to its kind, and `notation` its text.
    """

    def __cinit__(self, name="air-parade", /, **given):
        self.name, options = resolve(name, given)
        self.settings = options
        self.known_moves = {}
        self.last_history = (None, History())
        # Interned, so that equal games compare by one pointer.
        self.signature = sys.intern(repr((self.name, options)))
        self.spec = SPEC_OF[self.name]
        cdef bytes built = self.spec.build_rules(options)
        memcpy(&self.rules, <char*>built, sizeof(Rules))
        self.copies = tuple(self.rules.copies_of[:self.rules.identities])
        self.notation = self.spec.notation(
            self.name, dict(options), self.copies,
            [engine_action(&self.rules.actions[at]) for at in range(self.rules.num_actions)])
        self.cards = self.notation.cards
        for text, number in self.notation.identity_of.items():
            add_name(&self.card_names, text, number)
        for text, number in self.notation.action_of.items():
            add_name(&self.action_names, text, number)
        self.rules.observation_size = sum(self.notation.sections().values())
        cdef bytes signature = self.signature.encode()
        self.rules.fingerprint = hash_bytes(0, <char*>signature, len(signature)) << 2 | 2
        self.rules.layout = AP_ABI_VERSION << 20 | sizeof(Rules)
        self.rules.kernels = &kernels_by_kind[self.rules.kind]
        self.rules.call = &kernels_by_kind[self.rules.kind].public_functions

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
        cdef list cards = self.notation.read_cards(deck)
        cdef u8 left[MAX_IDENTITIES]
        cdef int identity
        cdef int count = 0
        memcpy(left, self.rules.copies_of, sizeof(left))
        for identity in cards:
            if left[identity] == 0:
                self.notation.check_copies(cards, "the deck")
            left[identity] -= 1
            identities[count] = identity
            count += 1
        return count

    cdef int check_same(self, Game other) except -1:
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
        return self.notation.layout()

    def describe(self, action, /):
        """An action as text, such as "play 2" or "hint +1 blue"."""
        action = read_action(action)
        if not 0 <= action < self.rules.num_actions:
            raise self.notation.illegal(None, action)
        return self.notation.actions[action].text

    def action(self, text, /):
        """The action that `describe` writes so. Letter case and spacing are free."""
        return self.notation.read_action(text)

    def touched_by(self, action, /):
        """The identities that a hint touches, as bits; 0 for any other action."""
        return self.notation.touched_by(self.notation.actions[self.action(self.describe(action))])

    def card(self, name, /):
        """The Card with this name or identity."""
        return self.cards[self.notation.read_card(name)]

    def mask(self, cards, /):
        """The set of these cards as an int, with a bit for each identity."""
        return self.notation.read_mask(cards)

    def cards_in(self, mask, /):
        """The cards of a mask, as a tuple."""
        return self.notation.cards_in(self.notation.read_mask(mask))

    def suit_permutation(self, names, /):
        """(obs_index, action_index) for the same game with each suit s renamed `names[s]`.

        `obs[..., obs_index]` is its observation and `mask[..., action_index]` its legal mask.
        Action a there is `action_index[a]` here.
        """
        return self.notation.suit_permutation(names)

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
            if starter and not self.spec.first_is_free:
                raise InvalidOption(
                    f"first has no meaning in {self.spec.name}, where seat 0 starts")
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
        start = self.spec.read_position(self.notation, self._rules_bytes(), text, seed)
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
        return reduced("Game", self.spec.format_version(self), self.name, self.changed_options)

    @staticmethod
    def __restore__(version, name, options):
        whole_number("a pickled game's format version", version, 1, 3)
        return Game(name, **options)

    def _state_of(self, bytes position not None, bytes history not None):
        """A State from the engine's struct, and the moves that led to it, or the last few."""
        cdef const Rules* rules = &self.rules
        cdef const Move* moves = <const Move*><char*>history
        cdef int turns = len(history) // sizeof(Move)
        cdef int turn
        cdef State state = self._at(position)
        cdef bint done = state.done
        key = state.key()
        if not is_history(rules, state.pos, moves, turns):
            raise InvalidPosition("these moves did not lead to this position")
        for turn in range(turns - 1, -1, -1):
            kernels_of(rules).undo(rules, state.pos, &moves[turn])
        if turns:
            state.replay(bytes([moves[turn].action for turn in range(turns)]), done)
        if state.key() != key:
            raise InvalidPosition("these moves did not lead to this position")
        return state

    def _native(self, abi):
        return native_capsule(&self.rules, "airparade.Game", abi)

    def _rules_bytes(self):
        return (<char*>&self.rules)[:sizeof(Rules)]

    def __eq__(self, other):
        if not isinstance(other, Game):
            return NotImplemented
        return self.signature == (<Game>other).signature

    def __hash__(self):
        return hash(self.signature)

    def __repr__(self):
        options = "".join([f", {name}={value!r}" for name, value in self.changed_options.items()])
        return f"airparade.load({self.name!r}{options})"
