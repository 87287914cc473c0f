import asyncio
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import BrokenExecutor
from contextlib import closing

import pytest

from lootwright.processes import Processes

FOR_EVER = 10**6
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and pipes")


def test_they_outlive_an_error_and_know_when_one_has_died():
    with closing(Processes(1, "spawn")) as processes:
        with pytest.raises(ValueError, match="crown"):
            asyncio.run(processes.run(int, "crown"))
        assert not processes.have_ended
        with pytest.raises(BrokenExecutor):
            asyncio.run(processes.run(os._exit, 1))
        assert processes.have_ended


@pytest.mark.parametrize("call", [(time.sleep, FOR_EVER), (len, bytes(10**6))], ids=["endless", "half sent"])
def test_cancelling_a_call_kills_its_process(call, caplog):
    async def scenario():
        others = set(multiprocessing.active_children())
        work = asyncio.create_task(processes.run(*call))
        await asyncio.sleep(0)
        [process] = set(multiprocessing.active_children()) - others
        work.cancel()
        await asyncio.wait([work])
        return work.cancelled(), process.is_alive(), processes.have_ended

    with closing(Processes(1, "spawn")) as processes:
        assert asyncio.run(scenario()) == (True, False, True)
    assert caplog.text == ""


@posix_only
def test_half_an_answer_is_not_waited_for():
    with closing(Processes(1, "spawn")) as processes:
        owed = processes.submit(time.sleep, FOR_EVER)
        # The length of a message, and more of it than a pipe holds, so the pool is reading when this returns.
        os.write(processes._result_queue._writer.fileno(), (10**7).to_bytes(4) + bytes(10**6))
    assert isinstance(owed.exception(), BrokenExecutor)


@posix_only
def test_ctrl_c_is_left_to_the_parent():
    with closing(Processes(1, "spawn")) as processes:
        assert processes.submit(signal.getsignal, signal.SIGINT).result() == signal.SIG_IGN


@pytest.mark.parametrize("start_method", multiprocessing.get_all_start_methods())
def test_no_process_outlives_a_parent_that_is_killed(start_method):
    code = f"""
import time
from lootwright.processes import Processes
processes = Processes(2, {start_method!r})
work = [processes.submit(time.sleep, seconds) for seconds in ({FOR_EVER}, 0, {FOR_EVER})]
print(work[1].result(), flush=True)
work[0].result()
"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        assert parent.stdout.readline().strip() == b"None"
        parent.kill()
        assert parent.communicate(timeout=60)[0] == b""  # the pipe ends only when all that share it have ended


def test_windows_gets_no_more_processes_than_it_can_wait_for(monkeypatch):
    Processes(1).shutdown()  # its imports look at the platform too
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        processes = Processes(64)
    with processes:
        assert processes._max_workers == 61
