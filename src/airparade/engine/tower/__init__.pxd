# Tower of Hanabi.
