"""Random games in lanes, compiled for AVX-512. The rest of the engine is the build for AVX2."""

from cpython.pycapsule cimport PyCapsule_GetPointer, PyCapsule_New
from libc.string cimport memcpy

from airparade.engine.kernels.lockstep cimport use_lanes
from airparade.engine.kernels.table cimport Kernels

from importlib import import_module

_v3 = import_module("airparade.engine.kernels._rules_v3")
cdef Kernels by_kind[2]
memcpy(by_kind, PyCapsule_GetPointer(_v3.tables, "airparade.kernels"), sizeof(by_kind))
lanes = use_lanes(by_kind)
tables = PyCapsule_New(by_kind, "airparade.kernels", NULL)
scalar_tables = _v3.scalar_tables
