"""Writes the table of the standard library from the Python that runs it, which must be A0's.

python3.12 stdlib.py > src/stdlib.tsv
"""

import collections
import importlib
import inspect
import pkgutil
import sys
from collections.abc import Iterator
from types import ModuleType

MODULES = ["base64", "copy", "datetime", "glob", "hashlib", "json", "logging", "math", "os.path", "pathlib"]
MODULES += ["random", "re", "secrets", "shlex", "shutil", "tempfile", "textwrap", "threading", "traceback"]
MODULES += ["urllib.parse", "uuid"]

# A name that is not listed may still exist in these. Most differ from one system to the next.
OPEN_MODULES = ["asyncio", "collections", "os", "subprocess", "time"]

# In these, only the listed functions and classes are declared, to keep the table small.
CHOSEN = {
    "asyncio": "create_subprocess_exec create_subprocess_shell create_task ensure_future gather run sleep to_thread"
    " wait wait_for",
    "collections": "deque",
    "os": "chmod getcwd getenv listdir makedirs mkdir remove rename replace rmdir system unlink walk",
    "subprocess": "Popen call check_call check_output run",
    "time": "monotonic perf_counter sleep time",
}
CLASSES = "collections.deque datetime.datetime datetime.timedelta logging.Logger pathlib.Path subprocess.Popen "
CLASSES += "threading.Thread"
BUILTINS = "bool bytes dict float int len list open set sorted str tuple"

# Values of these classes often come from a subclass that has more attributes.
OPEN_CLASSES = [tuple]
SPECIAL_METHODS = ["__await__", "__call__", "__getitem__", "__init__", "__iter__", "__setitem__"]

# What `inspect` cannot tell: types, and the parameters of some functions that are written in C.
PATH = "bytes|pathlib.Path|str"
PARAMETERS = {
    "asyncio.sleep": {"delay": "float"},
    "base64.b64encode": {"s": "bytes"},
    "json.dump": {"fp": "io.IOBase"},
    "json.load": {"fp": "io.IOBase"},
    "json.loads": {"s": "bytes|str"},
    "len": {"obj": "bytes|dict|list|set|str|tuple"},
    "open": {"file": f"int|{PATH}", "mode": "str"},
    "os.getenv": {"key": "str"},
    "os.makedirs": {"name": PATH, "mode": "int"},
    "os.path.join": {"a": PATH, "p": PATH},
    "pathlib.Path.write_text": {"data": "str"},
    "pathlib.Path.write_bytes": {"data": "bytes"},
}
RESULTS = {
    "None": "json.dump list.append list.extend list.sort os.makedirs os.remove pathlib.Path.mkdir shutil.rmtree",
    "bool": "os.path.exists os.path.isdir os.path.isfile pathlib.Path.exists pathlib.Path.is_dir pathlib.Path.is_file",
    "bytes": "base64.b64decode base64.b64encode pathlib.Path.read_bytes str.encode",
    "datetime.datetime": "datetime.datetime.now datetime.datetime.utcnow",
    "int": "len pathlib.Path.write_text",
    "list": "glob.glob os.listdir re.findall sorted",
    "list[str]": "str.split str.splitlines",
    "logging.Logger": "logging.getLogger",
    "pathlib.Path": "pathlib.Path.absolute pathlib.Path.expanduser pathlib.Path.home pathlib.Path.resolve",
    "str": "bytes.decode datetime.datetime.isoformat json.dumps os.getcwd pathlib.Path.read_text str.join str.lower"
    " str.lstrip str.replace str.rstrip str.strip str.upper",
    "subprocess.CompletedProcess": "subprocess.run",
}
DECLARATIONS = {
    **{f"collections.{name}": "value type[dict]" for name in ["Counter", "OrderedDict", "defaultdict"]},
    "datetime.timedelta.__init__": "method(self, days=, seconds=, microseconds=, milliseconds=, minutes=, hours=,"
    " weeks=)",
    "dict.popitem": "value ?",
    "dict.values": "method(self, /)",
    "pathlib.Path.parent": "property pathlib.Path",
    "pathlib.Path.parents": "property pathlib._PathParents[pathlib.Path]",
    "str.format": "method(self, /, *args, **kwargs) -> str",
    "subprocess.CompletedProcess": "class",
    "subprocess.CompletedProcess.__init__": "value ?",
    **{f"subprocess.CompletedProcess.{name}": "field ?" for name in ["args", "returncode", "stderr", "stdout"]},
    "subprocess.CompletedProcess.check_returncode": "method(self)",
    "time.monotonic": "function() -> float",
    "time.perf_counter": "function() -> float",
    "time.sleep": "function(seconds: float, /) -> None",
    "time.time": "function() -> float",
    "urllib": "module *",
}


def function(name: str, value: object, word: str) -> str:
    try:
        signature = inspect.signature(value)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        return "value ?"
    parts = []
    bare = [
        it.replace(annotation=it.empty, default=it.empty if it.default is it.empty else 0)
        for it in signature.parameters.values()
    ]
    for part in filter(None, str(inspect.Signature(bare))[1:-1].split(", ")):
        parameter, equals, _ = part.partition("=")
        annotation = PARAMETERS.get(name, {}).get(parameter.lstrip("*"))
        parts.append(f"{parameter}: {annotation}{equals}" if annotation else parameter + equals)
    result = "".join(f" -> {result}" for result, names in RESULTS.items() if name in names.split())
    return f"{'async ' * inspect.iscoroutinefunction(value)}{word}({', '.join(parts)}){result}"


def members(name: str, cls: type) -> Iterator[tuple[str, str]]:
    yield name, "class *" if cls.__dictoffset__ or cls in OPEN_CLASSES else "class"
    lookalikes = [collections.Counter, collections.OrderedDict, collections.defaultdict] if cls is dict else []
    for member in {member for it in [cls, *lookalikes] for member in dir(it)}:
        if member.startswith("__") and member not in SPECIAL_METHODS:
            continue
        # A class method is bound by now, so it reads as a plain function.
        value, raw = getattr(cls, member, None), inspect.getattr_static(cls, member, None)
        is_method = inspect.isfunction(raw) or (inspect.ismethoddescriptor(raw) and raw is value)
        is_plain = not member.startswith("_") or (member == "__init__" and inspect.isfunction(raw))
        word = "method" if is_method else "function"
        yield (
            f"{name}.{member}",
            function(f"{name}.{member}", value, word) if is_plain and callable(value) else "value ?",
        )


def declare(name: str, value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, type) and name in f"{CLASSES} {BUILTINS}".split():
        yield from members(name, value)
    elif inspect.isroutine(value) and not name.rpartition(".")[2].startswith("_"):
        yield name, function(name, value, "function")
    else:
        yield name, "value ?"


def contents(name: str, module: ModuleType) -> Iterator[tuple[str, str]]:
    yield name, "module *" if name in OPEN_MODULES else "module"
    submodules = [it.name for it in pkgutil.iter_modules(getattr(module, "__path__", []))]
    for member in CHOSEN[name].split() if name in CHOSEN else [*dir(module), *submodules]:
        if not member.startswith("__"):
            yield from declare(f"{name}.{member}", getattr(module, member, None))


def main() -> None:
    rows: dict[str, str] = {}
    for name in OPEN_MODULES + MODULES:
        rows.update(contents(name, importlib.import_module(name)))
    for name in BUILTINS.split():
        rows.update(declare(name, getattr(sys.modules["builtins"], name)))
    print(f"{sys.version_info.major}.{sys.version_info.minor}")
    for name, declaration in sorted((rows | DECLARATIONS).items()):
        print(name, declaration, sep="\t")


if __name__ == "__main__":
    main()
