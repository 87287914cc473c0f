from lootwright.dealing.program.table cimport CompiledTable, CompiledEntry
from lootwright.dealing.program.guards cimport Guard, Taken, in_slot
