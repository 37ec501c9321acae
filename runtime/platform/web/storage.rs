//! What outlives a visit, in the browser's local storage. All the games of a site share that, so keys name their game.

use std::path::{Path, PathBuf};

use serde_json::Value;
use web_sys::js_sys;

use super::page;
use crate::assets::manifest::Manifest;
use crate::platform::Settings;
use crate::saves::format::{self, Unreadable};
use crate::saves::{SaveError, SaveStore, Saves};
use crate::source::{Faults, Files};

pub fn open_saves(_: &Files, manifest: &Manifest, _: Option<&Path>) -> Saves {
    Saves::in_store(LocalSaves { prefix: key_prefix(manifest) + "saves/", warnings: Vec::new() })
}

pub fn shared_settings_file() -> Option<PathBuf> {
    None
}

pub fn shared_settings() -> Result<Settings, Faults> {
    Ok(Settings::default())
}

/// A browser that refuses its storage has nothing kept, and says so when there is something to keep.
pub fn game_settings(manifest: &Manifest, shared: &Settings) -> Result<Settings, Faults> {
    match page::load(&(key_prefix(manifest) + "settings")) {
        Ok(Some(text)) => shared.with_changes("settings", text.as_bytes()),
        Ok(None) | Err(_) => Ok(shared.clone()),
    }
}

pub fn keep_game_settings(manifest: &Manifest, text: &str) -> Result<(), String> {
    page::store(&(key_prefix(manifest) + "settings"), Some(text)).map_err(refused)
}

pub fn offer_file(name: &str, bytes: &[u8]) -> Result<String, String> {
    page::download(name, bytes);
    Ok(format!("{name} is among your downloads"))
}

/// A cart with no `id` goes by its page.
fn key_prefix(manifest: &Manifest) -> String {
    match manifest.has_id {
        true => format!("marrow/id {:?}/", manifest.id),
        false => format!("marrow/page {:?}/", page::path()),
    }
}

fn refused(error: js_sys::Error) -> String {
    match String::from(error.name()).as_str() {
        "QuotaExceededError" => "the browser has no more room for this site's saves".into(),
        _ => "the browser refuses this page its storage; allow cookies and site data for it".into(),
    }
}

struct LocalSaves {
    prefix: String,
    warnings: Vec<String>,
}

impl LocalSaves {
    fn load(&self, slot: &str) -> Result<Option<String>, SaveError> {
        page::load(&format!("{}{slot}", self.prefix)).map_err(|error| SaveError::Failed(refused(error)))
    }

    fn store(&self, slot: &str, text: Option<&str>) -> Result<(), SaveError> {
        page::store(&format!("{}{slot}", self.prefix), text).map_err(|error| SaveError::Failed(refused(error)))
    }

    /// Moves what can't be read to a key that no slot has, and says so.
    fn set_aside(&mut self, slot: &str, text: &str, why: &Unreadable) -> Result<String, SaveError> {
        let mut number = 1;
        while self.load(&format!("{slot}/kept-{number}"))?.is_some() {
            number += 1;
        }
        self.store(&format!("{slot}/kept-{number}"), Some(text))?;
        self.store(slot, None)?;
        let message = format!("{slot}: {why}; it is set aside as {slot}/kept-{number}");
        self.warnings.push(message.clone());
        Ok(message)
    }
}

impl SaveStore for LocalSaves {
    fn read(&mut self, slot: &str) -> Result<Option<Value>, SaveError> {
        let Some(text) = self.load(slot)? else { return Ok(None) };
        match format::decode(text.as_bytes()) {
            Ok(data) => Ok(Some(data)),
            Err(why @ Unreadable::Newer(_)) => Err(SaveError::Failed(format!("{slot}: {why}"))),
            Err(why) => Err(SaveError::Failed(self.set_aside(slot, &text, &why)?)),
        }
    }

    fn replace(&mut self, slot: &str, bytes: Option<&[u8]>) -> Result<(), SaveError> {
        if let Some(text) = self.load(slot)?
            && let Err(why) = format::decode(text.as_bytes())
        {
            self.set_aside(slot, &text, &why)?;
        }
        self.store(slot, bytes.map(String::from_utf8_lossy).as_deref())
    }

    fn names(&self) -> Vec<String> {
        page::keys().unwrap_or_default().iter().filter_map(|key| Some(key.strip_prefix(&self.prefix)?.into())).collect()
    }

    fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }
}
