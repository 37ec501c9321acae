//! Keeps an output from replacing anyone's work, as a slip such as `--record main.lua` would.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::assets::stamp;
use crate::player::Failure;
use crate::source::disk::{folder_of, nearest_cart, real};
use crate::source::kinds;
use crate::source::{archive, executable, extension};

/// What a flag writes.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Scenario,
    Picture,
    Sound,
    Report,
    Profile,
    PackedCart,
    Executable,
    Page,
    ZippedExport,
    /// A file of a site or a bundle.
    Part,
}

impl Kind {
    /// The usual one first. None where any name will do.
    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Scenario | Self::Profile => &["json"],
            Self::Picture => &["png", "gif"],
            Self::Sound => &["wav"],
            Self::Report => &["xml"],
            Self::PackedCart | Self::Executable | Self::Page | Self::ZippedExport | Self::Part => &[],
        }
    }

    /// The kind of a file that is just as the console wrote it.
    fn of_output(path: &Path) -> Option<Self> {
        if executable::is_exported(path) {
            return Some(Self::Executable);
        }
        let (mut file, mut start) = (File::open(path).ok()?, [0; 4]);
        file.read_exact(&mut start).ok()?;
        let kind = match &start {
            [b'P', b'K', ..] if archive::is_packed(file.try_clone().ok()?) => return Some(Self::PackedCart),
            [b'P', b'K', ..] => Self::ZippedExport,
            b"<!do" => Self::Page,
            br#"{"$s"# => Self::Profile,
            [b'{', ..] => Self::Scenario,
            b"\x89PNG" | b"GIF8" => Self::Picture,
            b"RIFF" => Self::Sound,
            b"<?xm" => Self::Report,
            _ => return None,
        };
        stamp::is_intact(file).ok()?.then_some(kind)
    }
}

#[derive(Clone, Copy, Default)]
#[cfg_attr(feature = "tools", derive(clap::Args))]
pub struct Overwrite {
    /// Let an output replace a file that the console did not write
    #[cfg_attr(feature = "tools", arg(long))]
    pub force: bool,
}

impl Overwrite {
    /// Refuses a `path` for `flag` at which a file would be lost, or a cart would misread the new one.
    /// `inputs` are the files that the command was given to read.
    pub fn check(self, flag: &str, kind: Kind, path: &Path, inputs: &[Option<&Path>]) -> Result<(), Failure> {
        self.check_against(flag, kind, path, inputs, Kind::of_output)
    }

    /// The same for one file of an output that is a folder. `is_ours` says whether the console wrote the file there.
    pub fn check_part(
        self,
        flag: &str,
        path: &Path,
        inputs: &[Option<&Path>],
        is_ours: impl Fn(&Path) -> bool,
    ) -> Result<(), Failure> {
        self.check_against(flag, Kind::Part, path, inputs, |file| is_ours(file).then_some(Kind::Part))
    }

    fn check_against(
        self,
        flag: &str,
        kind: Kind,
        path: &Path,
        inputs: &[Option<&Path>],
        kind_of: impl Fn(&Path) -> Option<Kind>,
    ) -> Result<(), Failure> {
        let name = path.to_string_lossy();
        if name.ends_with(std::path::is_separator) && !path.is_dir() {
            return Err(Failure::Call(format!("{name} is a folder's name; give {flag} a file in it")));
        }
        if self.force || path.exists() && !path.is_file() {
            return Ok(());
        }
        let file = real(path);
        let cart = nearest_cart(&file);
        let why = if inputs.iter().flatten().any(|input| input.is_file() && real(input) == file) {
            Some("is what this command reads")
        } else if is_in_out_folder(&file, cart.as_deref()) {
            return Ok(());
        } else if file.metadata().is_ok_and(|old| old.len() > 0) {
            match kind_of(&file) {
                None => Some("was not written by the console or has been edited since"),
                Some(old) => (old != kind).then_some("is another kind of file"),
            }
        } else {
            None
        };
        if let Some(why) = why {
            let advice = format!("give {flag} another name, or add --force to replace it");
            return Err(Failure::Call(format!("{name} {why}, and would be lost; {advice}")));
        }
        let ending = extension(&name);
        // A script is a cart by itself.
        let is_loaded = ending == "lua" || cart.is_some() && kinds::is_loaded(&name);
        match kind.extensions() {
            suitable @ [usual, ..] if is_loaded && !suitable.contains(&ending.as_str()) => Err(Failure::Call(format!(
                "{name} would be loaded as part of a cart; give {flag} a name that ends in .{usual}, or add --force"
            ))),
            _ => Ok(()),
        }
    }
}

/// An `out` that holds the file's cart, or the folder that the user works in, is no folder of outputs.
fn is_in_out_folder(file: &Path, cart: Option<&Path>) -> bool {
    let base = real(cart.unwrap_or(Path::new(".")));
    let mut folders = folder_of(file).ancestors().take_while(|folder| !base.starts_with(folder));
    folders.any(|folder| folder.ends_with("out"))
}

/// Refuses one file for two outputs.
pub fn check_apart(first: (&str, Option<&Path>), (flag, path): (&str, Option<&Path>)) -> Result<(), Failure> {
    let is_device = |path: &Path| path.exists() && !path.is_file();
    match first.1.zip(path).filter(|(a, b)| real(a) == real(b) && !is_device(a)) {
        Some((path, _)) => {
            let (path, other) = (path.display(), first.0);
            Err(Failure::Call(format!(
                "{path} is also the file of {other}, which would be lost; give {flag} another name"
            )))
        }
        None => Ok(()),
    }
}
