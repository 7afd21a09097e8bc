"""Eisner's algorithm: the best projective tree with a single root, in cubic time.

Spans grow from single words. Two complete spans side by side take an arc between their heads, and become an open one;
an open span and its dependent's complete one become complete.

    best_heads(np.float32([[0, 1, 5], [0, 0, 2], [0, 4, 0]]))  # [2, 0]: 5 for the root's arc to 2, and 4 for 2 to 1
"""

from libc.math cimport INFINITY
from libc.stdlib cimport free

from linearize.core._memory cimport resize

from array import array


# The best scores of spans by [head, far end]; `ending` is `complete` transposed, so that loops read in order.
cdef struct Chart:
    size_t stride
    float* complete
    float* ending
    float* open  # the far end is a dependent of the head, and may still take dependents beyond


cdef inline int best_split(const float* first, const float* second, int start, int end, float* score) noexcept nogil:
    cdef int split, best = start
    cdef float top = -INFINITY
    for split in range(start, end):
        if first[split] + second[split] > top:
            best, top = split, first[split] + second[split]
    score[0] = top
    return best


cdef inline int split_open(const Chart* chart, int left, int right, float* score) noexcept nogil:
    """The last word under `left` when an arc joins it to `right`."""
    cdef const float* complete = chart.complete
    return best_split(&complete[left * chart.stride], &complete[right * chart.stride + 1], left, right, score)


cdef inline int split_complete(const Chart* chart, int head, int end, float* score) noexcept nogil:
    """The outermost dependent of `head` towards `end`."""
    return best_split(
        &chart.open[head * chart.stride], &chart.ending[end * chart.stride],
        head + 1 if head < end else end, end + 1 if head < end else head, score,
    )


cdef void read_heads(const Chart* chart, int head, int end, int* heads) noexcept nogil:
    cdef float score
    cdef int dependent, split
    while head != end:
        dependent = split_complete(chart, head, end, &score)
        heads[dependent] = head
        split = split_open(chart, min(head, dependent), max(head, dependent), &score)
        read_heads(chart, dependent, end, heads)
        read_heads(chart, dependent, split + (head < dependent), heads)
        end = split + (dependent < head)


cdef int best_tree(const float* scores, int length, int* heads) except -1 nogil:
    """`scores` is [head, dependent] and `heads` is by dependent, both with words from 1 and the root at 0."""
    cdef size_t stride = length + 1, cell
    cdef Chart chart = Chart(stride, NULL, NULL, NULL)
    cdef int width, left, right, root = 1
    cdef float inside, best = -INFINITY
    resize(&chart.complete, 3 * stride * stride, sizeof(float))
    chart.ending, chart.open = chart.complete + stride * stride, chart.complete + 2 * stride * stride
    for cell in range(3 * stride * stride):
        chart.complete[cell] = 0
    for width in range(1, length):
        for left in range(1, length + 1 - width):
            right = left + width
            split_open(&chart, left, right, &inside)
            chart.open[left * stride + right] = inside + scores[left * stride + right]
            chart.open[right * stride + left] = inside + scores[right * stride + left]
            split_complete(&chart, left, right, &inside)
            chart.complete[left * stride + right] = chart.ending[right * stride + left] = inside
            split_complete(&chart, right, left, &inside)
            chart.complete[right * stride + left] = chart.ending[left * stride + right] = inside
    for left in range(1, length + 1):
        inside = scores[left] + chart.complete[left * stride + 1] + chart.complete[left * stride + length]
        if inside > best:
            root, best = left, inside
    heads[root] = 0
    read_heads(&chart, root, 1, heads)
    read_heads(&chart, root, length, heads)
    free(chart.complete)
    return 0


def best_heads(const float[:, ::1] scores):
    """best_tree() for Python: each word's head."""
    cdef int[::1] heads = array("i", [0] * len(scores))
    best_tree(&scores[0, 0], len(scores) - 1, &heads[0])
    return list(heads[1:])
