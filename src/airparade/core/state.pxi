# State: a position with every card known.


cdef State blank_state(Game game):
    cdef State state = State.__new__(State)
    allocate(state, game)
    return state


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
            raise IllegalAction(f"cannot draw {self.own_game.cards[card]}: " + (
                "none is in the deck" if deck_size(self.rules, pos) else "the deck is empty"))
        push(self, action)
        self.last.passed_over = passed_over
        self.last.key_after = short_key(self.rules, pos)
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
        card = self.own_game.notation.read_card(draw)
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
                number = find_text(&self.own_game.action_names, action)
                if number < 0 or not has(self.rules.call.legal_mask(self.rules, after.pos), number):
                    number = after.check_legal(
                        self.own_game.action(action) if isinstance(action, str) else action)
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
        if passed_over and self.last.key_after != short_key(self.rules, self.pos):
            passed_over = 0
        self.pop()
        if passed_over:
            put_back(<Parade*>self.pos, passed_over)

    cpdef State clone(self):
        """An independent copy, with the history."""
        cdef void* pos = position_of(self)
        cdef State twin = blank_state(self.own_game)
        copy_position(self.rules, twin.pos, pos)
        twin.last = self.last
        return twin

    def copy_from(self, State other not None, /):
        """Become a copy of another state of the same game."""
        position_of(self)
        position_of(other)
        self.own_game.check_same(other.own_game)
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
        return view_at(self.own_game, self.pos, self.last, seat)

    def public_view(self):
        """What every seat knows, as a View that has no seat and no hand of its own."""
        return view_at(self.own_game, position_of(self), self.last, EVERYONE)

    def rollout(self, policy, Rng rng not None):
        """Play a copy to the end with a policy, or one for each seat, and return its score."""
        cdef ap_position end
        finish(self, policy, rng, &end, None)
        return self.rules.call.score(self.rules, &end)

    def play_out(self, policy, Rng rng not None):
        """Like `rollout`, but returns the finished copy, with its history."""
        cdef ap_position end
        cdef State finished = self.clone()
        finish(self, policy, rng, &end, finished)
        return finished

    def perft(self, depth, /):
        """The number of move sequences of exactly `depth` moves from here."""
        cdef State start = self.clone()
        return count_sequences(self.rules, start.pos, checked_int("depth", depth, 0, 100))

    def chance_outcomes(self):
        """[(card, probability)] for the next draw. Empty if there is none, as always in Tower."""
        deck = () if self.done else self.own_game.spec.drawable(self)
        counts = Counter(deck)
        return [(card, counts[card] / <double>len(deck))
                for card in self.own_game.cards if card in counts]

    @property
    def hands(self):
        """Each seat's cards, oldest slot first."""
        return self.visible_hands

    @property
    def deck(self):
        """The cards left to draw, the next one first."""
        cdef Parade* pos = self.parade("deck")
        settled(self)
        return tuple([self.own_game.cards[self.rules.identity[pos.deck[at]]]
                      for at in range(pos.drawn, self.rules.card_count)])

    @property
    def pocket(self):
        """The cards that were not dealt."""
        cdef Tower* pos = self.tower("pocket")
        return tuple([self.own_game.cards[pos.type_of[card]]
                      for card in range(3 * self.rules.players, self.rules.card_count)])

    def to_text(self):
        """The position on one line, for `Game.from_text`."""
        return self.game.notation.write_position(self)

    def _deal(self):
        """The deck, as identities, that deals this very position; None if no deal does."""
        cards = [card for hand in self.hands for card in hand]
        cards += self.own_game.spec.undealt(self)
        if len(cards) != self.rules.card_count or self.last is not None:
            return None
        cdef State dealt = self.own_game.new(0, cards, self.player)
        if memcmp(settled(dealt), settled(self), self.rules.position_size):
            return None
        return bytes([card.identity for card in cards])

    cdef int replay(self, bytes actions, bint done) except -1:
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
