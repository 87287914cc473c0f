cimport cython
from libc.stdint cimport int64_t
from lootwright.dealing.program.placed_formula cimport PlacedFormula
from lootwright.tables.drop cimport Label

cdef object _HIGHEST, _LOWEST

cdef class CompiledTable

@cython.final
cdef class CompiledEntry:
    cdef readonly object source, item, key, fixed_quantity
    cdef readonly CompiledTable owner, child
    cdef readonly str name, id, way
    cdef readonly Py_ssize_t index, serial, counter, shelf, kind
    cdef readonly int64_t cost, salt
    cdef public int64_t stock, cooldown
    cdef readonly bint unique, reads_misses, reads_left, gives_by_state, has_data, marks_drops, passes_down, leads_to_parts
    cdef public bint is_shortcut, is_bare, needs_guard, follows_inputs
    cdef public dict live_with
    cdef readonly Label label
    cdef readonly frozenset tags
    cdef readonly tuple limits, inputs, values, sets
    cdef readonly bint sets_by_quantity, gives_by_variables
    cdef readonly PlacedFormula when, rate, quantity, text

    @cython.locals(placed=PlacedFormula)
    cpdef dict child_inputs(self, dict inputs, dict scope)
    cpdef dict with_state(self, dict scope, int64_t misses, int64_t left)

@cython.final
cdef class CompiledTable:
    cdef readonly object source, facts, distinct, item_names
    cdef readonly str name
    cdef readonly list entries, stocked, counters, cooling, slots, no_misses
    cdef readonly dict slot_inputs
    cdef readonly tuple let, rate_names, readings, handed, foreseen, sets, variables
    cdef readonly frozenset may_set
    cdef readonly PlacedFormula picks
    cdef readonly CompiledEntry card
    cdef readonly int64_t fixed_picks
    cdef readonly Py_ssize_t max_drops, kinds, never_stocked
    cdef readonly bint takes_first, skips_repeats, refills_when_empty, once, keeps_state, has_functions, is_stable, is_of_world
    cdef readonly bint is_surely_live, reaches_state, calls_functions, has_limits, reads_drops
    cdef public bint needs_checks, only_picks
    cdef public object recent, opened, ids, ahead
    cdef public dict known_weights

    @cython.locals(placed=PlacedFormula)
    cpdef dict scope(self, dict inputs, stream)
    @cython.locals(placed=PlacedFormula)
    cpdef dict inputs_of(self, str slot, dict inputs, dict scope)
