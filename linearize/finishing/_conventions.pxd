cpdef dict pair_quotations(list forms)
cpdef bint is_measure_mark(list forms, Py_ssize_t index) except -1
cpdef list list_leanings(list forms)
cpdef list usual_spaces(list forms, list leanings)
cpdef bint has_unspaced_script(str form) except -1
cpdef bint is_word(str form) except -1
cpdef str without_penn(str form)


# No form is empty.
cdef inline Py_UCS4 first_of(str form):
    return form[0]


cdef inline Py_UCS4 last_of(str form):
    return form[len(form) - 1]
