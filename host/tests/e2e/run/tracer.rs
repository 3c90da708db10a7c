//! The tracer: what ran, each exception that left the plugin, and what outlives the uninstall.

use super::*;

const IMPORTS: &str = "import abc, asyncio, concurrent.futures, functools, os, threading, time
from helpers import extension, files
from helpers.api import ApiHandler
from helpers.extension import Extension
";

/// The handler's body starts on line 7.
pub(super) fn handler(body: &str) -> String {
    let body = body.replace('\n', "\n        ");
    format!(
        "{IMPORTS}class Demo(ApiHandler):\n    async def process(self, input, request):\n        \
         {body}\n        return {{}}\n"
    )
}

/// Each finding of the live rules, with its place.
fn findings(plugin: &Value) -> String {
    let mut lines = String::new();
    for result in list(&plugin["results"]) {
        for it in list(&result["findings"]) {
            let (rule, path) = (text(&result["rule"]), text(&it["path"]));
            lines += &format!("{rule} {path}:{}: {}\n", it["line"], text(&it["message"]));
        }
    }
    lines
}

pub(super) fn traced() -> Sandbox {
    plugin().with_bundle("tests/trace.zip", "trace 1.0.0", "trace-probe")
}

pub(super) fn run(sandbox: &Sandbox, rules_and_flags: &str) -> Output {
    let bundles = "--bundle builtin --bundle tests/trace.zip --grant http,browser,tracer,network";
    sandbox.run(&format!("{bundles} --only {rules_and_flags}"))
}

const FAILS: &str = "async def fail(): raise KeyError('handled')\n";

#[test]
fn each_exception_that_leaves_the_plugin_is_at_its_line_and_none_that_it_handles() {
    let sandbox = traced();
    let in_thread = |arguments: &str| {
        format!("thread = threading.Thread({arguments})\nthread.start()\nthread.join()")
    };
    let with_fail = |body: &str| format!("{FAILS}{body}");
    let bodies = [
        ("raises", "1 / 0".into()),
        ("raises_in_library", "import json; json.loads(None)".into()),
        ("raises_in_task", with_fail("asyncio.create_task(fail())\nawait asyncio.sleep(0)").replace("handled", "lost")),
        ("raises_in_thread", in_thread("target=lambda: undefined")),
        ("raises_in_thread_start", format!("def work(): pass\n{}", in_thread("target=work, args=[1]"))),
        ("passes_on", "extension.call_extensions_sync('no_kwargs', other=1)".into()),
        ("passes_on_import", "import usr.plugins.demo.broken".into()),
        ("returns", "import types; return types.SimpleNamespace(message=1)".into()),
        ("swallowed", "for point in ('raises', 'no_kwargs', 'async', 'abstract', 'init'):\n    \
            await asyncio.wait([asyncio.create_task(asyncio.to_thread(extension.call_extensions_sync, point, more=1))])".into()),
        ("ok_caught", "def fail(): raise KeyError\ntry: fail()\nexcept KeyError: pass".into()),
        ("ok_caught_through_a0", "try: extension.call_extensions_sync('caught')\nexcept OSError: pass".into()),
        ("ok_import", "try: import usr.plugins.demo.broken\nexcept SyntaxError: pass".into()),
        ("ok_awaited", with_fail("try: await asyncio.create_task(fail())\nexcept KeyError: pass")),
        ("ok_gathered", with_fail("await asyncio.gather(fail(), return_exceptions=True)")),
        ("ok_asked", with_fail("task = asyncio.create_task(fail())\nawait asyncio.wait([task])\ntask.exception()")),
        ("ok_group", with_fail("try:\n    async with asyncio.TaskGroup() as it: it.create_task(fail())\nexcept* KeyError: pass")),
        ("ok_cancelled", "async def wait(): await asyncio.sleep(9)\ntask = asyncio.create_task(wait())\nawait asyncio.sleep(0)\ntask.cancel()".into()),
        ("ok_pool", "with concurrent.futures.ThreadPoolExecutor() as it: it.submit(lambda: 1 / 0).exception()".into()),
        ("ok_getattr", "class Proxy:\n    def __getattr__(self, name): raise AttributeError(name)\n\
            await asyncio.to_thread(hasattr, Proxy(), 'absent')".into()),
    ];
    for (name, body) in bodies {
        sandbox.write(&format!("api/{name}.py"), handler(&body));
    }
    let step = |base: &str, member: &str| format!("{IMPORTS}class Demo({base}):\n    {member}\n");
    let others = [
        ("api/import_fails.py", "import no_such_module\nclass Demo(ApiHandler): pass\n".into()),
        ("api/not_compiled.py", "x = 1\ndef (:\n".into()),
        ("api/sync.py", step("ApiHandler", "def process(self, input, request): return {}")),
        ("api/yields.py", step("ApiHandler", "async def process(self, input, request): yield 1")),
        (
            "api/inherits.py",
            "from usr.plugins.demo.base import BaseHandler\nclass Demo(BaseHandler): pass\n".into(),
        ),
        (
            "base.py",
            step("ApiHandler", "async def process(self, input, request): return [][0]")
                .replace("Demo", "BaseHandler"),
        ),
        ("api/unused.py", PING.into()),
        ("api/models.py", "class Note(dict): pass\n".into()),
        ("broken.py", "def (:\n".into()),
        (
            "extensions/python/abstract/_10.py",
            step("Extension, abc.ABC", "execute = abc.abstractmethod(lambda: 0)"),
        ),
        (
            "extensions/python/async/_10.py",
            step("Extension", "async def execute(self, **kwargs): pass"),
        ),
        (
            "extensions/python/caught/_10.py",
            step("Extension", "def execute(self, **kwargs): raise OSError"),
        ),
        ("extensions/python/init/_10.py", step("Extension", "def __init__(self): pass")),
        ("extensions/python/no_kwargs/_10.py", step("Extension", "def execute(self): pass")),
        (
            "extensions/python/raises/_10.py",
            step("Extension", "def execute(self, **kwargs): None.name"),
        ),
        ("extensions/python/never/_10.py", step("Extension", "def execute(self, **kwargs): pass")),
    ];
    others.iter().for_each(|(path, text)| sandbox.write(path, text));

    let report = run(&sandbox, "trace").exits(0).json();
    insta::assert_snapshot!(findings(&report["plugins"][0]));
    let ran = "29 of 33 entry points; not reached: `api/import_fails.py`, `api/not_compiled.py`, \
               `api/unused.py`, `extensions/python/never/_10.py`";
    for format in ["human", "markdown", "html"] {
        let shown =
            sandbox.a0kit(&format!("report convert artifacts/report.json --format {format}"));
        let shown = shown.exits(0).stdout.replace("<code>", "`").replace("</code>", "`");
        assert!(shown.contains(ran), "{shown}");
    }
}

#[test]
fn what_outlives_the_uninstall_is_at_the_line_that_made_it() {
    let hooks = format!(
        "{IMPORTS}from helpers import plugins
import builtins, logging

# A0 runs this file again before it calls `uninstall`.
stop, original = vars(builtins).setdefault('demo', (threading.Event(), files.exists))
class Callback: pass
async def poll(): await asyncio.sleep(999)
async def start(): asyncio.create_task(poll()); asyncio.get_running_loop().call_later(999, print)
def while_installed():
    while os.path.exists(__file__): time.sleep(0.1)

def install():
    threading.Thread(target=lambda: time.sleep(999), name='own', daemon=True).start()
    threading.Thread(target=time.sleep, args=[999], name='borrowed', daemon=True).start()
    threading.Thread(target=stop.wait, name='stopped', daemon=True).start()
    threading.Thread(target=while_installed, name='ends', daemon=True).start()
    builtins.pool = concurrent.futures.ThreadPoolExecutor()
    builtins.pool.submit(int)
    files.demo = functools.partial(lambda: 1)
    Extension.demo = staticmethod(lambda: 1)
    plugins.FIELD_TYPES['demo'] = Callback
    logging.raiseExceptions = False
    files.exists = lambda *parts: original(*parts)
    from helpers.defer import DeferredTask
    builtins.deferred = [DeferredTask().start_task(it) for it in (start, poll)]

def uninstall():
    stop.set()
    files.exists = original
"
    );
    let sandbox = traced().with("hooks.py", hooks);
    let report = run(&sandbox, "trace,residue/threads,residue/patches").exits(0).json();
    insta::assert_snapshot!(findings(&report["plugins"][0]));
}

#[test]
fn it_sees_the_boot_that_a_case_asks_for() {
    let at_boot =
        format!("{IMPORTS}class Demo(Extension):\n    def execute(self, **kwargs): pass\n");
    let sandbox = traced()
        .with("extensions/python/startup_migration/_10_demo.py", at_boot)
        .with(CASES, "- { name: boot, requires_reboot: true }\n");
    let report = run(&sandbox, "trace").exits(0).json();
    let calls = list(&report["plugins"][0]["entry_points"]).iter();
    let calls: Vec<_> = calls.map(|it| format!("{} {}", it["calls"], text(&it["path"]))).collect();
    assert_eq!(calls, ["1 api/ping.py", "1 extensions/python/startup_migration/_10_demo.py"]);
}

#[test]
fn an_older_python_skips_the_rules_that_need_the_tracer() {
    let sandbox = traced().with("a0kit.yml", "e2e_pod_env: { STAND_IN_BOOT: old-python }\n");
    let output = run(&sandbox, "trace,residue --network private").exits(0);
    let reasons =
        ["trace/calls", "residue/threads"].map(|rule| output.result(rule)["reason"].clone());
    assert_eq!(
        reasons,
        [
            "a0kit cannot cut the network if A0's Python is older than 3.12",
            "the tracer needs Python 3.12, and A0's is older"
        ]
    );
    assert_eq!(output.json()["plugins"][0]["entry_points"], Value::Null);
}
