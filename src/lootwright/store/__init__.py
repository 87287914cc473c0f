"""Every player's dealer in a database, for any number of processes."""

from lootwright.extras import require

require("sql")

from lootwright.store.log import LoggedRolls, StoreLog  # noqa: E402
from lootwright.store.store import Store  # noqa: E402

__all__ = ["LoggedRolls", "Store", "StoreLog"]
