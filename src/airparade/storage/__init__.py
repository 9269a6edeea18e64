"""How things are stored: atomic files, archives of arrays, bytes, and pickles."""
