cdef int best_tree(const float* scores, int length, int* heads) except -1 nogil
