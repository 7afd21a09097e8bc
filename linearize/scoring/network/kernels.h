/* The network's arithmetic, once for each instruction set. All the sets give the same bits.
 *
 *     const Kernels *kernels = supported_kernels(0);  // the fastest that this processor has
 *     kernels->normalize(vectors, count, matrix.inputs, normed);
 *     kernels->multiply(&matrix, normed, count, products, STORE, bytes);
 *
 * kernel_body.h says what each kernel computes. This file compiles it for each set, which brings only the width of its
 * vectors and DOT: to each 32-bit lane of `sums`, add the four products of its unsigned `bytes` and signed `weights`.
 */
#ifndef LINEARIZE_KERNELS_H
#define LINEARIZE_KERNELS_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

enum {
    WEIGHT_LIMIT = 63, /* 2 * 255 * 63 fits 16 bits, so a pair of products never saturates */
    PANEL = 32,        /* outputs whose weights lie together */
    QUAD = 4,          /* inputs whose weights share a lane */
    GROUP = 16,        /* items whose keys lie together; also the lanes of the widest vector */
    HEAD_WIDTH = 64,
    MAX_BATCH = 32,    /* vectors in one call of `multiply` */
};

typedef enum { STORE, ADD, RECTIFY } Ending; /* what becomes of a product; RECTIFY stores 0 for a negative one */

typedef struct {
    const int8_t *weights; /* [outputs / PANEL][inputs / QUAD][PANEL][QUAD] */
    const float *scales;   /* [outputs]: what a weight of 1 stands for */
    const float *sums;     /* [outputs] of the weights */
    int inputs, outputs;
} Matrix;

typedef struct {
    const char *name;
    void (*multiply)(const Matrix *, const float *vectors, int count, float *products, Ending, uint8_t *bytes);
    void (*normalize)(const float *vectors, int count, int width, float *normed);
    void (*attention_scores)(
        const float *query, int width, const float *keys, const float *mask, int items, float *scores
    );
    float (*exponentiate)(const float *scores, int items, float *powers);
    void (*weighted_sum)(const float *weights, const float *values, int items, float *mean);
    void (*lstm_step)(const float *from_word, const float *from_state, int width, float *cell, float *state);
} Kernels;

#define JOIN_(set, name) set##_##name
#define JOIN(set, name) JOIN_(set, name)
#define QUOTE_(set) #set
#define QUOTE(set) QUOTE_(set)

typedef int16_t Shorts __attribute__((vector_size(16)));
typedef uint16_t UnsignedShorts __attribute__((vector_size(16)));
typedef int32_t Longs __attribute__((vector_size(16)));
typedef uint32_t UnsignedLongs __attribute__((vector_size(16)));

/* Shifts pull the odd and even parts out of a lane, which every vector unit can do. */
static inline Longs portable_dot(Longs sums, UnsignedShorts bytes, UnsignedShorts weights) {
    Shorts even = (Shorts)(bytes & 255) * ((Shorts)(weights << 8) >> 8);
    Longs pairs = (Longs)(even + (Shorts)(bytes >> 8) * ((Shorts)weights >> 8));
    return sums + ((Longs)((UnsignedLongs)pairs << 16) >> 16) + (pairs >> 16);
}

#define SET portable
#define TARGET
#define LANES 4
#define DOT(sums, bytes, weights) portable_dot(sums, (UnsignedShorts)bytes, (UnsignedShorts)weights)
#include "kernel_body.h"

#ifdef __x86_64__
#include <immintrin.h>

#define SET avx2
#define TARGET __attribute__((target("avx2")))
#define LANES 8
#define DOT(sums, bytes, weights) \
    sums + (Ints)_mm256_madd_epi16(_mm256_maddubs_epi16((__m256i)bytes, (__m256i)weights), _mm256_set1_epi16(1))
#include "kernel_body.h"

#define SET avx512
#define TARGET __attribute__((target("avx512f,avx512bw,avx512dq")))
#define LANES 16
#define DOT(sums, bytes, weights) \
    sums + (Ints)_mm512_madd_epi16(_mm512_maddubs_epi16((__m512i)bytes, (__m512i)weights), _mm512_set1_epi16(1))
#include "kernel_body.h"

#define SET vnni
#define TARGET __attribute__((target("avx512f,avx512bw,avx512dq,avx512vnni")))
#define LANES 16
#define DOT(sums, bytes, weights) (Ints) _mm512_dpbusd_epi32((__m512i)sums, (__m512i)bytes, (__m512i)weights)
#include "kernel_body.h"
#endif

/* The sets that this processor has, fastest first; NULL after the last. */
static const Kernels *supported_kernels(int rank) {
#ifdef __x86_64__
    const int wide = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
    if (wide && __builtin_cpu_supports("avx512vnni") && !rank--) return &vnni_kernels;
    if (wide && !rank--) return &avx512_kernels;
    if (__builtin_cpu_supports("avx2") && !rank--) return &avx2_kernels;
#endif
    return rank ? NULL : &portable_kernels;
}

#endif
