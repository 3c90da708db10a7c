//! What a guest cannot reach, while it is built and while it runs.

use std::net::TcpListener;

use super::*;

#[test]
fn a_guest_has_no_host_file_no_environment_and_no_socket() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let sandbox = Sandbox::empty().with("secret.txt", "secret");
    let source = format!(
        "import os, socket
from a0kit.hook import hook

@hook
def tries(a0):
    attempts = {{
        'read': lambda: open({secret:?}).read(),
        'read here': lambda: open('secret.txt').read(),
        'list': lambda: os.listdir('/'),
        'environment': lambda: os.environ['A0KIT_TEST_SECRET'],
        'socket': lambda: socket.socket().connect(('127.0.0.1', {port})),
    }}
    for name, attempt in attempts.items():
        try:
            a0.repo.report(f'{{name}} gave {{attempt()!r}}')
        except (OSError, KeyError) as error:
            a0.repo.report(f'{{name}}: {{type(error).__name__}}')
    assert dict(os.environ).keys() <= {{'PYTHONHOME', 'PYTHONPATH', 'PYTHONUNBUFFERED'}}
",
        secret = sandbox.path("secret.txt"),
        port = listener.local_addr().unwrap().port(),
    );
    let case = "findings:
  - message: 'read: FileNotFoundError'
  - message: 'read here: FileNotFoundError'
  - message: 'list: FileNotFoundError'
  - message: 'environment: KeyError'
  - message: 'socket: PermissionError'
";
    let sandbox = sandbox.with("hook.py", source).with("cases/only/case.yml", case);
    Output::of(sandbox.command("component test").env("A0KIT_TEST_SECRET", "secret")).exits(0);
    listener.set_nonblocking(true).unwrap();
    assert!(listener.accept().is_err(), "the guest connected");
}

#[test]
fn a_guest_may_print_any_amount_and_its_last_words_are_shown() {
    for say in ["print", "lambda text: os.write(2, text.encode() + b'\\n')"] {
        let source = format!(
            "import os
from a0kit.hook import hook
say = {say}

@hook
def chatters(a0):
    for _ in range(5000):
        say('é' * 500)
    say('the end')
    os.abort()
"
        );
        Sandbox::project("hook.py", &source, "").a0kit("component test").exits(1).says("the end");
    }
}

#[test]
fn building_a_script_runs_none_of_it() {
    for (file, source) in
        [("hook.py", "raise SystemExit(1)\n"), ("hook.js", "throw new Error();\n")]
    {
        let sandbox = Sandbox::empty().with(&format!("guest/{file}"), source);
        sandbox.a0kit("component build guest").exits(0).says("guest/dist/guest.wasm");
    }
}

#[test]
fn a_compiler_is_host_code_and_check_never_starts_one() {
    let sandbox = Sandbox::plugin().with(&format!("{HOOK}/hook.c"), "#error it was compiled\n");
    sandbox.run("--no-check --only hook --no-host-code").exits(2).says("refuses to compile");
    sandbox.a0kit(&format!("check --bundle {HOOK}")).exits(2).says("holds no `.wasm` file");
    assert!(!sandbox.path(&format!("{HOOK}/.a0kit")).exists());
    sandbox.a0kit(&format!("component build {HOOK}")).exits(2).says("it was compiled");
}
