"""Writes whole files: random streams, frames and records around random payloads."""

import struct
from typing import NamedTuple

from decoder.base import SHIFTS, Form
from decoder.from_front import Stream
from decoder.pages import PAGE_SIZE
from decoder.pipelines import decode_payload
from decoder.structures import (
    BASED,
    EXTENDED,
    MAX_SHORT_SIZE,
    PAGES,
    PARTED,
    SECTIONS,
    STORED,
    WITH_ZSTD,
    ZEROS,
    ZSTD,
)
from decoder.verdicts import Refusal
from decoder.xxh3 import xxh3
from decoder.zstd import MAGIC as ZSTD_MAGIC
from dice import Dice
from frame_writer import Frame, base_tail, short_form, skippable
from random_pages import write_pages
from random_sections import SMALLEST_CHUNK, write_extended, write_plain_section, write_sections

Payload = tuple[int, bytes, int]  # pipeline, payload, raw_size


class Generated(NamedTuple):
    file: bytes
    original: bytes


class Damaged(NamedTuple):
    file: bytes
    verdict: str  # the second decoder's
    original: bytes


def generate(
    seed: int, max_size: int, gpu_decodable: bool = False, pipeline: int | None = None
) -> Generated:
    """One chunk of sections or pages has up to max_size bytes. Any others are small."""
    dice = Dice(seed)
    payloads = [_pick_main_payload(dice, max_size, pipeline)]
    for _ in range(dice.choice([0, 0, 1, 2, 5])):
        payloads.append(_pick_small_payload(dice, min(max_size, 2048), gpu_decodable))
    dice.shuffle(payloads)

    file = original = b""
    stream = Stream()
    while payloads or stream.continued:
        if not stream.continued and payloads[0][2] <= MAX_SHORT_SIZE and dice.chance(0.3):
            raw = decode_payload(*payloads[0])
            file += short_form(*payloads.pop(0), xxh3(raw))
            original += raw
            continue
        count = dice.choice([len(payloads), dice.randint(0, len(payloads))])
        held, payloads = payloads[:count], payloads[count:]
        frame = _start_frame(dice, stream, held, gpu_decodable)
        for payload in [*held, None]:
            while dice.chance(0.1):
                frame.add_skippable(*_pick_metadata(dice))
            original += frame.add_chunk(*payload) if payload else b""
        stream.continued = dice.chance(0.6 if payloads else 0.1)
        file += frame.finish(stream.continued)
        while dice.chance(0.1):
            file += skippable(*_pick_metadata(dice))
        if not stream.continued:
            stream = Stream()
    return Generated(file, original)


def generate_based(seed: int, max_size: int, base: bytes) -> Generated:
    """One chunk of differences in any form. The base has at least max_size bytes."""
    dice = Dice(seed)
    inner, payload, raw_size = _pick_main_payload(dice, max_size, None)
    if len(payload) + 16 > raw_size:
        inner, payload = ZEROS, b""
    order, width = dice.choice([*SHIFTS, (0, 1), (0, 2), (0, 4), (0, 8)])
    big_endian, is_float, zigzag = (dice.chance(0.5) for _ in range(3))
    form = Form(width, dice.randrange(width), big_endian, is_float, zigzag, order)
    offset = dice.edgy(0, len(base) - raw_size)
    payload += base_tail(decode_payload(inner, payload, raw_size), offset, form, inner)
    frame = Frame(Stream(), optional_flags=1)
    original = frame.add_chunk(BASED, payload, raw_size, base)
    return Generated(frame.finish(), original)


def generate_damaged(seed: int, max_size: int, pipeline: int | None = None) -> Damaged:
    """One chunk, with a bit flipped before its checks were made. So it may still be good."""
    dice = Dice(seed)
    pipeline, payload, raw_size = _pick_main_payload(dice, max_size, pipeline)
    flipped = bytearray(payload)
    flipped[dice.choice([dice.size, dice.randint])(0, len(payload) - 1)] ^= 1 << dice.randrange(8)
    frame = Frame(Stream(), optional_flags=1)
    try:
        verdict, original = "good", frame.add_chunk(pipeline, bytes(flipped), raw_size)
    except Refusal as refusal:
        verdict, original = refusal.verdict, b""
        frame.add_hashed_chunk(pipeline, bytes(flipped), raw_size, 0)
    return Damaged(frame.finish(), verdict, original)


def _start_frame(dice: Dice, stream: Stream, held: list[Payload], gpu_decodable: bool) -> Frame:
    largest = max((raw_size for _, _, raw_size in held), default=1)
    chunk_log = dice.edgy(max((largest - 1).bit_length(), 12), 21)
    flags = dice.choice([0, dice.getrandbits(7)]) << 1
    if all(pipeline not in WITH_ZSTD for pipeline, _, _ in held):
        flags |= gpu_decodable or dice.chance(0.5)
    return Frame(stream, chunk_log, flags)


def _pick_metadata(dice: Dice) -> tuple[int, bytes]:
    kind = dice.choice([0, 2, 65535, 65536, 2**32 - 1])
    return kind, dice.randbytes(dice.size(0, 100))


def _pick_sections(dice: Dice, max_size: int) -> Payload:
    raw_size = dice.randint(max(max_size // 4, SMALLEST_CHUNK), max_size)
    plain = dice.chance(0.25)
    if plain and dice.chance(0.5):
        raw_size = min(raw_size, dice.edgy(32768, 65536))
    if dice.chance(0.3):
        raw_size = 1 << raw_size.bit_length() - 1
    write = write_plain_section if plain else write_sections
    return SECTIONS, write(dice, raw_size), raw_size


def _pick_extended(dice: Dice, max_size: int) -> Payload:
    raw_size = dice.randint(max(max_size // 4, SMALLEST_CHUNK), max_size)
    if raw_size > 2 * SMALLEST_CHUNK and dice.chance(0.6):
        raw_size -= raw_size % 120  # so that records of many sizes fit
    return EXTENDED, write_extended(dice, raw_size), raw_size


def _pick_pages(dice: Dice, max_size: int) -> Payload:
    raw_size = dice.randint(max(max_size // 4, SMALLEST_CHUNK), max_size)
    if raw_size > PAGE_SIZE and dice.chance(0.5):
        raw_size -= raw_size % PAGE_SIZE
        raw_size = min(raw_size + dice.choice([0, dice.size(1, 64)]), max_size)
    elif dice.chance(0.3):
        raw_size = 1 << raw_size.bit_length() - 1
    return PAGES, write_pages(dice, raw_size), raw_size


MAIN_PAYLOADS = {SECTIONS: _pick_sections, PAGES: _pick_pages, EXTENDED: _pick_extended}


def _pick_main_payload(dice: Dice, max_size: int, pipeline: int | None) -> Payload:
    return MAIN_PAYLOADS[pipeline or dice.choice(list(MAIN_PAYLOADS))](dice, max_size)


def _pick_small_payload(dice: Dice, max_size: int, gpu_decodable: bool) -> Payload:
    pipeline = dice.choice([ZEROS, STORED, SECTIONS, PAGES] + [*WITH_ZSTD] * (not gpu_decodable))
    raw_size = dice.size(1 if pipeline in (ZEROS, STORED) else SMALLEST_CHUNK, max_size)
    if pipeline == ZEROS:
        return ZEROS, b"", raw_size
    if pipeline == STORED:
        return STORED, dice.randbytes(raw_size), raw_size
    if pipeline == PARTED:
        return PARTED, dice.randbytes(1) + _write_zstd(dice, raw_size), raw_size
    write = {ZSTD: _write_zstd, SECTIONS: write_sections, PAGES: write_pages}[pipeline]
    return pipeline, write(dice, raw_size), raw_size


def _write_zstd(dice: Dice, raw_size: int) -> bytes:
    """A frame of one raw block and one run, under any of the frame headers of RFC 8878."""
    single_segment, id_flag = dice.chance(0.5), dice.randint(0, 3)
    size_flag = dice.randint(single_segment, 3)
    frame = ZSTD_MAGIC + bytes([size_flag << 6 | single_segment << 5 | id_flag])
    if not single_segment:
        frame += bytes([dice.edgy(1, 20) << 3 | dice.getrandbits(3)])
    frame += bytes([0, 1, 2, 4][id_flag])
    if size_flag:
        frame += (raw_size - 256 * (size_flag == 1)).to_bytes(2**size_flag, "little")
    literals = dice.randbytes(dice.size(0, raw_size // 2))
    frame += struct.pack("<I", len(literals) << 3)[:3] + literals
    return frame + struct.pack("<I", (raw_size - len(literals)) << 3 | 3)[:3] + dice.randbytes(1)
