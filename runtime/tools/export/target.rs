//! What `--target` and the output's name ask for.

use std::path::{Path, PathBuf, is_separator};

use crate::source::extension;

/// Endings of packages, archives and programs that no export is.
const FOREIGN_ENDINGS: &[&str] = &[
    "7z", "aab", "apk", "appimage", "appx", "bat", "bz2", "cia", "cmd", "deb", "dll", "dmg", "flatpak", "gz", "ipa",
    "iso", "jar", "js", "love", "msi", "msix", "nro", "pkg", "rar", "rpm", "snap", "swf", "tar", "tgz", "wasm", "xapk",
    "xz", "zst",
];

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Target {
    Web,
    Windows,
    Linux,
    Macos,
}

impl Target {
    pub const THIS_SYSTEM: Self = match (cfg!(windows), cfg!(target_os = "macos")) {
        (true, _) => Self::Windows,
        (_, true) => Self::Macos,
        _ => Self::Linux,
    };

    /// As in `--target`, and of its player's folder.
    pub fn name(self) -> &'static str {
        match self {
            Self::Web => "web",
            Self::Windows => "windows",
            Self::Linux => "linux",
            Self::Macos => "macos",
        }
    }

    fn of_ending(ending: &str) -> Option<Self> {
        match ending {
            "html" | "htm" => Some(Self::Web),
            "exe" => Some(Self::Windows),
            "app" => Some(Self::Macos),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// An executable, or a page with everything in it.
    File,
    /// A site, or a macOS bundle.
    Folder,
    /// That folder, zipped.
    Zip,
}

#[derive(Debug, PartialEq)]
pub struct Destination {
    pub target: Target,
    pub form: Form,
    /// With the ending that its system needs.
    pub path: PathBuf,
}

impl Destination {
    /// Refuses a name that promises what the export would not be.
    pub fn choose(out: &Path, asked: Option<Target>) -> Result<Self, String> {
        let name = out.to_string_lossy();
        let ending = extension(&name);
        let promised = Target::of_ending(&ending);
        let target = asked.or(promised).unwrap_or(Target::THIS_SYSTEM);
        let gains_ending = promised.is_none() && matches!(target, Target::Windows | Target::Macos);
        let is_folder = name.ends_with(is_separator) || out.is_dir() && !gains_ending;
        let refuse = |why: &str| Err(format!("{name} {why}"));
        let form = match (target, ending.as_str()) {
            (Target::Web, _) if is_folder && promised.is_none() => Form::Folder,
            (Target::Macos, "app") => Form::Folder,
            _ if is_folder => {
                return refuse("names a folder; give --out a file in it, or add --target web to make a site");
            }
            _ if promised.is_some_and(|promised| promised != target) => {
                return refuse(&format!(
                    "would not be what .{ending} promises with --target {}; rename it",
                    target.name()
                ));
            }
            (Target::Web | Target::Macos, "zip") if asked.is_some() => Form::Zip,
            (_, "zip") => return refuse("is a zip file, which holds a site or a bundle; use --target web or macos"),
            (_, "cart") => return refuse("is the name of a packed cart, which `console pack` writes"),
            _ if FOREIGN_ENDINGS.contains(&ending.as_str()) => {
                return refuse(&format!(
                    "would not be what .{ending} promises. An export is a page that also plays on phones (.html), or a \
                     program for Windows (.exe), macOS (.app) or Linux (no ending)"
                ));
            }
            (Target::Web, "html" | "htm") | (Target::Windows | Target::Linux, _) => Form::File,
            (Target::Web | Target::Macos, _) => Form::Folder,
        };
        let mut path = out.to_owned();
        match (target, form, promised) {
            (Target::Windows, _, None) => path.as_mut_os_string().push(".exe"),
            (Target::Macos, Form::Folder, None) => path.as_mut_os_string().push(".app"),
            _ => {}
        }
        Ok(Self { target, form, path })
    }
}

#[cfg(test)]
mod tests {
    use super::Form::*;
    use super::Target::*;
    use super::*;

    #[test]
    fn the_target_or_else_the_ending_decides() {
        for (out, asked, target, form, path) in [
            ("a.HTML", None, Web, File, "a.HTML"),
            ("site", Some(Web), Web, Folder, "site"),
            ("my.site/", Some(Web), Web, Folder, "my.site/"),
            ("a.zip", Some(Web), Web, Zip, "a.zip"),
            ("a.exe", None, Windows, File, "a.exe"),
            ("a-1.2", Some(Windows), Windows, File, "a-1.2.exe"),
            ("a.x86_64", Some(Linux), Linux, File, "a.x86_64"),
            ("a.app/", None, Macos, Folder, "a.app/"),
            ("a", Some(Macos), Macos, Folder, "a.app"),
            ("a.zip", Some(Macos), Macos, Zip, "a.zip"),
        ] {
            assert_eq!(Destination::choose(Path::new(out), asked), Ok(Destination { target, form, path: path.into() }));
        }
        assert_eq!(Destination::choose(Path::new("a"), None).unwrap().target, Target::THIS_SYSTEM);
    }

    #[test]
    fn a_name_that_would_lie_is_refused() {
        for (out, asked, advice) in [
            ("a.apk", None, "phones"),
            ("a.tar.gz", Some(Web), ".gz"),
            ("a.exe", Some(Linux), "--target linux"),
            ("a.html", Some(Windows), "--target windows"),
            ("a.app", Some(Web), "--target web"),
            ("a.zip", None, "--target web"),
            ("a.zip", Some(Windows), "--target web"),
            ("a.cart", None, "console pack"),
            ("site/", None, "--target web"),
        ] {
            let refusal = Destination::choose(Path::new(out), asked).unwrap_err();
            assert!(refusal.starts_with(out) && refusal.contains(advice), "{refusal}");
        }
    }
}
