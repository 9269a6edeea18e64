# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# Stops the compiler if a struct is not as the interfaces for outside code take it to be.

from airparade.engine.parade.position cimport Parade
from airparade.engine.rules cimport Move, Rules
from airparade.engine.team cimport CompiledPolicy, Player, Team
from airparade.engine.tower.position cimport Tower


cdef extern from "airparade_layout.h" nogil:
    void AP_ASSERT_LAYOUT(const Rules*, const Parade*, const Tower*)
    void AP_ASSERT_POLICY_LAYOUT(const Move*, const CompiledPolicy*, const Player*, const Team*)


cdef inline void assert_layout() noexcept nogil:
    AP_ASSERT_LAYOUT(<Rules*>NULL, <Parade*>NULL, <Tower*>NULL)
    AP_ASSERT_POLICY_LAYOUT(<Move*>NULL, <CompiledPolicy*>NULL, <Player*>NULL, <Team*>NULL)
