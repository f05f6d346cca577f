/* What an encoder chose, in words that a test can ask for. */
#include "tests/codec/descriptions.h"

#include "codec/pages/cursor.h"
#include "tests/support/check.h"

static const char *bitmap_form(page_cursor *in) {
    static const char *const forms[BITMAP_FORMS] = {"; raw bitmap", "; set bits listed",
                                                    "; clear bits listed", "; changes listed"};
    lcz_page_bitmap bitmap;
    page_read(in, &bitmap, sizeof bitmap);
    CHECK(bitmap_valid(bitmap));
    return forms[bitmap.form];
}

/* For a field whose only series is its main one. */
static const char *rice_form(page_cursor *in, lcz_page_field field) {
    lcz_ranking ranking;
    (void)page_read_map_constants(in, field);
    if (map_is_ranked(field.map))
        (void)page_read_ranking(in, field, &ranking);
    else
        (void)page_read_predictor(in, field.width);
    const lcz_page_series series = series_of_word(page_read_word(in));
    return series.extra_words ? "; with a tail" : series.unary_words ? "; without a tail" : "";
}

static const char *first_field_details(const lcz_chunk *chunk, const uint8_t *payload) {
    page_cursor in = {(uint8_t *)payload, 0, chunk->stored_size};
    lcz_page_shape shape;
    lcz_page_field field;
    CHECK_EQ(page_read_edges(&in, &shape, NULL, min_u32(chunk->raw_size, LCZ_PAGE_BYTES)),
             LCZ_VERDICT_GOOD);
    if (shape.record == 0)
        return "";
    CHECK_EQ(page_read_field(&in, &field, shape, 0), LCZ_VERDICT_GOOD);
    (void)page_read_pattern(&in, field);
    (void)page_read_constant(&in, field, PAGE_HAS_FILL);
    if (field.mask)
        return bitmap_form(&in);
    return field.distinct || field.map == LCZ_MAP_GRID || field.map == LCZ_MAP_COUNTS ||
                   field.flags & PAGE_PATCHED
               ? ""
               : rice_form(&in, field);
}

description describe(const lcz_chunk *chunk, const uint8_t *payload) {
    description words;
    lcz_describe_chunk(chunk, payload, words.text, sizeof words.text);
    const size_t length = strlen(words.text);
    if (chunk->pipeline == LCZ_PIPELINE_PAGES)
        (void)snprintf(words.text + length, sizeof words.text - length, "%s",
                       first_field_details(chunk, payload));
    return words;
}

bool has_phrases(const description *words, const char *phrases) {
    for (const char *next = phrases; *next; next += *next == '/') {
        const bool wanted = *next != '!';
        char phrase[64];
        next += !wanted;
        const size_t length = strcspn(next, "/");
        (void)snprintf(phrase, sizeof phrase, "%.*s", (int)length, next);
        next += length;
        if ((strstr(words->text, phrase) != NULL) != wanted)
            return false;
    }
    return true;
}

void check_phrases(const description *words, const char *phrases) {
    if (has_phrases(words, phrases))
        return;
    (void)fprintf(stderr, "the encoder chose \"%s\"\n", words->text);
    test_fail(__FILE__, __LINE__, phrases);
}
