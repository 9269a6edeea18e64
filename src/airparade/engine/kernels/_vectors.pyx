"""A trainer's step, and the layers of networks. It is built for each instruction set."""

from cpython.pycapsule cimport PyCapsule_New

from airparade.engine.kernels.batch_table cimport BatchKernels
from airparade.engine.kernels.blocks cimport batch_kernels
from airparade.engine.layer_table cimport Layers
from airparade.engine.layers cimport add_rows, add_short_rows, dense, softmax_weights, widen
from airparade.engine.sparse_layers cimport forward_in_integers

cdef BatchKernels batch = batch_kernels()
cdef Layers layers = Layers(
    add_rows, add_short_rows, widen, dense, softmax_weights, forward_in_integers)
batch_table = PyCapsule_New(&batch, "airparade.batch", NULL)
layer_table = PyCapsule_New(&layers, "airparade.layers", NULL)
