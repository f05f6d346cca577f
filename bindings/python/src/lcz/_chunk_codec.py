"""What the codecs for numcodecs and Zarr share: their settings, and the options for a chunk."""

import operator
from dataclasses import dataclass, fields
from typing import Any

from ._context import BorrowedContext
from ._hints import array_hints, type_name
from ._options import DEFAULT_LEVEL, PARAMETERS

# Zarr and Dask already code many chunks at once.
THREADS = 1


@dataclass(frozen=True)
class ChunkCodec:
    level: int = DEFAULT_LEVEL
    type: Any = "auto"
    row: int = 0
    gpu_decodable: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "type", type_name(self.type))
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

    def _options(self, dtype: Any, shape: tuple[int, ...]) -> dict[str, Any]:
        """For a chunk in C order. It gives the hints that the settings leave open."""
        return array_hints(dtype, shape, self._configuration())
