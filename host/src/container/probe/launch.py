"""Starts the container's command with no more rights than the image gives it.

    launch.py STATE_DIR USER COMMAND...

The container starts as root, and with the right to change its network, which only the probe needs. USER is
that of the image, as `name` or `name:group` in words or numbers, and is empty for root.
"""

import contextlib
import ctypes
import grp
import json
import os
import pwd
import signal
import sys
from pathlib import Path

CAP_NET_ADMIN, PR_CAPBSET_DROP = 12, 24


def become(user: str, state_dir: Path, variables: dict[bytes, bytes]) -> None:
    """Does what the engine would have done, and leaves the account where the probe finds it."""
    name, _, group = user.partition(":")
    entry = next((each for each in pwd.getpwall() if name in (each.pw_name, str(each.pw_uid))), None)
    if not (entry or name.isdigit()):
        sys.exit(f"the image's USER is `{name}`, but /etc/passwd has no such user")
    uid, gid, home = (entry.pw_uid, entry.pw_gid, entry.pw_dir) if entry else (int(name), 0, "/")
    groups = os.getgrouplist(entry.pw_name, gid) if entry and not group else []
    if group:
        gid = int(group) if group.isdigit() else grp.getgrnam(group).gr_gid
    # The engine has put root's there, unless the image names one.
    if variables.get(b"HOME") in (None, b"/", b"/root"):
        variables[b"HOME"] = os.fsencode(home)

    state_dir.mkdir(exist_ok=True)
    account = {"uid": uid, "gid": gid, "groups": groups, "home": os.fsdecode(variables[b"HOME"])}
    (state_dir / "account.json").write_text(json.dumps(account))
    os.chown(state_dir, uid, gid)
    # supervisord opens its own output again, as /dev/stdout.
    for descriptor in 1, 2:
        with contextlib.suppress(OSError):
            os.fchown(descriptor, uid, gid)
    os.setgroups(groups)
    os.setgid(gid)
    os.setuid(uid)


def main() -> None:
    state_dir, user, *command = sys.argv[1:]
    ctypes.CDLL(None).prctl(PR_CAPBSET_DROP, CAP_NET_ADMIN, 0, 0, 0)
    # Python has changed the signals and the variables for itself.
    for number in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(number, signal.SIG_DFL)
    entries = (each.partition(b"=") for each in Path("/proc/self/environ").read_bytes().split(b"\0") if each)
    variables = {name: value for name, _, value in entries}
    if user:
        become(user, Path(state_dir), variables)
    os.execvpe(command[0], command, variables)


if __name__ == "__main__":
    main()
