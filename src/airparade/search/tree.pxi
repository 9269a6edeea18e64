# The tree of `ismcts`. Several sampled games walk down it side by side, so that a network can
# answer for all of them at once.

# Node 0 is the root, so 0 also means "no child" and "no sibling".
cdef struct TreeNode:
    int action, parent, first_child, sibling
    int visits         # walkers that have come by, also those that have no score yet
    int scored, available
    double total


@cython.final
cdef class Tree:
    cdef object block, walker_array
    cdef TreeNode* nodes
    cdef int32_t* walkers      # the node that each is at
    cdef int size, room
    cdef double exploration

    def __cinit__(self, room, double exploration):
        self.room = checked_int("room", room, 1, 1 << 30) + 1
        self.block = np.zeros((self.room, sizeof(TreeNode)), np.uint8)
        self.nodes = <TreeNode*>data_of(self.block)
        self.size = 1
        self.exploration = exploration
        self.begin(0)

    def begin(self, walkers):
        self.walker_array = np.zeros(walkers, np.int32)
        self.walkers = <int32_t*>data_of(self.walker_array)

    cdef int best_child(self, int parent, ActionMask legal, ActionMask* untried) noexcept:
        """The legal child with the highest bound. Square roots round alike on every platform."""
        cdef const TreeNode* above = &self.nodes[parent]
        cdef int child = above.first_child
        cdef int chosen = 0
        cdef double bound
        cdef double best = -1
        cdef TreeNode* node
        cdef const TreeNode* judged
        untried[0] = legal
        while child:
            node = &self.nodes[child]
            if has(legal, node.action):
                untried[0] ^= bit(node.action)
                node.available += 1
                judged = <const TreeNode*>node if node.scored else above
                bound = judged.total / max(judged.scored, 1)
                bound += self.exploration * sqrt(sqrt(node.available) / node.visits)
                if bound > best:
                    best = bound
                    chosen = child
            child = node.sibling
        return chosen

    cdef int grow(self, int parent, int action) except -1:
        if self.size == self.room:
            raise ValueError("the tree is full")
        self.nodes[self.size] = TreeNode(
            action, parent, 0, self.nodes[parent].first_child, 0, 0, 1, 0)
        self.nodes[parent].first_child = self.size
        self.size += 1
        return self.size - 1

    def descend(self, states, suggested, int seat, Rng rng not None):
        """One step for each walker that has a `suggested` move, which is tried first at a young
        node of `seat`, and always made by the others. Returns the actions,
        and who is still in the tree: one that adds a node leaves it."""
        cdef Py_ssize_t walker
        cdef Py_ssize_t walkers = len(self.walker_array)
        cdef ActionMask legal
        cdef ActionMask untried = 0
        cdef int child, action
        given = integers(suggested, "suggested", walkers)
        cdef const int32_t[::1] movers = states.player
        cdef const u8[:, ::1] masks = np.packbits(states.legal_masks(), 1, "little")
        checked_int("states", len(masks), walkers, walkers)
        actions = np.full(walkers, NO_ACTION, np.uint8)
        inside = np.zeros(walkers, np.bool_)
        for walker in range(walkers):
            action = (<int64_t*>data_of(given))[walker]
            legal = 0
            memcpy(&legal, &masks[walker, 0], min(masks.shape[1], sizeof(legal)))
            if not 0 <= action < 64 or not legal:
                continue
            if movers[walker] != seat:
                legal = bit(action)
            child = self.best_child(self.walkers[walker], legal, &untried)
            if untried:
                action = action if has(untried, action) else rng_pick(&rng.stream, untried)
                child = self.grow(self.walkers[walker], action)
            self.walkers[walker] = child
            self.nodes[child].visits += 1
            (<u8*>data_of(actions))[walker] = self.nodes[child].action
            (<u8*>data_of(inside))[walker] = not untried
        return actions, inside

    def count(self, scores):
        """Give each walker's score to the nodes that it went through."""
        cdef Py_ssize_t walker
        cdef int node
        given = integers(scores, "scores", len(self.walker_array))
        for walker in range(len(given)):
            node = self.walkers[walker]
            while True:
                self.nodes[node].scored += 1
                self.nodes[node].total += (<int64_t*>data_of(given))[walker]
                if node == 0:
                    break
                node = self.nodes[node].parent

    def root_moves(self):
        """(action, visits, mean score) for each move that was tried, the first one first."""
        cdef int child = self.nodes[0].first_child
        cdef const TreeNode* node
        moves = []
        while child:
            node = &self.nodes[child]
            moves.append((node.action, node.visits, node.total / max(node.scored, 1)))
            child = node.sibling
        return moves[::-1]
