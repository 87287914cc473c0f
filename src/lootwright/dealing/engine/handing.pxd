from lootwright.dealing.program.table cimport CompiledTable, CompiledEntry
