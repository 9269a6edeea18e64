# Lets Cython find this bot's .pxd files.
