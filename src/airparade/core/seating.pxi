# Which policy takes which seat.

_shared_bot = functools.lru_cache(maxsize=32)(bot)


def seat_policies(game, policy):
    """One callable for each seat."""
    alone = not isinstance(policy, list | tuple)
    if not alone and len(policy) != game.players:
        raise InvalidOption(
            f"a list of policies needs one for each of {game.players} seats, not {len(policy)}"
        )
    given = (_player(policy),) * game.players if alone else tuple(map(_player, policy))
    return [take_seat(Seat(game, number, given, alone)) for number in range(game.players)]


def take_seat(seat):
    """What plays at a seat. Any policy may have a say in that, by `at_seat(seat) -> policy`."""
    given = seat.policies[seat.number]
    at_seat = getattr(given, "at_seat", None)
    return given if at_seat is None else _player(at_seat(seat))


def check_policies(policy):
    """Refuse what could be no policy, or list of them, in any game."""
    for one in policy if isinstance(policy, list | tuple) else [policy]:
        _player(one)


def _player(policy):
    if isinstance(policy, str):
        policy = _shared_bot(policy)
    elif PyCapsule_CheckExact(policy):
        policy = NativePolicy(policy)
    if isinstance(policy, type):
        raise TypeError(f"a policy must be an object, not a class: write {policy.__name__}()")
    if not callable(policy):
        raise TypeError(
            "a policy must be a bot's name, a bot or a callable (view, rng) -> action, "
            f"not {type(policy).__name__}"
        )
    return policy
