/* CUDA's vector types and arithmetic intrinsics, as the CUDA Math API defines them. */
#ifndef LCZ_TESTS_SIMT_ARITHMETIC_H
#define LCZ_TESTS_SIMT_ARITHMETIC_H

#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>

/* The alignments are the device's, so that UBSan reports what would fault there. */
struct alignas(8) uint2 {
    unsigned x, y;
};

struct alignas(16) uint4 {
    unsigned x, y, z, w;
};

struct alignas(16) ulonglong2 {
    unsigned long long x, y;
};

inline uint2 make_uint2(unsigned x, unsigned y) {
    return {x, y};
}

inline uint4 make_uint4(unsigned x, unsigned y, unsigned z, unsigned w) {
    return {x, y, z, w};
}

template <typename A, typename B> auto min(A a, B b) -> decltype(a + b) {
    using Both = decltype(a + b);
    return static_cast<Both>(a) < static_cast<Both>(b) ? static_cast<Both>(a)
                                                       : static_cast<Both>(b);
}

template <typename A, typename B> auto max(A a, B b) -> decltype(a + b) {
    using Both = decltype(a + b);
    return static_cast<Both>(a) < static_cast<Both>(b) ? static_cast<Both>(b)
                                                       : static_cast<Both>(a);
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are CUDA's. */
inline int __popc(unsigned value) {
    return __builtin_popcount(value);
}

inline int __popcll(unsigned long long value) {
    return __builtin_popcountll(value);
}

template <typename T> int __clz(T value) {
    return static_cast<unsigned>(value) != 0 ? __builtin_clz(static_cast<unsigned>(value)) : 32;
}

template <typename T> int __clzll(T value) {
    return value != 0 ? __builtin_clzll(static_cast<unsigned long long>(value)) : 64;
}

template <typename T> int __ffs(T value) {
    return __builtin_ffs(static_cast<int>(value));
}

template <typename T> int __ffsll(T value) {
    return __builtin_ffsll(static_cast<long long>(value));
}

inline unsigned __brev(unsigned value) {
    unsigned reversed = 0;
    for (unsigned i = 0; i < 32; i++)
        reversed |= (value >> i & 1) << (31 - i);
    return reversed;
}

inline unsigned __umulhi(unsigned a, unsigned b) {
    return static_cast<unsigned>(uint64_t{a} * b >> 32);
}

inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
    return static_cast<unsigned long long>(static_cast<__uint128_t>(a) * b >> 64);
}

inline unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
    return static_cast<unsigned>((uint64_t{high} << 32 | low) >> min(shift, 32U));
}

inline unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
    return static_cast<unsigned>((uint64_t{high} << 32 | low) << min(shift, 32U) >> 32);
}

inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
    return __funnelshift_rc(low, high, shift % 32);
}

inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
    return __funnelshift_lc(low, high, shift % 32);
}

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
    uint64_t bytes = uint64_t{high} << 32 | low;
    unsigned result = 0;
    for (unsigned i = 0; i < 4; i++)
        result |= static_cast<unsigned>(bytes >> (selectors >> 4 * i & 7) * 8 & 0xFF) << 8 * i;
    return result;
}

namespace simt {

/* Applies `operation` to each pair of fields of `Bits` bits, and packs or adds the results. */
template <unsigned Bits, bool Sum, typename Operation>
unsigned each_field(unsigned a, unsigned b, Operation operation) {
    constexpr unsigned MASK = (1U << Bits) - 1;
    unsigned result = 0;
    for (unsigned shift = 0; shift < 32; shift += Bits) {
        unsigned field = operation(a >> shift & MASK, b >> shift & MASK);
        result += Sum ? field : (field & MASK) << shift;
    }
    return result;
}

} // namespace simt

#define SIMT_PACKED_AS(name, bits, sum, expression)                                                \
    inline unsigned name(unsigned left, unsigned right) {                                          \
        return simt::each_field<bits, sum>(left, right,                                            \
                                           [](unsigned a, unsigned b) { return expression; });     \
    }
#define SIMT_PACKED(name, sum, expression)                                                         \
    SIMT_PACKED_AS(name##2, 16, sum, expression) SIMT_PACKED_AS(name##4, 8, sum, expression)
SIMT_PACKED(__vadd, false, (a + b))
SIMT_PACKED(__vsub, false, (a - b))
SIMT_PACKED(__vminu, false, min(a, b))
SIMT_PACKED(__vmaxu, false, max(a, b))
SIMT_PACKED(__vabsdiffu, false, (max(a, b) - min(a, b)))
SIMT_PACKED(__vsadu, true, (max(a, b) - min(a, b)))
SIMT_PACKED(__vcmpeq, false, (a == b ? ~0U : 0U))
SIMT_PACKED(__vcmpne, false, (a != b ? ~0U : 0U))
SIMT_PACKED(__vcmpltu, false, (a < b ? ~0U : 0U))
SIMT_PACKED(__vcmpgtu, false, (a > b ? ~0U : 0U))

inline unsigned __dp4a(unsigned left, unsigned right, unsigned sum) {
    return sum +
           simt::each_field<8, true>(left, right, [](unsigned a, unsigned b) { return a * b; });
}

#define SIMT_BIT_CAST(name, From, To)                                                              \
    inline To name(From value) {                                                                   \
        To result;                                                                                 \
        std::memcpy(&result, &value, sizeof result);                                               \
        return result;                                                                             \
    }
SIMT_BIT_CAST(__float_as_uint, float, unsigned)
SIMT_BIT_CAST(__uint_as_float, unsigned, float)
SIMT_BIT_CAST(__double_as_longlong, double, long long)
SIMT_BIT_CAST(__longlong_as_double, long long, double)

/* These round once each, as the device's do, because the emulator is built without contraction. */
#define SIMT_ROUNDED_AS(name, Type, expression)                                                    \
    inline Type name(Type a, Type b) {                                                             \
        return expression;                                                                         \
    }
#define SIMT_ROUNDED(name, expression)                                                             \
    SIMT_ROUNDED_AS(__f##name##_rn, float, expression)                                             \
    SIMT_ROUNDED_AS(__d##name##_rn, double, expression)
SIMT_ROUNDED(add, (a + b))
SIMT_ROUNDED(sub, (a - b))
SIMT_ROUNDED(mul, (a * b))
SIMT_ROUNDED(div, (a / b))
/* NOLINTEND(bugprone-reserved-identifier) */

#endif
