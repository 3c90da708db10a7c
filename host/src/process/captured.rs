//! Runs a plugin's own program on this machine, and keeps the end of what it prints.

use std::collections::VecDeque;
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;
use std::time::Duration;

use tokio::io::AsyncReadExt;
use tokio::net::unix::pipe::Receiver;
use tokio::process::Command;
use tokio::time::timeout;

use super::{Cleanup, Permit, spawn};
use crate::util::{secrets, text};

/// How long a child that left the process group may hold the output open.
const LINGER: Duration = Duration::from_millis(200);

pub(crate) struct Ended {
    /// 128 plus the number of a signal. None if it was killed at its time limit.
    pub code: Option<i32>,
    /// The end of both streams, as they interleaved, with its secrets masked.
    pub output: String,
}

/// Fails only if the program cannot start.
pub(crate) async fn run(
    mut command: Command,
    permit: Permit,
    time_limit: Duration,
    output_bytes: usize,
) -> io::Result<Ended> {
    let (reader, writer) = io::pipe()?;
    command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    let (mut child, guard) = spawn(&mut command, permit, Cleanup::default())?;
    // It holds the writing end, and the reader would never see the end.
    drop(command);

    let (mut reader, mut tail) = (Receiver::from_owned_fd(reader.into())?, VecDeque::new());
    let reading = async {
        read_tail(&mut reader, &mut tail, output_bytes).await;
        std::future::pending().await
    };
    let waited = tokio::select! {
        waited = timeout(time_limit, child.wait()) => waited,
        never = reading => never,
    };
    drop(guard);
    let _ = timeout(LINGER, read_tail(&mut reader, &mut tail, output_bytes)).await;
    let status = waited.ok().transpose()?;
    Ok(Ended {
        code: status.and_then(|status| status.code().or(status.signal().map(|it| 128 + it))),
        output: secrets::mask(String::from_utf8_lossy(tail.make_contiguous())),
    })
}

async fn read_tail(reader: &mut Receiver, tail: &mut VecDeque<u8>, limit: usize) {
    let mut chunk = vec![0; 64 << 10];
    while let Ok(length @ 1..) = reader.read(&mut chunk).await {
        tail.extend(&chunk[..length]);
        tail.drain(..tail.len().saturating_sub(limit));
    }
}

/// The last lines of a program's output.
pub(crate) fn last_lines(output: &str) -> String {
    const BYTES: usize = 16 << 10;
    let lines: Vec<_> = text::tail(output, BYTES).trim_end().lines().collect();
    lines[lines.len().saturating_sub(40)..].join("\n")
}
