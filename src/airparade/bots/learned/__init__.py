"""`learned`: the conventions of `expert`, with a network that chooses among the moves."""
