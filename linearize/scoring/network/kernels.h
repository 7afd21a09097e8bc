/* The network's arithmetic, once for each instruction set. All the sets give the same bits.
 *
 *     const Kernels *kernels = supported_kernels(0);  // the fastest that this processor has
 *     kernels->quantize(vectors, count, matrix.inputs, &batch);
 *     kernels->multiply(&matrix, &batch, products, STORE);
 *
 * kernel_body.h says what each kernel computes. This file compiles it for each set, which brings:
 *
 *     LANES   the floats in one of its vectors
 *     ROWS    the vectors whose sums its registers hold at once
 *     SUMS    the type of those sums; with casts around DOT, compilers would copy them at every step
 *     DOT     to each 32-bit lane of `sums`, add the four products of its `bytes` and its signed `weights`
 *     OFFSET  what is taken off each byte first: 0 if DOT takes them unsigned, and 128 if it takes them signed
 *     LARGER  a > b ? a : b in each lane, and SMALLER likewise; the portable ones serve where a set has none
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
    MAX_BATCH = 36,    /* vectors in one call of `multiply` */
};

typedef enum { STORE, ADD, RECTIFY } Ending; /* what becomes of a product; RECTIFY stores 0 for a negative one */

typedef struct {
    const int8_t *weights; /* [outputs / PANEL][inputs / QUAD][PANEL][QUAD] */
    const float *scales;   /* [outputs]: what a weight of 1 stands for */
    const int32_t *sums;   /* [outputs] of the weights */
    int inputs, outputs;
} Matrix;

/* Vectors as a product takes them. Each is low + step * bytes. */
typedef struct {
    uint8_t *bytes; /* [count][width], in room that the caller provides */
    float lows[MAX_BATCH], steps[MAX_BATCH];
    int count;
} Quantized;

typedef struct {
    const char *name;
    void (*quantize)(const float *vectors, int count, int width, Quantized *);
    void (*multiply)(const Matrix *, const Quantized *, float *products, Ending);
    void (*normalize)(const float *vectors, int count, int width, float *normed);
    void (*attention_scores)(
        const float *queries, int stride, int count, int width, const float *keys, int items, float *scores
    );
    float (*exponentiate)(const float *scores, int items, float *powers);
    void (*weighted_sums)(const float *weights, int count, const float *values, int items, float *means, int stride);
    void (*lstm_step)(const float *from_word, const float *from_state, int width, float *cell, float *state);
} Kernels;

static inline int pad(int items) { return (items + GROUP - 1) / GROUP * GROUP; }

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
#define ROWS 4
#define OFFSET 0
#define SUMS Longs
#define DOT(sums, bytes, weights) portable_dot(sums, (UnsignedShorts)bytes, (UnsignedShorts)weights)
#include "kernel_body.h"

#ifdef __x86_64__
#include "kernels_x86.h"
#elif defined(__aarch64__)
#include "kernels_arm.h"
#else
static const Kernels *special_kernels(int *rank) { return NULL; }
#endif

/* The sets that this processor has, fastest first; NULL after the last. */
static const Kernels *supported_kernels(int rank) {
    const Kernels *special = special_kernels(&rank);
    return special || rank ? special : &portable_kernels;
}

#endif
