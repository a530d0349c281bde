"""A program together with all that it starts: a session on POSIX, a job object on Windows.

Either way it has no terminal, so it cannot prompt, and a Ctrl-C does not reach it.
"""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

if sys.platform == "win32":

    class ProcessTree:
        """The job also ends with this process, however that ends, unless it was released."""

        def __init__(self, command: Sequence[str], **options: Any) -> None:
            import psutil
            import win32api
            import win32con
            import win32job

            self._job = win32job.CreateJobObject(None, "")
            self._limit(win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE)
            # Suspended, so that it starts no child before it is in the job.
            flags = win32con.CREATE_SUSPENDED | win32con.CREATE_NO_WINDOW
            self.process = subprocess.Popen(command, creationflags=flags, **options)
            try:
                rights = win32con.PROCESS_SET_QUOTA | win32con.PROCESS_TERMINATE
                handle = win32api.OpenProcess(rights, False, self.process.pid)
                # A sandbox may allow no job inside its own. Only the program can be ended then.
                with suppress(win32job.error):
                    win32job.AssignProcessToJobObject(self._job, handle)
                psutil.Process(self.process.pid).resume()
            except BaseException:
                self.kill()
                raise

        def kill(self) -> None:
            import win32job

            win32job.TerminateJobObject(self._job, 1)
            self.process.kill()
            self.process.wait()

        def release(self) -> None:
            self._limit(0)

        def _limit(self, flags: int) -> None:
            import win32job

            kind = win32job.JobObjectExtendedLimitInformation
            limits = win32job.QueryInformationJobObject(self._job, kind)
            limits["BasicLimitInformation"]["LimitFlags"] = flags
            win32job.SetInformationJobObject(self._job, kind, limits)

else:

    class ProcessTree:
        def __init__(self, command: Sequence[str], **options: Any) -> None:
            self.process = subprocess.Popen(command, start_new_session=True, **options)

        def kill(self) -> None:
            """Kill the program and its descendants, and wait for it."""
            if self.process.poll() is None:
                import psutil

                # Its group is not enough: a child may have made one of its own.
                family: list[psutil.Process] = []
                with suppress(psutil.Error):
                    family = psutil.Process(self.process.pid).children(recursive=True)
                # The parent first, or it would go on to its next command when a child dies.
                self.process.kill()
                for child in family:
                    with suppress(psutil.Error):
                        child.kill()
            with suppress(OSError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

        def release(self) -> None:
            """Let what the program left behind outlive this process, as a session does anyway."""
