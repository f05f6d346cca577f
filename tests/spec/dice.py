"""The random choices that the generator's writers share."""

import random
from collections.abc import Iterable


class Dice(random.Random):
    extended = False  # whether the writers of sections may use what pipeline 6 adds

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def size(self, low: int, high: int) -> int:
        """From low to high, with each order of magnitude as likely as the next."""
        return min(low + int((high - low + 2) ** self.random()) - 1, high)

    def edgy(self, low: int, high: int) -> int:
        """From low to high, and often one of the two."""
        return self.choice([low, high, self.randint(low, high), self.randint(low, high)])

    def word(self, bits: int) -> int:
        """Any number of so many bits, and often one at which arithmetic wraps."""
        if self.chance(0.5):
            return self.getrandbits(bits)
        return (self.choice([0, 1 << bits - 1, 1 << bits // 2]) + self.randint(-1, 1)) % (1 << bits)

    def block(self, data: bytes) -> bytes:
        """Fills the ignored bytes of a block with garbage."""
        return data + self.randbytes(-len(data) % 16)

    def wide_word(self, value: int, width: int) -> bytes:
        """An 8-byte word of which only the low `width` bytes count."""
        return value.to_bytes(width, "little") + self.randbytes(8 - width)

    def bit_string(self, numbers: Iterable[tuple[int, int]], size: int = 0) -> bytes:
        """Packs (value, bits) pairs; garbage fills the last byte, and all up to `size` bytes."""
        bits = [value >> i & 1 for value, count in numbers for i in range(count)]
        bits += self.choices([0, 1], k=max(-len(bits) % 8, 8 * size - len(bits)))
        return bytes(sum(bits[at + i] << i for i in range(8)) for at in range(0, len(bits), 8))
