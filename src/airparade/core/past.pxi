# The histories of many games. Stepping only logs the actions; the nodes are built on demand.

cdef int DEEPEST_ROOTS = 4     # or a long run would keep the positions of all its steps
cdef Py_ssize_t SPARE_MOVES = 8


@cython.final
cdef class Roots:
    """Where logs begin: at the deals of `seeds`, or at `positions`, or as yet nowhere."""

    cdef object seeds, positions, turn_array
    cdef list nodes        # the newest move before each root; or None, and then
    cdef Past earlier      # this has a game for each
    cdef int depth

    cdef list histories(self):
        cdef Past earlier = self.earlier
        if earlier is not None:
            self.nodes = earlier.histories()
            self.earlier = None
            self.depth = 0
        return self.nodes

    cdef object turns(self):
        """The moves before each root."""
        cdef Past earlier = self.earlier
        if self.turn_array is None and earlier is not None:
            self.turn_array = earlier.turns()
        elif self.turn_array is None:
            self.turn_array = np.array([length_of(node) for node in self.nodes], np.int32)
        return self.turn_array

    cdef void write_position(self, const Rules* rules, Py_ssize_t root, void* out) noexcept:
        if self.seeds is not None:
            rules.call.new_game(rules, out, (<u64*>data_of(self.seeds))[root])
        else:
            copy_position(rules, out, <char*>data_of(self.positions) + root * rules.position_size)


@cython.final
cdef class Past:
    """For each game a root, and the actions that were made since. It has one owner."""

    cdef Game game
    cdef Roots roots
    cdef Py_ssize_t size, room
    cdef Py_ssize_t longest    # no log is longer
    cdef object root_array, length_array, action_array
    cdef object draw_array     # like the actions, with NO_CARD where the deck decided; or None
    cdef int32_t* root_of
    cdef int32_t* lengths
    cdef u8* actions           # [game, room]

    def __cinit__(self, Game game, Roots roots, root_of, Py_ssize_t room):
        self.game = game
        self.roots = roots
        self.root_array = root_of
        self.root_of = <int32_t*>data_of(root_of)
        self.size = len(root_of)
        self.length_array = np.zeros(self.size, np.int32)
        self.lengths = <int32_t*>data_of(self.length_array)
        self.set_actions(byte_rows(self.size, room))

    cdef int set_actions(self, object actions) except -1:
        self.action_array = actions
        self.actions = <u8*>data_of(actions)
        self.room = actions.shape[1]
        return 0

    cdef int reserve(self, object block, Py_ssize_t more) except -1:
        """Call it before the games, whose positions are `block`, make so many more moves."""
        if self.roots.seeds is None and self.roots.positions is None:
            self.roots = self.apart().roots
            self.roots.positions = block.copy()
            self.root_array = np.arange(self.size, dtype=np.int32)
            self.root_of = <int32_t*>data_of(self.root_array)
        if self.longest + more <= self.room:
            return 0
        cdef Py_ssize_t room = self.longest * 3 // 2 + more + SPARE_MOVES
        wider = byte_rows(self.size, room)
        wider[:, :self.room] = self.action_array
        if self.draw_array is not None:
            self.draw_array = np.pad(
                self.draw_array, [(0, 0), (0, room - self.room)], constant_values=NO_CARD)
        return self.set_actions(wider)

    cdef void find_longest(self) noexcept:
        cdef Py_ssize_t row
        cdef int32_t longest = 0
        for row in range(self.size):
            longest = max(longest, self.lengths[row])
        self.longest = longest

    cdef inline u8* end_of(self, Py_ssize_t row) noexcept nogil:
        return self.actions + row * self.room + self.lengths[row]

    cdef inline void extend(self, Py_ssize_t row, int moves) noexcept nogil:
        """Count moves that were written at its end. Call `find_longest` afterwards."""
        self.lengths[row] += moves

    cdef int log(self, const u8* actions, Py_ssize_t start, Py_ssize_t stop) except -1:
        """A move in each of these games, or none for NO_ACTION."""
        cdef Py_ssize_t row
        cdef int32_t longest = self.longest
        for row in range(start, stop):
            self.end_of(row)[0] = actions[row]
            self.lengths[row] += actions[row] != NO_ACTION
            longest = max(longest, self.lengths[row])
        self.longest = longest
        return 0

    cdef int log_draws(self, object cards) except -1:
        """Those of the moves that are logged next."""
        if self.draw_array is None:
            self.draw_array = np.full((self.size, self.room), NO_CARD, np.uint8)
        self.draw_array[np.arange(self.size), self.length_array] = cards
        return 0

    cdef object turns(self):
        return self.roots.turns()[self.root_array] + self.length_array

    cdef object since(self, object lengths):
        """The actions after so many of each log, as [game, step], with NO_ACTION at the ends."""
        places = lengths[:, None] + np.arange((self.length_array - lengths).max(initial=0))
        is_logged = places < self.length_array[:, None]
        actions = np.take_along_axis(self.action_array, places * is_logged, axis=1)
        return np.where(is_logged, actions, NO_ACTION)

    cdef Node history(self, Py_ssize_t row):
        cdef const Rules* rules = &self.game.rules
        cdef Node node = self.roots.histories()[self.root_of[row]]
        cdef ap_position pos
        cdef Py_ssize_t at
        if self.lengths[row]:
            self.roots.write_position(rules, self.root_of[row], &pos)
        for at in range(row * self.room, row * self.room + self.lengths[row]):
            node = new_node(node)
            if self.draw_array is not None and (<u8*>data_of(self.draw_array))[at] != NO_CARD:
                node.passed_over = put_on_top(
                    rules, <Parade*>&pos, (<u8*>data_of(self.draw_array))[at])
            kernels_of(rules).apply_and_record(rules, &pos, self.actions[at], &node.move)
            if node.passed_over:
                node.key_after = short_key(rules, &pos)
        return node

    cdef list histories(self):
        """Each game's newest Node."""
        cdef Py_ssize_t row
        nodes = []
        for row in range(self.size):
            nodes.append(self.history(row))
            poll_stop()
        return nodes

    cdef Past take(self, object rows):
        """`rows` are int64, from 0 up to the size."""
        cdef const int64_t* chosen = <int64_t*>data_of(rows)
        cdef Past taken = Past(self.game, self.roots, self.root_array.take(rows),
                               min(self.room, self.longest + SPARE_MOVES))
        cdef Py_ssize_t row
        taken.longest = self.longest
        for row in range(taken.size):
            taken.lengths[row] = self.lengths[chosen[row]]
            memcpy(taken.actions + row * taken.room, self.actions + chosen[row] * self.room,
                   taken.lengths[row])
        if self.draw_array is not None:
            taken.draw_array = self.draw_array[:, :taken.room].take(rows, axis=0)
        return taken

    cdef Past copy(self):
        return self.take(np.arange(self.size))

    cdef Past apart(self):
        """For other positions that have the same histories."""
        cdef Roots roots = Roots()
        if self.roots.depth == DEEPEST_ROOTS:
            self.roots.histories()
        roots.earlier = self.copy()
        roots.depth = self.roots.depth + 1
        return Past(self.game, roots, np.arange(self.size, dtype=np.int32), 0)


cdef Past joined_past(list parts, object block):
    """For games one after another, whose positions are now `block`."""
    cdef Past part = parts[0]
    cdef Game game = part.game
    cdef Roots roots = Roots()
    cdef Py_ssize_t row, at
    cdef Py_ssize_t start = 0
    cdef Py_ssize_t longest = max([part.longest for part in parts])
    cdef Past joined = Past(game, roots, np.arange(len(block), dtype=np.int32), longest)
    joined.longest = longest
    roots.nodes = []
    if longest:
        roots.positions = block.copy()
    if any([part.draw_array is not None for part in parts]):
        joined.draw_array = np.full((joined.size, longest), NO_CARD, np.uint8)
    for part in parts:
        nodes = part.roots.histories()
        for row in range(part.size):
            at = start + row
            roots.nodes.append(nodes[part.root_of[row]])
            joined.lengths[at] = part.lengths[row]
            if part.lengths[row]:
                memcpy(joined.actions + at * longest, part.actions + row * part.room,
                       part.lengths[row])
                part.roots.write_position(
                    &game.rules, part.root_of[row],
                    <char*>data_of(roots.positions) + at * game.rules.position_size)
        if part.draw_array is not None:
            drawn = part.draw_array[:, :longest]
            joined.draw_array[start:start + part.size, :drawn.shape[1]] = drawn
        start += part.size
        poll_stop()
    return joined


cdef Past past_after(Game game, list nodes, Py_ssize_t repeats):
    """So many games in a run for each of these histories."""
    cdef Roots roots = Roots()
    roots.nodes = nodes
    return Past(game, roots, np.arange(len(nodes), dtype=np.int32).repeat(repeats), 0)


cdef Roots roots_at_deals(object seeds):
    cdef Roots roots = Roots()
    roots.seeds = seeds
    roots.nodes = [None] * len(seeds)
    return roots


cdef Past past_of_deals(Game game, object seeds, Py_ssize_t room):
    return Past(game, roots_at_deals(seeds), np.arange(len(seeds), dtype=np.int32), room)
