"""XXH3-64 with seed 0 and the default secret, as the xxHash specification 0.2.0 defines it."""

import struct
from operator import xor

from .arithmetic import little

SECRET = bytes.fromhex(
    "b8fe6c3923a44bbe7c01812cf721ad1cded46de9839097db7240a4a4b7b3671f"
    "cb79e64eccc0e578825ad07dccff7221b8084674f743248ee03590e6813a264c"
    "3c2852bb91c300cb88d0658b1b532ea371644897a20df94e3819ef46a9deacd8"
    "a8fa763fe39c343ff9dcbbc7c70b4f1d8a51e04bcdb45931c89f7ec9d9787364"
    "eac5ac8334d3ebc3c581a0fffa1363eb170ddd51b7f0da49d316552629d4689e"
    "2b16be587d47a1fc8ff8b8d17ad031ce45cb3a8f95160428afd7fbcabb4b407e"
)
P32_1, P32_2, P32_3 = 0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D
P64_1, P64_2, P64_3 = 0x9E3779B185EBCA87, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9
P64_4, P64_5 = 0x85EBCA77C2B2AE63, 0x27D4EB2F165667C5
MX_1, MX_2 = 0x165667919E3779F9, 0x9FB21C651E98DF25
U32, U64 = 2**32 - 1, 2**64 - 1


def xxh3(data: bytes) -> int:
    if len(data) <= 3:
        return _up_to_3(data)
    if len(data) <= 8:
        return _up_to_8(data)
    if len(data) <= 16:
        return _up_to_16(data)
    if len(data) <= 128:
        return _up_to_128(data)
    if len(data) <= 240:
        return _up_to_240(data)
    return _long(data)


def _keys(at: int, count: int) -> tuple[int, ...]:
    return struct.unpack_from(f"<{count}Q", SECRET, at)


def _fold(a: int, b: int) -> int:
    high, low = divmod(a * b, 2**64)
    return high ^ low


def _avalanche(x: int) -> int:
    x &= U64
    x = (x ^ x >> 37) * MX_1 & U64
    return x ^ x >> 32


def _mix(words: tuple[int, ...], secret_at: int) -> int:
    return _fold(*map(xor, words, _keys(secret_at, 2)))


def _mix_at(data: bytes, at: int, secret_at: int) -> int:
    return _mix(struct.unpack_from("<2Q", data, at), secret_at)


def _up_to_3(data: bytes) -> int:
    x: int = xor(*_keys(56, 2))
    if data:
        combined = bytes([data[-1], len(data), data[0], data[len(data) // 2]])
        x = little(combined) ^ little(SECRET[0:4]) ^ little(SECRET[4:8])
    x = (x ^ x >> 33) * P64_2 & U64
    x = (x ^ x >> 29) * P64_3 & U64
    return x ^ x >> 32


def _up_to_8(data: bytes) -> int:
    x: int = little(data[-4:] + data[:4]) ^ xor(*_keys(8, 2))
    x = (x ^ (x << 49 | x >> 15) ^ (x << 24 | x >> 40)) * MX_2 & U64
    x = (x ^ ((x >> 35) + len(data))) * MX_2 & U64
    return x ^ x >> 28


def _up_to_16(data: bytes) -> int:
    low = little(data[:8]) ^ xor(*_keys(24, 2))
    high = little(data[-8:]) ^ xor(*_keys(40, 2))
    return _avalanche(len(data) + little(low.to_bytes(8, "big")) + high + _fold(low, high))


def _up_to_128(data: bytes) -> int:
    total = len(data) * P64_1
    for i in range((len(data) + 31) // 32):
        total += _mix_at(data, 16 * i, 32 * i)
        total += _mix_at(data, len(data) - 16 * i - 16, 32 * i + 16)
    return _avalanche(total)


def _up_to_240(data: bytes) -> int:
    total = _avalanche(len(data) * P64_1 + sum(_mix_at(data, 16 * i, 16 * i) for i in range(8)))
    total += sum(_mix_at(data, 16 * i, 16 * (i - 8) + 3) for i in range(8, len(data) // 16))
    return _avalanche(total + _mix_at(data, len(data) - 16, 119))


def _accumulate(lanes: list[int], stripes: bytes, keys: tuple[int, ...]) -> list[int]:
    words = struct.unpack(f"<{len(stripes) // 8}Q", stripes)
    products = [(x & U32) * (x >> 32) for x in map(xor, words, keys)]
    return [(lanes[i] + sum(products[i::8]) + sum(words[i ^ 1 :: 8])) & U64 for i in range(8)]


def _long(data: bytes) -> int:
    block_keys = tuple(key for stripe in range(16) for key in _keys(8 * stripe, 8))
    scramble_keys = _keys(128, 8)
    lanes = [P32_3, P64_1, P64_2, P64_3, P64_4, P32_2, P64_5, P32_1]
    last_block, last_stripe = (len(data) - 1) // 1024 * 1024, (len(data) - 1) // 64 * 64
    for at in range(0, last_block, 1024):
        lanes = _accumulate(lanes, data[at : at + 1024], block_keys)
        lanes = [(x ^ x >> 47 ^ k) * P32_1 & U64 for x, k in zip(lanes, scramble_keys, strict=True)]
    lanes = _accumulate(lanes, data[last_block:last_stripe], block_keys)
    lanes = _accumulate(lanes, data[-64:], _keys(121, 8))
    merged = sum(_mix((lanes[i], lanes[i + 1]), 11 + 8 * i) for i in range(0, 8, 2))
    return _avalanche(len(data) * P64_1 + merged)
