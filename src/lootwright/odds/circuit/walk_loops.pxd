cimport cython

ctypedef fused Cell:
    double
    object

@cython.locals(turn=Py_ssize_t, state=Py_ssize_t, move=Py_ssize_t)
cpdef spread(Cell[::1] now, Cell[::1] moving, Cell[::1] gifts, Cell[::1] chances, Py_ssize_t[::1] firsts,
              Py_ssize_t[::1] targets, Py_ssize_t[::1] given, Py_ssize_t[:, ::1] rounds)

@cython.locals(turn=Py_ssize_t, state=Py_ssize_t, move=Py_ssize_t, key=Py_ssize_t, gift=Py_ssize_t, target=Py_ssize_t,
               either=Cell)
cpdef pull_chances(Cell[:, ::1] values, Cell[:, ::1] new, Cell[:, ::1] gifts, Cell[::1] chances,
                    Py_ssize_t[::1] firsts, Py_ssize_t[::1] targets, Py_ssize_t[::1] given, Py_ssize_t[:, ::1] rounds)

@cython.locals(done=Py_ssize_t, turn=Py_ssize_t, state=Py_ssize_t, move=Py_ssize_t, total=Py_ssize_t, part=Py_ssize_t,
               target=Py_ssize_t, gain=Py_ssize_t, after=Py_ssize_t, share=Cell)
cpdef pull_sums(Cell[:, ::1] values, Cell[:, ::1] new, Cell[::1] shares, Cell[::1] chances, Py_ssize_t[::1] firsts,
                 Py_ssize_t[::1] targets, Py_ssize_t[::1] given, Py_ssize_t[:, ::1] rounds, Py_ssize_t[::1] starts,
                 Py_ssize_t[::1] gains, Py_ssize_t[:, ::1] added, Py_ssize_t[::1] widths)

@cython.locals(turn=Py_ssize_t, state=Py_ssize_t, move=Py_ssize_t, share=double, dust=double)
cpdef advance(double[::1] now, double[::1] later, double[::1] chances, Py_ssize_t[::1] firsts,
              Py_ssize_t[::1] targets, double[::1] last)
