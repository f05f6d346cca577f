/* Template: the maps between an element x and the integer k that is coded for it. A forward map
 * only has to be right mostly: what the inverse then misses is stored as a patch. */

#ifndef LCZ_CODEC_PIPELINE_MAP_H
#define LCZ_CODEC_PIPELINE_MAP_H
/* Cheaper forms of a kind, for loops that are compiled once for each. */
enum { MAP_SHIFTED = LCZ_MAP_KINDS, MAP_STEPPED, MAP_SCALED_SINGLE };

/* Expands `call`, which names `form`, with each form as a constant. */
#define MAP_CASE(name, call)                                                                       \
    case name: {                                                                                   \
        enum { form = (name) };                                                                    \
        call;                                                                                      \
        break;                                                                                     \
    }
#define MAP_CASES_1(call)                                                                          \
    MAP_CASE(LCZ_MAP_AFFINE, call) MAP_CASE(LCZ_MAP_ORDERED, call) MAP_CASE(LCZ_MAP_ROTATED, call)
#define MAP_CASES_2(call) MAP_CASES_1(call)
#define MAP_CASES_4(call)                                                                          \
    MAP_CASES_2(call)                                                                              \
    MAP_CASE(MAP_SHIFTED, call)                                                                    \
    MAP_CASE(LCZ_MAP_SCALED, call) MAP_CASE(MAP_STEPPED, call) MAP_CASE(LCZ_MAP_GRID, call)
#define MAP_CASES_8(call)                                                                          \
    MAP_CASES_4(call) MAP_CASE(MAP_SCALED_SINGLE, call) MAP_CASE(LCZ_MAP_PRINTED, call)
#define BY_MAP_FORM(value, call)                                                                   \
    switch (value) { W(MAP_CASES)(call) default : break; }
#endif

typedef struct {
    uint32_t form, shift;
    WORD a, b, c;
    WORD inverse;    /* of the step */
    WORD reciprocal; /* of b */
} W(map);

#if WIDTH >= 4
/* Constants of this size keep every result finite and normal, and so the same on every engine. */
TEAM_FN bool W(moderate)(WORD bits) {
    const uint32_t reach = WIDTH == 8 ? 256 : 48;
    return W(exponent)(bits) + reach - EXPONENT_BIAS < 2 * reach;
}
#endif

TEAM_FN bool W(map_valid)(uint32_t kind, uint32_t shift, const lcz_field_constants *constants) {
    (void)constants;
    switch (kind) {
    case LCZ_MAP_IDENTITY:
    case LCZ_MAP_AFFINE:
        return shift == 0;
    case LCZ_MAP_ORDERED:
    case LCZ_MAP_ROTATED:
        return shift < BITS - 1;
#if WIDTH >= 4
    case LCZ_MAP_SCALED:
        return shift <= (WIDTH == 8) && W(moderate)((WORD)constants->a) &&
               W(moderate)((WORD)constants->b) &&
               ((WORD)constants->c == 0 || W(moderate)((WORD)constants->c));
    case LCZ_MAP_GRID:
        return shift == 0;
    case LCZ_MAP_PRINTED:
        return WIDTH == 8 && shift == 0 && W(moderate)((WORD)constants->b);
#endif
    default:
        return false;
    }
}

TEAM_FN W(map) W(make_map)(uint32_t kind, uint32_t shift, const lcz_field_constants *constants) {
    W(map) map = {kind, shift, (WORD)constants->a, (WORD)constants->b, (WORD)constants->c, 0, 0};
    if (kind == LCZ_MAP_AFFINE) {
        map.shift = trailing_zeros64(map.a);
        map.inverse = (WORD)odd_inverse((uint64_t)map.a >> map.shift);
        if (WIDTH >= 4 && map.inverse == 1)
            map.form = MAP_SHIFTED;
    }
#if WIDTH >= 4
    if (kind == LCZ_MAP_SCALED || kind == LCZ_MAP_PRINTED)
        map.reciprocal = W(as_bits)(1 / W(as_real)(map.b));
    if (kind == LCZ_MAP_SCALED) {
        map.inverse = W(as_bits)(W(as_real)(map.b) / W(as_real)(map.a));
        if (shift)
            map.form = MAP_SCALED_SINGLE;
        else if (map.b == W(as_bits)(1))
            map.form = MAP_STEPPED;
    }
#endif
    return map;
}

/* Flips the other bits under a set sign, which turns sign and magnitude into two's complement and
 * back. */
TEAM_FN WORD W(flip_negative)(WORD x) {
    return (WORD)(x ^ W(shift_signed)(x, BITS - 1) >> 1);
}

TEAM_FN WORD W(add_magnitude)(WORD x, WORD amount) {
    return (WORD)((x & W(top_bit)()) | ((WORD)(x + amount) & (WORD)~W(top_bit)()));
}

#if WIDTH == 8
TEAM_FN uint64_t printed_forward(uint64_t x) {
    bool fits = exponent_8(x) < exponent_bias_8 + exponent_bias_4;
    uint32_t k = flip_negative_4(as_bits_4((float)as_real_8(fits ? x : 0)));
    return (uint64_t)(int64_t)(int32_t)k;
}

TEAM_FN uint64_t printed_inverse(uint64_t k, double scale, double reciprocal) {
    uint32_t single = flip_negative_4((uint32_t)k);
    double x = as_real_4(exponent_4(single) == 255 ? 0 : single);
    return as_bits_8(divide_8(integer_real_8(round_real_8(x * scale)), scale, reciprocal));
}
#endif

TEAM_FN WORD W(map_forward)(const W(map) * map, uint32_t form, WORD x) {
    switch (form) {
    case LCZ_MAP_AFFINE:
        return W(shift_signed)(W(multiply)((WORD)(x - map->b), map->inverse), map->shift);
    case MAP_SHIFTED:
        return W(shift_signed)((WORD)(x - map->b), map->shift);
    case LCZ_MAP_ORDERED:
        return W(shift_signed)(W(flip_negative)(W(add_magnitude)(x, (WORD)(0 - map->a))),
                               map->shift);
    case LCZ_MAP_ROTATED:
        return (WORD)(((WORD)(x << 1) >> map->shift & (WORD)~1) | x >> (BITS - 1));
#if WIDTH >= 4
    case LCZ_MAP_SCALED:
    case MAP_SCALED_SINGLE:
    case MAP_STEPPED:
    case LCZ_MAP_GRID:
        return W(round_real)((W(as_real)(x) - W(as_real)(map->c)) * W(as_real)(map->inverse));
#endif
#if WIDTH == 8
    case LCZ_MAP_PRINTED:
        return printed_forward(x);
#endif
    default:
        return x;
    }
}

TEAM_FN WORD W(map_inverse)(const W(map) * map, uint32_t form, WORD k) {
    switch (form) {
    case LCZ_MAP_AFFINE:
        return (WORD)(W(multiply)(k, map->a) + map->b);
    case MAP_SHIFTED:
        return (WORD)((WORD)(k << map->shift) + map->b);
    case LCZ_MAP_ORDERED: {
        WORD sign = W(shift_signed)(k, BITS - 1);
        WORD magnitude = (WORD)((WORD)((WORD)(k ^ sign) << map->shift) + map->a);
        return (WORD)((k & W(top_bit)()) | (magnitude & (WORD)~W(top_bit)()));
    }
    case LCZ_MAP_ROTATED:
        return (WORD)((WORD)((WORD)(k & (WORD)~1) << map->shift) >> 1 | (WORD)(k << (BITS - 1)));
#if WIDTH >= 4
    case MAP_STEPPED:
    case LCZ_MAP_GRID:
        return W(as_bits)(W(integer_real)(k) * W(as_real)(map->a) + W(as_real)(map->c));
    case LCZ_MAP_SCALED:
    case MAP_SCALED_SINGLE: {
        REAL x = W(divide)(W(integer_real)(k) * W(as_real)(map->a), W(as_real)(map->b),
                           W(as_real)(map->reciprocal)) +
                 W(as_real)(map->c);
        return W(as_bits)(form == MAP_SCALED_SINGLE ? (float)x : x);
    }
#endif
#if WIDTH == 8
    case LCZ_MAP_PRINTED:
        return printed_inverse(k, as_real_8(map->b), as_real_8(map->reciprocal));
#endif
    default:
        return k;
    }
}

#if WIDTH >= 4
/* A grid tile's word holds the exponent of its step above a phase of FRACTION_BITS + 1 bits: the
 * base as a fraction of the step. The clamp keeps every result finite and normal. */
TEAM_FN uint32_t W(clamp_step)(uint32_t exponent) {
    return min_u32(max_u32(exponent, FRACTION_BITS + 2), 2 * EXPONENT_BIAS - FRACTION_BITS - 2);
}

TEAM_FN void W(enter_grid_tile)(W(map) * map, WORD tile) {
    uint32_t exponent = W(clamp_step)((uint32_t)(tile >> (FRACTION_BITS + 1)));
    REAL phase = (REAL)(SIGNED_WORD)(tile & (((WORD)2 << FRACTION_BITS) - 1));
    map->a = W(as_bits)(W(power_of_two)(exponent));
    map->c = W(as_bits)(phase * W(power_of_two)(exponent - FRACTION_BITS - 1));
    map->inverse = W(as_bits)(W(power_of_two)(2 * EXPONENT_BIAS - exponent));
}

/* The exponent of the lowest bit in which two floats of one sign and binade differ, or a number
 * above every exponent. On a grid it is never below the step's. */
TEAM_FN uint32_t W(step_bound)(WORD x, WORD y) {
    WORD differing = x ^ y;
    WORD lowest = differing & (0 - differing);
    WORD scaled =
        W(as_bits)(W(as_real)((x ^ lowest) & ~W(top_bit)()) - W(as_real)(x & ~W(top_bit)()));
    bool comparable = (WORD)(differing - 1) >> FRACTION_BITS == 0 &&
                      differing >> FRACTION_BITS == 0 && W(exponent)(x) <= 2 * EXPONENT_BIAS;
    return comparable ? W(exponent)(scaled) : 2 * EXPONENT_BIAS + 1;
}
#endif
