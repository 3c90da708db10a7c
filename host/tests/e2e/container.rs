//! The mechanisms that work on A0's container: commands, snapshots, keeping, and running offline.

use std::time::Duration;

use a0kit::a0::{Boot, Instance, Kept, Request, export_source};
use a0kit::container::Change::{Added, Changed, Gone};
use a0kit::container::{
    Change, Changes, Command, Container, Ecosystem, Engine, EngineKind, Network, Pull, STATE_DIR,
};

use crate::support::a0::{boot, sh, stand_in, zip};

#[tokio::test(flavor = "multi_thread")]
async fn commands_are_bounded_and_report_how_they_ended() {
    let a0 = boot(stand_in(), &Boot::default()).await;
    let run = async |command: Command| a0.container().exec(&command).await.unwrap();
    let script = |text: &str| Command::new(["sh", "-c", text]);

    let env = [("WORD".into(), "wörd".into())].into();
    let output =
        run(Command { env, cwd: "/a0".into(), ..script("echo $WORD $PWD; echo oh >&2; exit 3") })
            .await;
    assert_eq!(
        (output.exit_code, &*output.stdout, &*output.stderr),
        (Some(3), "wörd /a0\n".as_bytes(), &b"oh\n"[..])
    );
    assert_eq!(run(script("kill -9 $$")).await.exit_code, Some(137));
    assert_eq!(run(Command::new(["no-such-program"])).await.exit_code, Some(127));

    // Every pair of bytes is in there, an engine's detach keys among them.
    let bytes: Vec<u8> = (0..=u16::MAX).cycle().flat_map(u16::to_be_bytes).take(4 << 20).collect();
    let echoed = run(Command { stdin: bytes.clone(), ..Command::new(["cat"]) }).await;
    assert!(echoed.stdout == bytes && !echoed.truncated);
    let flood = run(script("head -c 4194305 /dev/zero")).await;
    assert_eq!((flood.stdout.len(), flood.truncated, flood.exit_code), (4 << 20, true, Some(0)));

    a0.container().take_snapshot().await.unwrap();
    let python = a0.container().python().await.unwrap();
    let escapes =
        format!("{python} -c 'import os, time; os.setsid(); time.sleep(600)' & sleep 600");
    assert_eq!(
        run(Command { time_limit: Duration::from_secs(1), ..script(&escapes) }).await.exit_code,
        None
    );
    assert_eq!(a0.changes().await.unwrap(), Changes::default());
    assert_eq!(sh(&a0, "sleep 600 & echo left a child").await, "left a child\n");

    let path = format!("{STATE_DIR}/notes/bytes");
    assert_eq!(a0.container().read_file(&path).await.unwrap(), None);
    a0.container().write_file(&path, &bytes[..1000]).await.unwrap();
    assert!(a0.container().exec(&script("kill -9 $PPID")).await.is_err(), "the probe died");
    assert_eq!(a0.container().read_file(&path).await.unwrap().as_deref(), Some(&bytes[..1000]));
    assert_eq!(a0.changes().await.unwrap().files, []);
}

/// Each kind of change, once to a file that A0 wrote at boot and once to one that is still the
/// image's.
const MISCHIEF: &str = r#"
disguise() { cp -p "$1" /tmp/was; sed 's/./#/' /tmp/was >"$1"; touch -r /tmp/was "$1"; rm /tmp/was; }
rewrite() { cp "$1" /tmp/was; rm "$1"; mv /tmp/was "$1"; }
for root in /a0 /git/agent-zero; do
    disguise $root/.gitignore
    rewrite $root/agent.py
    chmod 600 $root/run_ui.py
    rm -r $root/plugins/_memory
    rm $root/webui/login.html; ln -s nowhere $root/webui/login.html
done
mkdir -p /usr/local/bin/new
: >"/usr/local/bin/new/$(printf 'odd\377')"
: >/dev/shm/segment
"#;

#[tokio::test(flavor = "multi_thread")]
async fn a_comparison_sees_every_change_to_a_file_and_a_restore_undoes_it() {
    let a0 = boot(stand_in(), &Boot::default()).await;
    assert!(a0.changes().await.unwrap_err().message.contains("no baseline"));
    a0.container().take_snapshot().await.unwrap();
    assert_eq!(a0.changes().await.unwrap(), Changes::default());

    sh(&a0, MISCHIEF).await;
    let changes = a0.changes().await.unwrap();
    assert_eq!(
        paths(&changes),
        [
            ("/a0/.gitignore", Changed),
            ("/a0/plugins/_memory", Gone),
            ("/a0/run_ui.py", Changed),
            ("/a0/webui/login.html", Changed),
            ("/dev/shm/segment", Added),
            ("/git/agent-zero/.gitignore", Changed),
            ("/git/agent-zero/plugins/_memory", Gone),
            ("/git/agent-zero/run_ui.py", Changed),
            ("/git/agent-zero/webui/login.html", Changed),
            ("/usr/local/bin/new", Added),
            ("/usr/local/bin/new/odd\\xff", Added),
        ]
    );
    for file in changes.files.iter().filter(|file| file.path.ends_with(".gitignore")) {
        assert_eq!(file.before.as_deref(), Some("**/__pycache__/\ntmp/**\nusr/**\n"));
        assert_eq!(file.after.as_deref(), Some("#*/__pycache__/\n#mp/**\n#sr/**\n"));
    }

    assert_eq!(a0.restore().await.unwrap(), Changes::default());
    assert_eq!(
        sh(&a0, "head -n 1 /git/agent-zero/plugins/_memory/plugin.yaml").await,
        "name: _memory\n"
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_comparison_sees_packages_processes_and_ports() {
    let a0 = boot(stand_in(), &Boot::default()).await;
    let wheel = zip(&[
        ("left_pad/__init__.py", ""),
        (
            "Left_Pad-1.2.dist-info/METADATA",
            "Metadata-Version: 2.1\nName: Left_Pad\nVersion: 1.2\nRequires-Dist: PyYAML\n",
        ),
        (
            "Left_Pad-1.2.dist-info/WHEEL",
            "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        ),
        ("Left_Pad-1.2.dist-info/RECORD", "left_pad/__init__.py,,\n"),
    ]);
    a0.container().write_file("/tmp/Left_Pad-1.2-py3-none-any.whl", &wheel).await.unwrap();
    a0.container().take_snapshot().await.unwrap();

    let script = r#"
        /opt/venv-a0/bin/pip install --quiet --no-index --no-cache-dir /tmp/*.whl
        printf '\nPackage: cowsay\nStatus: install ok installed\nVersion: 3\nDepends: perl (>= 5)\n' >>/var/lib/dpkg/status
        echo /bin/cowsay >/var/lib/dpkg/info/cowsay.list; : >/bin/cowsay
        python3 -c "import os, socket, time; s = socket.create_server(('127.0.0.1', 8123)); os.fork() or time.sleep(600)"
    "#;
    sh(&a0, script).await;
    let changes = a0.changes().await.unwrap();
    let packages = changes
        .packages
        .iter()
        .map(|it| (it.ecosystem, &*it.name, it.after.as_deref(), it.requires.join(" ")));
    assert_eq!(
        packages.collect::<Vec<_>>(),
        [
            (Ecosystem::Python, "left-pad", Some("1.2"), "pyyaml".into()),
            (Ecosystem::System, "cowsay", Some("3"), "perl".into())
        ]
    );
    let unowned: Vec<_> =
        changes.files.iter().filter(|file| file.package.is_none()).map(|file| &file.path).collect();
    assert_eq!(unowned, ["/var/lib/dpkg/status"]);
    assert!(
        matches!(&changes.processes[..], [server] if server.command.contains("8123")),
        "{changes:?}"
    );
    assert!(
        matches!(&changes.listeners[..], [it] if (&*it.protocol, &*it.address, it.port) == ("tcp", "127.0.0.1", 8123))
    );

    assert_eq!(a0.restore().await.unwrap(), Changes::default());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_kept_instance_is_found_again_by_one_process_at_a_time() {
    let key = format!("test of keeping, {}", std::process::id());
    let first = boot(stand_in(), &Boot::default()).await;
    let (engine, image, id) = (
        first.container().engine().clone(),
        first.image().clone(),
        first.container().id().to_owned(),
    );
    first.container().take_snapshot().await.unwrap();
    first.container().write_file("/tmp/left", b"").await.unwrap();
    first.keep(&key).await.unwrap();
    let while_in_use = Instance::find_kept(&engine, &key).await.err();
    drop(first);
    let found = Instance::find_kept(&engine, &key).await;
    let changes = match &found {
        Ok(Kept::Running(a0)) => a0.changes().await.ok(),
        _ => None,
    };
    assert!(Container::remove_kept(&engine, &key).await.unwrap());

    assert_eq!(while_in_use.unwrap().message, "another a0kit is using this A0");
    let Ok(Kept::Running(found)) = found else { panic!("it was not found") };
    assert_eq!(found.container().id(), id);
    assert_eq!(paths(&changes.unwrap()), [("/tmp/left", Added)]);
    assert!(found.was_booted_with(&image, &Boot::default()));
    assert!(!found.was_booted_with(
        &image,
        &Boot { env: [("A".into(), "1".into())].into(), ..Boot::default() }
    ));
    assert_eq!(found.check_alive().await.unwrap_err().message, "A0's container stopped");
    assert!(
        matches!(Instance::find_kept(&engine, &key).await, Ok(Kept::None))
            && !Container::remove_kept(&engine, &key).await.unwrap()
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn offline_the_container_has_only_its_loopback_and_a0_is_still_reached() {
    let env = [("AUTH_LOGIN".into(), String::new())].into();
    let a0 = boot(stand_in(), &Boot { network: Network::Offline, env, ..Boot::default() }).await;
    assert_eq!(
        sh(&a0, "tail -n +2 /proc/net/route; grep -v ' lo$' /proc/net/ipv6_route || true").await,
        ""
    );
    assert!(a0.is_relayed() && a0.client().credentials().is_none());

    let large = "0123456789".repeat(500_000);
    a0.container().write_file("/a0/webui/large.txt", large.as_bytes()).await.unwrap();
    a0.restart(&drop).await.unwrap();
    let request = Request::get("/large.txt");
    let downloads =
        futures_util::future::join_all([(); 3].map(|()| a0.client().request(&request))).await;
    assert!(downloads.into_iter().all(|download| download.unwrap().unwrap().text() == large));
    assert!(!sh(&a0, "cat /a0/usr/.env").await.contains("ALLOWED_ORIGINS"));

    a_slow_hook_is_the_plugins_fault_but_a_dead_a0_is_not(&a0).await;
}

async fn a_slow_hook_is_the_plugins_fault_but_a_dead_a0_is_not(a0: &Instance) {
    let plugin = |name: &str, hook: &str| {
        zip(&[
            ("plugin.yaml", &format!("name: {name}")),
            ("hooks.py", &format!("import os, time\ndef install(): {hook}")),
        ])
    };
    let impatient = a0.client().with_time_limit(Duration::from_secs(3));
    let refusal =
        impatient.install("slow", &plugin("slow", "time.sleep(600)")).await.unwrap().unwrap_err();
    assert_eq!(refusal.message, "no answer within 3 s");

    let error = a0.client().install("fatal", &plugin("fatal", "os._exit(0)")).await.unwrap_err();
    assert!(error.message.starts_with("A0 does not answer"), "{error}");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_source_of_a0_is_read_from_the_image() {
    let engine = Engine::connect(Some(EngineKind::Podman)).await.unwrap();
    let image = engine.image(stand_in(), Pull::Never, &drop).await.unwrap();
    assert!(image.stand_in && image.digest.starts_with("sha256:"));

    let folder = tempfile::TempDir::new().unwrap();
    export_source(&engine, &image, folder.path()).await.unwrap();
    let exported = std::fs::read_to_string(folder.path().join("helpers/tool.py")).unwrap();
    assert_eq!(exported, include_str!("../../../tests/stand-in/a0/helpers/tool.py"));
    let programs = std::fs::read_to_string(folder.path().join(".programs")).unwrap();
    assert!(programs.lines().any(|program| program == "sh"));
    let distributions = std::fs::read_dir(folder.path().join(".site-packages")).unwrap();
    assert!(
        distributions.flatten().any(|distribution| distribution.path().join("METADATA").is_file())
    );
}

fn paths(changes: &Changes) -> Vec<(&str, Change)> {
    changes.files.iter().map(|file| (file.path.as_str(), file.change)).collect()
}
