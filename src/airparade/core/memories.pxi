# What policies remember of the rows of a States. It is brought up to date only when it is needed.

cdef Py_ssize_t MOST_REMEMBERED = 8        # line-ups
cdef Py_ssize_t MOST_UNSEEN_STEPS = 128    # past this, replaying from the deal costs no more
cdef int NO_SOURCE = -1


cdef tuple policies_in(object policy):
    return tuple(policy) if isinstance(policy, (list, tuple)) else (policy,)


cdef bint are_the_same(tuple policies, tuple others) except -1:
    if len(policies) != len(others):
        return False
    for one, other in zip(policies, others):
        if one is not other and not (type(one) is type(other) is str and one == other):
            return False
    return True


@cython.final
cdef class Memories:
    """For each row, a game of an earlier Playouts and the moves since. It never changes."""

    cdef tuple policies
    cdef Lineup lineup
    cdef list sources      # of Playouts
    cdef object origins    # int64 [row, (source, its game)]
    cdef object unseen     # uint8 [row, step, (action, chosen draw)]

    cdef Memories changed(self, list sources, object origins, object unseen):
        cdef Memories memories = Memories()
        memories.policies = self.policies
        memories.lineup = self.lineup
        memories.sources = sources
        memories.origins = origins
        memories.unseen = unseen
        return memories

    cdef Memories take(self, object rows):
        return self.changed(
            self.sources, self.origins.take(rows, axis=0), self.unseen.take(rows, axis=0))

    cdef Playouts playouts(self, States states):
        """Copies of the games, whose memories have seen every move."""
        source_of = self.origins[:, 0]
        order = source_of.argsort(kind="stable")
        parts = []
        for rows in np.split(order, np.flatnonzero(np.diff(source_of[order])) + 1):
            source = source_of[rows[0]]
            if source == NO_SOURCE:
                parts.append(self.lineup.playouts(states.take(rows), 0))
            else:
                parts.append(self.sources[source].take(self.origins[rows, 1]))
        cdef Playouts games = parts[0]
        if len(parts) > 1:
            games = joined_playouts(parts).take(order.argsort())
        is_rebuilt = source_of == NO_SOURCE
        for step in range(self.unseen.shape[1]):
            actions, draws = self.unseen[:, step].T.copy()
            actions[is_rebuilt] = NO_ACTION
            draws[is_rebuilt] = NO_CARD
            if (actions == NO_ACTION).all():
                continue
            put_draws_on_top(games.rules, games.positions, draws)
            games.advance(actions)
        return games


cdef tuple after_steps(object remembered, object actions, object draws):
    """`actions` are [row, step]. `draws` is None, or else has a card for each row's one step."""
    cdef Memories memories
    steps = np.full((*actions.shape, 2), NO_CARD, np.uint8)
    steps[:, :, 0] = actions
    if draws is not None:
        steps[:, 0, 1] = draws
    later = []
    for memories in remembered:
        unseen = np.concatenate([memories.unseen, steps], axis=1)
        if unseen.shape[1] <= MOST_UNSEEN_STEPS:
            later.append(memories.changed(memories.sources, memories.origins, unseen))
    return tuple(later)


cdef int put_draws_on_top(const Rules* rules, char* positions, object cards) except -1:
    cdef Py_ssize_t row
    for row in np.flatnonzero(cards != NO_CARD):
        put_on_top(rules, <Parade*>(positions + row * rules.position_size), cards[row])
    return 0


cdef Memories memories_in(Playouts games, tuple policies, Lineup lineup):
    cdef Memories memories = Memories()
    memories.policies = policies
    memories.lineup = lineup
    origins = np.zeros((games.size, 2), np.int64)
    origins[:, 1] = np.arange(games.size)
    return memories.changed([games], origins, np.empty((games.size, 0, 2), np.uint8))


cdef Memories memories_of(tuple remembered, tuple policies):
    """None if these policies are not among them."""
    cdef Memories memories
    for memories in remembered:
        if are_the_same(memories.policies, policies):
            return memories
    return None


cdef Memories joined_memories(Memories first, list parts):
    """Those of one line-up, for several States one after another."""
    cdef States part
    cdef Memories own
    cdef Py_ssize_t start = 0
    cdef Py_ssize_t size = sum([part.size for part in parts])
    found = [memories_of(part.remembered, first.policies) for part in parts]
    steps = max([own.unseen.shape[1] for own in found if own is not None])
    origins = np.full((size, 2), NO_SOURCE, np.int64)
    unseen = np.empty((size, steps, 2), np.uint8)
    unseen[...] = NO_ACTION, NO_CARD
    sources = {}       # each one's number; those that no row comes from are let go
    for part, own in zip(parts, found):
        rows = slice(start, start + part.size)
        start += part.size
        if own is None:
            continue
        numbers = np.full(len(own.sources) + 1, NO_SOURCE)
        for source in np.unique(own.origins[:, 0]).tolist():
            if source != NO_SOURCE:
                numbers[source] = sources.setdefault(own.sources[source], len(sources))
        origins[rows, 0] = numbers[own.origins[:, 0]]
        origins[rows, 1] = own.origins[:, 1]
        unseen[rows, :own.unseen.shape[1]] = own.unseen
    return first.changed(list(sources), origins, unseen)


cdef tuple all_joined(list parts):
    cdef States part
    cdef Memories memories
    cdef tuple joined = ()
    for part in parts:
        for memories in part.remembered:
            if len(joined) < MOST_REMEMBERED and memories_of(joined, memories.policies) is None:
                joined += (joined_memories(memories, parts),)
    return joined


@cython.final
cdef class Visit:
    """A line-up's call on a copy of some States, with what it remembers of them."""

    cdef States states
    cdef tuple policies
    cdef Lineup lineup
    cdef Playouts games
    cdef long long version

    def __cinit__(self, States states, policy, u64 seed):
        self.states = states
        self.policies = policies_in(policy)
        self.version = states.version
        cdef States copied = states.__copy__()
        cdef Memories memories = memories_of(copied.remembered, self.policies)
        if memories is None or copied.size == 0:
            self.lineup = Lineup(states.game, policy)
            self.games = self.lineup.playouts(copied, seed)
        else:
            self.lineup = memories.lineup
            self.games = memories.playouts(copied)
            self.games.reseed(seed)
        self.games.past = copied.past

    cdef Playouts for_asking(self):
        """A policy may write to a memory of its own as it chooses, though no move is made."""
        cdef Driver driver
        cdef Playouts spare
        if not any([driver.private_bytes for driver in self.games.drivers
                    if not isinstance(driver, ArrayDriver)]):
            return self.games
        spare = self.games.take(np.arange(self.games.size))
        for number, driver in enumerate(self.games.drivers):
            if isinstance(driver, ArrayDriver):    # it only notes what it has answered
                spare.drivers[number] = driver
        return spare

    cdef bint remembers(self) except -1:
        cdef Driver driver
        return any([driver.remembers or driver.needs_history for driver in self.games.drivers])

    cdef int leave(self) except -1:
        """Keep the memories for the next call, unless the States has changed meanwhile."""
        cdef States states = self.states
        cdef Memories other
        if not self.remembers():
            return 0
        self.games.past = None
        memories = memories_in(self.games, self.policies, self.lineup)
        with states.guard:
            if states.version == self.version:
                others = [other for other in states.remembered
                          if not are_the_same(other.policies, self.policies)]
                states.remembered = (memories, *others[:MOST_REMEMBERED - 1])
        return 0
