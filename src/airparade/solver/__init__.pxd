# The solver's searches.
