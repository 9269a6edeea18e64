cimport cython
from libc.stdint cimport int32_t

from airparade._objects.rng cimport Rng
from airparade._objects.ruleset cimport Ruleset
from airparade.engine.bits cimport u8, u64
from airparade.engine.chances cimport write_shares
from airparade.engine.rng cimport Random
from airparade.engine.rules cimport MAX_SEATS, Move, Rules, Turn
from airparade.engine.sets cimport ActionMask


cdef class Playouts


# For each game, the chances of `width` actions from `first` on.
cdef struct Question:
    int first, width
    int trials         # how often a random policy that gives no chances is asked
    double* chances    # [game, width]


cdef class Driver:
    cdef Ruleset game
    cdef object policy
    cdef u64 seats             # a bit for each seat that it plays
    cdef object memory         # an array with a row for each game, or None
    cdef bint remembers        # it must be shown the moves of a game that it takes over
    cdef bint needs_history    # it hands out View objects
    cdef bint wants_batches    # it is best asked about all the games at once
    cdef size_t private_bytes  # about what it remembers of one game, besides public facts

    cdef Driver fresh(self)
    cdef int start(self, Playouts games) except -1
    cdef int adopt(self, object memory) except -1
    cdef int games_replaced(self) except -1
    cdef int choose(self, Playouts games, Py_ssize_t start, Py_ssize_t stop) except -1
    cdef int weigh(self, Playouts games, const Question* asked) except -1
    cdef int before_move(self, Playouts games) except -1
    cdef int observe(self, Playouts games, Py_ssize_t start, Py_ssize_t stop) except -1
    cdef bint recall_alone(self, Playouts games, list histories) except -1
    cdef bint play_alone(self, Playouts games, long long most) except -1
    cdef object roll_out_alone(self, Playouts games)


@cython.final
cdef class Playouts:
    cdef Ruleset game
    cdef const Rules* rules
    cdef Py_ssize_t size
    cdef list drivers
    cdef list histories    # each game's newest Node, or None if nobody needs them
    cdef Rng rng           # what a Python policy is handed; it is loaded with the game's stream
    # Each pointer has an entry for each game, and each array owns the one below it.
    cdef object block
    cdef char* positions
    cdef object stream_array
    cdef Random* streams
    cdef readonly object alive
    cdef u8* active        # 0 for a game that is left alone
    cdef object action_array
    cdef u8* actions       # NO_ACTION for a game that makes no move this turn
    cdef object move_array
    cdef Move* moves       # what those actions did
    cdef object turn_array
    cdef int32_t* turns    # the moves made here

    cdef int recall(self, list histories) except -1
    cdef object rewind(self, list histories)
    cdef int make_moves(self, Py_ssize_t start, Py_ssize_t stop) except -1
    cdef int show_moves(self, Py_ssize_t start, Py_ssize_t stop) except -1
    cdef bint choose_in(self, Py_ssize_t start, Py_ssize_t stop) except -1
    cdef int set_actions(self, object actions) except -1
    cdef object weigh(self, int first, int width, int trials)


cdef enum Horizon:
    TO_THE_END = 1 << 30   # more moves than any game has


cdef Playouts new_playouts(Ruleset game, list drivers, object block, list histories,
                           object streams, object memories, bint keep_history)


cdef inline Turn* position_in(Playouts games, Py_ssize_t index) noexcept nogil:
    return <Turn*>(games.positions + index * games.rules.position_size)


cdef inline int mover_in(Playouts games, Py_ssize_t index) noexcept nogil:
    """MAX_SEATS, which no driver plays, if the game is over or left alone."""
    cdef const Turn* turn = position_in(games, index)
    return turn.player if games.active[index] and not turn.end else <int>MAX_SEATS


cdef inline ActionMask legal_in(Playouts games, Py_ssize_t index) noexcept nogil:
    return games.rules.call.legal_mask(games.rules, position_in(games, index))


cdef inline void answer(const Question* asked, Playouts games, Py_ssize_t index,
                        const double* weights, double total) noexcept nogil:
    """One game's chances, from a weight for each action and the total of the legal ones."""
    write_shares(weights + asked.first, legal_in(games, index) >> asked.first, total, asked.width,
                 asked.chances + index * asked.width)
