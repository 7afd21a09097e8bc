from libc.stdint cimport int8_t, int32_t, uint8_t


cdef extern from "kernels.h" nogil:
    enum:
        WEIGHT_LIMIT, PANEL, QUAD, GROUP, HEAD_WIDTH, MAX_BATCH

    ctypedef enum Ending:
        STORE, ADD, RECTIFY

    ctypedef struct Matrix:
        const int8_t* weights
        const float* scales
        const int32_t* sums
        int inputs, outputs

    ctypedef struct Quantized:
        uint8_t* bytes
        int count

    ctypedef struct Kernels:
        const char* name
        void (*quantize)(const float*, int, int, Quantized*) noexcept nogil
        void (*multiply)(const Matrix*, const Quantized*, float*, Ending) noexcept nogil
        void (*normalize)(const float*, int, int, float*) noexcept nogil
        void (*attention_scores)(const float*, int, int, int, const float*, int, float*) noexcept nogil
        float (*exponentiate)(const float*, int, float*) noexcept nogil
        void (*weighted_sums)(const float*, int, const float*, int, float*, int) noexcept nogil
        void (*lstm_step)(const float*, const float*, int, float*, float*) noexcept nogil

    int pad(int items) noexcept
    const Kernels* supported_kernels(int rank)
