"""The time and memory of everyday questions, each in a process of its own. Words after the name choose among them."""

import json
import resource
import subprocess
import sys
from time import perf_counter

from everyday_decks import QUESTIONS
from timing import duration

from lootwright.errors import UsageError
from lootwright.estimate import method_of
from lootwright.odds import Odds


def measured(name):
    start = perf_counter()
    try:
        answer = QUESTIONS[name]()
        method = method_of(*[each.chance for each in answer.values()] if isinstance(answer, Odds) else [answer])
    except UsageError:
        method = "refused"
    return perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024, method


if __name__ == "__main__" and sys.argv[1:2] == ["--one"]:
    print(json.dumps(measured(sys.argv[2])))
elif __name__ == "__main__":
    print("| question | time | memory | |\n|---|---|---|---|")
    for name in QUESTIONS:
        if not sys.argv[1:] or any(word in name for word in sys.argv[1:]):
            seconds, megabytes, method = json.loads(subprocess.check_output([sys.executable, __file__, "--one", name]))
            print(f"| {name} | {duration(seconds)} | {megabytes} MB | {method * (method != 'exact')} |", flush=True)
