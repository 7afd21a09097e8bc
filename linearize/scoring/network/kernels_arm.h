/* The instruction sets of 64-bit Arm, for kernels.h. Both multiply signed bytes alone. */
#include <arm_neon.h>
#ifdef __linux__
#include <sys/auxv.h>
#endif

/* A product is at most 128 * WEIGHT_LIMIT, so the sum of two fits 16 bits. */
static inline int32x4_t neon_dot(int32x4_t sums, int8x16_t bytes, int8x16_t weights) {
    int16x8_t low = vmull_s8(vget_low_s8(bytes), vget_low_s8(weights)), high = vmull_high_s8(bytes, weights);
    return vpadalq_s16(sums, vpaddq_s16(low, high));
}

#define SET neon
#define TARGET
#define LANES 4
#define ROWS 6
#define OFFSET 128
#define SUMS int32x4_t
#define DOT(sums, bytes, weights) neon_dot(sums, (int8x16_t)bytes, (int8x16_t)weights)
#include "kernel_body.h"

/* Compilers for Apple's processors take the dot products for granted. Elsewhere only Linux is asked for them. */
#ifdef __ARM_FEATURE_DOTPROD
#define TARGET
#define HAS_DOT_PRODUCTS 1
#elif defined(HWCAP_ASIMDDP) && (!defined(__clang__) || __clang_major__ >= 16)
#define TARGET __attribute__((target("arch=armv8.2-a+dotprod")))
#define HAS_DOT_PRODUCTS (getauxval(AT_HWCAP) & HWCAP_ASIMDDP)
#endif

#ifdef HAS_DOT_PRODUCTS
#define SET dotprod
#define LANES 4
#define ROWS 9
#define OFFSET 128
#define SUMS int32x4_t
#define DOT(sums, bytes, weights) vdotq_s32(sums, (int8x16_t)bytes, (int8x16_t)weights)
#include "kernel_body.h"
#endif

/* The set of that rank among those that this processor has. If there is none, their number is taken off the rank. */
static const Kernels *special_kernels(int *rank) {
#ifdef HAS_DOT_PRODUCTS
    if (HAS_DOT_PRODUCTS && !(*rank)--) return &dotprod_kernels;
#endif
    return !(*rank)-- ? &neon_kernels : NULL;
}
