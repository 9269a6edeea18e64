# The arrays that compiled code writes into.

cdef size_t CACHE_LINE = 64

cdef enum ArraySizes:
    MOST_AXES = 4


cdef bint fits(cnp.ndarray array, int dtype, tuple shape) except -1:
    cdef int axis
    if cnp.PyArray_TYPE(array) != dtype or cnp.PyArray_NDIM(array) != len(shape):
        return False
    for axis in range(len(shape)):
        if cnp.PyArray_DIM(array, axis) != <Py_ssize_t>shape[axis]:
            return False
    return cnp.PyArray_ISCARRAY(array)


cdef object new_array(int dtype, tuple shape):
    cdef cnp.npy_intp lengths[MOST_AXES]
    cdef int axis
    for axis in range(len(shape)):
        lengths[axis] = shape[axis]
    return cnp.PyArray_EMPTY(len(shape), lengths, dtype, 0)


cdef object written_array(object out, str name, int dtype, tuple shape):
    """A new array if `out` is None; else `out`, checked to be safe to write into."""
    if cnp.PyArray_CheckExact(out) and fits(out, dtype, shape):
        return out
    if out is None:
        return new_array(dtype, shape)
    wanted = cnp.PyArray_DescrFromType(dtype)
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


cdef int check_apart(tuple arrays, tuple names) except -1:
    """Refuse contiguous arrays that share a byte."""
    cdef Py_ssize_t one, other
    for one in range(len(arrays)):
        for other in range(one):
            if starts_before_end(arrays[one], arrays[other]) and starts_before_end(
                    arrays[other], arrays[one]):
                raise AirParadeError(f"{names[other]} and {names[one]} overlap in memory")
    return 0


cdef inline bint starts_before_end(cnp.ndarray one, cnp.ndarray other) noexcept:
    return cnp.PyArray_BYTES(one) < cnp.PyArray_BYTES(other) + cnp.PyArray_NBYTES(other)


cdef object integers(object given, str name, Py_ssize_t count):
    """A contiguous int64 array with an entry for each of `count` games, or any number if -1."""
    array = np.asarray(given)
    if array.dtype.kind not in "iu" and array.size:
        raise TypeError(f"{name} must be integers, not {array.dtype}")
    if array.ndim != 1 or (count >= 0 and len(array) != count):
        raise AirParadeError(
            f"{name} must have shape ({'n' if count < 0 else count},), not {array.shape}")
    if array.dtype.kind == "u" and array.itemsize == 8:
        array = np.minimum(array, np.uint64(INT64_MAX))    # it would wrap round to a negative
    return cnp.PyArray_FROM_OTF(
        array, cnp.NPY_INT64, cnp.NPY_ARRAY_IN_ARRAY | cnp.NPY_ARRAY_FORCECAST)


cdef object flags(object given, str name, Py_ssize_t count):
    """A contiguous bool array with an entry for each of `count` games."""
    array = np.asarray(given, order="C")
    if array.dtype != np.bool_ and array.size:
        raise TypeError(f"{name} must be booleans, not {array.dtype}")
    if array.shape != (count,):
        raise AirParadeError(f"{name} must have shape ({count},), not {array.shape}")
    return array


cdef object byte_rows(Py_ssize_t count, size_t width):
    """Room for `count` structs."""
    cdef cnp.npy_intp shape[2]
    shape[0], shape[1] = count, width
    return cnp.PyArray_EMPTY(2, shape, cnp.NPY_UINT8, 0)


cdef object aligned_rows(Py_ssize_t count, Py_ssize_t width):
    """Zeros that start at a cache line, so that no row lies in more lines than it must."""
    block = np.zeros(count * width + CACHE_LINE, np.uint8)
    start = -<size_t>data_of(block) % CACHE_LINE
    return block[start:start + count * width].reshape(count, width)


cdef object aligned_copy(object array, object dtype):
    copy = aligned_rows(1, array.size * np.dtype(dtype).itemsize).view(dtype).reshape(array.shape)
    copy[...] = array
    return copy


cdef void* data_of(object array) noexcept:
    return cnp.PyArray_DATA(<cnp.ndarray>array)
