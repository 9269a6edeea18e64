# The rules, as inline nogil functions. Nothing here touches a Python object or checks its input.
