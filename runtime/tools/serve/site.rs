//! A cart's web page, made again after each save.

use std::path::Path;
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use hyper::body::Bytes;
use parking_lot::Mutex;

use crate::player::reload::Reload;
use crate::player::{Failure, Terminal};
use crate::source::Faults;
use crate::tools::export::WebPlayer;
use crate::tools::export::web::{self, Page, Served};
use crate::tools::live::Live;
use crate::tools::pack;

/// Each with its name.
pub type SharedFiles = Arc<Mutex<Vec<(&'static str, Bytes)>>>;

pub struct Site {
    player: WebPlayer,
    dev: bool,
    live: Live,
    terminal: Terminal,
    /// The packed cart as it was last made, or why it could not be.
    cart: Option<Result<Vec<u8>, Faults>>,
    /// Changes with the cart, and with each start of the server. An open page reloads when it does.
    version: u64,
    files: SharedFiles,
}

impl Site {
    pub fn open(cart: &Path, player: WebPlayer, dev: bool, terminal: Terminal) -> Result<Self, Failure> {
        let live = Live::watch(cart, [], terminal)?;
        let version = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64;
        let mut site = Self { player, dev, live, terminal, cart: None, version, files: SharedFiles::default() };
        site.update().map(|()| site)
    }

    pub(super) fn files(&self) -> SharedFiles {
        Arc::clone(&self.files)
    }

    pub(super) fn follow_saves(&mut self) -> Result<(), Failure> {
        if self.live.was_saved() { self.update() } else { Ok(()) }
    }

    /// A cart at fault makes a page that shows why.
    fn update(&mut self) -> Result<(), Failure> {
        let loaded = self.live.load();
        let title = loaded.as_ref().map_or("Marrow".into(), |cart| cart.manifest.title.clone());
        let packed = loaded.and_then(|cart| pack::pack(&cart));
        let player = self.player.build(packed.as_ref().is_ok_and(|packed| packed.needs_full_player));
        let cart = packed.map(|packed| packed.bytes);
        if self.cart.as_ref() == Some(&cart) {
            return Ok(());
        }
        match &cart {
            Err(faults) => (self.terminal.faults)(faults),
            Ok(_) if self.cart.is_some() => (self.terminal.note)("reloaded"),
            Ok(_) => {}
        }
        self.version += 1;
        let rendered = |faults: &Faults| faults.iter().map(|fault| fault.render(false) + "\n").collect();
        let served = Some(Served { version: self.version, fault: cart.as_ref().err().map(rendered) });
        let page = Page { served, ..Page::new(&title, cart.as_deref().unwrap_or_default(), self.dev) };
        let mut files = web::files(&player, &page).map_err(Failure::Call)?;
        files.push(("version", self.version.to_string().into()));
        *self.files.lock() = files.into_iter().map(|(name, bytes)| (name, bytes.into())).collect();
        self.cart = Some(cart);
        Ok(())
    }
}
