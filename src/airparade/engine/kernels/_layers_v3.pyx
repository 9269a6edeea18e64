"""The layers of networks, compiled for AVX2 and FMA."""

from cpython.pycapsule cimport PyCapsule_New

from airparade.engine.kernels.layer_entries cimport layer_table
from airparade.engine.layer_table cimport Layers

cdef Layers layers = layer_table()
table = PyCapsule_New(&layers, "airparade.layers", NULL)
