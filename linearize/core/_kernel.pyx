"""Work that needs no GIL, in slices. A series lets go of the GIL once for many short kernels.

    budget.run(Series([TreeSearch(bag, ...) for bag in bags]))
"""

from cpython.ref cimport PyObject
from libc.stdlib cimport free

from ._memory cimport resize


cdef class Kernel:
    cdef bint work(self, long long work) except -1 nogil:
        return True

    def advance(self, long long work):
        """Work for about so many units; return whether it is over."""
        cdef bint over
        with nogil:
            over = self.work(work)
        return over


cdef class Interpreted(Kernel):
    """Any Python object with `advance`, as a kernel. It takes the GIL back while it works."""

    cdef object inner

    def __init__(self, inner):
        self.inner = inner

    cdef bint work(self, long long work) except -1 nogil:
        with gil:
            return self.inner.advance(work)


cdef class Series(Kernel):
    """A slice ends with the first kernel that needs more than one."""

    cdef tuple owned
    cdef PyObject** kernels
    cdef Py_ssize_t done, count

    def __init__(self, kernels):
        self.owned = tuple([kernel if isinstance(kernel, Kernel) else Interpreted(kernel) for kernel in kernels])
        resize(&self.kernels, len(self.owned), sizeof(PyObject*))
        for kernel in self.owned:
            self.kernels[self.count] = <PyObject*>kernel
            self.count += 1

    def __dealloc__(self):
        free(self.kernels)

    cdef bint work(self, long long work) except -1 nogil:
        while self.done < self.count and (<Kernel>self.kernels[self.done]).work(work):
            self.done += 1
        return self.done == self.count
