"""Ends the model's process, and whatever that started, when either it or Assay dies.

A process of its own does the watching, because a thread could not act while the model holds the interpreter's lock.
"""

import contextlib
import os
import select
import signal
import sys
import threading
from typing import NoReturn


def split() -> None:
    """Returns in a new process, while this one stays behind to guard it."""
    worker = os.fork()
    if worker == 0:
        os.setsid()
        return
    # A terminal sends these to Assay too, and the guard has to outlast it.
    for number in (signal.SIGINT, signal.SIGHUP, signal.SIGQUIT):
        signal.signal(number, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: _kill(worker))
    threading.Thread(target=_kill_when_orphaned, args=(worker,), daemon=True).start()
    _outlive(worker)


def _kill_when_orphaned(worker: int) -> None:
    watch = select.poll()
    watch.register(0, select.POLLHUP)
    watch.poll()
    _kill(worker)


def _outlive(worker: int) -> NoReturn:
    status = os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1])
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(worker, signal.SIGKILL)
    if status < 0:
        hint = ", perhaps for want of memory" if status == -signal.SIGKILL else ""
        with contextlib.suppress(OSError):
            print(f"Python was ended by signal {-status} ({signal.strsignal(-status)}){hint}", file=sys.stderr)
    os._exit(status if status >= 0 else 128 - status)


def _kill(worker: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.kill(worker, signal.SIGKILL)
