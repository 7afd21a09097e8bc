from libc.stdint cimport int8_t, uint8_t


cdef extern from "kernels.h" nogil:
    enum:
        WEIGHT_LIMIT, PANEL, QUAD, GROUP, HEAD_WIDTH, MAX_BATCH

    ctypedef enum Ending:
        STORE, ADD, RECTIFY

    ctypedef struct Matrix:
        const int8_t* weights
        const float* scales
        const float* sums
        int inputs, outputs

    ctypedef struct Kernels:
        const char* name
        void (*multiply)(const Matrix*, const float*, int, float*, Ending, uint8_t*) noexcept nogil
        void (*normalize)(const float*, int, int, float*) noexcept nogil
        void (*attention_scores)(const float*, int, const float*, const float*, int, float*) noexcept nogil
        float (*exponentiate)(const float*, int, float*) noexcept nogil
        void (*weighted_sum)(const float*, const float*, int, float*) noexcept nogil
        void (*lstm_step)(const float*, const float*, int, float*, float*) noexcept nogil

    const Kernels* supported_kernels(int rank)
