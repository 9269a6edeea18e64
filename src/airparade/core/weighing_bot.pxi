# Bots that give each move a value, by weights that are options so that `tune` can find them.

cdef double LARGEST_WEIGHT = 1e6
cdef double LEAD = 0.01    # of the bot's own move, where a convention and not its value picks it


cdef int find_values(const Rules* rules, const Tempered* tempered, const void* view,
                     const void* memory, double* values) noexcept nogil:
    """The values, with the greedy move's as the one highest. Returns that move."""
    cdef const CompiledPolicy* greedy = &tempered.greedy
    cdef ActionMask legal = rules.call.legal_mask(rules, view)
    cdef double rival
    memset(values, 0, rules.num_actions * sizeof(double))
    tempered.value_moves(rules, view, memory, greedy.parameters, values)
    if tempered.goes_by_values:
        return heaviest(values, legal)
    cdef int chosen = greedy.decide(rules, view, <void*>memory, NULL, greedy.parameters)
    cdef ActionMask others = legal & ~bit(chosen)
    if others:
        rival = values[heaviest(values, others)]
        if values[chosen] <= rival:
            values[chosen] = rival + LEAD
    return chosen


cdef int weigh_by_softmax(const Rules* rules, const void** views, const void** memories, int count,
                          double* weights, const void* parameters) noexcept nogil:
    cdef const Tempered* tempered = <const Tempered*>parameters
    cdef double values[MAX_ACTIONS]
    cdef ActionMask legal
    cdef int row, action, best
    for row in range(count):
        best = find_values(rules, tempered, views[row], memories[row], values)
        legal = rules.call.legal_mask(rules, views[row])
        while legal:
            action = pop_lowest(&legal)
            weights[action] = exp((values[action] - values[best]) / tempered.temperature)
        weights += rules.num_actions
    return 0


cdef int observe_as_greedy(const Rules* rules, const Move* move, const void* view, void* memory,
                           const void* parameters) noexcept nogil:
    cdef const CompiledPolicy* greedy = &(<const Tempered*>parameters).greedy
    return greedy.observe(rules, move, view, memory, greedy.parameters)


cdef class WeighingBot(Bot):
    """A bot with `parameters` and `values`. Above a `temperature` of 0 it draws its moves from
    the softmax of values / temperature."""

    cdef int define(self, str name, int game_kind, CompiledPolicy policy) except -1:
        self.tempered.greedy = policy
        return Bot.define(self, name, game_kind, policy)

    cdef dict with_changes(self, dict given):
        weights = self.parameters
        for name, value in given.items():
            if name not in weights:
                raise InvalidOption(unknown(f"parameter of {self.name}", name, weights))
            weights[name] = real_number(name, value, -LARGEST_WEIGHT, LARGEST_WEIGHT)
        return weights

    cdef int set_temperature(self, object temperature) except -1:
        cdef double given = real_number("temperature", temperature, 0, LARGEST_WEIGHT)
        cdef Player player = Player(self.tempered.greedy, NULL, self.player.insight)
        if given:
            player.weigh = weigh_by_softmax
            player.policy.decide = decide_by_softmax
            player.policy.parameters = &self.tempered
            if player.policy.observe:
                player.policy.observe = observe_as_greedy
        self.tempered.temperature = given
        self.player = player
        return 0

    @property
    def temperature(self):
        """In the units of `values`. At 0 it always makes its best move."""
        return self.tempered.temperature

    def declared_options(self):
        """Its `parameters` and its `temperature`."""
        return self.parameters | {"temperature": self.temperature}

    def values(self, View view not None):
        """What each action is worth to it, in its own points, as float64; NaN where illegal."""
        if self.tempered.value_moves == NULL:
            raise TypeError("get a bot from airparade.bot")
        cdef bytearray memory = self.memory_for(view)
        cdef ActionMask legal = view.legal_mask()
        cdef double[::1] values = np.empty(view.rules.num_actions)
        cdef int action
        find_values(view.rules, &self.tempered, view.pos, <char*>memory, &values[0])
        for action in range(view.rules.num_actions):
            if not has(legal, action):
                values[action] = NAN
        return np.asarray(values)

    def __reduce__(self):
        """Its name, and the options that are not the usual ones."""
        if not type(self).__module__.startswith("airparade."):
            return Bot.__reduce__(self)
        tuned = bot(self.name).parameters
        changed = {name: it for name, it in self.parameters.items() if it != tuned[name]}
        if self.temperature:
            changed["temperature"] = self.temperature
        return reduced("Bot", versioned({"name": self.name, "parameters": changed}))


cdef int decide_by_softmax(const Rules* rules, const void* view, void* memory, Random* rng,
                           const void* parameters) noexcept nogil:
    """With a `decide`, games are played one by one, which suits a bot best."""
    cdef Player drawing
    drawing.weigh = weigh_by_softmax
    drawing.policy.parameters = parameters
    return decide_by_weight(rules, &drawing, view, memory, rng)
