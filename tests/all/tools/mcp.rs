//! The stream itself, line by line. `tests/outside/check_mcp.py` uses a real client.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use super::{passing, waver};
use crate::support::{Cart, console};

struct Client {
    server: Child,
    replies: BufReader<ChildStdout>,
}

impl Client {
    fn start(cart: &Cart) -> Self {
        let mut command = console();
        let mut server =
            command.arg("mcp").current_dir(&cart.path).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut client = Self { replies: BufReader::new(server.stdout.take().unwrap()), server };
        let who = json!({ "name": "test", "version": "1" });
        client.ask("initialize", json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": who }));
        client.send(json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        client
    }

    fn send(&mut self, message: Value) {
        writeln!(self.server.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    /// The very next line must be the answer.
    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }));
        serde_json::from_str::<Value>(&(&mut self.replies).lines().next().unwrap().unwrap()).unwrap()["result"].take()
    }

    fn call(&mut self, tool: &str, arguments: Value) -> Value {
        self.ask("tools/call", json!({ "name": tool, "arguments": arguments }))
    }

    #[track_caller]
    fn is_refused(&mut self, tool: &str, arguments: Value, words: &str) {
        let result = self.call(tool, arguments);
        assert!(result["isError"] == true && result["content"].to_string().contains(words), "{result}");
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        let status = self.server.wait().unwrap();
        // A second panic would abort every test that is running.
        assert!(status.success() || std::thread::panicking(), "the server ended with {status}");
    }
}

fn images(result: &Value) -> usize {
    result["content"].as_array().unwrap().iter().filter(|block| block["type"] == "image").count()
}

#[test]
fn pictures_come_back_as_images() {
    let mut screenshot = passing();
    screenshot["screenshots"] = json!([1, 2]);
    let cart = waver().with_json("s.json", screenshot);
    let mut client = Client::start(&cart);
    assert_eq!(images(&client.call("inspect", json!({ "model": "arm", "sheets": ["poses", "skeleton"] }))), 2);
    assert_eq!(images(&client.call("render", json!({ "tick": "0,1,2", "scenario": "s.json" }))), 3);
    assert_eq!(images(&client.call("scenario", json!({}))), 1);
}

#[test]
fn noise_faults_and_wrong_calls_leave_the_stream_whole() {
    let cart = Cart::new(r#"for _ = 1, 1e5 do print('{"jsonrpc": "2.0", "id": 1, "result": {}}') end error("boom")"#);
    let mut client = Client::start(&cart);
    client.is_refused("render", json!({}), "boom");
    client.is_refused("render", json!({ "tik": 1 }), "did you mean \\\"tick");
    client.is_refused("render", json!({ "tick": "0..999" }), "up to 16");
    client.is_refused("inspect", json!({}), "is missing");
    client.is_refused("check", json!({ "cart": "--help" }), "no file, folder or built-in cart");
    assert_eq!(client.call("check", json!({ "strict": true }))["isError"], false);
}

#[test]
fn nothing_outside_the_starting_folder_is_reached() {
    let mut elsewhere = passing();
    elsewhere["cart"] = "../../other".into();
    let cart = Cart::new("")
        .with("../other/main.lua", "error('reached')")
        .with_json("../other/arm.json", super::arm())
        .with_json("tests/s.json", elsewhere);
    let mut client = Client::start(&cart);
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut calls = vec![
        ("check", json!({ "cart": "../other" })),
        ("render", json!({ "cart": cart.home.path().join("other") })),
        ("render", json!({ "scenario": "tests/s.json" })),
        ("inspect", json!({ "model": "../other/arm.json" })),
        ("inspect", json!({ "model": "arm", "cart": "tests/../../other" })),
        ("scenario", json!({ "path": [".."] })),
        ("scenario", json!({ "cart": "tests" })),
        ("scenario", json!({})),
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../other", cart.path.join("link")).unwrap();
        calls.extend([("check", json!({ "cart": "link" })), ("inspect", json!({ "model": "link/arm.json" }))]);
    }
    calls.into_iter().for_each(|(tool, arguments)| client.is_refused(tool, arguments, "outside the folder"));
}
