suited: dict[str, bool]
has_slow_pdep: bool
