cimport cython
from lootwright.sampling.stream cimport Stream
from lootwright.formulas cimport arithmetic

cdef class Node:
    cdef readonly tuple operands
    cdef readonly Py_ssize_t offset, depth
    @cython.locals(operand=Node)
    cdef list _values(self, dict scope, Stream stream)
    cpdef evaluate(self, dict scope, Stream stream)
    cdef _evaluate(self, dict scope, Stream stream)

cdef class Constant(Node):
    cdef readonly object value
    cdef _evaluate(self, dict scope, Stream stream)

cdef class Name(Node):
    cdef readonly str name
    cdef _evaluate(self, dict scope, Stream stream)

cdef class Choice(Node):
    cdef readonly Node _condition, _then, _otherwise
    cdef _evaluate(self, dict scope, Stream stream)

cdef class Apply(Node):
    cdef readonly object function
    cdef readonly Node _left, _right
    cdef _evaluate(self, dict scope, Stream stream)

cdef class Random(Node):
    cdef readonly tuple _fixed
    cdef _evaluate(self, dict scope, Stream stream)
    cdef _draw(self, tuple terms, Stream stream)

cdef class DiceRoll(Random):
    @cython.locals(count=Py_ssize_t, sides=Py_ssize_t, keep=Py_ssize_t)
    cdef _draw(self, tuple terms, Stream stream)

cdef class DicePool(Random):
    cdef readonly object faces
    @cython.locals(sides=Py_ssize_t, _=Py_ssize_t)
    cdef _draw(self, tuple terms, Stream stream)

cdef class Range(Random):
    cdef _draw(self, tuple terms, Stream stream)

cdef class Binomial(Random):
    @cython.locals(trials=Py_ssize_t, chance=double, successes=Py_ssize_t, _=Py_ssize_t)
    cdef _draw(self, tuple terms, Stream stream)

cdef class Uniform(Random):
    cdef _draw(self, tuple terms, Stream stream)
