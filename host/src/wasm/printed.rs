//! What a guest prints. Only the end is kept, which is where its panic or its traceback stands.
//!
//! wasmtime's own pipe keeps the start, and fails the writes of a guest that has filled it.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use bytes::Bytes;
use tokio::io::AsyncWrite;
use wasmtime_wasi::cli::{IsTerminal, StdoutStream};
use wasmtime_wasi::p2::{OutputStream, Pollable, StreamResult};

use crate::util::mutex::lock;

const KEPT_BYTES: usize = 16 << 10;

/// Clones share the text.
#[derive(Clone, Default)]
pub(super) struct Printed(Arc<Mutex<VecDeque<u8>>>);

impl Printed {
    pub(super) fn tail(&self) -> String {
        String::from_utf8_lossy(lock(&self.0).make_contiguous()).into()
    }

    pub(super) fn clear(&self) {
        lock(&self.0).clear();
    }
}

impl OutputStream for Printed {
    fn write(&mut self, bytes: Bytes) -> StreamResult<()> {
        let mut tail = lock(&self.0);
        tail.extend(&bytes[bytes.len().saturating_sub(KEPT_BYTES)..]);
        let excess = tail.len().saturating_sub(KEPT_BYTES);
        tail.drain(..excess);
        Ok(())
    }

    fn flush(&mut self) -> StreamResult<()> {
        Ok(())
    }

    fn check_write(&mut self) -> StreamResult<usize> {
        Ok(KEPT_BYTES)
    }
}

#[async_trait]
impl Pollable for Printed {
    async fn ready(&mut self) {}
}

impl IsTerminal for Printed {
    fn is_terminal(&self) -> bool {
        false
    }
}

impl StdoutStream for Printed {
    fn p2_stream(&self) -> Box<dyn OutputStream> {
        Box::new(self.clone())
    }

    /// Only WASI 0.3 asks for this, and it is not linked.
    fn async_stream(&self) -> Box<dyn AsyncWrite + Send + Sync> {
        Box::new(tokio::io::sink())
    }
}
