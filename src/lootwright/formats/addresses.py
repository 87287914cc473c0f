"""The addresses of databases, and how to show one without its password."""

import os
import re

from lootwright.files import FilePath

_CONNECTION = re.compile(r"(?i)^\s*jdbc:|(^|[\s;])(host|server|data source|driver|dsn|dbname|password|pwd)\s*=")
_SECRETS = [
    re.compile(pattern, re.DOTALL | re.IGNORECASE)
    for pattern in (
        r"^\s*(?:[\w+]{2,}:)+/+[^:/]*:(.+)(?=@)",  # scheme://user:password@
        r"^\s*jdbc:oracle:\w+:[^/@]+/(.+)(?=@)",
        r"^[^\s:/\\@]{2,}:(?!/)([^@]+)(?=@(?:tcp\(|unix\(|[\w.-]*[:/]))",  # with no scheme
        # A value may have spaces or separators of its own, so it runs to the next key.
        r"(?:^|[\s;?&:(,])\w{0,20}(?:pass|pwd|secret|token|odbc_connect)\w{0,20}\s*=\s*"
        r"""((?:'(?:\\.|[^'\\])*'|"[^"]*"|\{(?:\}\}|[^}])*\})?.*?)(?=[\s;&]\w[\w ]{0,30}=|\Z)""",
    )
]


def is_url(name: str) -> bool:
    return re.match(r"[A-Za-z][\w+]+://", name) is not None


def is_connection(name: str) -> bool:
    """Whether it is a database's address in any form, and not a file's name."""
    return is_url(name) or (not os.path.exists(name) and _CONNECTION.search(name) is not None)


def is_mistyped(name: str) -> bool:
    """Whether it is meant for a database on a server, and yet is no URL."""
    if is_url(name) or os.path.exists(name):
        return False
    is_in_folder = os.path.isdir(os.path.dirname(name))
    return not is_in_folder and bool(is_connection(name) or re.search(r"://|..:.*@|postgres\w*:", name))


def secrets_in(name: str) -> list[str]:
    """Whatever in an address may be a password, even if the address is malformed."""
    return [found[1] for pattern in _SECRETS for found in pattern.finditer(name) if found[1]]


def shown_name(path: FilePath) -> str:
    """The path or address, fit for a message: without its password."""
    name = os.fspath(path)
    for pattern in _SECRETS:
        name = pattern.sub(lambda found: found.string[found.start() : found.start(1)] + "***", name)
    return name
