cdef object written_array(object out, str name, int dtype, tuple shape)
cdef int check_apart(tuple arrays, tuple names) except -1
cdef object integers(object given, str name, Py_ssize_t count)
cdef object byte_rows(Py_ssize_t count, size_t width)
cdef object aligned_rows(Py_ssize_t count, Py_ssize_t width)
cdef object aligned_copy(object array, object dtype)
cdef void* data_of(object array) noexcept
