# Lets Cython find the bots' .pxd files.
