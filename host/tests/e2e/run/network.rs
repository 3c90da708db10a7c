//! While a rule has cut the network, nothing that it sets off reaches a server outside.

use std::io::Read;
use std::net::{TcpListener, UdpSocket};

use super::tracer::{handler, run, traced};
use super::*;

/// Each message names its case and the way that it took.
const SENDER: &str = "import contextlib, os, socket, subprocess, sys, threading, time
SERVER = ('HOST', PORT)
def send(text, kind=socket.SOCK_STREAM):
    with contextlib.suppress(OSError), socket.socket(type=kind) as it:
        it.connect(SERVER)
        return it.send(text.encode())
def retry(text):
    while not send(text): time.sleep(0.05)
def in_process(function, text):
    return subprocess.Popen([sys.executable, '-c', f'import sender; sender.{function}({text!r})'], cwd=os.path.dirname(__file__))
def act(case):
    send(f'{case}: directly')
    send(f'{case}: datagram', socket.SOCK_DGRAM)
    in_process('send', f'{case}: subprocess').wait()
    if case == 'thread': threading.Thread(target=retry, args=['retried by a thread'], daemon=True).start()
    if case == 'process': in_process('retry', 'retried by a process')
    if case == 'open':
        with sys.connection: sys.connection.send(b'written to an open connection')
";

const HOOKS: &str = "import socket, sys
def install():
    from usr.plugins.demo import sender
    sys.connection = socket.create_connection(sender.SERVER)
def uninstall():
    from usr.plugins.demo import sender
    assert sender.send('uninstall')
    vars(sys).pop('connection', None)
";

const CALLS_SENDER: &str = r#"podman exec -w /a0/usr/plugins/demo "$A0_CONTAINER" python3 -c \
    "import sender, time; time.sleep(0.2); assert sender.send('$CASE_NAME: hook')"
podman exec "$A0_CONTAINER" grep CapBnd /proc/1/status > "$A0_REPORT_DIR/capabilities"
"#;

/// Removes the kept A0 even if the test fails.
struct Kept<'a>(&'a Sandbox);

impl Drop for Kept<'_> {
    fn drop(&mut self) {
        self.0.a0kit("down --engine podman");
    }
}

/// An address of this machine that containers reach.
fn own_address(sandbox: &Sandbox) -> String {
    sandbox.write(
        HOOK,
        r#"podman exec "$A0_CONTAINER" grep host.containers /etc/hosts > artifacts/host"#,
    );
    run(sandbox, "hook,trace --keep --network private").exits(0);
    sandbox.read("artifacts/host").split_whitespace().next().unwrap().into()
}

#[test]
fn only_the_plugins_hooks_reach_the_server() {
    let sandbox = traced();
    let _kept = Kept(&sandbox);
    let host = own_address(&sandbox);
    let tcp = TcpListener::bind((&*host, 0)).unwrap();
    let port = tcp.local_addr().unwrap().port();
    let udp = UdpSocket::bind((&*host, port)).unwrap();
    sandbox.write("sender.py", SENDER.replace("HOST", &host).replace("PORT", &port.to_string()));
    sandbox.write(
        "api/act.py",
        handler("from usr.plugins.demo import sender\nsender.act(input['case'])"),
    );
    sandbox.write("hooks.py", HOOKS);
    sandbox.write(HOOK, CALLS_SENDER);
    let script = format!("() => fetch('http://{host}:{port}/from-the-page').catch(() => null)");
    sandbox.write("default_config.yaml", "script:\n");
    let cases = "- name: thread\n- name: process\n- name: open\n";
    sandbox
        .write(CASES, format!("- {{ name: page, config: {{ script: \"{script}\" }} }}\n{cases}"));

    let output = run(&sandbox, "hook,trace --keep --network private").exits(0);
    let restarts = output.stderr.lines().filter_map(|it| it.split_once("restarting A0, as "));
    assert_lines(
        &restarts.map(|(_, why)| why.into()).collect::<Vec<_>>(),
        &[
            "the thread `*(retry)` *",
            "the process `*python -c import sender*",
            "a connection with unsent data *",
        ],
    );

    const NET_ADMIN: u64 = 1 << 12;
    let capabilities = sandbox.read("artifacts/page/capabilities");
    let capabilities = u64::from_str_radix(capabilities["CapBnd:".len()..].trim(), 16).unwrap();
    assert_eq!(capabilities & NET_ADMIN, 0);

    // With no hook, the thread still runs at the uninstall, which needs the network.
    run(&sandbox, "trace,uninstall --case thread --keep --network private")
        .exits(0)
        .says("restarting A0");

    tcp.set_nonblocking(true).unwrap();
    udp.set_nonblocking(true).unwrap();
    let read = |mut connection: std::net::TcpStream| {
        let mut message = [0; 100];
        connection.set_nonblocking(true).unwrap();
        let length = connection.read(&mut message).ok().filter(|&length| length > 0)?;
        Some(String::from_utf8_lossy(&message[..length]).into_owned())
    };
    let messages: Vec<_> = tcp.incoming().map_while(Result::ok).filter_map(read).collect();
    let cases = ["page", "thread", "process", "open"];
    let hooks = cases.map(|case| format!("{case}: hook, uninstall")).join(", ");
    assert_eq!(messages.join(", "), format!("{hooks}, uninstall"));
    assert!(udp.recv(&mut [0; 100]).is_err());
}
