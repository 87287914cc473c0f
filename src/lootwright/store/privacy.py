"""Keeps an SQLite store, which holds the secret, from the machine's other users."""

import os
import sys

from lootwright.errors import UsageError

_OWNER_ONLY = "D:P(A;;FA;;;OW)(A;;FA;;;SY)(A;;FA;;;BA)"  # nothing inherited; the owner, the system and administrators
_ACCESS_LIST = 4  # DACL_SECURITY_INFORMATION


def create(path: str) -> None:
    """Unless it is there already."""
    if path in ("", ":memory:"):
        raise UsageError("a store needs a file", 'Name one, such as "players.db".')
    try:
        os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
    except FileExistsError:
        return
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}", "Keep it in a folder that you can write to.") from None
    if sys.platform == "win32":  # where the mode counts for nothing. A disk with no access lists refuses this
        import ctypes

        security, descriptor = ctypes.WinDLL("advapi32"), ctypes.c_void_p()
        if security.ConvertStringSecurityDescriptorToSecurityDescriptorW(
            _OWNER_ONLY, 1, ctypes.byref(descriptor), None
        ):
            security.SetFileSecurityW(path, _ACCESS_LIST, descriptor)
            ctypes.WinDLL("kernel32").LocalFree(descriptor)


def extend_to_side_files(path: str) -> None:
    """Elsewhere SQLite gives them the database's mode. On Windows they get the folder's access list."""
    if sys.platform == "win32":
        import ctypes

        security, size = ctypes.WinDLL("advapi32"), ctypes.c_ulong()
        descriptor = ctypes.create_string_buffer(2**17)  # a list has at most 64 kB
        if security.GetFileSecurityW(path, _ACCESS_LIST, descriptor, len(descriptor), ctypes.byref(size)):
            for ending in ("-wal", "-shm"):
                security.SetFileSecurityW(path + ending, _ACCESS_LIST, descriptor)
