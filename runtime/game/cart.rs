//! A cart that is loaded and ready to play, any number of times and on any thread.

use std::path::Path;
use std::sync::Arc;

use crate::assets::library::Library;
use crate::assets::manifest::Manifest;
use crate::source::{Fault, Faults, Files, OpenError};

#[derive(Clone, Debug)]
pub struct Cart {
    pub files: Arc<Files>,
    pub manifest: Manifest,
    pub library: Library,
}

impl Cart {
    /// Opens a folder, a script, a packed cart or a built-in one, and adds its warnings to `warnings`.
    pub fn open(path: &Path, warnings: &mut Faults) -> Result<Self, OpenError> {
        Ok(Self::load(Files::open(path)?, warnings)?)
    }

    pub fn load(files: Files, warnings: &mut Faults) -> Result<Self, Faults> {
        let (cart, faults) = Self::load_what_is_sound(files);
        let (errors, rest) = faults.0.into_iter().partition::<Vec<_>, _>(Fault::is_error);
        if !errors.is_empty() {
            return Err(Faults(errors));
        }
        warnings.add(Faults(rest));
        Ok(cart)
    }

    /// The cart without its faulty assets, and every error and warning.
    pub fn load_what_is_sound(files: Files) -> (Self, Faults) {
        let mut faults = Faults::default();
        let library = Library::load(&files, &mut faults);
        let manifest = Manifest::load(&files, |scene| library.scenes.path(scene).map(drop), &mut faults);
        (Self { files: Arc::new(files), manifest, library }, faults)
    }

    /// The scene that `cart.json` names, else `main`, else the only one.
    pub fn first_scene(&self) -> Option<String> {
        let scenes = &self.library.scenes;
        let names = scenes.names();
        let only = names.first().filter(|_| names.len() == 1).copied();
        self.manifest.scene.as_deref().or(scenes.knows("main").then_some("main")).or(only).map(Into::into)
    }
}
