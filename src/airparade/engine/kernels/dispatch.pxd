# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# Fills the games' function tables. Each build compiles this for its own instruction set.

cimport airparade.engine.kernels.parade_entries as parade_entries
cimport airparade.engine.kernels.tower_entries as tower_entries
from airparade.engine.kernels.table cimport Kernels
from airparade.engine.layout cimport assert_layout
from airparade.engine.rules cimport PARADE, TOWER


cdef inline void fill_both(Kernels* by_kind) noexcept nogil:
    assert_layout()
    parade_entries.fill_kernels(&by_kind[PARADE])
    tower_entries.fill_kernels(&by_kind[TOWER])
