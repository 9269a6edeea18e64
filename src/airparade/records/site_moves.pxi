# The per-card and per-move loops of reading a hanab.live game.


cdef enum SiteActionType:
    PLAY
    DISCARD
    SUIT_HINT
    RANK_HINT
    END
    END_BY_VOTE


class PlayedFromDeck(IllegalAction):
    """The move needs the option deck_plays."""


cdef inline long long number_in(object entry, str name, object default) except -2:
    """A field's value; -1 if it is negative or huge."""
    if type(entry) is not dict:
        raise DamagedData(f"expected an object with {name!r}, not {quoted(entry)}")
    value = (<dict>entry).get(name)
    return small_integer(value if type(value) is int else field(entry, name, int, default))


def read_deck(list cards not None, bytes identities not None):
    """The identities of the deck's cards."""
    cdef long long suit, rank
    cdef long long suits = len(identities) // 5
    older = cards and type(cards[0]) is dict and "suit" in cards[0] and "suitIndex" not in cards[0]
    deck = []
    key = "suit" if older else "suitIndex"
    for card in cards:
        try:
            suit = number_in(card, key, None)
            rank = number_in(card, "rank", None)
            if not (0 <= suit < suits and 1 <= rank <= 5):
                raise DamagedData(f"{quoted(card)} is not a card of this variant")
        except DamagedData as error:
            raise DamagedData(f"card {len(deck) + 1} of the deck: {error}") from None
        deck.append(identities[5 * suit + rank - 1])
    return deck


cdef int hint_of(const Rules* rules, int mover, long long kind, object entry,
                 bytes rank_values) except -1:
    cdef long long target = number_in(entry, "target", 0)
    cdef long long value = number_in(entry, "value", 0)
    if not 0 <= target < rules.players or target == mover:
        raise IllegalAction(f"seat {mover} cannot give a hint to seat {target}")
    cdef int at
    cdef int found = -1
    if kind == RANK_HINT:
        for at in range(min(len(rank_values), rules.rank_hints)):
            found = at if rank_values[at] == value else found
        value = found
    if not 0 <= value < (rules.suit_hints if kind == SUIT_HINT else rules.rank_hints):
        raise IllegalAction(f"a hint names no such {'suit' if kind == SUIT_HINT else 'rank'}")
    cdef int seats = (target - mover + rules.players) % rules.players
    return hint_action(rules, seats, SUITS if kind == SUIT_HINT else RANKS, value)


cdef inline void renew(int* hand, int slot, int newest, int card) noexcept:
    """Take a slot's card out, and put this one in as the newest."""
    cdef int later
    for later in range(slot, newest):
        hand[later] = hand[later + 1]
    hand[newest] = card


cdef inline int action_for(const Rules* rules, long long kind, int slot, int code) noexcept:
    """An export says what became of a card, and not what its player tried."""
    if kind == PLAY:
        return action_to_pile(rules, slot, code)
    return action_to_discards(rules, slot, code)


cdef int take_card(const Rules* rules, const Parade* pos, int* hand, long long kind,
                   object entry) except -1:
    """The action for a play or a discard. `hand` has the mover's cards by place in the deck."""
    cdef long long card = number_in(entry, "target", 0)
    cdef int slot
    for slot in range(rules.hand_size):
        if hand[slot] == card:
            renew(hand, slot, rules.hand_size - 1, pos.drawn)
            return action_for(rules, kind, slot, code_at(pos, pos.turn.player, slot))
    if (kind == PLAY or rules.inverted) and card == pos.drawn and deck_size(rules, pos) == 1:
        if rules.deck_plays:
            return action_for(rules, kind, rules.hand_size, pos.deck[pos.drawn])
        raise PlayedFromDeck("the last card is played straight from the deck, without 'deckPlays'")
    raise IllegalAction(f"seat {pos.turn.player} does not hold card {card} of the deck")


def replay(State state not None, list entries not None, bytes rank_values not None):
    """Make the site's actions on a fresh deal. Returns whether they abandon the game."""
    cdef Parade* pos = state.parade("a hanab.live game")
    cdef const Rules* rules = state.rules
    cdef int hands[MAX_PARADE_SEATS][MAX_SLOTS]
    cdef int action, place, mover
    cdef long long kind
    cdef bint ended = False
    for place in range(rules.players * rules.hand_size):
        hands[place // rules.hand_size][place % rules.hand_size] = place
    try:
        for entry in entries:
            kind = number_in(entry, "type", None)
            if kind == END or kind == END_BY_VOTE:
                ended = True
                continue
            if ended or pos.turn.end:
                raise IllegalAction("the game is over")
            mover = pos.turn.player
            if kind == PLAY or kind == DISCARD:
                action = take_card(rules, pos, hands[mover], kind, entry)
            elif kind == SUIT_HINT or kind == RANK_HINT:
                action = hint_of(rules, mover, kind, entry, rank_values)
            else:
                raise DamagedData(f"there is no action of type {quoted(field(entry, 'type', int))}")
            if not has(rules.call.legal_mask(rules, pos), action):
                state.check_legal(action)
            push(state, action)
            if (place := cycled_slot(pos.last_outcome)) >= 0:
                renew(hands[mover], place, hand_length(pos, mover) - 1, hands[mover][place])
    except (DamagedData, IllegalAction) as error:
        raise type(error)(f"turn {state.turn + 1}: {error}") from None
    return ended and not pos.turn.end
