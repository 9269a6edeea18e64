"""A user's network in the core, and the files that weights are kept in."""
