# Lets Cython find the race's .pxd file.
