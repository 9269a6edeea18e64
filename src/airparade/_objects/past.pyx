"""The histories of many games. Stepping only notes the actions; the chains are built on demand."""

cimport cython
from libc.stdint cimport int64_t

from airparade._objects.arrays cimport data_of
from airparade._objects.chain cimport Node, new_node
from airparade._objects.ruleset cimport Ruleset
from airparade._threads cimport poll_stop
from airparade.engine.abi cimport ap_position
from airparade.engine.bits cimport u8, u64
from airparade.engine.kernels.table cimport kernels_of
from airparade.engine.parade.position cimport Parade, put_on_top
from airparade.engine.rules cimport NO_ACTION, NO_CARD, Rules, copy_position


@cython.final
cdef class Past:
    """Either `nodes` has each game's newest move, or they follow from playing rows of `actions`.

    Those are played from the positions `starts`, after the moves of `earlier`; or else from the
    deals of `seeds`, beginning at each game's own row of `first_steps`.
    """

    cdef list settle(self):
        """Each game's newest Node. Callers must not change the list."""
        if self.nodes is not None:
            return self.nodes
        cdef const Rules* rules = &self.game.rules
        cdef bint dealt = self.seeds is not None
        cdef list nodes = [None] * len(self.seeds) if dealt else self.earlier.settle().copy()
        cdef ap_position pos
        cdef Py_ssize_t index, step
        cdef Py_ssize_t first = 0
        cdef Node node
        cdef int action, draw
        for index in range(len(nodes)):
            if dealt:
                rules.call.new_game(rules, &pos, (<u64*>data_of(self.seeds))[index])
                first = (<int64_t*>data_of(self.first_steps))[index]
            else:
                copy_position(
                    rules, &pos, <char*>data_of(self.starts) + index * rules.position_size)
            node = nodes[index]
            for step in range(first, len(self.actions)):
                action = (<u8*>data_of(self.actions[step]))[index]
                if action == NO_ACTION:
                    continue
                node = new_node(node)
                if not dealt and self.draws[step] is not None:
                    draw = (<u8*>data_of(self.draws[step]))[index]
                    if draw != NO_CARD:
                        node.passed_over = put_on_top(rules, <Parade*>&pos, draw)
                kernels_of(rules).apply_and_record(rules, &pos, action, &node.move)
                if node.passed_over:
                    node.key_after = rules.call.key(rules, &pos)
            nodes[index] = node
            poll_stop()
        self.nodes = nodes
        self.earlier = self.starts = self.seeds = self.actions = self.draws = None
        return nodes


cdef Past known_past(list nodes):
    cdef Past past = Past.__new__(Past)
    past.nodes = nodes
    return past


cdef Past past_from(Ruleset game, Past earlier, object starts):
    """A past that rows of actions and draws are then appended to."""
    cdef Past past = Past.__new__(Past)
    if earlier.earlier is not None:    # else a long run would keep every step's positions
        earlier.settle()
    past.game = game
    past.earlier = earlier
    past.starts = starts
    past.actions = []
    past.draws = []
    return past


cdef Past past_of_deals(Ruleset game, object seeds, object first_steps, object actions):
    cdef Past past = Past.__new__(Past)
    past.game = game
    past.seeds = seeds
    past.first_steps = first_steps
    past.actions = list(actions)
    return past
