/* Runs each kernel of each instruction set on the same random numbers, and prints a checksum of the results' bits. */
#include <stdio.h>
#include <string.h>

#include "kernels.h"

enum { INPUTS = 192, OUTPUTS = 96, ITEMS = 41, PADDED = 48, SIZE = MAX_BATCH * 4 * INPUTS };

static uint64_t state, checksum;
static float first[SIZE], second[SIZE], third[SIZE], results[SIZE];

static int draw(int limit) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (state >> 33) % limit;
}

static void fill(float *numbers, float scale) {
    for (int i = 0; i < SIZE; i++) numbers[i] = scale * (draw(2001) - 1000) / 1000;
}

static void add_up(const float *numbers) {
    uint32_t bits;
    for (int i = 0; i < SIZE; i++) memcpy(&bits, numbers + i, sizeof bits), checksum = (checksum ^ bits) * 1099511628211u;
}

/* `extreme` weights and bytes would show any saturation. */
static void check_products(const Kernels *kernels, int count, int extreme) {
    static int8_t weights[OUTPUTS * INPUTS];
    static uint8_t bytes[MAX_BATCH * INPUTS];
    int32_t sums[OUTPUTS] = {0};
    for (int i = 0; i < OUTPUTS * INPUTS; i++) {
        weights[i] = extreme ? (draw(2) ? WEIGHT_LIMIT : -WEIGHT_LIMIT) : draw(2 * WEIGHT_LIMIT + 1) - WEIGHT_LIMIT;
        sums[i / (INPUTS * PANEL) * PANEL + i / QUAD % PANEL] += weights[i];
    }
    for (int i = 0; extreme && i < SIZE; i++) first[i] = draw(2) ? 1 : -1;
    Matrix matrix = {weights, second, sums, INPUTS, OUTPUTS};
    Quantized batch = {.bytes = bytes};
    kernels->quantize(first, count, INPUTS, &batch);
    for (Ending ending = STORE; ending <= RECTIFY; ending++)
        kernels->multiply(&matrix, &batch, results, ending), add_up(results);
}

static void check_floats(const Kernels *kernels, int count) {
    kernels->normalize(first, count, INPUTS, results), add_up(results);
    for (int i = 0; i < count * PADDED; i++) third[i] = i % PADDED < ITEMS ? 10 * third[i] : -INFINITY;
    kernels->attention_scores(first, INPUTS, count, HEAD_WIDTH, second, PADDED, third), add_up(third);
    for (int row = 0; row < count; row++)
        results[row] = kernels->exponentiate(third + row * PADDED, PADDED, third + row * PADDED);
    kernels->weighted_sums(third, count, second, ITEMS, results + MAX_BATCH, INPUTS), add_up(results);
    kernels->lstm_step(first, second, INPUTS, third, results), add_up(third), add_up(results);
}

int main(void) {
    const Kernels *kernels;
    for (int rank = 0; (kernels = supported_kernels(rank)); rank++) {
        state = checksum = 1;
        for (int count = 1; count <= MAX_BATCH; count++) {
            fill(first, count), fill(second, 1), fill(third, 1), fill(results, 1);
            check_floats(kernels, count);
            check_products(kernels, count, 0);
            check_products(kernels, count, 1);
        }
        printf("%s %llx\n", kernels->name, (unsigned long long)checksum);
    }
}
