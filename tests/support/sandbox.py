"""Codex's default sandbox on Linux, rebuilt from its source with bubblewrap and libseccomp.

github.com/openai/codex: `codex-rs/linux-sandbox/README.md` has the mounts, `src/seccomp.rs` beside
it the calls that fail, and `codex-rs/protocol/src/permissions.rs` the folders kept read-only.
"""

import ctypes
import ctypes.util
import errno
import os
import shutil
import subprocess
import sys
import tempfile

from support import need

_PROTECTED = (".git", ".agents", ".codex")
_DENIED = """connect accept accept4 bind listen getpeername getsockname shutdown sendto sendmmsg
recvmmsg getsockopt setsockopt ptrace process_vm_readv process_vm_writev io_uring_setup"""
_ALLOW, _FAIL = 0x7FFF0000, 0x00050000 | errno.EPERM


def _write_filter(file):
    seccomp = ctypes.CDLL(need(ctypes.util.find_library("seccomp"), "libseccomp is not installed"))
    seccomp.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(seccomp.seccomp_init(_ALLOW))
    for name in _DENIED.split():
        call = seccomp.seccomp_syscall_resolve_name(name.encode())
        assert seccomp.seccomp_rule_add(rules, _FAIL, call, 0) == 0
    assert seccomp.seccomp_export_bpf(rules, file.fileno()) == 0
    seccomp.seccomp_release(rules)
    file.seek(0)


def sandboxed(workspace, *arguments, writable=(), env=None, timeout=120):
    """Run `gatework` where it can write only in `workspace`, `writable` and a temporary folder."""
    bwrap = need(shutil.which("bwrap"), "bubblewrap is not installed")
    with tempfile.TemporaryFile() as rules, tempfile.TemporaryDirectory() as scratch:
        _write_filter(rules)
        command = [bwrap, "--die-with-parent", "--ro-bind", "/", "/", "--dev", "/dev"]
        for root in (workspace, scratch, *writable):
            command += ["--bind", root, root]
        for name in _PROTECTED:
            command += ["--ro-bind-try", workspace / name, workspace / name]
        command += ["--unshare-user", "--unshare-pid", "--unshare-net", "--proc", "/proc"]
        command += ["--seccomp", rules.fileno(), sys.executable, "-m", "gatework", *arguments]
        return subprocess.run(
            list(map(str, command)),
            cwd=workspace,
            env=os.environ | {"TMPDIR": scratch, "LC_ALL": "C.UTF-8"} | (env or {}),
            pass_fds=[rules.fileno()],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=timeout,
            check=False,
        )
