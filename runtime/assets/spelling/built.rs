//! Names that a script builds and never spells, as `("%s_%s"):format(kind, side)` and `word:lower()` do.

use rustc_hash::FxHashSet;

use super::Category;
use crate::assets::Library;

/// How a script can make a string whose start does not show in its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Building {
    Joins,
    ChangesCase,
    Cuts,
    /// The result need not be like any string of the cart's.
    Invents,
}

impl Building {
    /// What the function `owner.name` does.
    pub fn of_function(owner: &str, name: &str) -> Option<Self> {
        match (owner, name) {
            ("", "tostring") => Some(Self::Joins),
            ("", "string") | ("string", "pack" | "unpack") => Some(Self::Invents),
            ("" | "scene", _) => None,
            (_, "format" | "concat" | "rep") => Some(Self::Joins),
            (_, "lower" | "upper") => Some(Self::ChangesCase),
            (_, "sub" | "gsub" | "match" | "gmatch" | "find") => Some(Self::Cuts),
            (_, "char" | "reverse") => Some(Self::Invents),
            _ => None,
        }
    }
}

impl Library {
    /// Whether the cart may give names of a category that its text doesn't show, so that only playing can tell.
    pub fn builds_names(&self, category: Category) -> bool {
        let is_open = match category {
            Category::Scene => false,
            // Like parts, these come only from files and from `mesh`.
            Category::Model | Category::Skin | Category::Clip => self.scripts.computed.contains(&Category::Part),
            _ => self.scripts.computed.contains(&category),
        };
        is_open && !self.scripts.building.is_empty()
    }

    /// Whether the cart may yet give this name, by building it. It is slow: ask only of a name that looks misspelt.
    pub fn may_build(&self, category: Category, name: &str) -> bool {
        self.builds_names(category) && self.can_build(name)
    }

    /// Whether the name can be made from the words in the cart's other strings, in the ways that its scripts have.
    pub(super) fn can_build(&self, name: &str) -> bool {
        let does = |building| self.scripts.building.contains(&building);
        if self.scripts.building.is_empty() || does(Building::Invents) {
            return does(Building::Invents);
        }
        let fold = |text: &str| if does(Building::ChangesCase) { text.to_lowercase() } else { text.to_owned() };
        let spelled = self.scripts.words.iter().filter(|(_, word)| word.is_at_hand()).map(|(text, _)| text.as_str());
        let readable = Category::READABLE.into_iter().flat_map(|category| self.names(category));
        let texts: Vec<String> = spelled.chain(readable).filter(|text| *text != name).map(fold).collect();
        let name = fold(name);
        let pieces: FxHashSet<&str> = texts.iter().flat_map(|text| words(text)).collect();
        does(Building::Cuts) && texts.iter().any(|text| text.contains(&name))
            || words(&name).all(|word| is_joined_from(word, &pieces))
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphabetic()).filter(|word| !word.is_empty())
}

fn is_joined_from(word: &str, pieces: &FxHashSet<&str>) -> bool {
    let mut reached = vec![0];
    for end in word.char_indices().map(|(at, letter)| at + letter.len_utf8()) {
        if reached.iter().any(|&start| pieces.contains(&word[start..end])) {
            reached.push(end);
        }
    }
    reached.last() == Some(&word.len())
}
