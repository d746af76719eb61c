//! A scripted model server on a loopback port, for the tests of every crate.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use linesman_schema::{Cancel, Provider};
use parking_lot::Mutex;
use rustls::pki_types::PrivateKeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::{Value, json};

use crate::{Config, Endpoint};

#[derive(Clone, Debug)]
pub struct Received {
    pub path: String,
    /// By their names in lower case.
    pub headers: HashMap<String, String>,
    pub body: Value,
}

#[derive(Clone, Debug)]
pub struct Answer {
    status: u16,
    headers: String,
    body: String,
    ending: Ending,
}

/// What a server does once it has sent the body.
#[derive(Clone, Copy, Debug)]
pub enum Ending {
    Close,
    /// Closes short of the length that it promised.
    Break,
    /// Stays silent until the client leaves.
    Stall,
    /// Sends keep-alive comments until the client leaves.
    Drip,
}

impl Answer {
    pub fn status(status: u16, body: impl ToString) -> Self {
        Self { status, headers: String::new(), body: body.to_string(), ending: Ending::Close }
    }

    /// Server-sent events.
    pub fn events(events: impl IntoIterator<Item = Value>) -> Self {
        let body: String = events.into_iter().map(|event| format!("data: {event}\n\n")).collect();
        Self::status(200, body).with_header("content-type", "text/event-stream")
    }

    /// A Chat Completions stream that costs 100 tokens in and 10 out.
    pub fn completion(delta: Value, finish_reason: &str) -> Self {
        Self::events([
            json!({"choices": [{"delta": delta}]}),
            json!({"choices": [{"delta": {}, "finish_reason": finish_reason}]}),
            json!({"choices": [], "usage": {"prompt_tokens": 100, "completion_tokens": 10}}),
        ])
    }

    pub fn text(text: impl ToString) -> Self {
        Self::completion(json!({"content": text.to_string()}), "stop")
    }

    pub fn cut_off(text: &str) -> Self {
        Self::completion(json!({"content": text}), "length")
    }

    pub fn tool(name: &str, arguments: impl ToString) -> Self {
        let function = json!({"name": name, "arguments": arguments.to_string()});
        let call = json!({"index": 0, "id": "call", "function": function});
        Self::completion(json!({"tool_calls": [call]}), "tool_calls")
    }

    #[must_use]
    pub fn with_header(self, name: &str, value: &str) -> Self {
        Self { headers: format!("{}{name}: {value}\r\n", self.headers), ..self }
    }

    #[must_use]
    pub fn ending(self, ending: Ending) -> Self {
        Self { ending, ..self }
    }
}

type Script = dyn Fn(&Received) -> Answer + Send + Sync;

/// Stops when it is dropped.
pub struct Server {
    scheme: &'static str,
    address: SocketAddr,
    received: Arc<Mutex<Vec<Received>>>,
    stop: Cancel,
}

impl Server {
    /// Gives the answers in order, and then the last one for ever.
    pub fn scripted(answers: impl IntoIterator<Item = Answer>) -> Self {
        let (answers, next) = (Vec::from_iter(answers), AtomicUsize::new(0));
        Self::answering(move |_| {
            answers[next.fetch_add(1, Ordering::Relaxed).min(answers.len() - 1)].clone()
        })
    }

    pub fn answering(script: impl Fn(&Received) -> Answer + Send + Sync + 'static) -> Self {
        Self::start(None, script)
    }

    /// Speaks TLS. The certificate and its key are in DER.
    pub fn secured(certificate: &[u8], key: &[u8], answer: Answer) -> Self {
        let key = PrivateKeyDer::try_from(key.to_vec()).expect("a private key");
        let tls = ServerConfig::builder_with_provider(linesman_http::cryptography().into());
        let tls = tls.with_safe_default_protocol_versions().expect("TLS").with_no_client_auth();
        let tls = tls.with_single_cert(vec![certificate.to_vec().into()], key);
        Self::start(Some(Arc::new(tls.expect("a matching pair"))), move |_| answer.clone())
    }

    fn start(
        tls: Option<Arc<ServerConfig>>,
        script: impl Fn(&Received) -> Answer + Send + Sync + 'static,
    ) -> Self {
        let scheme = if tls.is_some() { "https" } else { "http" };
        let listener = TcpListener::bind("127.0.0.1:0").expect("a free loopback port");
        let address = listener.local_addr().expect("a bound socket");
        let server = Self { scheme, address, received: Arc::default(), stop: Cancel::default() };
        let (received, stop) = (Arc::clone(&server.received), server.stop.clone());
        let script: Arc<Script> = Arc::new(move |request| {
            received.lock().push(request.clone());
            script(request)
        });
        thread::spawn(move || {
            for stream in listener.incoming().flatten().take_while(|_| !stop.is_cancelled()) {
                let (script, tls) = (Arc::clone(&script), tls.clone());
                thread::spawn(move || match tls {
                    Some(tls) => serve_securely(stream, tls, &*script),
                    None => serve(&mut &stream, &*script),
                });
            }
        });
        server
    }

    pub fn url(&self) -> String {
        format!("{}://{}", self.scheme, self.address)
    }

    /// For an OpenAI-compatible client that hardly waits between retries.
    pub fn config(&self) -> Config {
        let endpoint = Endpoint::parse(&self.url()).expect("a valid URL");
        let config = Config::new(Provider::OpenaiCompatible, endpoint, "scripted");
        Config { retry_delay: Duration::from_millis(1), ..config }
    }

    pub fn requests(&self) -> Vec<Received> {
        self.received.lock().clone()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop.cancel();
        // Wakes the listening thread.
        _ = TcpStream::connect(self.address);
    }
}

fn serve_securely(stream: TcpStream, tls: Arc<ServerConfig>, script: &Script) -> io::Result<()> {
    let mut stream =
        StreamOwned::new(ServerConnection::new(tls).map_err(io::Error::other)?, stream);
    stream.conn.complete_io(&mut stream.sock)?;
    serve(&mut stream, script)?;
    stream.conn.send_close_notify();
    stream.flush()
}

fn serve(stream: &mut (impl Read + Write), script: &Script) -> io::Result<()> {
    let Answer { status, mut headers, body, ending } = script(&receive(stream)?);
    if let Ending::Break = ending {
        headers += &format!("content-length: {}\r\n", body.len() + 1);
    }
    write!(stream, "HTTP/1.1 {status} Scripted\r\nconnection: close\r\n{headers}\r\n{body}")?;
    match ending {
        Ending::Close | Ending::Break => Ok(()),
        Ending::Stall => stream.read(&mut [0]).map(drop),
        Ending::Drip => loop {
            stream.write_all(b": keep-alive\n\n")?;
            thread::sleep(Duration::from_millis(10));
        },
    }
}

fn receive(stream: &mut impl Read) -> io::Result<Received> {
    let mut reader = BufReader::new(stream);
    let mut head = reader.by_ref().lines().map_while(Result::ok).take_while(|it| !it.is_empty());
    let path = head.next().unwrap_or_default().split(' ').nth(1).unwrap_or_default().to_owned();
    let header = |line: String| {
        line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned()))
    };
    let headers: HashMap<_, _> = head.filter_map(header).collect();
    let length = headers.get("content-length").and_then(|it| it.parse().ok()).unwrap_or_default();
    let mut body = vec![0; length];
    reader.read_exact(&mut body)?;
    Ok(Received { path, headers, body: serde_json::from_slice(&body).unwrap_or_default() })
}
