//! What a bone's name says, in the conventions of the common rigs and capture systems.

use std::ops::Range;

use crate::anim::{Finger, Side};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Hips,
    Spine,
    Chest,
    Neck,
    Head,
    Arm(Section),
    Leg(Section),
    Toes,
    /// `None` if it only has a number.
    Finger(Option<Finger>),
    /// A bone between the wrist and a knuckle.
    Palm,
}

/// Where in a limb a bone is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    /// "Shoulder" and "hip" are the collar bone and the pelvis in some rigs, and the upper bone in others.
    Girdle,
    Upper,
    /// "Arm" or "leg" alone.
    Any,
    Lower,
    End,
}

/// A name with several of these means the first: `LeftHandIndex1` is a finger. Each is one word, or two run together.
const PARTS: &[(Part, &[&str])] = &[
    (Part::Finger(Some(Finger::Thumb)), &["thumb"]),
    (Part::Toes, &["toe", "toes", "toebase", "ball", "forefoot"]),
    (Part::Palm, &["palm", "metacarpal", "inhand", "fingerbase", "carpal"]),
    (Part::Finger(Some(Finger::Index)), &["index", "pointer"]),
    (Part::Leg(Section::End), &["foot", "ankle"]),
    (Part::Leg(Section::Upper), &["thigh", "upleg", "upperleg", "legupper", "femur"]),
    (Part::Leg(Section::Lower), &["shin", "calf", "knee", "lowerleg", "lowleg", "loleg", "leglower", "tibia"]),
    (Part::Arm(Section::Upper), &["upperarm", "uparm", "armupper", "humerus", "shldr"]),
    (Part::Arm(Section::Lower), &["forearm", "elbow", "lowerarm", "lowarm", "loarm", "armlower", "radius"]),
    (Part::Leg(Section::Any), &["leg"]),
    (Part::Arm(Section::Any), &["arm"]),
    (Part::Neck, &["neck"]),
    (Part::Chest, &["chest"]),
    (Part::Spine, &["spine", "torso", "abdomen", "waist"]),
    (Part::Finger(Some(Finger::Middle)), &["middle", "mid"]),
    (Part::Finger(Some(Finger::Ring)), &["ring"]),
    (Part::Finger(Some(Finger::Little)), &["little", "pinky", "pinkie"]),
    (Part::Finger(None), &["finger", "fingers"]),
    (Part::Arm(Section::End), &["hand", "wrist"]),
    (Part::Arm(Section::Girdle), &["shoulder", "clavicle", "collar", "scapula"]),
    (Part::Head, &["head"]),
    (Part::Hips, &["hips", "hip", "pelvis"]),
];

/// Words in the names of bones that are no joint of the body.
const HELPERS: &[&str] = &[
    "ik", "fk", "pole", "target", "effector", "ctrl", "control", "mch", "tweak", "vis", "twist", "roll", "helper",
    "assimp", "end", "nub", "site", "tip", "socket", "slot", "attach", "mesh",
];

const SIDES: &[[&str; 2]] = &[["left", "right"], ["l", "r"], ["lt", "rt"], ["lf", "rf"]];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BoneName {
    pub side: Option<Side>,
    pub part: Option<Part>,
    pub is_helper: bool,
    /// An arm that is named as a leg or a foot.
    pub is_foreleg: bool,
}

impl BoneName {
    pub fn read(name: &str) -> Self {
        let name = without_prefix(name);
        let (mut side, mut plain) = (None, Vec::new());
        for word in words(name).map(|word| name[word].to_lowercase()) {
            match split_side(&word) {
                Some((found, rest)) => {
                    side = Some(found);
                    plain.extend((!rest.is_empty()).then(|| rest.to_owned()));
                }
                None => plain.push(word),
            }
        }
        let joined: Vec<String> = plain.windows(2).map(<[String]>::concat).collect();
        let says = |known: &[&str]| plain.iter().chain(&joined).any(|word| known.contains(&word.as_str()));
        let part = PARTS.iter().find(|(_, known)| says(known)).map(|(part, _)| *part);
        let is_foreleg = matches!(part, Some(Part::Leg(_))) && says(&["front", "fore"]);
        let part = match part {
            Some(Part::Hips) if side.is_some() => Some(Part::Leg(Section::Girdle)),
            Some(Part::Leg(section)) if is_foreleg => Some(Part::Arm(section)),
            part => part,
        };
        // MakeHuman starts the bones that only lead to another with two underscores.
        let is_helper = name.starts_with("__") || plain.iter().any(|word| HELPERS.contains(&word.as_str()));
        Self { side, part, is_helper, is_foreleg }
    }
}

/// `Hips`, of `mixamorig:Hips`.
pub fn without_prefix(name: &str) -> &str {
    name.rsplit([':', '|']).next().unwrap_or(name)
}

/// The name of the same thing on the other side: `plant_r` for `plant_l`. `None` if it names no side.
pub fn on_other_side(name: &str) -> Option<String> {
    let mut swapped = String::new();
    let mut copied = 0;
    for word in words(name) {
        let (written, lower) = (&name[word.clone()], name[word.clone()].to_ascii_lowercase());
        let Some((side, rest)) = split_side(&lower) else { continue };
        let own = &written[..written.len() - rest.len()];
        let Some(pair) = SIDES.iter().find(|pair| pair[side as usize].eq_ignore_ascii_case(own)) else { continue };
        let is_capital = |at: usize| own.as_bytes()[at.min(own.len() - 1)].is_ascii_uppercase();
        let in_case = |(at, letter): (usize, char)| if is_capital(at) { letter.to_ascii_uppercase() } else { letter };
        swapped.push_str(&name[copied..word.start]);
        swapped.extend(pair[side.other() as usize].char_indices().map(in_case));
        copied = word.start + own.len();
    }
    (copied > 0).then(|| swapped + &name[copied..])
}

/// The side that a word in lower case is or starts with, as `left` and `lfemur` do, and the rest of it.
fn split_side(word: &str) -> Option<(Side, &str)> {
    let is_part = |rest: &str| rest == "hipjoint" || PARTS.iter().any(|(_, known)| known.contains(&rest));
    let mut sides = SIDES.iter().flat_map(|pair| Side::BOTH.into_iter().zip(pair));
    sides.find_map(|(side, start)| {
        word.strip_prefix(start).filter(|rest| rest.is_empty() || is_part(rest)).map(|rest| (side, rest))
    })
}

/// The runs of letters, split again where a capital starts a word: `L`, `Hip` and `Joint` in `LHipJoint`.
fn words(name: &str) -> impl Iterator<Item = Range<usize>> {
    let bytes = name.as_bytes();
    let is_letter = |at: usize| bytes.get(at).is_some_and(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii());
    let is_small = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_lowercase);
    let starts = move |at: usize| {
        at == 0 || !is_letter(at - 1) || bytes[at].is_ascii_uppercase() && (is_small(at - 1) || is_small(at + 1))
    };
    let end = move |start: usize| (start + 1..bytes.len()).find(|&at| !is_letter(at) || starts(at));
    let firsts = (0..bytes.len()).filter(move |&at| is_letter(at) && starts(at));
    firsts.map(move |start| start..end(start).unwrap_or(bytes.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_convention_names_the_left_thigh() {
        let thigh = BoneName { side: Some(Side::Left), part: Some(Part::Leg(Section::Upper)), ..BoneName::default() };
        let names =
            "mixamorig7:LeftUpLeg,J_Bip_L_UpperLeg,DEF-thigh.L,thigh_l,Bip01 L Thigh,upperleg01.L,lfemur,lThigh";
        names.split(',').for_each(|name| assert_eq!(BoneName::read(name), thigh, "{name}"));
    }

    #[test]
    fn a_word_counts_only_whole() {
        for name in ["Armature", "handslot", "string", "root", "Legacy", "épée", ""] {
            assert_eq!(BoneName::read(name), BoneName::default(), "{name}");
        }
    }

    #[test]
    fn sides_swap_in_the_case_that_they_are_written_in() {
        for (left, right) in
            [("plant_l", "plant_r"), ("LeftStep", "RightStep"), ("LHipJoint", "RHipJoint"), ("é.LEFT.2", "é.RIGHT.2")]
        {
            assert_eq!(on_other_side(left).as_deref(), Some(right));
            assert_eq!(on_other_side(right).as_deref(), Some(left));
        }
        assert_eq!(["roll", "leg", "bright", "ring"].map(on_other_side), [None, None, None, None]);
    }
}
