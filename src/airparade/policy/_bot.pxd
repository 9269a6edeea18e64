from airparade._objects.chain cimport Node
from airparade._objects.ruleset cimport Ruleset
from airparade._objects.view cimport View
from airparade.engine.policy cimport CompiledPolicy, Player, Team, Uniformity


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
    cdef bint knows(self, Ruleset game) except -1
    cdef int check_game(self, Ruleset game) except -1
    cdef bytearray memory_for(self, View view)


cdef int refuse_choice(const void* pos, int action) except -1 with gil
cdef int recall_games(const Team* team, char* memory, const void* positions, Py_ssize_t count,
                      Node history) except -1
cpdef int check_turn(View view) except -1
