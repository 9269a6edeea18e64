cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize

from airparade._objects.chain cimport Node, new_node
from airparade._objects.ruleset cimport Ruleset
from airparade.engine.kernels.table cimport kernels_of
from airparade.engine.parade.position cimport Parade
from airparade.engine.rng cimport Random
from airparade.engine.rules cimport PARADE_BYTES, Move, Rules
from airparade.engine.tower.position cimport Tower


@cython.no_gc
cdef class PositionBase:
    cdef Ruleset ruleset
    cdef Node last
    cdef bytes block
    cdef const Rules* rules
    cdef void* pos             # NULL in an object that was built by hand
    cdef Parade storage        # pos points here, or for Tower to `block`

    cdef int refuse_blank(self) except -1
    cdef Parade* parade(self, str asked) except NULL
    cdef Tower* tower(self, str asked) except NULL
    cdef tuple by_slot(self, object read)
    cdef PositionBase twin(self)
    cdef int check_legal(self, object action) except -1
    cdef void pop(self) noexcept


cdef int check_sampled(int result) except -1
cdef object move_object(Ruleset game, const Move* move)
cdef list legal_list(PositionBase table)
cdef int random_action(PositionBase table, Random* rng) except -1


cdef inline int allocate(PositionBase table, Ruleset ruleset) except -1:
    table.ruleset = ruleset
    table.rules = &ruleset.rules
    table.pos = &table.storage
    if ruleset.rules.position_size > PARADE_BYTES:
        table.block = PyBytes_FromStringAndSize(NULL, ruleset.rules.position_size)
        table.pos = PyBytes_AS_STRING(table.block)
    return 0


cdef inline void* position_of(PositionBase table) except NULL:
    if table.pos == NULL:
        table.refuse_blank()
    return table.pos


cdef inline int push(PositionBase table, int action) except -1:
    """Make a legal move, and add it to the history."""
    cdef Node node = new_node(table.last)
    kernels_of(table.rules).apply_and_record(table.rules, table.pos, action, &node.move)
    table.last = node
    return 0


cdef inline void* settled(PositionBase table) except NULL:
    """The position with its shuffle finished. Only what reads the whole deck needs that."""
    cdef void* pos = position_of(table)
    kernels_of(table.rules).settle(table.rules, pos)
    return pos


cdef inline PositionBase state_of(Ruleset game, object state, str name):
    """An argument that must be a State of this game."""
    if type(state) is not game.state_type:
        raise TypeError(f"{name} must be a State, not {type(state).__name__}")
    position_of(<PositionBase>state)
    if (<PositionBase>state).ruleset is not game:
        game.check_same((<PositionBase>state).ruleset)
    return <PositionBase>state
