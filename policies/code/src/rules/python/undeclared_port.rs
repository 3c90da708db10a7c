//! `python/undeclared-port`

use std::collections::BTreeSet;
use std::ops::Range;

use a0kit_sdk::{Finding, Level, Levels, Outcome, Repo, Rule};
use python::ast::Expr;
use python::{Call, Module, span};
use syntax::{Manifest, paths, through_link, yaml};

use crate::plugin::{Plugin, commands};

pub const RULE: Rule = Rule {
    id: "python/undeclared-port",
    summary: "The plugin listens on a port that it does not declare",
    explanation: "\
A0's container publishes one port. A user can neither reach another one nor keep two plugins from \
taking the same unless the plugin names it. List it under `extra_ports` in the manifest, or name \
it in the README, as in `-p 9000:9000` or \"port 9000\". A Compose file and `EXPOSE` count too.

A port is found in a socket's `bind`, in the usual server calls, and after `--port` and its like in \
a command, when its number or its default is in the same file. Well-known clients such as `psql` \
connect and do not listen.",
    levels: Levels::all(Level::Warn),
    bad: &[("helpers/server.py", "import socket\n\nsocket.socket().bind((\"0.0.0.0\", 9000))\n")],
    good: &[
        ("helpers/server.py", "import socket\n\nsocket.socket().bind((\"0.0.0.0\", 9000))\n"),
        ("README.md", "Start A0 with `-p 9000:9000`.\n"),
    ],
    check,
    ..Rule::STATIC
};

const PORT_FLAGS: [&str; 7] = [
    "--bind",
    "--http-port",
    "--listen",
    "--port",
    "--remote-debugging-port",
    "-rfbport",
    "http.server",
];
/// Programs whose `--port` is somebody else's.
const CLIENTS: [&str; 14] = [
    "clickhouse-client",
    "curl",
    "mariadb",
    "mongo",
    "mongodump",
    "mongosh",
    "mysql",
    "mysqldump",
    "pg_dump",
    "pg_isready",
    "pg_restore",
    "psql",
    "redis-cli",
    "ssh",
];

fn check(repo: &Repo) -> Outcome {
    let plugin = Plugin::load(repo)?;
    let mut known = None;
    for (file, module) in plugin.code() {
        for (port, place) in listeners(module) {
            if known.get_or_insert_with(|| declared(repo)).insert(port) {
                let message =
                    format!("the plugin listens on port {port}, and users are not told to open it");
                let help = format!(
                    "add `extra_ports: [{port}]` to the manifest, or name the port in the README"
                );
                repo.report(Finding::new(message).span(&file.path, place).help(help));
            }
        }
    }
    Ok(())
}

fn listeners(module: &Module) -> Vec<(u16, Range<usize>)> {
    let served = module.calls.iter().filter_map(|call| {
        Some((port(&module.text(port_argument(module, call)?, call.site.scope))?, span(call.node)))
    });
    let has_flag =
        module.strings.iter().any(|(text, _)| PORT_FLAGS.iter().any(|flag| text.contains(flag)));
    if !has_flag {
        return served.collect();
    }
    let listed = module.sequences.iter().filter_map(|&(items, site)| {
        let place = span(items.first()?).start..span(items.last()?).end;
        Some((commands::words(module, items, site.scope), place))
    });
    let spawned = commands::spawns(module).map(|(call, words)| (words, span(call.node)));
    let started =
        listed.chain(spawned).filter_map(|(words, place)| Some((port_in_command(&words)?, place)));
    served.chain(started).collect()
}

fn port_argument<'a>(module: &Module<'a>, call: &Call<'a>) -> Option<&'a Expr> {
    let of_address = || {
        let address = call.argument("server_address", 0)?;
        let assigned = module.assigned(address, call.site.scope);
        assigned.first().map_or(address, |(value, _)| value).as_tuple_expr()?.elts.get(1)
    };
    match call.name {
        "bind" => of_address(),
        "create_server" => of_address().or_else(|| call.argument("port", 2)),
        name if name.ends_with("HTTPServer") || name.ends_with("TCPServer") => of_address(),
        "TCPSite" | "serve" | "start_server" => call.argument("port", 2),
        "run" | "run_app" => call.keyword("port"),
        "Config" if module.qualify(&call.node.func, call.site.scope)? == "uvicorn.Config" => {
            call.keyword("port")
        }
        _ => None,
    }
}

fn port_in_command(words: &[String]) -> Option<u16> {
    if words.iter().any(|word| CLIENTS.contains(&paths::file_name(word))) {
        return None;
    }
    words.iter().enumerate().find_map(|(at, word)| {
        let next = words.get(at + 1).map_or("", String::as_str);
        let (flag, value) = word.split_once('=').unwrap_or((word, next));
        port(value.rsplit(':').next().filter(|_| PORT_FLAGS.contains(&flag))?)
    })
}

/// Port 0 asks for any free one.
fn port(text: &str) -> Option<u16> {
    text.parse().ok().filter(|&port| port != 0)
}

fn declared(repo: &Repo) -> BTreeSet<u16> {
    let mut ports = BTreeSet::new();
    let folder = repo.plugin_dir().unwrap_or_default();
    for entry in repo.entries().iter().filter(|it| ["", folder].contains(&paths::parent(&it.path)))
    {
        let name = paths::file_name(&entry.path).to_ascii_lowercase();
        if matches!(name.as_str(), Manifest::FILE | "meta.yaml")
            && let Ok(document) = yaml::load(repo, &entry.path)
            && let Some(extra) = document.root.get("extra_ports")
        {
            let items = extra.items().unwrap_or(std::slice::from_ref(extra)).iter();
            ports.extend(
                items.filter_map(|it| it.get("port").unwrap_or(it).scalar()).flat_map(numbers),
            );
        }
        if name.starts_with("readme")
            || name.contains("compose")
            || [Manifest::FILE, "dockerfile"].contains(&&*name)
        {
            repo.text_lossy(&through_link(repo, &entry.path))
                .unwrap_or_default()
                .lines()
                .for_each(|line| ports.extend(ports_in_prose(line)));
        }
    }
    ports
}

/// The numbers on a line that speaks of ports, and those after a colon as in `8080:9000`.
fn ports_in_prose(line: &str) -> Vec<u16> {
    let line = line.to_ascii_lowercase();
    let mut words = line.split(|c: char| !c.is_ascii_alphabetic());
    if words.any(|word| matches!(word, "port" | "ports" | "expose" | "listens")) {
        return numbers(&line).collect();
    }
    let after_colons = line.split(':').skip(1);
    after_colons
        .filter_map(|rest| port(rest.split(|c: char| !c.is_ascii_digit()).next()?))
        .collect()
}

fn numbers(text: &str) -> impl Iterator<Item = u16> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(port)
}
