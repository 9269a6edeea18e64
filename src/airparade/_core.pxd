# What other compiled modules use of the core.

cimport cython
from libc.stdint cimport uint16_t
from cpython.long cimport PyLong_AsLongLongAndOverflow

from airparade.core.name_table cimport Names
from airparade.engine.abi cimport ap_position
from airparade.engine.bits cimport u64, u8
from airparade.engine.kernels.table cimport kernels_of
from airparade.engine.parade.position cimport Parade
from airparade.engine.rng cimport Random
from airparade.engine.rules cimport MAX_SLOTS, Move, Rules
from airparade.engine.sets cimport IdentitySet
from airparade.engine.team cimport CompiledPolicy, Player, Team, Uniformity
from airparade.engine.tower.position cimport Tower


@cython.final
cdef class Rng:
    cdef Random stream


# One move of a history. Nodes never change, so clones, views and samples share their chain.
@cython.final
@cython.no_gc
cdef class Node:
    cdef Node parent
    cdef Move move
    cdef int turn
    # If its draw was chosen: the cards that lay above that one, and the key after the move. A
    # sample shares the node but not the key, and so learns nothing of the true deck's order.
    cdef u8 passed_over
    cdef uint16_t key_after    # its low bits


@cython.final
cdef class Game:
    cdef Rules rules
    cdef readonly str name
    cdef readonly tuple cards, copies
    cdef readonly object spec, notation
    cdef dict settings, known_moves
    cdef tuple last_history
    cdef Names card_names, action_names
    cdef str signature

    cdef int read_plain_deck(self, object deck, u8* identities) except -2
    cdef int read_deck(self, object deck, u8* identities) except -1
    cdef State deal(self, u64 seed, const u8* front, int given, object first)
    cdef int check_same(self, Game other) except -1


@cython.no_gc
cdef class PositionBase:
    cdef Game own_game
    cdef Node last
    cdef bytes block
    cdef const Rules* rules
    cdef void* pos             # NULL in an object that was built by hand
    cdef Parade storage        # pos points here, or for Tower to `block`

    cdef int refuse_blank(self) except -1
    cdef Parade* parade(self, str asked) except NULL
    cdef Tower* tower(self, str asked) except NULL
    cdef tuple by_slot(self, object read)
    cdef int check_legal(self, object action) except -1
    cdef void pop(self) noexcept


@cython.final
@cython.no_gc
cdef class State(PositionBase):
    cdef int push_with_draw(self, int action, object card) except -1
    cdef int replay(self, bytes actions, bint done) except -1
    cpdef State clone(self)


# A view and its own slots' masks, as the engine's samplers and counts take them.
cdef struct Narrowed:
    const void* seen
    const IdentitySet* masks   # NULL, or `own`
    IdentitySet own[MAX_SLOTS]
    ap_position copy           # where `seen` points, if other seats' cards are narrowed too


@cython.final
@cython.no_gc
cdef class View(PositionBase):
    cdef int own_slots(self) except -1
    cdef int narrow(self, object masks, Narrowed* out) except -1


cdef enum GamesPlayed:
    EITHER_GAME = -1


cdef class Bot:
    cdef Player player
    cdef int game_kind
    cdef bint plain_only   # it knows no variant, and none of hanab.live's options
    cdef Uniformity uniform
    cdef readonly str name
    cdef object __weakref__

    cdef int define(self, str name, int game_kind, CompiledPolicy policy) except -1
    cdef bint knows(self, Game game) except -1
    cdef int check_game(self, Game game) except -1
    cdef bytearray memory_for(self, View view)


ctypedef void (*ValueMoves)(const Rules* rules, const void* view, const void* memory,
                            const void* parameters, double* values) noexcept nogil


cdef struct Tempered:
    CompiledPolicy greedy
    ValueMoves value_moves     # writes the legal actions' values, which start as zeros
    bint goes_by_values        # no convention ever picks a move in their place
    double temperature


cdef class WeighingBot(Bot):
    cdef Tempered tempered

    cdef dict with_changes(self, dict given)
    cdef int set_temperature(self, object temperature) except -1


@cython.final
cdef class Lineup:
    cdef readonly Game game
    cdef u64 seats
    cdef list drivers      # without memory: each Playouts gets fresh ones
    cdef const Team* team  # if every seat that plays is compiled; else NULL
    cdef readonly tuple players
    cdef readonly bint compiled, batched
    cdef readonly size_t private_bytes

    cdef const Team* full_team(self) except NULL


cdef int check_stop() except -1
cdef int poll_stop() except -1 nogil
cdef object written_array(object out, str name, int dtype, tuple shape)
cdef object integers(object given, str name, Py_ssize_t count)
cdef object byte_rows(Py_ssize_t count, size_t width)
cdef object aligned_rows(Py_ssize_t count, Py_ssize_t width)
cdef object aligned_copy(object array, object dtype)
cdef void* data_of(object array) noexcept
cdef long long checked_int(str name, object value, long long low, long long high) except -1
cdef u64 read_seed(object seed) except? 0
cdef Node new_node(Node parent)
cdef tuple evaluate_states(Bot bot, object given, object out)
cdef bytes moves_up_to(Node node)
cdef int refuse_choice(const void* pos, int action) except -1 with gil
cpdef int check_turn(View view) except -1


cdef inline long long small_integer(object value) except? -2:
    """An int's value, or -1 for a negative or huge one and for any other type."""
    cdef int overflow = 0
    if type(value) is not int:
        return -1
    return max(PyLong_AsLongLongAndOverflow(value, &overflow), -1)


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
