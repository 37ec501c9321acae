//! `inspect`: a model's report, as data or text, and its sheets of pictures.

mod lone;
mod sheets;
mod text;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use sheets::Sheet;
pub use text::text;

use crate::anim::Clip;
use crate::assets::catalog::{Catalog, short_name};
use crate::assets::figure::{Figures, Worn};
use crate::assets::lints::{self, Mentions};
use crate::assets::report::{PoseReport, Report};
use crate::assets::rig::find_clip;
use crate::assets::{Figure, Library};
use crate::game::{Cart, Game, Options};
use crate::source::kinds::MODELS;
use crate::source::{Fault, Faults, Files, OpenError, built_in, extension};

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// A file, or a model of the cart.
    pub model: String,
    /// The current folder unless given.
    pub cart: Option<PathBuf>,
    /// Bottom first.
    pub skins: Vec<String>,
    pub anim: Option<String>,
    pub time: f64,
}

/// A model in its skins, ready to be looked at.
pub struct Inspection {
    pub name: String,
    /// What the model answers to in `library`.
    pub key: String,
    pub files: Arc<Files>,
    pub library: Library,
    pub figure: Arc<Figure>,
    /// Those of the rest of the cart.
    pub errors: Faults,
    clip: Option<Arc<Clip>>,
    time: f64,
}

impl Inspection {
    /// Faults in the rest of the cart don't stop it. A script that fails is added to `warnings`.
    pub fn open(request: &Request, warnings: &mut Faults) -> Result<Self, OpenError> {
        let (files, file) = locate(request)?;
        let (cart, faults) = Cart::load_what_is_sound(files);
        let mut errors = faults.split().0;
        let (key, mut library) = (file.as_ref().unwrap_or(&request.model), cart.library.clone());
        if file.is_none() && !library.models.is_faulty(key) && may_generate(&cart.files) {
            match if errors.has_errors() { Err(errors.clone()) } else { generated_library(&cart) } {
                Ok(generated) if generated.models.knows(key) || !library.models.knows(key) => library = generated,
                Err(faults) if !library.models.knows(key) => return Err(faults.into()),
                Err(faults) => warnings.add(faults.into_warnings()),
                Ok(_) => {}
            }
        }
        // To ask for a file is to name it.
        _ = library.models.get(key);
        for path in library.models.take_used() {
            let mut found = Faults::default();
            library.models.load_deferred(&path, true, &mut found);
            errors.add(found.split().0);
        }
        if file.is_some() && !library.models.knows(key) && errors_in(key, &errors).is_none() {
            let kinds = format!("a JSON file needs \"veduta\": \"model/1\", and any other is {}", MODELS.listed());
            return Err(Fault::in_file(key, format!("this is not a model: {kinds}")).into());
        }

        let (model, mut stack) = (find(key, &library.models, &errors)?, Vec::new());
        for name in &request.skins {
            Worn { name: name.as_str().into(), skin: find(name, &library.skins, &errors)? }.put_on(&mut stack);
        }
        let figure = Figures::default().get(&model, &stack, &library.models)?;
        let clip = request.anim.as_ref().map(|name| find_clip(&figure.rig, name).cloned());
        let clip = clip.transpose().map_err(OpenError::Missing)?;
        let name = file.as_deref().map_or(&*request.model, short_name).into();
        Ok(Self { name, key: key.clone(), files: cart.files, library, figure, errors, clip, time: request.time })
    }

    pub fn report(&self) -> Report {
        let lints = lints::of_figure(&self.figure, &self.library, &Mentions::new(&self.library, &self.files));
        let pose = self.clip.as_ref().map(|clip| PoseReport::new(&self.figure, clip, self.time));
        Report { pose, ..Report::new(&self.name, &self.figure, lints) }
    }

    /// `hero-poses.png`, with whatever a file's name can't hold replaced.
    pub fn file_name(&self, sheet: Sheet) -> String {
        let name = self.name.replace(|letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter), "-");
        format!("{}-{}.png", name.trim_start_matches('.'), sheet.name())
    }
}

/// The files to load, and the model's path among them if it was named as a file.
pub fn locate(request: &Request) -> Result<(Files, Option<String>), OpenError> {
    let (name, here) = (&request.model, Path::new("."));
    let is_file_name = MODELS.has(name) || extension(name) == "json";
    let lone = || lone::open(Path::new(name)).map(|(files, path)| (files, Some(path)));
    let is_file = is_file_name && Path::new(name).is_file();
    match &request.cart {
        Some(cart) => {
            let files = Files::open(cart)?;
            match lone::path_in(&files, Path::new(name)).filter(|_| is_file) {
                None if is_file && files.find(name).is_none() => lone(),
                path => Ok((files, path)),
            }
        }
        None if is_file => lone(),
        None => match Files::open(here) {
            Err(OpenError::Missing(_)) if built_in::carts().any(|cart| cart == name) => {
                Ok((Files::open(Path::new(name))?, None))
            }
            Err(OpenError::Missing(_)) if Path::new(name).is_file() => Err(OpenError::Missing(format!(
                "the console reads no model from {name}; convert it to {}",
                MODELS.listed()
            ))),
            Err(OpenError::Missing(_)) => Err(OpenError::Missing(format!(
                "there is no model file {name:?}, and this folder is not a cart; name a file, or add --cart CART"
            ))),
            opened => Ok((opened?, None)),
        },
    }
}

/// Whether a script could make or change a model or a skin. If none can, there is no need to start the cart.
pub fn may_generate(files: &Files) -> bool {
    files.scripts().any(|script| script.contains("mesh") || script.contains("locomotion"))
}

fn generated_library(cart: &Cart) -> Result<Library, Faults> {
    let game = Game::start(cart, Options::default())?;
    let library = game.world().library.clone();
    Ok(library)
}

/// Those of the files that `name` could mean. One that doesn't parse is in no catalog.
fn errors_in(name: &str, errors: &Faults) -> Option<Faults> {
    let is_meant = |error: &&Fault| error.place.as_ref().is_some_and(|at| short_name(&at.file) == short_name(name));
    Some(Faults(errors.iter().filter(is_meant).cloned().collect())).filter(Faults::has_errors)
}

fn find<T>(name: &str, catalog: &Catalog<T>, errors: &Faults) -> Result<Arc<T>, OpenError> {
    catalog.get(name).cloned().map_err(|why| match errors_in(name, errors) {
        Some(own) => own.into(),
        None if catalog.is_faulty(name) => Faults(errors.0.iter().cloned().chain([Fault::new(why)]).collect()).into(),
        None => OpenError::Missing(why),
    })
}
