/* The kernels for one instruction set; kernels.h includes this with SET, TARGET, LANES and DOT defined.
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

typedef float Floats __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef int32_t Ints __attribute__((vector_size(4 * LANES), aligned(4), may_alias));

INLINE Floats OWN(larger)(Floats a, Floats b) { return (Floats)(((a > b) & (Ints)a) | (~(a > b) & (Ints)b)); }
INLINE Floats OWN(smaller)(Floats a, Floats b) { return (Floats)(((a < b) & (Ints)a) | (~(a < b) & (Ints)b)); }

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

/* vector = low + step * bytes, as nearly as can be. */
INLINE void OWN(quantize)(const float *vector, int width, uint8_t *restrict bytes, float *low, float *step) {
    Floats lows = {0}, highs = {0};
    float least = 0, most = 1e-6f;
    for (int i = 0; i < width; i += LANES) {
        lows = OWN(smaller)(AT(vector + i), lows);
        highs = OWN(larger)(AT(vector + i), highs);
    }
    for (int lane = 0; lane < LANES; lane++) {
        least = lows[lane] < least ? lows[lane] : least;
        most = highs[lane] > most ? highs[lane] : most;
    }
    const float steps = UINT8_MAX / (most - least);
    for (int i = 0; i < width; i++) bytes[i] = (int32_t)((vector[i] - least) * steps + 0.5f);
    *low = least, *step = 1 / steps;
}

/* Two vectors of outputs for up to four rows. `rows` is a constant in each call, so the sums stay in registers. */
INLINE void OWN(tile)(const Matrix *matrix, int output, const int rows, const uint8_t *bytes, const float *lows,
                      const float *steps, float *products, Ending ending) {
    typedef int32_t Quad __attribute__((may_alias));
    const int quads = matrix->inputs / QUAD;
    const Quad *weights = (const Quad *)matrix->weights + (size_t)(output / PANEL) * quads * PANEL + output % PANEL;
    Ints sums[4][2] = {0};
    for (int quad = 0; quad < quads; quad++, weights += PANEL)
        _Pragma("GCC unroll 4") for (int row = 0; row < rows; row++) {
            const Ints inputs = ((const Quad *)bytes)[row * quads + quad] - (Ints){0};
            sums[row][0] = DOT(sums[row][0], inputs, ((const Ints *)weights)[0]);
            sums[row][1] = DOT(sums[row][1], inputs, ((const Ints *)weights)[1]);
        }
    _Pragma("GCC unroll 4") for (int row = 0; row < rows; row++)
        _Pragma("GCC unroll 2") for (int half = 0; half < 2; half++) {
            const int first = output + half * LANES;
            Floats *product = (Floats *)(products + row * matrix->outputs + first);
            Floats sum = steps[row] * __builtin_convertvector(sums[row][half], Floats);
            sum = (sum + lows[row] * AT(matrix->sums + first)) * AT(matrix->scales + first);
            if (ending == ADD) sum += *product;
            if (ending == RECTIFY) sum = OWN(larger)(sum, ALL(0.0f));
            *product = sum;
        }
}

/* The matrix times each of `count` vectors. `bytes` is room for them, a byte a number. */
KERNEL void OWN(multiply)(const Matrix *matrix, const float *vectors, int count, float *products, Ending ending,
                          uint8_t *bytes) {
    const int inputs = matrix->inputs;
    float lows[MAX_BATCH], steps[MAX_BATCH];
    for (int row = 0; row < count; row++)
        OWN(quantize)(vectors + row * inputs, inputs, bytes + row * inputs, lows + row, steps + row);
#define TILE(rows) \
    OWN(tile)(matrix, output, rows, bytes + row * inputs, lows + row, steps + row, products + row * matrix->outputs, ending)
    for (int output = 0; output < matrix->outputs; output += 2 * LANES)
        for (int row = 0; row < count; row += 4)
            switch (count - row) {
                case 1: TILE(1); break;
                case 2: TILE(2); break;
                case 3: TILE(3); break;
                default: TILE(4);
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

/* For each item, query . key / sqrt(width) + mask. The keys are laid out as [items / GROUP][width][GROUP]. */
KERNEL void OWN(attention_scores)(
    const float *query, int width, const float *keys, const float *mask, int items, float *scores
) {
    const float scale = 1 / sqrtf(width);
    for (int item = 0; item < items; item += LANES) {
        const float *key = keys + (size_t)(item / GROUP) * width * GROUP + item % GROUP;
        Floats sums[4] = {0}; /* several, so that no addition waits for the one before */
        for (int i = 0; i < width; i += 4)
            for (int j = 0; j < 4; j++) sums[j] += query[i + j] * AT(key + (i + j) * GROUP);
        AT(scores + item) = ((sums[0] + sums[1]) + (sums[2] + sums[3])) * scale + AT(mask + item);
    }
}

/* e^(score - the best score) for each item; returns the best score. */
KERNEL float OWN(exponentiate)(const float *scores, int items, float *powers) {
    Floats highs = ALL(-INFINITY);
    float best = -INFINITY;
    for (int item = 0; item < items; item += LANES) highs = OWN(larger)(AT(scores + item), highs);
    for (int lane = 0; lane < LANES; lane++) best = highs[lane] > best ? highs[lane] : best;
    for (int item = 0; item < items; item += LANES) AT(powers + item) = OWN(exp)(AT(scores + item) - best);
    return best;
}

/* The weighted mean of the values, which are laid out as [items][HEAD_WIDTH]. */
KERNEL void OWN(weighted_sum)(const float *weights, const float *values, int items, float *mean) {
    Floats sums[HEAD_WIDTH / LANES] = {0};
    float total = 0;
    for (int item = 0; item < items; item++, values += HEAD_WIDTH) {
        if (!weights[item]) continue;
        total += weights[item];
        for (int i = 0; i < HEAD_WIDTH / LANES; i++) sums[i] += weights[item] * AT(values + i * LANES);
    }
    for (int i = 0; i < HEAD_WIDTH / LANES; i++) AT(mean + i * LANES) = sums[i] * (1 / total);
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
    QUOTE(SET), OWN(multiply), OWN(normalize), OWN(attention_scores),
    OWN(exponentiate), OWN(weighted_sum), OWN(lstm_step),
};

#undef SET
#undef TARGET
#undef LANES
#undef DOT
