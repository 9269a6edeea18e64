"""`hat`: hints whose number, in modular arithmetic, tells every other player something."""
