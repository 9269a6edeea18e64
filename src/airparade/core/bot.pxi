# The base of the compiled bots, the two random ones, and policies compiled elsewhere.


cdef int refuse_choice(const void* pos, int action) except -1 with gil:
    """Raise what stopped a compiled policy: its own exception, if it has set one."""
    if PyErr_Occurred():
        return -1
    if action == POLICY_FAILED:
        raise AirParadeError("a compiled policy's observe or weigh has failed")
    if action == BAD_WEIGHTS:
        raise AirParadeError("a compiled policy's weights are negative, NaN or infinite, or "
                             "give no legal action any weight")
    raise IllegalAction(
        f"the policy of seat {(<const Turn*>pos).player} chose the illegal action {action}")


cdef int recall_games(const Team* team, char* memory, const void* positions, Py_ssize_t count,
                      Node history) except -1:
    """Rebuild the team's memories for positions that one history led to."""
    cdef bytes packed = moves_up_to(history)
    cdef const Move* moves = <const Move*><char*>packed
    cdef int turns = len(packed) // sizeof(Move)
    cdef const char* pos = <const char*>positions
    cdef Py_ssize_t _game
    with nogil:
        for _game in range(count):
            if team.rules.call.recall(team, memory, pos, moves, turns) < 0:
                refuse_choice(pos, POLICY_FAILED)
            memory += team.memory_size
            pos += team.rules.position_size
            poll_stop()
    return 0


cpdef int check_turn(View view) except -1:
    if view is None:
        raise TypeError("a bot needs a View, not None")
    if not view.legal_mask():
        raise IllegalAction("the game is over" if view.done else
                            f"this is seat {view.seat}'s view, and seat {view.player} is to move")
    return 0


cdef class Bot:
    """A compiled policy. Call it as `bot(view, rng)`, or hand it to `simulate` or `rollout`.

    `name` is what `airparade.bot` knows it by.
    """

    def __cinit__(self):
        self.define("random", EITHER_GAME, CompiledPolicy(any_move, NULL, NULL, NULL, 0, False))
        self.player.weigh = weigh_evenly
        self.uniform = UNIFORM

    def __init__(self):
        pass

    cdef int define(self, str name, int game_kind, CompiledPolicy policy) except -1:
        """What each kind of bot does first."""
        self.name = name
        self.game_kind = game_kind
        self.player = Player(policy, NULL, NULL)
        self.uniform = NOT_UNIFORM
        return 0

    cdef bytearray memory_for(self, View view):
        """The mover's memory. It is shown only that seat's views, so any sample will do."""
        cdef Team team
        cdef PositionBase world
        self.check_game(view.game)
        check_turn(view)
        memset(&team, 0, sizeof(team))
        team.rules = view.rules
        seat_player(&team, view.seat, &self.player)
        cdef bytearray memory = bytearray(team.memory_size)
        if team.observers and view.last is not None:
            world = view.sample(Rng(0))
            recall_games(&team, memory, world.pos, 1, view.last)
        return memory

    cdef bint knows(self, Game game) except -1:
        """Whether its compiled policy plays that game."""
        return (self.game_kind in (EITHER_GAME, game.rules.kind)
                and not (self.plain_only and game.rules.nonstandard))

    cdef int check_game(self, Game game) except -1:
        if self.knows(game):
            return 0
        if self.game_kind not in (EITHER_GAME, game.rules.kind):
            raise InvalidOption(f"the bot {self.name!r} does not play {game.name}")
        raise InvalidOption(
            f"the bot {self.name!r} plays only plain games, and this one has the option "
            f"{game.spec.newer_options_of(game)[0]!r}; try {game.spec.defaults.usual_bot!r}")

    def __call__(self, View view not None, Rng rng not None):
        if not self.knows(view.game):      # `at_seat` may still have a policy for it
            return Lineup(view.game, self).choose(view, rng)
        cdef bytearray memory = self.memory_for(view)
        cdef char* known = memory
        cdef Random stream = rng.stream
        cdef int action
        cdef ap_position seen      # C may copy a view by its full size
        copy_position(view.rules, &seen, view.pos)
        with nogil:
            action = decide(view.rules, &self.player, &seen, known, &stream)
        if not is_among(view.rules.call.legal_mask(view.rules, view.pos), action):
            refuse_choice(view.pos, action)
        rng.stream = stream
        return action

    def at_seat(self, seat):
        """The policy that plays in its place at a Seat. Most bots are the same at any."""
        return self

    def declared_options(self):
        """What tells it from other bots of its name, as a dict; weights stand as a hash."""
        return {}

    def with_chances(self):
        """Itself in a form that gives every move a chance, by which a search reads it; or None."""
        return self if self.player.weigh and not self.uniform else None

    def for_rollouts(self):
        """Itself, or a form that plays nearly as well in much less time."""
        return self

    def plays(self, Game game not None):
        """Whether this bot plays that game."""
        return self.knows(game)

    def __reduce__(self):
        if type(self).__module__.startswith("airparade."):
            return reduced("Bot", self.name)
        return copyreg.__newobj__, (type(self),), self.__getstate__()

    @staticmethod
    def __restore__(stored):
        if isinstance(stored, str):
            return bot(stored)
        fields = fields_of(stored, "Bot")
        return bot(fields["name"], **fields["parameters"])

    def __getstate__(self):
        """The attributes of a subclass in Python, in the form that pickle restores."""
        slots = [name for name in copyreg._slotnames(type(self)) if hasattr(self, name)]
        own = getattr(self, "__dict__", None)
        return (own, {name: getattr(self, name) for name in slots}) if slots else own

    def __repr__(self):
        if not type(self).__module__.startswith("airparade."):
            return object.__repr__(self)
        return f"airparade.bot({self.name!r})"


cdef int any_move(const Rules* rules, const void* view, void* memory, Random* rng,
                  const void* safe) noexcept nogil:
    return rules.call.rng_pick(rng, random_choices(rules, view, safe))


cdef int weigh_evenly(const Rules* rules, const void** views, const void** memories, int count,
                      double* weights, const void* safe) noexcept nogil:
    cdef ActionMask choices
    cdef int row
    for row in range(count):
        choices = random_choices(rules, views[row], safe)
        while choices:
            weights[row * rules.num_actions + pop_lowest(&choices)] = 1
    return 0


cdef inline ActionMask random_choices(const Rules* rules, const void* view,
                                      const void* safe) noexcept nogil:
    """`random-safe` has parameters, and `random` has none."""
    cdef ActionMask legal = rules.call.legal_mask(rules, view)
    return without_plays(rules, legal) if safe else legal


cdef class RandomBot(Bot):
    """`random`: uniform among the legal moves."""

    def probabilities(self, View view not None):
        """{action: chance} for the moves that it may make."""
        actions = view.legal_actions()
        if self.uniform == UNIFORM_SAFE:
            safe = without_plays(view.rules, view.legal_mask())
            actions = [action for action in actions if has(safe, action)]
        return {action: 1 / <double>len(actions) for action in actions}


cdef class RandomSafeBot(RandomBot):
    """`random-safe`: random, but plays no card while another move is legal."""

    def __cinit__(self):
        self.name = "random-safe"
        self.player.policy.parameters = &self.uniform
        self.uniform = UNIFORM_SAFE


ctypedef int (*ShortDecide)(const Rules*, const void*, Random*, void*) noexcept nogil

cdef struct ShortPolicy:
    ShortDecide decide
    void* context


cdef int decide_without_memory(const Rules* rules, const void* view, void* memory, Random* rng,
                               const void* parameters) noexcept nogil:
    cdef const ShortPolicy* policy = <const ShortPolicy*>parameters
    return policy.decide(rules, view, rng, policy.context)


cdef class NativePolicy(Bot):
    """A policy compiled elsewhere, from its capsule. `owner` is kept alive beside it.

    Its `name` is "native". It pickles if the capsule is an attribute of a module.
    """

    cdef object capsule, owner
    cdef ShortPolicy short_form

    def __cinit__(self, capsule, owner=None):
        self.capsule = capsule
        self.owner = owner
        if PyCapsule_IsValid(capsule, AP_POLICY_CAPSULE):
            self.short_form.decide = <ShortDecide>PyCapsule_GetPointer(capsule, AP_POLICY_CAPSULE)
            self.short_form.context = PyCapsule_GetContext(capsule)
            self.define("native", EITHER_GAME,
                        CompiledPolicy(decide_without_memory, NULL, NULL, &self.short_form, 0, 0))
            return
        if not PyCapsule_IsValid(capsule, AP_BOT_CAPSULE):
            raise TypeError("a compiled policy must be a capsule from bot_capsule or "
                            "policy_capsule in Cython, or their ap_ forms in C")
        check_abi(<size_t>PyCapsule_GetContext(capsule))
        cdef const Player* given = <Player*>PyCapsule_GetPointer(capsule, AP_BOT_CAPSULE)
        checked_int("a policy's memory", given.policy.memory_size, 0, AP_MAX_MEMORY)
        if given.policy.decide == NULL and given.weigh == NULL:
            raise InvalidOption("a compiled policy needs a decide function, or a weigh function")
        self.define("native", EITHER_GAME, given.policy)
        self.player.weigh = given.weigh

    def __init__(self, capsule, owner=None):
        pass

    def __copy__(self):
        return self

    def __deepcopy__(self, memo):
        return self

    def __reduce__(self):
        if hasattr(self.owner, "recipe"):
            return self.owner.recipe()
        for module_name, module in list(sys.modules.items()):
            for name, value in list(getattr(module, "__dict__", {}).items()):
                if value is self.capsule and module_name != "__main__":
                    return reduced("NativePolicy", module_name, name)
        raise TypeError("a compiled policy can be pickled only as an attribute of its module")

    @staticmethod
    def __restore__(module, name):
        return NativePolicy(getattr(importlib.import_module(module), name))

    def __repr__(self):
        return f"<NativePolicy of {self.capsule!r}>"


def policy_at(size_t decide_at, size_t observe_at, size_t weigh_at, size_t parameters,
              size_t memory_size, bint public_memory, owner):
    """A NativePolicy for the machine code and data at these addresses, which `owner` holds."""
    cdef CompiledPolicy policy = CompiledPolicy(
        <Decide><void*>decide_at, <Observe><void*>observe_at, NULL, <void*>parameters, memory_size,
        public_memory)
    return NativePolicy(ap_weighing_bot_capsule(<ap_bot*>&policy, <ap_weigh>weigh_at), owner)
