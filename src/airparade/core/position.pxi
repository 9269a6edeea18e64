# What can be read off the table: the part that State and View share.

ENDINGS = (
    None, "out of booms", "perfect", "out of turns", "stuck", "all passed or down", "fell short")
cdef tuple action_ids = tuple(range(64))


cdef int check_sampled(int result) except -1:
    if result == AP_NO_HAND_FITS:
        raise NoHandFits("no hand of unseen cards fits these masks")
    if result == AP_TOO_COMPLEX:
        raise TooComplex("the hints are too tangled to sample within the limit on work")
    return 0


cdef list legal_list(PositionBase table):
    cdef void* pos = position_of(table)
    cdef ActionMask legal = table.rules.call.legal_mask(table.rules, pos)
    cdef list actions = PyList_New(popcount(legal))
    cdef PyObject** ids = PySequence_Fast_ITEMS(action_ids)
    cdef PyObject** item = PySequence_Fast_ITEMS(actions)
    while legal:
        item[0] = ids[pop_lowest(&legal)]
        Py_INCREF(<object>item[0])
        item += 1
    return actions


cdef int random_action(PositionBase table, Random* rng) except -1:
    cdef void* pos = position_of(table)
    cdef ActionMask legal = table.rules.call.legal_mask(table.rules, pos)
    if not legal:
        raise IllegalAction("no action is legal: "
                            + ("the game is over" if table.done else "another seat is to move"))
    return table.rules.call.rng_pick(rng, legal)


cdef inline u64 public_facts(const Move* move) noexcept:
    cdef u64 word = 0
    memcpy(&word, move, <const u8*>&move.outcome + 1 - <const u8*>move)
    return word


cdef object move_object(Game game, const Move* move):
    """Equal moves are one object, which is made once."""
    word = public_facts(move)
    found = game.known_moves.get(word)
    if found is None:
        found = game.known_moves[word] = game.notation.move(
            move.action, move.player, move.target, move.card, move.touched, move.outcome)
    return found


cdef object history_up_to(Game game, Node last):
    """The last history is kept, so that a game in progress converts only its new moves."""
    cdef Node kept
    cdef Node node = last
    kept, history = game.last_history
    if last is kept:
        return history
    newer = []
    while node is not kept and node is not None:
        if kept is not None and kept.turn >= node.turn:
            kept = kept.parent
        else:
            newer.append(move_object(game, &node.move))
            node = node.parent
    newer.reverse()
    history = History(history[:0 if node is None else node.turn] + tuple(newer))
    game.last_history = last, history
    return history


cdef inline int allocate(PositionBase table, Game game) except -1:
    table.own_game = game
    table.rules = &game.rules
    table.pos = &table.storage
    if game.rules.position_size > PARADE_BYTES:
        table.block = PyBytes_FromStringAndSize(NULL, game.rules.position_size)
        table.pos = PyBytes_AS_STRING(table.block)
    return 0


cdef inline State state_of(Game game, object state, str name):
    """An argument that must be a State of this game."""
    if type(state) is not State:
        raise TypeError(f"{name} must be a State, not {type(state).__name__}")
    position_of(<State>state)
    if (<State>state).own_game is not game:
        game.check_same((<State>state).own_game)
    return <State>state


@cython.no_gc
@cython.freelist(32)
cdef class PositionBase:
    """The facts of a position. A State knows them all, and a View those that its seat knows."""

    def __init__(self, *args, **kwargs):
        self.refuse_blank()

    cdef int refuse_blank(self) except -1:
        raise TypeError(f"a {type(self).__name__} cannot be built by hand: get a state from "
                        "game.new(), and a view from state.view(player)")

    cdef Parade* parade(self, str asked) except NULL:
        position_of(self)
        if self.rules.kind != PARADE:
            raise NotInGame(f"{asked} has no meaning in {self.own_game.spec.name}"
                            + ("; each seat has its own hints_left" if asked == "hints" else ""))
        return <Parade*>self.pos

    cdef Tower* tower(self, str asked) except NULL:
        position_of(self)
        if self.rules.kind != TOWER:
            raise NotInGame(f"{asked} has a meaning in Tower only")
        return <Tower*>self.pos

    cdef tuple by_slot(self, object read):
        """read(seat, slot) for each card in a hand, as a tuple for each seat."""
        cdef void* pos = position_of(self)
        return tuple([
            tuple([read(seat, slot) for slot in range(self.rules.hand_size)
                   if self.rules.call.slot_mask(self.rules, pos, seat, slot)])
            for seat in range(self.rules.players)])

    cdef int check_legal(self, object action) except -1:
        action = read_action(action)
        cdef long long number = small_integer(action)
        cdef void* pos = position_of(self)
        if 0 <= number < MAX_ACTIONS and has(self.rules.call.legal_mask(self.rules, pos), number):
            return number
        raise self.own_game.notation.illegal(self, action)

    cdef void pop(self) noexcept:
        kernels_of(self.rules).undo(self.rules, self.pos, &self.last.move)
        self.last = self.last.parent

    # Both games

    @property
    def game(self):
        """The Game that is being played."""
        position_of(self)
        return self.own_game

    @property
    def player(self):
        """The seat to move; once the game is over, the seat that would have been next."""
        return (<Turn*>position_of(self)).player

    @property
    def seat(self):
        """The seat whose view this is; None for a State and for a public view."""
        cdef int viewer = (<Turn*>position_of(self)).viewer
        return viewer if viewer < self.rules.players else None

    @property
    def _is_state(self):
        return (<Turn*>position_of(self)).viewer == NOBODY

    @property
    def done(self):
        """Whether the game is over."""
        return (<Turn*>position_of(self)).end != 0

    @property
    def end(self):
        """Why the game is over, in a few words; None while it goes on."""
        return ENDINGS[(<Turn*>position_of(self)).end]

    @property
    def turn(self):
        """The number of moves in the history."""
        return 0 if self.last is None else self.last.turn

    @property
    def score(self):
        """The team's score if the game stopped now. A Tower view cannot know it."""
        if (<Turn*>position_of(self)).viewer != NOBODY and self.own_game.spec.score_is_hidden:
            raise NotInGame(f"a {self.own_game.spec.name} view has no score, since that depends on "
                            "hidden cards")
        return self.rules.call.score(self.rules, self.pos)

    @property
    def visible_hands(self):
        """Each seat's cards, oldest slot first, with None for those that are hidden."""
        cards = (*self.game.cards, None)
        return self.by_slot(
            lambda seat, slot: cards[self.rules.call.card(self.rules, self.pos, seat, slot)])

    @property
    def masks(self):
        """For each seat and slot, the identities that hints still allow, as bits."""
        return self.by_slot(
            lambda seat, slot: self.rules.call.slot_mask(self.rules, self.pos, seat, slot))

    @property
    def hints_left(self):
        """The hints that each seat may give. In Air Parade all share the same tokens."""
        cdef void* pos = position_of(self)
        return tuple([self.rules.call.hints_left(self.rules, pos, seat)
                      for seat in range(self.rules.players)])

    @property
    def actions(self):
        """The action ids so far, as a tuple."""
        cdef bytes packed = moves_up_to(self.last)
        cdef const Move* moves = <const Move*>PyBytes_AS_STRING(packed)
        cdef size_t turn
        return tuple([moves[turn].action for turn in range(len(packed) // sizeof(Move))])

    @property
    def history(self):
        """The moves so far with their results, as a tuple of Move that prints well."""
        position_of(self)
        return history_up_to(self.own_game, self.last)

    @property
    def last_move(self):
        """The newest Move, or None."""
        return None if self.last is None else move_object(self.own_game, &self.last.move)

    def legal_mask(self):
        """An int whose bit a is set if action a is legal. 0 when done, or not the viewer's turn."""
        cdef void* pos = position_of(self)
        return self.rules.call.legal_mask(self.rules, pos)

    def legal_actions(self):
        """The legal actions, as a rising list."""
        return legal_list(self)

    def random_action(self, Rng rng not None, /):
        """A uniform legal action."""
        return random_action(self, &rng.stream)

    def key(self, *, deck_order=True, knowledge=True):
        """A 64-bit hash of the position, not of the moves that led to it.

        `deck_order=False` leaves out the order of the deck. `knowledge=False` leaves out the
        hints received and the order of slots.
        """
        cdef void* pos = position_of(self)
        cdef bint with_order = checked_flag("deck_order", deck_order)
        cdef bint with_knowledge = checked_flag("knowledge", knowledge)
        if with_order and with_knowledge:
            return self.rules.call.key(self.rules, pos)
        return self.rules.call.loose_key(self.rules, pos, with_order, with_knowledge)

    def history_key(self):
        """A 64-bit hash of the position and of every move: for a view, an information set."""
        cdef void* pos = position_of(self)
        cdef u64 mixed = self.rules.call.key(self.rules, pos)
        cdef Node node = self.last
        while node is not None:
            mixed = scramble(mixed ^ public_facts(&node.move))
            node = node.parent
        return mixed

    def observation(self, player=None, out=None):
        """What a seat knows, as a uint8 array of 0 and 1. By default the mover's, or the view's."""
        cdef Turn* turn = <Turn*>position_of(self)
        cdef int seat = turn.player if turn.viewer == NOBODY else turn.viewer
        cdef cnp.npy_intp size = self.rules.observation_size
        if seat == EVERYONE:
            raise AirParadeError("a public view has no observation")
        if player is not None:
            seat = checked_int("player", player, 0, self.rules.players - 1)
        if turn.viewer != NOBODY and seat != turn.viewer:
            raise AirParadeError(f"seat {turn.viewer}'s view has no observation for seat {seat}")
        if out is None:
            out = cnp.PyArray_EMPTY(1, &size, cnp.NPY_UINT8, 0)
        else:
            written_array(out, "out", cnp.NPY_UINT8, (size,))
        self.rules.call.observation(self.rules, self.pos, seat, <u8*>cnp.PyArray_DATA(out))
        return out

    def show(self, names=None):
        """What `str` gives, with the players' names if given."""
        return self.game.notation.show(self, names)

    def to_bytes(self):
        """Versioned, checked bytes with the game and the history, for `from_bytes`."""
        position_of(self)
        return stored_bytes(self)

    # Air Parade and Hanabi

    @property
    def hints(self):
        """The hint tokens left. Where they come back in halves, it is a float."""
        cdef int tokens = self.parade("hints").hints
        if self.rules.half_hints:
            return tokens / 2.0
        return tokens

    @property
    def booms(self):
        """The boom tokens left."""
        return self.parade("booms").booms

    @property
    def piles(self):
        """The height of each suit's pile."""
        cdef Parade* pos = self.parade("piles")
        return tuple([position.pile(self.rules, pos, suit) for suit in range(self.rules.suits)])

    @property
    def discards(self):
        """The discarded and misplayed cards, sorted by identity."""
        cdef CardSet rest = self.parade("discards").discards
        cards = []
        while rest:
            cards.append(
                self.own_game.cards[self.rules.identity[self.rules.sorted_deck[pop_lowest(&rest)]]])
        return tuple(cards)

    @property
    def deck_size(self):
        """The cards left to draw."""
        cdef Parade* pos = self.parade("deck_size")
        return position.deck_size(self.rules, pos)

    @property
    def turns_left(self):
        """The turns left in the last round; None before it."""
        cdef Parade* pos = self.parade("turns_left")
        return pos.turns_left if pos.drawn == self.rules.last_round_from else None

    @property
    def named(self):
        """For each seat and slot, whether a hint has named its suit, and its rank."""
        cdef Parade* pos = self.parade("named")
        return self.by_slot(lambda seat, slot: (
            has(position.named(&pos.hands[seat], slot), SUITS),
            has(position.named(&pos.hands[seat], slot), RANKS)))

    @property
    def playable(self):
        """The identities that the piles take next, as bits."""
        cdef Parade* pos = self.parade("playable")
        return self.rules.call.playable(self.rules, pos)

    @property
    def useless(self):
        """The identities that are played already or cut off by discards, as bits."""
        return facts.useless(self.rules, self.parade("useless"))

    @property
    def last_copies(self):
        """The identities that are still needed and have one copy left, as bits."""
        return facts.last_copies(self.rules, self.parade("last_copies"))

    @property
    def best_score(self):
        """The best score that the discards and the number of draws left still allow."""
        return facts.best_score(self.rules, self.parade("best_score"))

    @property
    def pace(self):
        """The discards that can be afforded, as on hanab.live; None once the deck is empty."""
        self.parade("pace")
        from airparade.games.parade.statistics import pace
        return pace(self)

    @property
    def efficiency(self):
        """The cards that are played or touched for each hint that was spent or wasted, as on
        hanab.live; None before the first."""
        self.parade("efficiency")
        from airparade.games.parade.statistics import efficiency
        return efficiency(self)

    # Tower

    @property
    def scores(self):
        """Each seat's points, bonuses included."""
        cdef Tower* pos = self.tower("scores")
        cdef long long points[MAX_SEATS]
        if pos.turn.viewer != NOBODY:
            raise NotInGame("a Tower view has no scores, since they depend on hidden cards")
        memset(points, 0, sizeof(points))
        kernels_of(self.rules).tally(self.rules, pos, points)
        return tuple([points[seat] for seat in range(self.rules.players)])

    @property
    def up(self):
        """Whether each seat is still up."""
        cdef Tower* pos = self.tower("up")
        return tuple([has(pos.up, 3 * seat) for seat in range(self.rules.players)])

    @property
    def passes(self):
        """The current run of passes."""
        return self.tower("passes").passes

    @property
    def rejections_left(self):
        """The offers that may still be rejected in this deal; None if there is no limit."""
        cdef int made = self.tower("rejections_left").rejections
        limit = self.game.options["rejections"]
        return None if limit is None else limit - made

    @property
    def offer(self):
        """The (seat, slot) of the offer that the mover must answer, or None."""
        cdef int place = self.tower("offer").offered
        return None if place == NO_CARD else (place // 3, place % 3)

    @property
    def barred(self):
        """The set of rejected (seat, side, slot) that cannot be offered again yet."""
        cdef Tower* pos = self.tower("barred")
        return frozenset([(place // 3, side, place % 3) for side in range(2)
                          for place in range(3 * self.rules.players)
                          if has(pos.barred[side], place)])

    @property
    def card_numbers(self):
        """For each seat and slot, the physical card there: its position in the deck as dealt."""
        cdef Tower* pos = self.tower("card_numbers")
        return self.by_slot(lambda seat, slot: pos.card_at[3 * seat + slot])

    @property
    def holders(self):
        """For each seat and slot, the set of seats that have held that card."""
        cdef Tower* pos = self.tower("holders")
        return self.by_slot(lambda seat, slot: frozenset([
            holder for holder in range(self.rules.players)
            if has(pos.ever_held[holder], pos.card_at[3 * seat + slot])]))

    # Python's protocols

    def _native(self, abi):
        cdef const char* name = "airparade.View"
        if self._is_state:
            name = "airparade.State"
        return native_capsule(self.pos, name, abi)

    def _native_history(self, abi):
        self._native(abi)
        return self._history_bytes()

    def _history_bytes(self):
        return moves_up_to(self.last)

    def _is_ok(self):
        """Whether the position's invariants hold."""
        cdef void* pos = position_of(self)
        return kernels_of(self.rules).is_ok(self.rules, pos)

    def _position_bytes(self):
        cdef char* pos = <char*>position_of(self)
        return pos[:self.rules.position_size]

    def _repr_html_(self):
        from airparade.games.drawing.notebook import table_html
        return table_html(self)

    def __eq__(self, other):
        if type(other) is not type(self):
            return NotImplemented
        cdef PositionBase that = <PositionBase>other
        return (self.game == that.game
                and memcmp(settled(self), settled(that), self.rules.position_size) == 0
                and (self.last is that.last or self.history == that.history))

    def __reduce__(self):
        return reduced("PositionBase", self.to_bytes())

    @staticmethod
    def __restore__(data):
        return from_bytes(data)

    def __str__(self):
        return self.show()
