# ArrayPolicy: a policy that is asked about many observations in one call.

MAX_HIDDEN = 1 << 16


class ArrayPolicy(Pickled):
    """A policy from `fn(obs, mask) -> probabilities`, such as a NumPy, PyTorch or JAX network.

    `obs` is uint8 [n, observation] and `mask` bool [n, action]. The result is floats [n, action],
    which are normalised over the legal actions. With `greedy`, the likeliest one is played.

    With `hidden`, it is `fn(obs, mask, hidden) -> probabilities, hidden`, and is called for each
    of its seats at every turn. `hidden` is float32 [n, hidden] and starts at zero. A seat that is
    not to move has an all-false mask, and its probabilities are ignored.

    With `views`, it gets a list of View objects in place of `obs`.
    """

    _STORED = stored_as_named("fn", "greedy", "hidden", "views")
    views = False

    def __init__(self, fn, greedy=False, hidden=0, *, views=False):
        if not callable(fn):
            raise TypeError(f"fn must be callable, not {type(fn).__name__}")
        self.fn = fn
        self.greedy = flag("greedy", greedy)
        self.views = flag("views", views)
        self.hidden = whole_number("hidden", hidden or 0, 0, MAX_HIDDEN)

    def __call__(self, view, rng):
        check_turn(view)
        return Lineup(view.game, self).choose(view, rng)

    def declared_options(self):
        """Its function and its options."""
        return {name: getattr(self, name) for name in self._STORED}

    def _answer(self, obs, mask, hidden):
        if hidden is None:
            return float_array(self.fn(obs, mask), "the network's probabilities", mask.shape), None
        answer = self.fn(obs, mask, hidden)
        if not isinstance(answer, tuple | list) or len(answer) != 2:
            raise TypeError("a network with hidden must return (probabilities, hidden)")
        after = float_array(answer[1], "the network's hidden", hidden.shape)
        check_finite(after, "the network's hidden")
        return float_array(answer[0], "the network's probabilities", mask.shape), after

    def __repr__(self):
        return f"<ArrayPolicy of {self.fn!r}>"
