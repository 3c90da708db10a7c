#!/usr/bin/python3
"""Builds the stand-in's image unless it is up to date, and prints its name.

No registry is involved: the image is put together from this machine's own shell tools, and from the
Python that `tools/setup.sh` installs.
"""

import fcntl
import hashlib
import io
import os
import re
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from pathlib import Path

NAME = "localhost/a0kit-stand-in"
HERE = Path(__file__).resolve().parent
# The release that A0's own image has.
PREFIX = Path(os.environ.get("A0KIT_DEV", Path.home() / ".cache/a0kit-dev"), "stand-in-python-3.12.4")
PYTHON = Path("/usr/bin/python3.12")
SITE_PACKAGES = f"/opt/venv-a0/lib/{PYTHON.name}/site-packages"
UNUSED = re.compile(r"/(config-|site-packages/|test/|ensurepip/|idlelib/|lib2to3/|pydoc_data/|turtle|_?tkinter|_test)")
SETTINGS = ['CMD ["/exe/initialize.sh", "main"]', "ENV PATH=/usr/bin", "ENV LANG=C.UTF-8", "LABEL a0kit.stand-in=1"]
TOOLS = """sh bash cat chmod cp date dirname env false git grep head id ln ls mkdir mv rm sed sleep tail tee test touch
true"""

WRITTEN = {
    "/etc/passwd": "root:x:0:0:root:/root:/bin/bash\n",
    "/etc/group": "root:x:0:\n",
    "/git/agent-zero/.gitignore": "**/__pycache__/\ntmp/**\nusr/**\n",
    "/opt/venv-a0/pyvenv.cfg": "home = /usr/bin\ninclude-system-site-packages = false\n",
    "/opt/venv-a0/bin/pip": '#!/bin/sh\nexec /opt/venv-a0/bin/python -m pip "$@"\n',
    "/usr/sbin/sshd": "#!/bin/sh\nexit 255\n",
    "/var/lib/dpkg/status": "Package: bash\nStatus: install ok installed\nArchitecture: all\nVersion: 5\n",
    "/var/lib/dpkg/info/bash.list": "/bin/bash\n",
}
LINKS = {
    "/bin": "usr/bin",
    "/usr/bin/python3": PYTHON.name,
    "/opt/venv-a0/bin/python": str(PYTHON),
    "/opt/venv-a0/bin/python3": str(PYTHON),
}
FOLDERS = {"/tmp": 0o1777, "/var/tmp": 0o1777, "/root": 0o700, "/run": 0o755, "/usr/local/bin": 0o755}


def files_under(folder: Path, destination: str) -> Iterator[tuple[str, Path]]:
    for path in sorted(folder.rglob("*")):
        if path.is_file():
            yield f"{destination}/{path.relative_to(folder)}", path


def own_files() -> dict[str, Path]:
    files = [*files_under(HERE / "exe", "/exe"), *files_under(HERE / "a0", "/git/agent-zero")]
    return {name: path for name, path in files if "__pycache__" not in name}


def borrowed_files() -> dict[str, Path]:
    """Python with PyYAML and pip, a few shell tools, and the libraries that they load."""
    library = PREFIX / "lib" / PYTHON.name
    files = {name: path for name, path in files_under(library, f"/usr/lib/{PYTHON.name}") if not UNUSED.search(name)}
    for pattern in ("yaml", "[Pp]y[Yy][Aa][Mm][Ll]-*-info", "pip", "pip-*-info"):
        for folder in library.glob(f"site-packages/{pattern}"):
            files.update(files_under(folder, f"{SITE_PACKAGES}/{folder.name}"))
    files[str(PYTHON)] = PREFIX / "bin" / PYTHON.name
    files.update({f"/usr/bin/{tool}": Path(shutil.which(tool, path="/usr/bin:/bin") or tool) for tool in TOOLS.split()})

    programs = [path for name, path in files.items() if name.endswith(".so") or name.startswith("/usr/bin/")]
    # Perl is there for its libcrypt, which sets root's password.
    loaded = subprocess.run(["ldd", "/usr/bin/perl", *programs], capture_output=True, text=True, check=False).stdout
    for name in re.findall(r"(/\S+) \(0x", loaded):
        files[f"/usr/lib/{Path(name).name}" if name.startswith(str(PREFIX)) else name] = Path(name)
    return files


def root_archive() -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=tarfile.GNU_FORMAT) as archive:

        def add(name: str, content: bytes = b"", **fields: object) -> None:
            member = tarfile.TarInfo(name.lstrip("/"))
            member.size = len(content)
            for key, value in fields.items():
                setattr(member, key, value)
            archive.addfile(member, io.BytesIO(content))

        # Bytecode is valid only while its source keeps its time.
        for name, path in {**borrowed_files(), **own_files()}.items():
            add(name, path.read_bytes(), mode=path.stat().st_mode & 0o777, mtime=int(path.stat().st_mtime))
        for name, text in WRITTEN.items():
            add(name, text.encode(), mode=0o755 if text.startswith("#!") else 0o644)
        for name, target in LINKS.items():
            add(name, type=tarfile.SYMTYPE, linkname=target)
        for name, mode in FOLDERS.items():
            add(name, type=tarfile.DIRTYPE, mode=mode)
    return buffer.getvalue()


def podman(*arguments: str, stdin: bytes = b"") -> None:
    done = subprocess.run(["podman", *arguments], input=stdin, capture_output=True, check=False)
    if done.returncode:
        raise RuntimeError(f"podman {arguments[0]} failed: {done.stderr.decode()}")


def main() -> None:
    if not (shutil.which("podman") and PREFIX.is_dir()):
        sys.exit("the stand-in needs podman and its own Python: run `make setup`")
    digest = hashlib.sha256(Path(__file__).read_bytes())
    for name, path in own_files().items():
        digest.update(name.encode() + b"\0" + path.read_bytes())
    image = f"{NAME}:{digest.hexdigest()[:12]}"

    with open(__file__, "rb") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            podman("tag", image, NAME)
        except RuntimeError:
            podman("import", *(f"--change={setting}" for setting in SETTINGS), "-", image, stdin=root_archive())
            podman("tag", image, NAME)
    print(image)


if __name__ == "__main__":
    main()
