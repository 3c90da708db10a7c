//! The rules `use/turn`, `use/tool` and `use/handler`, for plugins that have no tests.

use super::*;

/// A failed plugin would be run again in a fresh A0, so these rules only warn.
const CONFIG: &str = "rules: { use/turn: warn, use/tool: warn, use/handler: warn }\n";

const DONE: &str = "return Response(message='done', break_loop=False)";

type File = (String, String);

/// The body starts in line 5.
fn class(path: String, import: &str, head: &str, body: &str) -> File {
    let base = import.rsplit([' ', ',']).next().unwrap();
    let body = body.replace('\n', "\n        ");
    (
        path,
        format!("import asyncio, os\n{import}\nclass Demo({base}):\n    {head}:\n        {body}\n"),
    )
}

fn tool(path: &str, body: &str) -> File {
    let head = "async def execute(self, **kwargs)";
    class(format!("{path}.py"), "from helpers.tool import Response, Tool", head, body)
}

fn handler(name: &str, body: &str) -> File {
    let head = "async def process(self, input, request)";
    class(format!("api/{name}.py"), "from helpers.api import ApiHandler", head, body)
}

fn extension(point: &str, body: &str) -> File {
    let (path, head) =
        (format!("extensions/python/{point}/_50_demo.py"), "async def execute(self, **kwargs)");
    class(path, "from helpers.extension import Extension", head, body)
}

fn prompt(file: &str, tool: &str, arguments: &str) -> File {
    let example = format!("{{\"tool_name\": \"{tool}\", \"tool_args\": {arguments}}}");
    (format!("prompts/agent.system.tool.{file}.md"), format!("### {file}\n{example}\n"))
}

fn edited((path, text): File, old: &str, new: &str) -> File {
    (path, text.replace(old, new))
}

/// Runs the plugins in one A0, and gives each finding with its place.
fn findings(plugins: &[(&str, Vec<File>)]) -> String {
    let fleet = Sandbox::empty();
    for (name, files) in plugins {
        fleet.write(&format!("{name}/plugin.yaml"), MANIFEST.replace("demo", name));
        fleet.write(&format!("{name}/a0kit.yml"), CONFIG);
        files.iter().for_each(|(path, text)| fleet.write(&format!("{name}/{path}"), text));
    }
    let names = Vec::from_iter(plugins.iter().map(|(name, _)| *name)).join(" ");
    let report = fleet
        .run(&format!("--no-check --no-browser --only use,install,hook,uninstall,residue {names}"))
        .json();
    let mut shown = String::new();
    for plugin in list(&report["plugins"]) {
        shown += &format!("\n# {}: {}\n", text(&plugin["name"]), text(&plugin["verdict"]));
        for result in list(&plugin["results"]) {
            let rule = text(&result["rule"]);
            if rule.starts_with("use/") && text(&result["reason"]).contains("another rule") {
                shown += &format!("{rule} is skipped\n");
            }
            for it in list(&result["findings"]) {
                let doubt = it["lowered"].as_str().map(|why| format!("\n(doubt: {why})"));
                let message = text(&it["message"]).to_owned() + &doubt.unwrap_or_default();
                let place = format!("{}:{}", text(&it["path"]), it["line"]);
                shown += &format!("{rule} {place}: {}\n", message.replace('\n', "\n    "));
            }
        }
    }
    shown
}

#[test]
fn each_kind_of_fault_is_found_once_and_at_its_line() {
    let tools = vec![
        tool("tools/typo", "kwargs['text'].trim()"),
        prompt("typo", "typo", r#"{"text": "milk"}"#),
        tool("tools/plain_text", "return 'done'"),
        tool("tools/listed", "return Response(message=['done'], break_loop=False)"),
        edited(tool("tools/no_base", DONE), "Demo(Tool)", "Demo"),
        edited(tool("tools/not_async", DONE), "async def", "def"),
        edited(tool("tools/no_execute", DONE), "def execute", "def run"),
        tool("tools/misnamed", DONE),
        prompt("misnamed", "missnamed", "{}"),
        tool("agents/poet/tools/rhyme", "rhymes()"),
        tool("tools/spills", &format!("open('/a0/usr/spilt', 'w').close()\n{DONE}")),
    ];
    let handlers = vec![
        handler("typo", "return {'now': time.time()}"),
        handler("no_json", "return {'ids': {1, 2}}"),
        edited(handler("not_async", "return {}"), "async def", "def"),
        edited(handler("no_base", "return {}"), "Demo(ApiHandler)", "Demo"),
        edited(handler("no_process", "return {}"), "def process", "def handle"),
    ];
    let blocks = "from helpers.errors import RepairableException\n\
        if self.agent.get_data('locked'): raise RepairableException('wait for approval')";
    let found = findings(&[
        ("tools", tools),
        ("handlers", handlers),
        ("raises", vec![extension("monologue_start", "1 / 0"), tool("tools/sound", DONE)]),
        ("swallowed", vec![extension("response_stream", "log(kwargs)")]),
        ("spoils", vec![extension("system_prompt", "kwargs['system_prompt'].append(None)")]),
        ("unloadable", vec![edited(extension("monologue_end", "pass"), "asyncio", "nothing")]),
        (
            "endless",
            vec![
                extension("tool_execute_before", blocks),
                tool("tools/lock", &format!("self.agent.set_data('locked', True)\n{DONE}")),
            ],
        ),
        ("unreachable", vec![extension("monologue_start", "os.environ['DEMO_API_KEY']")]),
    ]);
    insta::assert_snapshot!(found);
}

#[test]
fn a_plugin_is_not_blamed_for_what_the_run_lacks_or_made_up() {
    let save = "from helpers import plugins\nplugins.save_plugin_config('sound', '', '', input)";
    let write = "os.makedirs(os.path.dirname(kwargs['to']), exist_ok=True)\n\
        open(kwargs['to'], 'w').close()\nos.makedirs('/a0/usr/workdir', exist_ok=True)\n\
        open('/a0/usr/workdir/report.txt', 'w').close()\n";
    let size =
        "from helpers import plugins\nreturn {'n': plugins.get_plugin_config('sound')['size']}";
    let files = vec![
        ("default_config.yaml".into(), "size: 1\n".into()),
        tool("tools/needs_argument", "kwargs['text'].strip()"),
        tool("tools/needs_key", "os.environ['DEMO_API_KEY']"),
        tool("tools/needs_network", "await asyncio.open_connection('127.0.0.1', 9)"),
        tool("tools/needs_file", "open(kwargs['path'])"),
        prompt("needs_file", "needs_file", r#"{"path": "/path/to/file"}"#),
        tool("tools/says_error", "return Response(message='NameError: x', break_loop=True)"),
        tool("tools/writes", &format!("{write}{DONE}")),
        prompt("writes", "writes", r#"{"to": "/path/of/output.txt"}"#),
        handler("needs_argument", "return {'n': input.get('text').strip()}"),
        handler("restart", "os._exit(0)"),
        handler("save", save),
        handler("size", size),
    ];
    let waits = vec![tool("tools/ask", "await asyncio.sleep(600)")];
    insta::assert_snapshot!(findings(&[("sound", files), ("waits", waits)]));
}

#[test]
fn the_example_passes_and_all_its_code_runs() {
    let sandbox = Sandbox::empty().with_copy("examples/plugins/pinned_notes", ".");
    sandbox.write("a0kit.yml", SHORT_WAITS);
    let output = sandbox.run_in_full("").exits(0);
    let plugin = &output.json()["plugins"][0];
    assert_eq!(faults(plugin), [""; 0]);
    assert!(list(&plugin["entry_points"]).iter().all(|it| it["calls"] != 0), "{plugin:#}");
    for rule in ["use/turn", "use/tool", "use/handler", "use/pages", "behaviour/fake-green"] {
        assert_eq!(output.result(rule)["status"], "pass", "{rule}");
    }
}
