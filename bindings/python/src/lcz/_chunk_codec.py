"""What the codecs for numcodecs and Zarr share: their settings, and coding one chunk with them."""

import operator
from dataclasses import dataclass, fields
from typing import Any

from ._buffers import compress
from ._context import BorrowedContext
from ._memory import HostData
from ._options import DEFAULT_LEVEL, PARAMETERS

# Zarr and Dask already code many chunks at once.
THREADS = 1


@dataclass(frozen=True)
class ChunkCodec:
    level: int = DEFAULT_LEVEL
    type: str = "auto"
    row: int = 0
    gpu_decodable: bool = False

    def __post_init__(self) -> None:
        # A bad setting must show before it is stored in an array's metadata.
        with BorrowedContext({field.name: getattr(self, field.name) for field in fields(self)}):
            pass

    def _configuration(self) -> dict[str, Any]:
        """The level and the settings that are not at their defaults, as JSON holds them."""
        settings = {
            "type": self.type,
            "row": operator.index(self.row),
            "gpu_decodable": bool(self.gpu_decodable),
        }
        changed = {name: value for name, value in settings.items() if value != PARAMETERS[name][1]}
        return {"level": operator.index(self.level), **changed}

    def _compress(self, chunk: HostData) -> bytes:
        return compress(chunk, threads=THREADS, **self._configuration())
