/* The kernels for one instruction set; kernels.h says which macros describe the set.
 *
 * No result depends on LANES: integer sums are exact, a lane never meets its neighbours, and where floats are summed
 * across lanes there are always GROUP partial sums. Widths are multiples of PANEL, and lists of items are padded to
 * multiples of GROUP.
 *
 * A product takes its vector as bytes. (-1, 0, 1.55) is -1 + 0.01 * (0, 100, 255), so with the weights (2, 1, -1) and a
 * scale of 0.5 it gives 0.5 * (-1 * (2 + 1 - 1) + 0.01 * (0 + 100 - 255)) = -1.775.
 */
#define OWN(name) JOIN(SET, name)
#define Floats OWN(Floats)
#define Ints OWN(Ints)
#define KERNEL static TARGET
#define INLINE static inline TARGET __attribute__((always_inline))
#define AT(pointer) (*(Floats *)(pointer))
#define ALL(value) ((value) - (Floats){0})
#define UNROLLED _Pragma("GCC unroll 16")

typedef float Floats __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef int32_t Ints __attribute__((vector_size(4 * LANES), aligned(4), may_alias));

#ifndef LARGER
#define LARGER(a, b) (Floats)(((a > b) & (Ints)a) | (~(a > b) & (Ints)b))
#define SMALLER(a, b) (Floats)(((a < b) & (Ints)a) | (~(a < b) & (Ints)b))
#endif

INLINE Floats OWN(larger)(Floats a, Floats b) { return LARGER(a, b); }
INLINE Floats OWN(smaller)(Floats a, Floats b) { return SMALLER(a, b); }

/* Each round compares every lane with the one that is half as far away as in the round before. */
INLINE float OWN(largest)(Floats values) {
    UNROLLED for (int distance = LANES / 2; distance; distance /= 2) {
        Floats others;
        UNROLLED for (int lane = 0; lane < LANES; lane++) others[lane] = values[lane ^ distance];
        values = OWN(larger)(others, values);
    }
    return values[0];
}

/* e^x as 2^whole * 2^fraction, within 4e-6 of it. Below -REACH it is 0, which keeps slow denormal numbers away. */
INLINE Floats OWN(exp)(Floats x) {
    const float REACH = 30, LOG2_E = 1.44269504f, ROUNDER = 3 << 22; /* adding it leaves a whole number's bits */
    Floats power = OWN(smaller)(OWN(larger)(x, ALL(-REACH)), ALL(REACH)) * LOG2_E;
    Floats rounded = power + ROUNDER, f = power - (rounded - ROUNDER);
    Floats series = 1 + f * (0.69314718f + f * (0.24022651f + f * (0.05550411f + f * (0.00961813f + f * 0.00133336f))));
    return (Floats)(((Ints)series + ((Ints)rounded - (Ints)ALL(ROUNDER)) * (1 << 23)) & (x > -REACH));
}

INLINE Floats OWN(sigmoid)(Floats x) { return 1 / (1 + OWN(exp)(-x)); }
INLINE Floats OWN(tanh)(Floats x) { return 2 * OWN(sigmoid)(2 * x) - 1; }

/* Each vector as bytes, as nearly as can be. The ranges are found first, so that no division is waited for. */
KERNEL void OWN(quantize)(const float *vectors, int count, int width, Quantized *batch) {
    uint8_t *restrict bytes = batch->bytes;
    batch->count = count;
    for (int row = 0; row < count; row++) {
        Floats lows = {0}, highs = ALL(1e-6f);
        for (const float *pair = vectors + row * width; pair < vectors + (row + 1) * width; pair += 2 * LANES) {
            lows = OWN(smaller)(OWN(smaller)(AT(pair), AT(pair + LANES)), lows);
            highs = OWN(larger)(OWN(larger)(AT(pair), AT(pair + LANES)), highs);
        }
        batch->lows[row] = -OWN(largest)(-lows);
        batch->steps[row] = UINT8_MAX / (OWN(largest)(highs) - batch->lows[row]);
    }
    for (int row = 0; row < count; row++, vectors += width, bytes += width) {
        const float least = batch->lows[row], steps = batch->steps[row];
        for (int i = 0; i < width; i++) bytes[i] = (int32_t)((vectors[i] - least) * steps + 0.5f) - OFFSET;
        batch->steps[row] = 1 / steps;
    }
}

/* Two vectors of outputs for some rows. `rows` is a constant in each call, so the sums stay in registers. */
INLINE void OWN(tile)(const Matrix *matrix, const Quantized *batch, int output, int first, const int rows,
                      float *products, Ending ending) {
    typedef int32_t Quad __attribute__((may_alias));
    enum { AHEAD = 2048 }; /* The weights outgrow the nearer caches, so they are asked for this many quads early. */
    const int quads = matrix->inputs / QUAD;
    const Quad *weights = (const Quad *)matrix->weights + (size_t)(output / PANEL) * quads * PANEL + output % PANEL;
    const Quad *bytes = (const Quad *)batch->bytes + first * quads;
    const Ints *totals = (const Ints *)(matrix->sums + output);
    SUMS sums[ROWS][2];
    UNROLLED for (int row = 0; row < rows; row++)
        sums[row][0] = (SUMS)(OFFSET * totals[0]), sums[row][1] = (SUMS)(OFFSET * totals[1]);
    for (int quad = 0; quad < quads; quad++, weights += PANEL) {
        __builtin_prefetch(weights + AHEAD);
        __builtin_prefetch(weights + AHEAD + LANES);
        UNROLLED for (int row = 0; row < rows; row++) {
            const Ints inputs = bytes[row * quads + quad] - (Ints){0};
            sums[row][0] = DOT(sums[row][0], inputs, ((const Ints *)weights)[0]);
            sums[row][1] = DOT(sums[row][1], inputs, ((const Ints *)weights)[1]);
        }
    }
    UNROLLED for (int half = 0; half < 2; half++) {
        const Floats total = __builtin_convertvector(totals[half], Floats);
        const Floats scale = AT(matrix->scales + output + half * LANES);
        UNROLLED for (int row = 0; row < rows; row++) {
            Floats *product = (Floats *)(products + (first + row) * matrix->outputs + output + half * LANES);
            Floats sum = batch->steps[first + row] * __builtin_convertvector(sums[row][half], Floats);
            sum = (sum + batch->lows[first + row] * total) * scale;
            if (ending == ADD) sum += *product;
            if (ending == RECTIFY) sum = OWN(larger)(sum, ALL(0.0f));
            *product = sum;
        }
    }
}

/* The matrix times each vector. They are shared out evenly, since a tile with few rows waits for its own sums. */
KERNEL void OWN(multiply)(const Matrix *matrix, const Quantized *batch, float *products, Ending ending) {
    const int count = batch->count, tiles = (count + ROWS - 1) / ROWS, most = tiles ? (count + tiles - 1) / tiles : 0;
#define TILE(rows) \
    case rows: if (rows <= ROWS) OWN(tile)(matrix, batch, output, first, rows, products, ending); break;
    for (int output = 0; output < matrix->outputs; output += 2 * LANES)
        for (int first = 0; first < count; first += most)
            switch (count - first < most ? count - first : most) {
                TILE(1) TILE(2) TILE(3) TILE(4) TILE(5) TILE(6) TILE(7) TILE(8) TILE(9) TILE(10) TILE(11) TILE(12)
            }
}

/* Scale each vector to a root mean square of 1. */
KERNEL void OWN(normalize)(const float *vectors, int count, int width, float *normed) {
    const float EPSILON = 1e-5f;
    for (; count--; vectors += width, normed += width) {
        float partial[GROUP] = {0}, squares = 0;
        for (int i = 0; i < width; i += GROUP)
            for (int lane = 0; lane < GROUP; lane += LANES)
                AT(partial + lane) += AT(vectors + i + lane) * AT(vectors + i + lane);
        for (int lane = 0; lane < GROUP; lane++) squares += partial[lane];
        const float scale = 1 / sqrtf(squares / width + EPSILON);
        for (int i = 0; i < width; i += LANES) AT(normed + i) = AT(vectors + i) * scale;
    }
}

/* Attention takes up to four rows at once, which share the loads of the keys and values. */
#define IN_FOURS(call) \
    for (int first = 0; first < count; first += 4) switch (count - first) { \
        case 1: call(1); break; \
        case 2: call(2); break; \
        case 3: call(3); break; \
        default: call(4); \
    }

/* A dot product is four partial sums, (0 + 1) + (2 + 3), so that no addition waits for the one before. */
INLINE void OWN(score_rows)(const float *queries, int stride, const int rows, int width, const float *keys, int items,
                            float *scores) {
    const float scale = 1 / sqrtf(width);
    for (int item = 0; item < items; item += LANES) {
        const float *key = keys + (size_t)(item / GROUP) * width * GROUP + item % GROUP;
        Floats sums[4][4] = {0};
        for (int i = 0; i < width; i += 4)
            UNROLLED for (int j = 0; j < 4; j++)
                UNROLLED for (int row = 0; row < rows; row++)
                    sums[row][j] += queries[row * stride + i + j] * AT(key + (i + j) * GROUP);
        UNROLLED for (int row = 0; row < rows; row++)
            AT(scores + row * items + item) += ((sums[row][0] + sums[row][1]) + (sums[row][2] + sums[row][3])) * scale;
    }
}

/* To scores[query][item], add query . key / sqrt(width). The keys are laid out as [items / GROUP][width][GROUP]. */
KERNEL void OWN(attention_scores)(
    const float *queries, int stride, int count, int width, const float *keys, int items, float *scores
) {
#define SCORE(rows) OWN(score_rows)(queries + first * stride, stride, rows, width, keys, items, scores + first * items)
    IN_FOURS(SCORE)
}

/* e^(score - the best score) for each item; returns the best score. */
KERNEL float OWN(exponentiate)(const float *scores, int items, float *powers) {
    Floats highs = ALL(-INFINITY);
    for (int item = 0; item < items; item += LANES) highs = OWN(larger)(AT(scores + item), highs);
    const float best = OWN(largest)(highs);
    for (int item = 0; item < items; item += LANES) AT(powers + item) = OWN(exp)(AT(scores + item) - best);
    return best;
}

INLINE void OWN(weigh_rows)(const float *weights, const int rows, const float *values, int items, float *means,
                            int stride) {
    enum { SPAN = LANES == 8 ? 2 : 4 }; /* the vectors for each row that the registers hold */
    for (int start = 0; start < HEAD_WIDTH; start += SPAN * LANES) {
        Floats sums[4][SPAN] = {0};
        float totals[4] = {0};
        for (int item = 0; item < items; item++)
            UNROLLED for (int row = 0; row < rows; row++) {
                const float weight = weights[row * pad(items) + item];
                totals[row] += weight;
                UNROLLED for (int i = 0; i < SPAN; i++)
                    sums[row][i] += weight * AT(values + item * HEAD_WIDTH + start + i * LANES);
            }
        UNROLLED for (int row = 0; row < rows; row++)
            UNROLLED for (int i = 0; i < SPAN; i++)
                AT(means + row * stride + start + i * LANES) = sums[row][i] * (1 / totals[row]);
    }
}

/* For each row of weights[count][pad(items)], the weighted mean of values[items][HEAD_WIDTH]. */
KERNEL void OWN(weighted_sums)(
    const float *weights, int count, const float *values, int items, float *means, int stride
) {
#define WEIGH(rows) OWN(weigh_rows)(weights + first * pad(items), rows, values, items, means + first * stride, stride)
    IN_FOURS(WEIGH)
}

/* A step of an LSTM, given the two halves of its gates' inputs in PyTorch's order. It updates `cell`. */
KERNEL void OWN(lstm_step)(const float *from_word, const float *from_state, int width, float *cell, float *state) {
    enum { INPUT, FORGET, CANDIDATE, OUTPUT };
#define GATE(gate) (AT(from_word + gate * width + i) + AT(from_state + gate * width + i))
    for (int i = 0; i < width; i += LANES) {
        AT(cell + i) = OWN(sigmoid)(GATE(FORGET)) * AT(cell + i) + OWN(sigmoid)(GATE(INPUT)) * OWN(tanh)(GATE(CANDIDATE));
        AT(state + i) = OWN(sigmoid)(GATE(OUTPUT)) * OWN(tanh)(AT(cell + i));
    }
}

static const Kernels OWN(kernels) = {
    QUOTE(SET), OWN(quantize), OWN(multiply), OWN(normalize),
    OWN(attention_scores), OWN(exponentiate), OWN(weighted_sums), OWN(lstm_step),
};

#undef SET
#undef TARGET
#undef LANES
#undef ROWS
#undef OFFSET
#undef SUMS
#undef DOT
#undef LARGER
#undef SMALLER
