/* Whole series with rANS and its tables, read back by a plain decoder of one symbol at a time. */
#include "tests/codec/stages/case.h"

typedef struct {
    uint32_t at;
    lcz_series_header header;
    lcz_entropy_header entropy;
    uint32_t frequencies[LCZ_MAX_TABLES][256];
    uint8_t grades[COUNT_OF(call.grades)];
    uint8_t bits[COUNT_OF(call.grades)];
    uint8_t symbols[STAGE_MAX_COUNT];
    uint8_t low[STAGE_PAYLOAD_BYTES];
    const uint8_t *escapes;
    uint32_t last_tile_at;
} plain_series;

static plain_series series;

static const uint8_t *take(uint32_t size) {
    const uint8_t *block = call.payload + series.at;
    series.at += lcz_padded_size(size);
    CHECK_LE(series.at, call.payload_size);
    return block;
}

static uint64_t read_number(const uint8_t *at, uint32_t size) {
    uint64_t x = 0;
    memcpy(&x, at, size);
    return x;
}

static uint32_t read_bit(const uint8_t *bytes, uint32_t place) {
    return bytes[place / 8] >> place % 8 & 1;
}

static void read_grades(uint32_t groups) {
    const uint32_t bits = series.header.grade_bits;
    const uint8_t *block = take((groups + 7) / 8 * bits);
    for (uint32_t group = 0; group < groups; group++) {
        uint32_t grade = series.header.grade_base;
        for (uint32_t bit = 0; bit < bits; bit++)
            grade += read_bit(block, group * bits + bit) << bit;
        series.grades[group] = (uint8_t)grade;
        series.bits[group] = (uint8_t)grade_low_bits(grade, series.header.tables);
    }
}

static void read_tables(void) {
    const uint8_t *codes = call.payload + series.at;
    uint32_t size = 0;
    memset(series.frequencies, 0, sizeof series.frequencies);
    for (uint32_t table = 0; table < series.header.tables; table++) {
        uint32_t *frequencies = series.frequencies[table];
        uint32_t left = 1U << series.entropy.precision;
        for (uint32_t symbol = 0; symbol <= series.entropy.last_symbol[table]; symbol++) {
            const uint32_t code = codes[size++];
            frequencies[symbol] = code < 64 ? code : (32 + code % 32) << (code / 32 - 1);
            CHECK_LE(frequencies[symbol] + 1, left);
            left -= frequencies[symbol];
        }
        CHECK_EQ(frequencies[series.entropy.leader[table]], 0);
        frequencies[series.entropy.leader[table]] = left;
    }
    series.escapes = take(size + series.entropy.escape_bytes) + size;
}

static void read_tile(const uint8_t *next, const uint8_t *end, uint32_t first, uint32_t last,
                      uint8_t *seeds) {
    const uint32_t slots = 1U << series.entropy.precision;
    uint64_t states[32];
    series.last_tile_at = (uint32_t)(next - call.payload);
    for (uint32_t lane = 0; lane < 32; lane++)
        states[lane] = read_number(next + 2 * lane, 2) | read_number(next + 64 + 2 * lane, 2) << 16;
    next += 128;
    for (uint32_t i = 32 * first; i < 32 * last; i++) {
        const uint32_t *frequencies =
            series.frequencies[grade_table(series.grades[i / 32], series.header.tables)];
        uint64_t *state = &states[i % 32];
        uint64_t place = *state % slots;
        uint32_t symbol = 0;
        while (place >= frequencies[symbol])
            place -= frequencies[symbol++];
        series.symbols[i] = (uint8_t)symbol;
        *state = *state / slots * frequencies[symbol] + place;
        if (*state < LCZ_RANS_LOW) {
            *state = *state << 16 | read_number(next, 2);
            next += 2;
        }
    }
    CHECK(next == end);
    for (uint32_t lane = 0; lane < 32; lane++) {
        CHECK_EQ(states[lane] >> 16, 1);
        memcpy(seeds + 2 * lane, &states[lane], 2);
    }
}

static void read_symbols(uint32_t groups, uint32_t low_size) {
    const uint32_t log = series.entropy.tile_log;
    const uint32_t tiles = tile_count(groups, log);
    const uint32_t seed_at = seed_offset(low_size, tiles);
    memcpy(series.low, take(seed_at), seed_at);
    read_tables();
    const uint8_t *starts = take(4 * (tiles + 1));
    const uint8_t *block = take((uint32_t)read_number(starts + 4 * tiles, 4));
    for (uint32_t tile = 0; tile < tiles; tile++)
        read_tile(block + read_number(starts + 4 * tile, 4),
                  block + read_number(starts + 4 * tile + 4, 4) / 16 * 16, tile << log,
                  min_u32((tile + 1) << log, groups), series.low + seed_at + tile * LCZ_SEED_BYTES);
}

static uint64_t read_high_part(uint32_t index) {
    const uint32_t symbol = series.symbols[index];
    if (symbol <= series.entropy.last_plain)
        return symbol;
    const uint32_t size = symbol - series.entropy.last_plain;
    series.escapes += size;
    return read_number(series.escapes - size, size);
}

/* Leaves the residuals in `expected`. */
static void read_residuals(uint32_t count) {
    const uint32_t groups = group_count(count);
    series.entropy = (lcz_entropy_header){0};
    if (series.header.tables)
        memcpy(&series.entropy, take(sizeof series.entropy), sizeof series.entropy);
    read_grades(groups);
    lcz_low_layout pieces = first_pieces(series.bits, groups);
    if (series.header.tables)
        read_symbols(groups, pieces.end);
    else
        memcpy(series.low, take(pieces.end), pieces.end);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t bits = series.bits[i / 32];
        uint64_t x = series.header.tables ? read_high_part(i) << bits : 0;
        for (uint32_t bit = 0; bit < bits; bit++)
            x |= (uint64_t)read_bit(series.low, low_bit_place(&pieces, bits, i % 32, bit)) << bit;
        expected[i] = wrap((series.header.zigzag ? from_zigzag(wrap(x)) : x) + series.header.bias);
        if (i % 32 == 31)
            skip_pieces(&pieces, bits);
    }
}

static void read_series(void) {
    uint32_t kept = call.with.count - call.with.masked;
    series.at = 0;
    memcpy(&series.header, take(sizeof series.header), sizeof series.header);
    if (kept)
        read_residuals(kept);
    CHECK_EQ(series.at, call.payload_size);
    for (uint32_t i = call.with.count; i-- > 0;)
        expected[i] = is_masked(i) ? 0 : expected[--kept];
    for (uint32_t step = LCZ_MAX_LAGS; step-- > 0;) {
        const uint32_t lag = series.header.lags[step];
        for (uint32_t i = lag; lag && i < call.with.count; i++)
            expected[i] = step && is_masked(i) ? 0 : wrap(expected[i] + expected[i - lag]);
    }
}

static void check_series(uint32_t predictors) {
    call.with.series = (lcz_series_plan){
        .stride = 1, .rows = {360}, .predictors = predictors, .other_scale = random_bits(2) == 0};
    run(STAGE_HOLD);
    CHECK(run(STAGE_ENCODE_SERIES));
    read_series();
    for (uint32_t i = 0; i < call.with.count; i++)
        CHECK_EQ(is_masked(i) ? original[i] : expected[i], original[i]);
    CHECK(run(STAGE_DECODE_SERIES));
    check_elements(expected, call.with.count);
}

static void a_plain_decoder_reads_every_shape_of_series(void) {
    static const char *const kinds[] = {"smooth", "grid", "outliers", "sparse", "weights", "runs"};
    static const uint32_t counts[] = {40, 767, 800, 4097, 8200, STAGE_MAX_COUNT};
    EACH_WIDTH (width, 1) {
        uint32_t tables_seen = 0;
        uint32_t escape_bytes = 0;
        for (uint32_t i = 0; i < COUNT_OF(kinds) * COUNT_OF(counts) * 3; i++) {
            start_case(width, counts[i / 3 % COUNT_OF(counts)], i);
            call.with.lag = 1;
            fill_from(kinds[i / 3 / COUNT_OF(counts)]);
            fill_mask(i % 3 == 2 ? (mask_shape)(MASK_ALL + random_bits(2)) : MASK_NONE);
            check_series(i % 3 == 1 ? 1 : TEAM_MAX_PREDICTORS);
            tables_seen |= 1U << series.header.tables;
            escape_bytes += series.entropy.escape_bytes;
        }
        CHECK_EQ(tables_seen, 1 << 0 | 1 << 1 | 1 << LCZ_MAX_TABLES);
        CHECK(escape_bytes > 0);
    }
}

static void encode_bytes(void) {
    keep_elements();
    call.with.series = (lcz_series_plan){.stride = 1, .predictors = 1};
    CHECK(run(STAGE_ENCODE_SERIES));
    read_series();
    CHECK_BYTES(expected, original, call.with.count * sizeof *expected);
    CHECK(run(STAGE_DECODE_SERIES));
    check_elements(original, call.with.count);
}

/* Symbol n has probability 2^-(n + 1), which makes two bits a symbol. */
static void rans_comes_close_to_the_entropy(void) {
    start_case(1, STAGE_MAX_COUNT, 0);
    for (uint32_t i = 0; i < call.with.count; i++)
        call.elements[i] = trailing_zeros64(random_bits(64));
    encode_bytes();
    CHECK_LE(call.payload_size, call.with.count / 4 * 102 / 100 + 400);
}

/* The rare symbols need more slots than their share, and a lone symbol takes all. */
static void tables_hold_one_symbol_or_many_rare_ones(void) {
    for (uint32_t rare = 0; rare < 256; rare += 51) {
        for (uint32_t count = 800; count < STAGE_MAX_COUNT; count *= 4) {
            start_case(1, count, rare);
            for (uint32_t i = 0; i < count; i++)
                call.elements[i] = i <= rare ? i : rare ? random_bits(rare % 4) : 0;
            encode_bytes();
        }
    }
}

static void a_state_out_of_range_is_refused(void) {
    EACH_WIDTH (width, 1) {
        start_case(width, 9000, 0);
        fill_from("smooth");
        call.with.series = (lcz_series_plan){.stride = 1, .predictors = 2};
        CHECK(run(STAGE_ENCODE_SERIES));
        read_series();
        call.payload[series.last_tile_at + 2 * LCZ_GROUP + 1] ^= 0x80;
        CHECK(!run(STAGE_DECODE_SERIES));
    }
}

void test_whole_series(void) {
    RUN_TEST(a_plain_decoder_reads_every_shape_of_series);
    RUN_TEST(rans_comes_close_to_the_entropy);
    RUN_TEST(tables_hold_one_symbol_or_many_rare_ones);
    RUN_TEST(a_state_out_of_range_is_refused);
}
