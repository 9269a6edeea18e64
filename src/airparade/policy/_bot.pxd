from airparade._objects.ruleset cimport Ruleset
from airparade._objects.view cimport View
from airparade.engine.policy cimport CompiledPolicy


cdef enum GamesPlayed:
    EITHER_GAME = -1


cdef class Bot:
    cdef CompiledPolicy policy
    cdef int game_kind
    cdef bint plain_only   # it knows no variant, and none of hanab.live's options
    cdef int uniform
    cdef readonly str name

    cdef int check_game(self, Ruleset game) except -1
    cdef bytearray memory_for(self, View view)


cdef int refuse_choice(const void* pos, int action) except -1
cpdef int check_turn(View view) except -1
