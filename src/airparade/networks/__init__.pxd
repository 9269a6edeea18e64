# Lets Cython find the network's .pxd file.
