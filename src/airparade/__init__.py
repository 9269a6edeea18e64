"""A fast engine for Air Parade, Hanabi and Tower of Hanabi. Start with `load`."""

import lazy_loader

# First, since NumPy and the other compiled modules would crash on a processor that is too old.
import airparade.engine.kernels.cpu

# isort: split
import airparade.bots  # noqa: F401
from airparade import _core, _old_paths  # noqa: F401

__version__ = "2.0.0"
_old_paths.keep_pickles_opening()

# __init__.pyi lists the names. Each is imported at first use, which keeps `import airparade` quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
