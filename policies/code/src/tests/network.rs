use a0kit_sdk::testing::Fixture;

use super::{Judged, plugin, tool};

const PORT: &str = "python/undeclared-port";
const LOOPBACK: &str = "python/loopback-url";
const SERVER: &str = "run(['srv', '--port', '9000'])";

#[test]
fn a_listener_is_found_in_commands_sockets_and_servers() {
    for code in [
        SERVER,
        "PORT = 9000; run(['srv', '--port', str(PORT)])",
        "def start(port=9000): return ['chrome', f'--remote-debugging-port={port}']",
        "import os; os.system('python -m http.server 9000')",
        "sock.bind(('0.0.0.0', 9000))",
        "uvicorn.run(app, port=int(os.getenv('PORT', '9000')))",
        "address = ('', config.get('port', 9000)); ThreadingHTTPServer(address, Handler)",
    ] {
        assert_eq!(tool(code).places(PORT), ["tools/t.py:1"], "{code}");
        assert!(tool(code).advice(PORT).contains("port 9000,"), "{code}");
    }
}

#[test]
fn clients_prose_and_free_ports_are_no_listeners() {
    for code in [
        "run(['/usr/bin/psql', '--port', '5432'])",
        "'''Takes --port 9000.'''",
        "sock.bind(('', 0))",
        "sock.connect(('db', 9000))",
    ] {
        assert!(tool(code).passes(PORT), "{code}");
    }
}

#[test]
fn a_port_is_declared_only_where_it_is_meant_as_one() {
    for (path, text) in [
        ("README.md", "docker run -p 8080:9000 a0"),
        ("readme.md", "Open Port 9000."),
        ("plugin.yaml", "name: demo\nextra_ports: [{port: 9000}]"),
        ("plugin.yaml", "name: demo\nextra_ports:\n  - 9000"),
        ("docker-compose.yml", "ports:\n  - '9000:9000'"),
    ] {
        assert!(tool(SERVER).file(path, text).passes(PORT), "{text}");
    }
    for text in ["mkdir -p 9000", "It imports 9000 rows.", "port 19000"] {
        assert!(!tool(SERVER).file("README.md", text).passes(PORT), "{text}");
    }
}

/// The body starts on line 4.
fn handler(body: &str) -> Fixture {
    let start = "class Handler:\n  def link(self): return {'to': 'ws://0.0.0.0:1'}\n  async def process(self, security):";
    plugin(&[("api/h.py", &format!("{start}\n    {body}"))])
}

#[test]
fn a_loopback_url_is_followed_into_the_answer() {
    for body in [
        "return {'url': f'http://localhost:{port}/vnc'}",
        "return {'data': {'links': ['http://127.0.0.1:1']}}",
        "return Response(json.dumps({'url': 'http://[::1]:1/'}))",
        "host = 'localhost'; url = 'http://' + host; return dict(url=url)",
        "answer = {}; answer['url'] = 'http://localhost:%d' % port; return answer",
    ] {
        assert_eq!(handler(body).places(LOOPBACK), ["api/h.py:4"], "{body}");
    }
    assert_eq!(handler("return self.link()").places(LOOPBACK), ["api/h.py:2"]);
}

#[test]
fn other_mentions_of_loopback_are_fine() {
    for body in [
        "return {'error': 'localhost is not allowed'}",
        "return {'error': 'cannot reach http://localhost:1'}",
        "return {'url': 'https://localhost.example.org'}",
        "return {'auth': security}",
        "return requests.get('http://localhost:9222/json').json()",
    ] {
        assert!(handler(body).passes(LOOPBACK), "{body}");
    }
}
