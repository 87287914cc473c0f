"""Sizes past which input is refused. docs/limits.md explains them."""

FILE_BYTES = 32 * 2**20
DATA_NESTING = 50  # lists and maps inside each other, in a file
ALIAS_VALUES = 1_000_000  # values that YAML aliases may repeat, in all
INCLUDED_FILES = 1_000
EXTENDED_ENTRIES = 1_000_000  # that `extend` may repeat, in all
SLOTS = 100  # of one card

FORMULA_LENGTH = 10_000
FORMULA_NESTING = 50
DICE = 10_000  # in one term; also the trials of a binomial
SIDES = 1_000_000_000
DIGITS = 1_000  # of any number in a formula, powers included
VARIABLE = 10**15  # either side of 0; every language holds that exactly
TEXT_LETTERS = 100_000  # of a text, once it is filled

TABLE_NESTING = 100  # tables inside each other, when none reaches itself
ROLL_NESTING = 2_000  # rolls inside each other, when one does
EXPORTED_NESTING = 250  # the same in exported code, which must fit in its language's stack
PICKS = 1_000_000  # in one roll of one table
DROPS = 1_000_000  # in one roll, nested ones included
STEPS = 5_000_000  # hits and nested rolls in one roll
RANDOM_NUMBERS = 100_000_000  # in one roll
CARD_NESTING = 100  # cards inside each other
SEARCH = 200_000  # tables and parts tried while looking for a live entry, or a way to fill a card
ODDS_STATES = 100_000  # the budget of one command or call; past it odds are estimated

ZIP_BYTES = 256 * 2**20  # a data pack's zip, as it is on disk
UNPACKED_BYTES = 256 * 2**20  # all that a zip, a workbook or a folder holds
BUNDLE_FILES = 200_000  # in one zip or folder
PACK_STEPS = 1_000_000  # entries, conditions and functions of a data pack, with references followed
ITEM_VARIANTS = 256  # things that one Minecraft entry's functions may make of it
OVERLAPS = 100_000  # times that the ranges of one die table cut into each other
SHEET_CELLS = 2_000_000  # in one file or query; in a workbook, the empty ones between count too
SHEET_ENTRIES = 500_000  # that the tables of one file or query come to

TRIALS = 10**12  # of one simulation
TRIAL_ROLLS = 1_000_000  # in one of its trials
WORKERS = 256  # local processes
LOG_BYTES = 256 * 2**20
UNLOGGED_EMPTY_ROLLS = 5_000_000  # that a log with stock or pity may leave out

PACK_LETTERS = 50_000_000
PACK_CELLS = 50_000_000  # fields of a pack's objects, and what those hold
CSHARP_LETTERS = 7_000_000  # of a packed deck; all the texts of an assembly may have 8.3 million

NAME_LETTERS = 200  # of a player or a key, in a store
REQUEST_ROLLS = 1_000  # in one call to a store; also the rolls of a question to the server, and a page of history
REQUEST_DROPS = 100_000
REQUEST_LETTERS = 65_536  # bytes in the body of a request to the server
LOCK_SECONDS = 30  # that a store waits for a player, the world or a connection
PATIENT_CALLS = 16  # of one process; any more at once wait a second at most
SILENT_SECONDS = 35  # that a store waits for PostgreSQL to answer
LONG_SILENT_SECONDS = 600
BODY_SECONDS = 5  # that the server waits for the body of a request
ODDS_SECONDS = 20
WAITING_ODDS = 16  # requests

UNDO_STEPS = 200  # that the designer keeps

DUNGEON_SIDE = 2_000
DUNGEON_FLOORS = 100
DUNGEON_CELLS = 16_000_000  # over all floors
VAULT_SIDE = 200
VAULTS = 100  # in one dungeon
PICTURE_PIXELS = 100_000_000
DUNGEON_FILE_BYTES = 256 * 2**20
TILE_CELLS = 1_000_000
TILE_STEPS = 10_000_000  # of the search for a tile map, beyond 100 for each cell
