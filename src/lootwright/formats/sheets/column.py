"""One column of a block, and how a question about it is put."""

import shlex
from dataclasses import dataclass

from lootwright.formats.harvest import Unreadable
from lootwright.formats.sheets import cells
from lootwright.formats.sheets.headings import words


@dataclass
class Column:
    index: int
    name: str  # its heading, or else its letter
    cells: list[str]  # those that are not blank
    role: str = ""
    is_given: bool = False  # by the user

    @property
    def is_numeric(self) -> bool:
        sample = self.cells[:1000]
        return sum(map(cells.is_numeric, sample)) * 2 > len(sample)

    @property
    def is_id(self) -> bool:
        return self.name.lower().endswith("id")

    @property
    def says_item(self) -> bool:
        return "item" in words(self.name).split()

    def option(self, role: str) -> str:
        """What the user would type to give it this role."""
        return f"--column {shlex.quote(f'{self.name}={role}')}"

    def doubt(self, cause: str, **cases: str) -> Unreadable:
        """`cases` are the roles that it may have, each with when it would."""
        return Unreadable(cause, " ".join(f"If {case}, use {self.option(role)}." for role, case in cases.items()))
