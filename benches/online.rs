//! Playing online: the brawler over a bad network, and a server full of rooms. It needs Linux, for `/proc`.
//!
//! `cargo bench --bench online -- [brawler | rooms] [SECONDS]`

#[path = "../tests/all/online/proxy.rs"]
mod proxy;
mod runs;

use std::io::{BufRead, BufReader};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use proxy::{Proxy, Weather};
use serde_json::json;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{Message, WebSocket};

const ROOMS: usize = 200;

fn console() -> Command {
    Command::new(runs::console())
}

fn serve() -> (Child, u16) {
    let mut command = console();
    command.args(["serve", "--rooms-only", "--port", "0"]).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut server = command.spawn().unwrap();
    let address = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    (server, address.trim_end_matches('/').rsplit(':').next().unwrap().parse().unwrap())
}

/// Two players, whose sticks move in every tick so that every tick rolls back, and two of the computer's.
fn brawler(port: u16, seconds: u64) {
    // Each player's leg has half of the 150 ms from one to the other and back.
    let weather = Weather { delay: Duration::from_micros(37_500), jitter: Duration::from_millis(10), loss: 0.05 };
    let (proxy, folder) = (Proxy::to(port, weather), tempfile::tempdir().unwrap());
    let player = |number: u64| {
        let mut random = fastrand::Rng::with_seed(number);
        let tap = |tick: u64, button: &str| json!({ "tick": tick, "press": [button], "release": [button] });
        let mut inputs = vec![tap(5, "a"), tap(10, "up"), tap(15, "a")];
        for tick in 60..seconds * 60 {
            let turn = (tick + 100 * number) as f64 / 20.0;
            inputs.push(json!({ "tick": tick, "stick_left": [turn.cos(), turn.sin()] }));
            inputs.extend((random.u8(..15) == 0).then(|| tap(tick, ["a", "b", "punch", "kick"][random.usize(..4)])));
        }
        let saves = json!({ "profile": { "options": { "goal": 5 } } });
        let (ticks, file) = (seconds * 60, folder.path().join(format!("{number}.json")));
        let scenario = json!({ "veduta": "scenario/1", "ticks": ticks, "saves": saves, "inputs": inputs, "invariants": ["finite_positions"] });
        std::fs::write(&file, scenario.to_string()).unwrap();
        let mut command = console();
        command.args(["run", "brawler", "--headless", "--online", &format!("ws://127.0.0.1:{}/bench", proxy.port)]);
        command.arg("--scenario").arg(file).stderr(Stdio::piped()).spawn().unwrap()
    };
    for player in [1, 2].map(player) {
        let output = player.wait_with_output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{said}");
        println!("{}", said.lines().last().unwrap());
    }
}

/// Seconds of processor, and KiB in memory.
fn usage(server: &Child) -> (f64, u64) {
    let read = |file: &str| std::fs::read_to_string(format!("/proc/{}/{file}", server.id())).unwrap();
    let hundredths: f64 = read("stat").split(' ').skip(13).take(2).map(|it| it.parse::<f64>().unwrap()).sum();
    (hundredths / 100.0, 4 * read("statm").split(' ').nth(1).unwrap().parse::<u64>().unwrap())
}

/// Four players in each, who send a moved stick 60 times a second. The bytes are `runtime/online/message.rs`'s.
fn rooms(server: &Child, port: u16, seconds: u64) {
    let join = |index: usize| {
        let stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
        let (address, config) =
            (format!("ws://localhost/{}", index / 4), WebSocketConfig::default().read_buffer_size(4096));
        let mut socket = tungstenite::client::client_with_config(address, stream, Some(config)).unwrap().0;
        socket.send(Message::binary(&b"\x01\x011\x02it\x07\x3c\x01\x04\x00"[..])).unwrap();
        while !socket.read().unwrap().is_binary() {}
        socket.get_ref().set_nodelay(true).and_then(|()| socket.get_ref().set_nonblocking(true)).unwrap();
        socket
    };
    let mut sockets: Vec<WebSocket<_>> = (0..4 * ROOMS).map(join).collect();
    sockets.iter_mut().step_by(4).for_each(|first| first.send(Message::binary(vec![0; 5])).unwrap());
    std::thread::sleep(Duration::from_millis(500));
    let (tick, began) = (Message::binary([&[1, 1, 2][..], &[0; 20]].concat()), Instant::now());
    let (mut received, mut furthest_behind, mut last) = (vec![0u64; sockets.len()], 0, (began, usage(server).0));
    println!("| Seconds | Share of a core | KiB | Most ticks on their way |");
    for sent in 1..=60 * seconds {
        for (socket, received) in sockets.iter_mut().zip(&mut received) {
            socket.send(tick.clone()).unwrap();
            while let Ok(message) = socket.read() {
                assert!(!message.is_text(), "{message}");
                *received += u64::from(message.is_binary() && message.into_data().starts_with(&[2]));
            }
            furthest_behind = furthest_behind.max(sent.saturating_sub(*received / 3));
        }
        std::thread::sleep((began + Duration::from_secs(sent) / 60).saturating_duration_since(Instant::now()));
        if sent % (15 * seconds) == 0 {
            let (now, (processor, memory)) = (Instant::now(), usage(server));
            let share = (processor - last.1) / (now - last.0).as_secs_f64();
            println!("| {:.1} | {share:.2} | {memory} | {furthest_behind} |", (now - began).as_secs_f64());
            (furthest_behind, last) = (0, (now, processor));
        }
    }
}

fn main() {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let seconds = words.iter().find_map(|word| word.parse().ok());
    let (mut server, port) = serve();
    if !words.contains(&"rooms".into()) {
        brawler(port, seconds.unwrap_or(600));
    }
    if !words.contains(&"brawler".into()) {
        rooms(&server, port, seconds.unwrap_or(120));
    }
    server.kill().and_then(|()| server.wait()).unwrap();
}
