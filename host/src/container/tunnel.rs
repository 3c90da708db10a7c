//! A port on our loopback that leads, through the probe, into a container that has no usable
//! network.

use std::sync::{Arc, Weak};

use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::{JoinHandle, JoinSet};

use super::Container;
use crate::error::{Context, Result};

pub struct Tunnel {
    pub port: u16,
    accepting: JoinHandle<()>,
}

impl Tunnel {
    pub async fn open(container: &Arc<Container>, to_port: u16) -> Result<Self> {
        let failed = || "could not listen on 127.0.0.1";
        let listener = TcpListener::bind(("127.0.0.1", 0)).await.or_no_verdict(failed)?;
        let port = listener.local_addr().or_no_verdict(failed)?.port();
        // Weak, so that dropping the instance removes the container there and then.
        Ok(Self {
            port,
            accepting: tokio::spawn(accept(listener, Arc::downgrade(container), to_port)),
        })
    }
}

impl Drop for Tunnel {
    fn drop(&mut self) {
        self.accepting.abort();
    }
}

async fn accept(listener: TcpListener, container: Weak<Container>, port: u16) {
    let mut relays = JoinSet::new();
    while let Ok((socket, _)) = listener.accept().await {
        relays.spawn(relay(socket, container.clone(), port));
        while relays.try_join_next().is_some() {}
    }
}

/// Any failure just closes the socket, as it would on a network.
async fn relay(mut socket: TcpStream, container: Weak<Container>, port: u16) -> Option<()> {
    let probe = container.upgrade()?.probe().await.ok()?;
    let mut channel = probe.open(&json!({ "op": "connect", "port": port }), &[]);
    socket.set_nodelay(true).ok()?;
    let mut buffer = vec![0; 64 * 1024];
    loop {
        tokio::select! {
            read = socket.read(&mut buffer) => channel.send(&buffer[..read.ok().filter(|&count| count > 0)?]),
            message = channel.receive() => {
                let data = message.filter(|message| message.reply.is_none())?.body;
                socket.write_all(&data).await.ok()?;
            }
        }
    }
}
