# Lets Cython find the solvers' .pxd files.
