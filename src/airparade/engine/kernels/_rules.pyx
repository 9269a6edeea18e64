"""The games' function tables. The build makes a module of this for each instruction set."""

from cpython.pycapsule cimport PyCapsule_New

cimport airparade.engine.kernels.parade_entries as parade_entries
cimport airparade.engine.kernels.tower_entries as tower_entries
from airparade.engine.kernels.lockstep cimport use_lanes
from airparade.engine.kernels.observing cimport observe_in_lanes
from airparade.engine.kernels.table cimport Kernels
from airparade.engine.layout cimport assert_layout
from airparade.engine.rules cimport PARADE, TOWER

cdef Kernels by_kind[2]
cdef Kernels without_lanes[2]
assert_layout()
parade_entries.fill_kernels(&by_kind[PARADE])
tower_entries.fill_kernels(&by_kind[TOWER])
without_lanes = by_kind
lanes = use_lanes(by_kind)
observe_in_lanes(by_kind)
tables = PyCapsule_New(by_kind, "airparade.kernels", NULL)
scalar_tables = PyCapsule_New(without_lanes, "airparade.kernels", NULL)
