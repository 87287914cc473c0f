from lootwright.formulas cimport dates

cdef _kind(defaults, name)
