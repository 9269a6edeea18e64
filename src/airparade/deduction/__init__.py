"""Deduction that needs NumPy or big integers; the compiled samplers are in engine/."""
