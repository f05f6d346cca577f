/* What the cases of all stages share: the call in hand, and ways to fill and check it. */
#ifndef LCZ_TESTS_CODEC_STAGES_CASE_H
#define LCZ_TESTS_CODEC_STAGES_CASE_H

#include "tests/codec/stages/call.h"
#include "tests/support/check.h"
#include "tests/support/random.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define EACH_WIDTH(width, least) for (uint32_t width = (least); (width) <= 8; (width) *= 2)

typedef enum { MASK_NONE, MASK_ALL, MASK_HALF, MASK_RARE, MASK_RUNS, MASK_SHAPES } mask_shape;

/* Around a group, two groups and the rounds of a large team. */
static const uint32_t edge_counts[] = {1, 2, 31, 32, 33, 63, 65, 1000, 4097, STAGE_MAX_COUNT};

extern stage_call call;
extern test_random dice;
/* The elements before the call, and those that the reference expects after it. */
extern uint64_t original[STAGE_MAX_COUNT];
extern uint64_t expected[STAGE_MAX_COUNT];

/* Clears the arguments and the mask. `variant` tells the case from others of its size. */
void start_case(uint32_t width, uint32_t count, uint32_t variant);
uint32_t run(stage_name stage);
/* Copies the call's elements to `original` and to `expected`. */
void keep_elements(void);
void check_elements(const uint64_t *wanted, uint32_t count);

uint64_t low_bits(uint64_t x, uint32_t bits);
/* Cuts a number to the case's width. */
uint64_t wrap(uint64_t x);
int64_t as_signed(uint64_t x);
uint64_t from_zigzag(uint64_t x);
uint64_t random_bits(uint32_t bits);

void fill_elements(uint32_t bits);
void fill_from(const char *kind);
void fill_mask(mask_shape shape);
bool is_masked(uint32_t index);

/* Where low_bits.h puts a bit of a group's element, in bits from the start of the low bits. */
uint32_t low_bit_place(const lcz_low_layout *pieces, uint32_t bits, uint32_t element, uint32_t bit);
lcz_low_layout first_pieces(const uint8_t *bits, uint32_t groups);
void skip_pieces(lcz_low_layout *pieces, uint32_t bits);

void test_elimination(void);
void test_differences(void);
void test_packing(void);
void test_packed_lanes(void);
void test_dictionaries(void);
void test_maps(void);
void test_whole_series(void);

#endif
