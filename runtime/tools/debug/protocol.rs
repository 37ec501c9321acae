//! The Debug Adapter Protocol's messages, on standard input and output.

use std::io::{BufRead, Read, Write};

use parking_lot::Mutex;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// A client's messages are a few hundred bytes.
const LONGEST_MESSAGE: u64 = 16 << 20;

#[derive(Deserialize)]
pub struct Request {
    seq: i64,
    #[serde(default)]
    pub command: String,
    #[serde(default)]
    pub arguments: Value,
}

impl Request {
    /// `None` once the client has hung up.
    pub fn read(input: &mut impl BufRead) -> Result<Option<Self>, String> {
        let mut length = None;
        loop {
            let mut line = String::new();
            match input.by_ref().take(LONGEST_MESSAGE).read_line(&mut line).map_err(|cause| cause.to_string())? {
                0 => return Ok(None),
                _ if line.trim().is_empty() && length.is_some() => break,
                _ if line.trim().is_empty() => {}
                _ => match line.split_once(':') {
                    Some((name, value)) if name.eq_ignore_ascii_case("Content-Length") => {
                        length = Some(value.trim().parse().ok().filter(|&length| length <= LONGEST_MESSAGE));
                    }
                    Some((name, _)) if !name.contains('{') => {}
                    _ => {
                        return Err(format!(
                            "expected a Content-Length header, found {:?}",
                            format!("{:.60}", line.trim())
                        ));
                    }
                },
            }
        }
        let length = length.flatten().ok_or("Content-Length must be a number of bytes, up to 16 MiB")?;
        let mut body = Vec::new();
        input.take(length).read_to_end(&mut body).map_err(|cause| cause.to_string())?;
        serde_json::from_slice(&body).map(Some).map_err(|cause| format!("a message is not a request: {cause}"))
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, String> {
        let arguments = if self.arguments.is_null() { json!({}) } else { self.arguments.clone() };
        serde_json::from_value(arguments)
            .map_err(|cause| format!("the arguments of {} are wrong: {cause}", self.command))
    }

    pub fn answer(&self, outcome: Result<Value, String>) {
        let mut response =
            json!({ "type": "response", "request_seq": self.seq, "command": self.command, "success": outcome.is_ok() });
        match outcome {
            Ok(body) => response["body"] = body,
            Err(message) => response["message"] = message.into(),
        }
        send(response);
    }
}

pub fn event(name: &str, body: Value) {
    send(json!({ "type": "event", "event": name, "body": body }));
}

/// Shows a line in the client's console. `category` is `stdout`, `stderr` or `console`.
pub fn output(category: &str, line: &str) {
    event("output", json!({ "category": category, "output": format!("{line}\n") }));
}

fn send(mut message: Value) {
    static SENT: Mutex<u64> = Mutex::new(0);
    let mut sent = SENT.lock();
    *sent += 1;
    message["seq"] = (*sent).into();
    let (text, mut out) = (message.to_string(), std::io::stdout().lock());
    // A client that has gone is noticed by the thread that reads.
    _ = write!(out, "Content-Length: {}\r\n\r\n{text}", text.len()).and_then(|()| out.flush());
}
