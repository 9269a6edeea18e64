# States and views as bytes. Those hold a start and the actions since, and are loaded by replaying
# them under the rules. So whatever loads is a position that the game can reach.


def _any_world(view):
    if view.seat is not None:
        return view.sample(Rng(0))
    # No seat can sample a public view, so its hidden cards are matched to the unseen copies.
    hidden = [(seat, slot) for seat, hand in enumerate(view.visible_hands)
              for slot, card in enumerate(hand) if card is None]
    masks = view.masks
    copies = [card.identity for card, count in view.deck_overlay().items() for _ in range(count)]
    owners = {}

    def make_room(card, tried):
        seat, slot = card
        for copy, identity in enumerate(copies):
            if copy not in tried and masks[seat][slot] >> identity & 1:
                tried.add(copy)
                if copy not in owners or make_room(owners[copy], tried):
                    owners[copy] = card
                    return True
        return False

    for card in hidden:
        make_room(card, set())
    places = bytes(seat * view.game.hand_size + slot for seat, slot in owners.values())
    row = np.array([[copies[copy] for copy in owners]], np.uint8)
    return view.states_supposing(places, row, 0, view.turn)[0]


cdef bytes stored_bytes(PositionBase table):
    cdef int viewer = (<Turn*>position_of(table)).viewer
    # A view is stored as one fixed sample of it, which by construction tells nothing more.
    state = table.clone() if viewer == NOBODY else _any_world(table)
    root = state.at_turn(0)
    start = root._deal()
    first = root.player
    if start is None:
        start = root.to_text().encode()
        first = NOBODY
    game = state.game
    return to_bytes(StoredTable(
        game.spec.format_version(game), viewer, first, state.done, _game_as_json(game), start,
        bytes(state.actions)))


@functools.lru_cache(maxsize=64)
def _game_as_json(game):
    import json
    return json.dumps([game.name, game.changed_options], separators=(",", ":")).encode()


@functools.lru_cache(maxsize=64)
def _game_from_json(text):
    import json
    name, options = json.loads(text)
    return Game(name, **options)


def from_bytes(data):
    """The State or View that `to_bytes` stored, with its game and its history."""
    stored = read_bytes(data)
    try:
        game = _game_from_json(stored.game)
        if stored.first == NOBODY:
            state = game.from_text(stored.start.decode())
        else:
            state = game.new(deck=list(stored.start), first=stored.first)
        (<State>state).replay(stored.actions, stored.done)
        if stored.viewer == EVERYONE:
            return state.public_view()
        return state if stored.viewer == NOBODY else state.view(stored.viewer)
    except (ValueError, TypeError, RecursionError) as error:
        cause = error if isinstance(error, AirParadeError) else "their text cannot be read"
        raise DamagedData(f"these bytes are damaged: {cause}") from None
