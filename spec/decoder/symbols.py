"""The high parts of residuals: rANS tables, tiles and escapes."""

import struct
from typing import NamedTuple

from .arithmetic import ceil_div, little, pad
from .cursor import Cursor
from .features import note
from .verdicts import require

Table = list[tuple[int, int, int]]  # for each slot: its owner, and that one's frequency and start


class EntropyHeader(NamedTuple):
    escape_bytes: int
    precision: int  # P
    tile_log: int
    last_plain: int
    last_symbols: tuple[int, ...]  # one for each table
    leaders: tuple[int, ...]

    def tiles(self, groups: int) -> int:
        return ceil_div(groups, 2**self.tile_log)

    def stored_low_bytes(self, total: int, groups: int) -> int:
        """S: how many of the low bits' bytes are not seeds."""
        return pad(max(total - 64 * self.tiles(groups), 0), 32)


def read_entropy_header(payload: Cursor, tables: int, width: int) -> EntropyHeader:
    escape_bytes, precision, tile_log, last_plain, zero = payload.numbers("IBBBB")
    last, leaders = payload.numbers("4B")[:tables], payload.numbers("4B")[:tables]
    require(escape_bytes <= 2**21, "escape_bytes is at most 2^21")
    require(8 <= precision <= 12, "P is from 8 to 12")
    require(tables * 2**precision <= 8192, "the tables have at most 8192 slots")
    require(6 <= tile_log <= 16, "tile_log is from 6 to 16")
    require(zero == 0, "byte 7 of an entropy header is 0")
    require(max(last) <= last_plain + width, "an escape has at most W bytes")
    require(all(leaders[t] <= last[t] for t in range(tables)), "a leader is in its table")
    note(precision=precision, tile_log=tile_log)
    return EntropyHeader(escape_bytes, precision, tile_log, last_plain, last, leaders)


def frequency_of(code: int) -> int:
    return code if code < 64 else (32 + code % 32) << (code // 32 - 1)


def read_symbols(
    payload: Cursor, header: EntropyHeader, table_of_group: list[int]
) -> tuple[list[int], bytes]:
    """Reads the codes, starts and tiles. Gives `high` of each residual, and the seeds."""
    tables = [
        make_table(payload.take(last + 1), leader, header.precision)
        for last, leader in zip(header.last_symbols, header.leaders, strict=True)
    ]
    escapes = Cursor(payload.block(header.escape_bytes), "escapes")
    symbols: list[int] = []
    seeds = b""
    for j, tile in enumerate(_read_tiles(payload, header.tiles(len(table_of_group)))):
        groups = table_of_group[j << header.tile_log : (j + 1) << header.tile_log]
        seeds += _decode_tile(tile, [tables[t] for t in groups], symbols)

    plain = header.last_plain
    highs = [s if s <= plain else little(escapes.take(s - plain)) for s in symbols]
    require(escapes.left == 0, "the escapes are used up")
    for symbol in set(symbols):
        note(escape_size=max(symbol - plain, 0))
    return highs, seeds


def make_table(codes: bytes, leader: int, precision: int) -> Table:
    frequencies = [frequency_of(code) for code in codes]
    frequencies[leader] = 2**precision - (sum(frequencies) - frequencies[leader])
    require(frequencies[leader] >= 1, "a leader's frequency is at least 1")
    note(symbol_owns_all_slots=2**precision in frequencies, symbol_owns_no_slot=0 in frequencies)
    slots: Table = []
    for symbol, frequency in enumerate(frequencies):
        slots += [(symbol, frequency, len(slots))] * frequency
    return slots


def _read_tiles(payload: Cursor, count: int) -> list[Cursor]:
    o = payload.numbers(f"{count + 1}I")
    payload.end_block()
    require(o[count] % 16 == 0, "the tiles' block is a multiple of 16 bytes long")
    block = payload.block(o[count])
    note(several_tiles=count > 1, unused_block_before_tiles=o[0] >= 16)
    tiles = []
    for j in range(count):
        start, end = o[j], o[j + 1] // 16 * 16
        require(start % 2 == 0, "a tile starts at an even offset")
        require(end <= len(block), "a tile lies within its block")
        require(end - start >= 128, "a tile has at least 128 bytes")
        tiles.append(Cursor(block[start:end], "tile"))
    return tiles


def read_states(words: Cursor) -> list[int]:
    halves = words.numbers("64H")
    states = [halves[i] + (halves[32 + i] << 16) for i in range(32)]
    require(max(states) < 2**31, "a state is below 2^31")
    note(first_state_below_2_15=min(states) < 2**15)
    return states


def decode_symbol(states: list[int], i: int, table: Table, words: Cursor) -> int:
    """One step of state i."""
    rest, slot = divmod(states[i], len(table))
    symbol, frequency, start = table[slot]
    state = frequency * rest + slot - start
    states[i] = (state << 16) + little(words.take(2)) if state < 2**15 else state
    return symbol


def _decode_tile(tile: Cursor, tables: list[Table], symbols: list[int]) -> bytes:
    """Appends a group of symbols for each table. Gives the tile's seeds."""
    states = read_states(tile)
    symbols += [decode_symbol(states, i, table, tile) for table in tables for i in range(32)]
    require(tile.left == 0, "a tile's words are used up")
    require(all(state >> 16 == 1 for state in states), "a last state is from 2^16 to 2^17 - 1")
    return struct.pack("<32H", *(state % 2**16 for state in states))
