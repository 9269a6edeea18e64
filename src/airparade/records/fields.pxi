# Checks on a record's JSON: its fields and its depth. Every record passes here.

MAX_NAME = 100
cdef dict KINDS = {
    dict: "an object", list: "a list", str: "text", int: "a whole number", bool: "true or false",
}


cdef object in_any_case(dict data, str name):
    for key in data:
        if len(key) == len(name) and key.lower() == name.lower():
            return data[key]


def field(dict data not None, str name not None, kind, default=None):
    """A field of this kind. Only one with a default may be missing or null."""
    value = data.get(name)
    if value is None:
        value = in_any_case(data, name)
    if type(value) is kind:
        return value
    if value is None:
        if default is None:
            raise DamagedData(f"the field {name!r} is missing")
        return default
    if kind is int and isinstance(value, float) and value.is_integer():
        return int(value)
    raise DamagedData(f"the field {name!r} must be {KINDS[kind]}, not {quoted(value)}")


def checked_names(names, int players):
    if isinstance(names, str) or len(names) != players:
        raise DamagedData(f"{players} players need a list of {players} names")
    for name in names:
        if not isinstance(name, str) or len(name) > MAX_NAME:
            raise DamagedData(
                f"a name must be text of at most {MAX_NAME} characters, not {quoted(name)}")
    return tuple(names)


cpdef bint nested_deeper(object value, int levels) except -1:
    """Whether parsed JSON has more than so many levels of lists and objects."""
    if levels <= 0 or levels > 1000:
        return type(value) is list or type(value) is dict
    if type(value) is list:
        for item in <list>value:
            if (type(item) is list or type(item) is dict) and nested_deeper(item, levels - 1):
                return True
    elif type(value) is dict:
        for item in (<dict>value).values():
            if (type(item) is list or type(item) is dict) and nested_deeper(item, levels - 1):
                return True
    return False
