//! An HTTP server that answers from a table.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::{Arc, Mutex};

/// The end of a path, and the body that it gets.
type Answer = (String, Vec<u8>);

#[derive(Clone, Default)]
pub struct Server {
    /// A later one wins.
    answers: Arc<Mutex<Vec<Answer>>>,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Server {
    /// Serves each connection that `accept` gives, until the tests end.
    pub fn start<Stream: Read + Write>(
        accept: impl Fn() -> io::Result<Stream> + Send + 'static,
    ) -> Self {
        let server = Self::default();
        let serving = server.clone();
        std::thread::spawn(move || {
            while let Ok(stream) = accept() {
                let _ = serving.reply(stream);
            }
        });
        server
    }

    pub fn answer(&self, path_end: &str, body: impl Into<Vec<u8>>) {
        self.answers.lock().unwrap().push((path_end.into(), body.into()));
    }

    /// The paths that were asked for since the last call.
    pub fn take_requests(&self) -> Vec<String> {
        std::mem::take(&mut self.requests.lock().unwrap())
    }

    fn reply(&self, mut stream: impl Read + Write) -> io::Result<()> {
        let lines = BufReader::new(&mut stream).lines().map_while(Result::ok);
        let head = lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().concat();
        let path = head.split([' ', '?']).nth(1).unwrap_or_default();
        self.requests.lock().unwrap().push(path.into());
        let answers = self.answers.lock().unwrap();
        let (status, body) = match answers.iter().rfind(|(end, _)| path.ends_with(end)) {
            Some((_, body)) => ("200 OK", body.as_slice()),
            None => ("404 Not Found", &br#"{"message": "not here"}"#[..]),
        };
        let length = body.len();
        write!(
            stream,
            "HTTP/1.1 {status}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n"
        )?;
        stream.write_all(body)
    }
}
