"""The blocks of a swept series, and the residuals that they hold."""

from .arithmetic import ceil_div, little, ones, undo_zigzag
from .cursor import Cursor
from .features import note
from .symbols import decode_symbol, make_table, read_states
from .verdicts import require
from .walk import Cell, Sweep

TABLES, PRECISION = 16, 11


def read_sweep(payload: Cursor, masked: list[int], width: int, bias: int | None) -> list[int]:
    """Gives the elements before the lags. `bias` is None if there are lags."""
    n, bits = len(masked), 8 * width
    plain_bytes, words, columns, skew, plane = payload.numbers("IIHHH")
    channels, tap_count, set_log, rate, first_grade, zero = payload.block(6)
    require(64 <= words <= n + 64, "a sweep has 64 to n + 64 words")
    require(1 <= columns <= n // 4, "a sweep has 1 to n / 4 columns")
    require(1 <= channels <= 64, "a sweep has 1 to 64 channels")
    require(skew % channels == 0 and skew != channels, "skew is a multiple of C, but not C")
    require(skew <= columns // 4, "skew is at most R / 4")
    require(skew != 0 or plane == 0, "a plane needs a skew")
    require(tap_count <= 48, "a sweep has at most 48 taps")
    require(set_log == 0 or 5 <= set_log <= 21, "set_log is 0, or 5 to 21")
    require(first_grade <= 2 * bits + 10, "first_grade is at most 2 B + 10")
    require(zero == 0, "byte 19 of a sweep header is 0")

    rows = ceil_div(n, columns)
    sets = ceil_div(rows, 2**set_log)
    taps = [payload.numbers("HhHh") for _ in range(tap_count)]
    payload.end_block()
    weights = payload.numbers(f"{channels * tap_count * sets}h")
    payload.end_block()
    note(swept_width=width, channels=channels, taps=tap_count, set_log=set_log, rate=rate)
    note(skew=skew > 0, plane=plane > 0, several_sets=sets > 1, several_bands=rows > 32)
    note(short_last_row=n % columns > 0, sweep_with_lags=bias is None, sweep_with_mask=any(masked))

    residuals = _Residuals(payload, plain_bytes, words, bits)
    sweep = Sweep(bits, columns, skew, plane, channels, set_log, rate, first_grade, taps, weights)
    elements = sweep.walk(masked, bias, residuals.read)
    residuals.finish()
    return elements


def plain_bits_of(symbol: int, k: int, bits: int) -> tuple[int, int]:
    """Gives m, and the z that a p of 0 makes."""
    if symbol < 32:
        return k, symbol << k
    if symbol < 63:
        m = min(k + symbol - 27, bits)
        return m, 1 << m
    return bits, 0


class _Residuals:
    def __init__(self, payload: Cursor, plain_bytes: int, words: int, bits: int) -> None:
        self.bits = bits
        self.plain = payload.block(plain_bytes)
        self.taken = 0
        last_symbols, leaders = payload.take(TABLES), payload.take(TABLES)
        pairs = list(zip(last_symbols, leaders, strict=True))
        require(max(last_symbols) < 64, "a symbol of a sweep is below 64")
        require(all(leader <= last for last, leader in pairs), "a leader is in its table")
        self.tables = [make_table(payload.take(y + 1), leader, PRECISION) for y, leader in pairs]
        payload.end_block()
        self.words = Cursor(payload.block(2 * words), "words")
        self.states = read_states(self.words)

    def read(self, cell: Cell) -> int:
        """Steps 6 and 7. Gives d."""
        symbol = decode_symbol(self.states, cell.lane, self.tables[cell.table], self.words)
        m, z = plain_bits_of(symbol, cell.k, self.bits)
        require(self.taken + m <= 8 * len(self.plain), "the plain bits lie within their block")
        first, skipped = divmod(self.taken, 8)
        z += little(self.plain[first : first + 9]) >> skipped & ones(m)
        self.taken += m
        note(sweep_table=cell.table, sweep_symbol=symbol, sweep_k=cell.k)
        return undo_zigzag(z & ones(self.bits))

    def finish(self) -> None:
        require(self.words.left == 0, "a sweep's words are used up")
        require(set(self.states) == {2**15}, "a last state of a sweep is 2^15")
        require(ceil_div(self.taken, 8) == len(self.plain), "a sweep's plain bits are used up")
