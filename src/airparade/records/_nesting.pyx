"""The limit on nesting, compiled because it visits every value of every record."""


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
