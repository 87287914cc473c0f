cdef class Budget:
    cdef public object states, steps_left
    cdef object _purse, _followed, _next_report

    cpdef spend(self, steps)
    cpdef foresee(self, steps)


cdef class Growth:
    cdef Budget _budget
    cdef object _sizes, _steps_left, _steps_left_then, _steps_left_now
    cdef Py_ssize_t _done
