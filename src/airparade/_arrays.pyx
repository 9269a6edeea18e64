"""The arrays that compiled code writes into."""

cimport numpy as cnp

import numpy as np

from airparade.errors import AirParadeError

cnp.import_array()


cdef object written_array(object out, str name, int dtype, tuple shape):
    """A new array if `out` is None; else `out`, checked to be safe to write into."""
    wanted = cnp.PyArray_DescrFromType(dtype)
    if out is None:
        return np.empty(shape, wanted)
    if not cnp.PyArray_Check(out):
        raise TypeError(f"{name} must be a NumPy array, not {type(out).__name__}")
    plain = np.asarray(out)     # a subclass could misreport its shape
    if plain.dtype != wanted:
        raise AirParadeError(f"{name} must have dtype {wanted}, not {plain.dtype}")
    if plain.shape != shape:
        raise AirParadeError(f"{name} must have shape {shape}, not {plain.shape}")
    if not cnp.PyArray_ISWRITEABLE(plain):
        raise AirParadeError(f"{name} is read-only")
    if not cnp.PyArray_ISCARRAY(plain):
        raise AirParadeError(f"{name} must be C-contiguous and aligned")
    return out
