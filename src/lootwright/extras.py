"""The parts of lootwright that stand on large libraries, and so are installed only on request."""

import sys
from importlib.util import find_spec

from lootwright.errors import UsageError

_EXTRAS = {  # for each, the module that shows it to be there, and what needs it
    "dask": ("distributed", "a scheduler"),
    "designer": ("nicegui", "the designer"),
    "leveldb": ("plyvel" if sys.version_info < (3, 12) else "plyvel_next", "a LevelDB pack"),
    "plot": ("matplotlib", "a chart"),
    "postgres": ("psycopg", "PostgreSQL"),
    "server": ("fastapi", "the server"),
    "sql": ("sqlalchemy", "a database"),
}


def require(extra: str) -> None:
    module, user = _EXTRAS[extra]
    if find_spec(module) is None:
        raise UsageError(f'{user} needs an extra: pip install "lootwright[{extra}]"')
