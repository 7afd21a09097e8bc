/* The instruction sets of x86-64, for kernels.h. */
#include <immintrin.h>

#define SET avx2
#define TARGET __attribute__((target("avx2")))
#define LANES 8
#define ROWS 4
#define OFFSET 0
#define SUMS Ints
#define DOT(sums, bytes, weights) \
    sums + (Ints)_mm256_madd_epi16(_mm256_maddubs_epi16((__m256i)bytes, (__m256i)weights), _mm256_set1_epi16(1))
#define LARGER _mm256_max_ps
#define SMALLER _mm256_min_ps
#include "kernel_body.h"

#define SET avx512
#define TARGET __attribute__((target("avx512f,avx512bw,avx512dq")))
#define LANES 16
#define ROWS 6
#define OFFSET 0
#define SUMS Ints
#define DOT(sums, bytes, weights) \
    sums + (Ints)_mm512_madd_epi16(_mm512_maddubs_epi16((__m512i)bytes, (__m512i)weights), _mm512_set1_epi16(1))
#define LARGER _mm512_max_ps
#define SMALLER _mm512_min_ps
#include "kernel_body.h"

#define SET vnni
#define TARGET __attribute__((target("avx512f,avx512bw,avx512dq,avx512vnni")))
#define LANES 16
#define ROWS 12
#define OFFSET 0
#define SUMS __v16si
#define DOT(sums, bytes, weights) (SUMS) _mm512_dpbusd_epi32((__m512i)sums, (__m512i)bytes, (__m512i)weights)
#define LARGER _mm512_max_ps
#define SMALLER _mm512_min_ps
#include "kernel_body.h"

/* The set of that rank among those that this processor has. If there is none, their number is taken off the rank. */
static const Kernels *special_kernels(int *rank) {
    const int wide = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
    if (wide && __builtin_cpu_supports("avx512vnni") && !(*rank)--) return &vnni_kernels;
    if (wide && !(*rank)--) return &avx512_kernels;
    return __builtin_cpu_supports("avx2") && !(*rank)-- ? &avx2_kernels : NULL;
}
