# Quick checks of arguments. Anything unusual goes to errors.py, which words the message.


cdef long long checked_int(str name, object value, long long low, long long high) except -1:
    cdef long long number = small_integer(value)
    if low <= number <= high:
        return number
    return whole_number(name, value, low, high)


cdef inline bint checked_flag(str name, object value) except -1:
    if value is True or value is False:
        return value
    return flag(name, value)


cdef u64 read_seed(object seed) except? 0:
    if type(seed) is int:
        try:
            return seed
        except OverflowError:
            pass
    return whole_number("seed", seed, 0, MAX_SEED)


cdef inline object read_action(object action):
    if type(action) is int:
        return action
    if not hasattr(action, "__index__") or isinstance(action, str):
        raise TypeError(f"an action must be an integer, not {type(action).__name__}"
                        + ("; game.action(text) reads text" if isinstance(action, str) else ""))
    return int(PyNumber_Index(action))
