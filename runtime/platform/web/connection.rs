//! A WebSocket to a server of rooms, which `page/online.js` holds.

use wasm_bindgen::JsCast;
use web_sys::js_sys::Uint8Array;

use super::page;
use crate::platform::Received;

pub struct Connection {
    is_open: bool,
}

impl Connection {
    pub fn open(address: &str) -> Self {
        page::connect(address);
        Self { is_open: false }
    }

    /// A failure shows in [`Self::receive`].
    pub fn send(&mut self, message: Vec<u8>) {
        page::send(&message);
    }

    pub fn receive(&mut self) -> Option<Received> {
        let next = page::receive();
        if let Some(bytes) = next.dyn_ref::<Uint8Array>() {
            return Some(Received::Message(bytes.to_vec()));
        }
        let has_opened = next.as_string().map(Received::Refusal).ok_or(next.as_bool());
        Some(match has_opened {
            Ok(refusal) => refusal,
            Err(None) => return None,
            Err(Some(true)) => {
                self.is_open = true;
                Received::Opened
            }
            // A browser keeps the reason from the page.
            Err(Some(false)) if self.is_open => Received::Closed("the server has stopped, or was cut off".into()),
            Err(Some(false)) => Received::Closed("it does not answer".into()),
        })
    }

    /// Offers the page's link to a room for so many players, or takes it away.
    pub fn show_link(&self, room: Option<(&str, u8)>) {
        let (room, players) = room.unzip();
        page::show_link(room, players);
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        page::disconnect();
    }
}
