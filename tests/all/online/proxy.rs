//! A bad network on the loopback address: it delays, jitters, stalls and cuts.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::mpsc::channel;
use std::sync::{Arc, Mutex};
use std::thread::{sleep, spawn};
use std::time::{Duration, Instant};

/// Each way.
#[derive(Clone, Copy)]
pub struct Weather {
    pub delay: Duration,
    /// Up to this much is added.
    pub jitter: Duration,
    /// The share of writes that are lost. TCP sends each again a round trip later, and all behind it waits.
    pub loss: f64,
}

pub struct Proxy {
    pub port: u16,
    streams: Arc<Mutex<Vec<TcpStream>>>,
}

impl Proxy {
    pub fn to(server_port: u16, weather: Weather) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let proxy = Self { port: listener.local_addr().unwrap().port(), streams: Arc::default() };
        let streams = Arc::clone(&proxy.streams);
        spawn(move || {
            for (seed, player) in (0..).step_by(2).zip(listener.incoming().flatten()) {
                let server = TcpStream::connect(("127.0.0.1", server_port)).unwrap();
                carry(&player, &server, weather, seed);
                carry(&server, &player, weather, seed + 1);
                streams.lock().unwrap().extend([player, server]);
            }
        });
        proxy
    }

    /// Ends every connection with no word to either side.
    pub fn cut(&self) {
        self.streams.lock().unwrap().drain(..).for_each(|stream| _ = stream.shutdown(Shutdown::Both));
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.cut();
    }
}

fn carry(from: &TcpStream, to: &TcpStream, weather: Weather, seed: u64) {
    let ([mut from, mut to], (sender, receiver)) = ([from, to].map(|it| it.try_clone().unwrap()), channel());
    to.set_nodelay(true).unwrap();
    spawn(move || {
        let (mut random, mut buffer) = (fastrand::Rng::with_seed(seed), [0; 1 << 14]);
        while let Ok(count @ 1..) = from.read(&mut buffer) {
            let trips = if random.f64() < weather.loss { 3 } else { 1 };
            let due = Instant::now() + trips * weather.delay + weather.jitter.mul_f64(random.f64());
            _ = sender.send((due, buffer[..count].to_vec()));
        }
    });
    spawn(move || {
        for (due, bytes) in receiver {
            sleep(due.saturating_duration_since(Instant::now()));
            _ = to.write_all(&bytes);
        }
        _ = to.shutdown(Shutdown::Write);
    });
}
