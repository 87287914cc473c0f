"""What `check` finds in work that is not saved."""

from collections.abc import Mapping
from functools import partial
from time import process_time
from typing import Any

from lootwright.balance import check
from lootwright.balance.checking.remarks import Remark
from lootwright.files import read_text
from lootwright.formats.deck_files import read_deck
from lootwright.formats.loading import load_included
from lootwright.formats.options import reader_options


def check_texts(name: str, texts: Mapping[str, str], options: Mapping[str, Any]) -> tuple[list[Remark], float]:
    """Errors and warnings, and the seconds that it took. Packing a large deck for a worker would hold up the page."""
    start = process_time()
    load_other = partial(load_included, options=reader_options(options))
    report = check(read_deck(name, load_other, lambda file: texts[file] if file in texts else read_text(file)))
    return report.errors + report.warnings, process_time() - start
