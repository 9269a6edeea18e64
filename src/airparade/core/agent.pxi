# Agent: a policy in Python, with memory.

_IMMUTABLE = {type(None), bool, int, float, str, bytes}
_COPY_HOOKS = ("__deepcopy__", "__reduce__", "__reduce_ex__", "__getstate__", "__setstate__")


class Agent:
    """The base of policies with memory. Each seat of each game plays with a `copy` of its own.

    Wherever an agent takes over a game in progress, its copy is shown the game again through
    `start` and `observe`. So keep what it must remember in those two, and not in `act`.

    It may also define `probabilities(view)`, which `Belief` then uses: {action: chance}, or an
    array with an entry for each of the game's actions.
    """

    _is_plain = False

    @classmethod
    def __init_subclass__(cls, **options):
        super(Agent, cls).__init_subclass__(**options)
        own = [vars(base) for base in cls.__mro__[:-1]]
        cls._is_plain = not any(name in it for it in own for name in (*_COPY_HOOKS, "__slots__"))

    def start(self, view):
        """Called once, with the seat's view before the first move."""

    def observe(self, move, view):
        """Called after every move, the seat's own too, with its view after the move."""

    def act(self, view, rng):
        """The action to make."""
        raise NotImplementedError(f"{type(self).__name__} must define act(view, rng)")

    def copy(self):
        """A deep copy. Override it to share big weights."""
        fields = vars(self)
        if self._is_plain and _IMMUTABLE.issuperset(map(type, fields.values())):
            twin = object.__new__(type(self))  # deepcopy would cost as much as a short game
            vars(twin).update(fields)
            return twin
        return copy.deepcopy(self)

    def caught_up(self, view):
        """A copy that has been shown the view's game so far."""
        (agents,) = at_view(self, <View?>view, Rng(0)).memories()
        return agents[0, view.seat]

    def at_seat(self, seat):
        """The policy that plays in its place at a Seat. Override it to learn of the table."""
        return self

    def __call__(self, view, rng):
        check_turn(view)
        return self.caught_up(view).act(view, rng)
