//! `console debug`: a debugger that speaks the Debug Adapter Protocol, and can go backwards.
//!
//! One thread listens to the client. The main one plays the game, and stops inside Lua's hook.

mod client;
mod launch;
mod protocol;
mod sources;
mod stepper;
mod stop;
mod travel;

use std::sync::{Arc, mpsc};

use serde_json::json;

use crate::player::desktop::in_window;
use crate::player::{self, NO_DISPLAY, Terminal};
use crate::source::Fault;
use client::Shared;
use stepper::{Mode, Moment, Reason, Stepper};
use travel::Debugger;

const CLIENT: Terminal = Terminal {
    printer: || {
        Box::new(|line| {
            protocol::output("stdout", &String::from_utf8_lossy(line));
            true
        })
    },
    faults: launch::show_faults,
    note: |note| protocol::output("console", note),
};

/// It ends with the process, when the client leaves.
pub fn serve() {
    let shared = Arc::new(Shared::default());
    let ((start, launches), (forward, requests)) = (mpsc::channel(), mpsc::channel());
    let listening = shared.clone();
    let listener = std::thread::spawn(move || client::listen(&listening, &start, &forward));
    let Ok(mut launch) = launches.recv() else { return };

    let (mut plan, mut stepper) = (launch.plan(), Stepper::new(shared, requests, launch.folder));
    if launch.arguments.stop_on_entry {
        stepper.mode = Mode::Reaching(Moment::default(), Reason("entry", String::new()));
    }
    if !launch.arguments.no_debug {
        plan.driver = Some(Box::new(Debugger::new(stepper)));
    }
    let outcome = match launch.arguments.headless {
        true => player::headless(&launch.cart, &plan, CLIENT),
        false => in_window(Ok(launch.cart), None, &plan, CLIENT),
    };
    let for_launch =
        |fault: &Fault| fault.render(false).replace(NO_DISPLAY, "there is no display; launch with \"headless\": true");
    let faults = outcome.as_ref().err().and_then(|failure| failure.faults()).unwrap_or_default();
    faults.iter().for_each(|fault| protocol::output("stderr", &for_launch(fault)));
    protocol::event("exited", json!({ "exitCode": u8::from(outcome.is_err()) }));
    protocol::event("terminated", json!({}));
    if !crate::platform::interrupt::interrupted() {
        _ = listener.join();
    }
}
