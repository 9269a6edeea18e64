"""The engine, compiled for AVX2 and BMI2. It is imported only where the processor has them."""

from cpython.pycapsule cimport PyCapsule_New

from airparade.engine.kernels.dispatch cimport fill_both
from airparade.engine.kernels.lockstep cimport use_lanes
from airparade.engine.kernels.observing cimport observe_in_lanes
from airparade.engine.kernels.table cimport Kernels

cdef Kernels by_kind[2]
cdef Kernels without_lanes[2]
fill_both(by_kind)
fill_both(without_lanes)
lanes = use_lanes(by_kind)
observe_in_lanes(by_kind)
tables = PyCapsule_New(by_kind, "airparade.kernels", NULL)
scalar_tables = PyCapsule_New(without_lanes, "airparade.kernels", NULL)
