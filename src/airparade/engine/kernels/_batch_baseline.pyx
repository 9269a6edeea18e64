"""A trainer's step, compiled for the oldest processors."""

from cpython.pycapsule cimport PyCapsule_New

from airparade.engine.kernels.batch_table cimport BatchKernels
from airparade.engine.kernels.blocks cimport batch_table

cdef BatchKernels kernels = batch_table()
table = PyCapsule_New(&kernels, "airparade.batch", NULL)
