//! Which of the player's save folders is a cart's.
//!
//! An `id` names the folder. A cart with none gets a folder of its own, whose [`OWNER_FILE`] says where the cart was
//! last played and what it was like, so that it is known again after a move. Nothing is written into the cart.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use super::folder::{Folder, write_whole};
use super::names;
use crate::assets::manifest::Manifest;
use crate::source::Files;

pub const OWNER_FILE: &str = ".owner";
/// How many lines stand for a cart's scripts.
const SAMPLED_LINES: usize = 64;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "format", rename = "save-owner/1")]
struct Owner {
    /// The cart's folder, script, packed file or executable.
    path: String,
    identity: Option<Identity>,
    /// The least checksums of the lines of its scripts. An edit changes few of them.
    lines: BTreeSet<u32>,
}

/// What a file or folder keeps when it is moved or renamed within a disk, and a copy does not get.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Identity {
    inode: Option<u64>,
    created: Option<Duration>,
}

/// Why saves are thought to be a cart's, from the weakest reason to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    /// Their owner is gone from its place, and had much the same scripts: it has moved to another disk.
    Scripts,
    Path,
    Identity,
}

/// The folder under `root` for this cart. Trouble in preparing it is among its warnings.
pub fn open(root: &Path, files: &Files, manifest: &Manifest) -> Folder {
    let name = names::escape_id(&manifest.id);
    let by_name = names::entry(root, &name);
    if manifest.has_id && by_name.exists() {
        return Folder::new(by_name);
    }
    let cart = Owner::of(files);
    let found = find(root, &cart);
    if manifest.has_id {
        // A cart that has been given an id takes its saves along.
        let earlier = found.filter(|(_, owner)| owner.has_scripts_like(&cart));
        let moved = earlier.map_or(Ok(()), |(folder, _)| {
            fs::rename(folder, &by_name).and_then(|()| fs::remove_file(by_name.join(OWNER_FILE)))
        });
        return with_warning(Folder::new(by_name), moved);
    }
    let record = serde_json::to_vec(&cart).unwrap_or_default();
    if let Some((folder, owner)) = found {
        let noted = if owner == cart { Ok(()) } else { write_whole(&folder, &folder.join(OWNER_FILE), &record) };
        return with_warning(Folder::new(folder), noted);
    }
    let short: String = name.chars().take(32).map(|letter| if letter == '.' { '-' } else { letter }).collect();
    let folder = root.join(format!("{short}-{:012x}", fastrand::u64(..1 << 48)));
    // Any cart of this name may have made the saves that go by the name alone, so each starts with a copy of them.
    if by_name.is_dir() {
        let copied =
            copy_slots(&by_name, &folder).and_then(|()| write_whole(&folder, &folder.join(OWNER_FILE), &record));
        if copied.is_ok() {
            return Folder::new(folder);
        }
        _ = fs::remove_dir_all(folder);
        return with_warning(Folder::new(by_name), copied);
    }
    Folder::new(folder).owned_by(record)
}

fn with_warning(mut folder: Folder, outcome: io::Result<()>) -> Folder {
    let warning = |cause| format!("can't prepare the save folder {}: {cause}", folder.path().display());
    let warning = outcome.err().map(warning);
    folder.warnings.extend(warning);
    folder
}

fn find(root: &Path, cart: &Owner) -> Option<(PathBuf, Owner)> {
    let owned = root.read_dir().ok()?.flatten().filter_map(|entry| {
        let owner: Owner = serde_json::from_slice(&fs::read(entry.path().join(OWNER_FILE)).ok()?).ok()?;
        Some(((owner.evidence_for(cart)?, owner.shared_lines(cart)), entry.path(), owner))
    });
    owned.max_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1))).map(|(_, folder, owner)| (folder, owner))
}

fn copy_slots(from: &Path, to: &Path) -> io::Result<()> {
    for entry in from.read_dir()? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.ends_with(".json") && entry.file_type()?.is_file() {
            write_whole(to, &names::entry(to, &name), &fs::read(entry.path())?)?;
        }
    }
    Ok(())
}

impl Owner {
    fn of(files: &Files) -> Self {
        let path = files.location().or(files.archive()).map_or_else(std::env::current_exe, |path| Ok(path.into()));
        let path = path.map(|path| path.canonicalize().unwrap_or(path)).unwrap_or_default();
        let mut lines = BTreeSet::new();
        for script in files.scripts() {
            lines.extend(
                script
                    .lines()
                    .map(str::trim)
                    .filter(|line| !line.is_empty())
                    .map(|line| crc32fast::hash(line.as_bytes())),
            );
        }
        let lines = lines.into_iter().take(SAMPLED_LINES).collect();
        Self { path: path.to_string_lossy().into(), identity: Identity::of(&path), lines }
    }

    fn evidence_for(&self, cart: &Self) -> Option<Evidence> {
        let (place, is_in_place) = (Path::new(&self.path), self.path == cart.path);
        // Where there are no inodes, two folders that were made in one instant have one identity.
        let has_left = || Identity::of(place) != self.identity;
        let has_its_name = place.file_name() == Path::new(&cart.path).file_name();
        if self.identity.is_some() && self.identity == cart.identity && (is_in_place || has_left()) {
            Some(Evidence::Identity)
        } else if is_in_place {
            Some(Evidence::Path)
        } else {
            // Carts with other names can be alike just by sharing a large library.
            let is_alike = self.lines == cart.lines || has_its_name && self.has_scripts_like(cart);
            (is_alike && !place.exists()).then_some(Evidence::Scripts)
        }
    }

    fn shared_lines(&self, other: &Self) -> usize {
        self.lines.intersection(&other.lines).count()
    }

    /// Whether two thirds of the lines are the same.
    fn has_scripts_like(&self, other: &Self) -> bool {
        3 * self.shared_lines(other) >= 2 * self.lines.len().max(other.lines.len())
    }
}

impl Identity {
    fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        #[cfg(unix)]
        let inode = Some(std::os::unix::fs::MetadataExt::ino(&metadata));
        #[cfg(not(unix))]
        let inode = None;
        let created = metadata.created().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        (inode.is_some() || created.is_some()).then_some(Self { inode, created })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::saves::Saves;
    use crate::source::Faults;

    struct Machine(tempfile::TempDir);

    impl Machine {
        fn new() -> Self {
            Self(tempfile::tempdir().unwrap())
        }

        fn path(&self, path: &str) -> PathBuf {
            self.0.path().join(path)
        }

        fn write(&self, file: &str, text: &str) {
            fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
            fs::write(self.path(file), text).unwrap();
        }

        fn saves(&self, cart: &str) -> Saves {
            let files = Files::open(&self.path(cart)).unwrap();
            let manifest = Manifest::load(&files, &Default::default(), &mut Faults::default());
            Saves::in_store(open(&self.path("saves"), &files, &manifest))
        }

        /// Plays a cart that adds to the number in its save, and gives the sum.
        fn play(&self, cart: &str, more: i64) -> i64 {
            let mut saves = self.saves(cart);
            let sum = saves.read("slot").unwrap().map_or(0, |data| data[0].as_i64().unwrap()) + more;
            saves.write("slot", &json!([sum]).to_string()).unwrap();
            assert_eq!(saves.take_warnings(), [""; 0]);
            sum
        }
    }

    fn script(word: &str, lines: std::ops::Range<u32>) -> String {
        lines.map(|line| format!("{word}({line})\n")).collect()
    }

    #[test]
    fn carts_of_one_name_keep_their_own_saves_even_with_the_same_scripts() {
        let machine = Machine::new();
        ["a/game/main.lua", "b/game/main.lua", "a/game.lua"].into_iter().for_each(|file| machine.write(file, "play()"));
        let round =
            || [("a/game", 1), ("b/game", 10), ("a/game.lua", 100)].map(|(cart, more)| machine.play(cart, more));
        assert_eq!([round(), round()], [[1, 10, 100], [2, 20, 200]]);
    }

    #[test]
    fn saves_follow_a_cart_that_is_renamed_and_rewritten_and_go_to_no_other() {
        let machine = Machine::new();
        machine.write("a/game/main.lua", "first()");
        machine.play("a/game", 1);
        fs::rename(machine.path("a/game"), machine.path("sequel")).unwrap();
        machine.write("sequel/main.lua", "second()");
        machine.write("b/game/main.lua", "other()");
        assert_eq!([machine.play("b/game", 10), machine.play("sequel", 1)], [10, 2]);
        machine.write("a/game/main.lua", "first()");
        assert_eq!(machine.play("a/game", 100), 100);
    }

    #[test]
    fn saves_follow_a_cart_that_is_edited_and_moved_to_another_disk() {
        let machine = Machine::new();
        machine.write("a/game/main.lua", &script("run", 0..300));
        machine.play("a/game", 1);
        machine.write("b/game/main.lua", &script("run", 20..330));
        machine.write("c/game/main.lua", &script("fly", 0..300));
        // Having been played as a copy, with nothing saved, doesn't part it from them.
        assert_eq!(machine.saves("b/game").read("slot"), Ok(None));
        fs::remove_dir_all(machine.path("a")).unwrap();
        assert_eq!([machine.play("c/game", 10), machine.play("b/game", 1)], [10, 2]);
    }

    #[test]
    fn a_script_that_is_replaced_in_its_place_keeps_its_saves() {
        let machine = Machine::new();
        machine.write("toy.lua", "first()");
        machine.play("toy.lua", 1);
        machine.write("new.lua", "second()");
        fs::rename(machine.path("new.lua"), machine.path("toy.lua")).unwrap();
        assert_eq!(machine.play("toy.lua", 1), 2);
    }

    #[test]
    fn each_cart_starts_with_the_saves_under_its_name_and_changes_only_its_copy() {
        let (machine, old) = (Machine::new(), r#"{"format": "save/1", "data": [5]}"#);
        machine.write("saves/game/slot.json", old);
        ["a/game/main.lua", "b/game/main.lua"].into_iter().for_each(|file| machine.write(file, "play()"));
        assert_eq!([("a/game", 1), ("b/game", 10), ("a/game", 1)].map(|(cart, n)| machine.play(cart, n)), [6, 15, 7]);
        machine.saves("a/game").delete("slot").unwrap();
        assert_eq!(machine.play("a/game", 1), 1);
        assert_eq!(fs::read_to_string(machine.path("saves/game/slot.json")).unwrap(), old);
    }

    #[test]
    fn a_cart_that_is_given_an_id_keeps_its_saves() {
        let machine = Machine::new();
        machine.write("game/main.lua", "play()");
        machine.play("game", 1);
        machine.write("game/cart.json", r#"{"id": "aux"}"#);
        assert_eq!([machine.play("game", 1), machine.play("game", 1)], [2, 3]);
        assert!(machine.path("saves/%aux/slot.json").is_file());
    }

    #[test]
    fn the_first_format_of_an_owner_is_still_read() {
        let machine = Machine::new();
        machine.write("saves/game-1/.owner", include_str!("../../../../tests/samples/save-owner-1.json"));
        machine.write("saves/game-1/slot.json", r#"{"format": "save/1", "data": [5]}"#);
        // The sample's one checksum is the check value of CRC-32.
        machine.write("game/main.lua", "123456789");
        assert_eq!(machine.play("game", 1), 6);
    }
}
