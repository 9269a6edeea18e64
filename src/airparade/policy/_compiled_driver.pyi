from typing import final

from airparade.policy._playouts import Driver

@final
class CompiledDriver(Driver): ...
