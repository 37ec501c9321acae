//! What the bones of a humanoid are for.

use std::collections::BTreeMap;
use std::fmt;

/// The character's own. Its left is towards +X when it faces +Z.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    pub fn other(self) -> Self {
        if self == Self::Left { Self::Right } else { Self::Left }
    }

    pub fn letter(self) -> char {
        if self == Self::Left { 'l' } else { 'r' }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Finger {
    Thumb,
    Index,
    Middle,
    Ring,
    Little,
}

impl Finger {
    pub const ALL: [Self; 5] = [Self::Thumb, Self::Index, Self::Middle, Self::Ring, Self::Little];
}

/// Each comes after the roles that it hangs on. It displays as models write it: `upper_arm_l`, `thumb_1_r`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Hips,
    Spine,
    Chest,
    Neck,
    Head,
    Shoulder(Side),
    UpperArm(Side),
    LowerArm(Side),
    Hand(Side),
    UpperLeg(Side),
    LowerLeg(Side),
    Foot(Side),
    Toes(Side),
    /// With its joint, 1 to 3 from the hand.
    Finger(Side, Finger, u8),
}

impl Role {
    pub fn all() -> impl Iterator<Item = Self> {
        let limbs = [
            Self::Shoulder,
            Self::UpperArm,
            Self::LowerArm,
            Self::Hand,
            Self::UpperLeg,
            Self::LowerLeg,
            Self::Foot,
            Self::Toes,
        ];
        let joints = |side, finger| (1..=3).map(move |joint| Self::Finger(side, finger, joint));
        let fingers = move |side| Finger::ALL.into_iter().flat_map(move |finger| joints(side, finger));
        [Self::Hips, Self::Spine, Self::Chest, Self::Neck, Self::Head]
            .into_iter()
            .chain(limbs.into_iter().flat_map(|limb| Side::BOTH.map(limb)))
            .chain(Side::BOTH.into_iter().flat_map(fingers))
    }

    /// The same role on the other side.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Hips | Self::Spine | Self::Chest | Self::Neck | Self::Head => self,
            Self::Shoulder(side) => Self::Shoulder(side.other()),
            Self::UpperArm(side) => Self::UpperArm(side.other()),
            Self::LowerArm(side) => Self::LowerArm(side.other()),
            Self::Hand(side) => Self::Hand(side.other()),
            Self::UpperLeg(side) => Self::UpperLeg(side.other()),
            Self::LowerLeg(side) => Self::LowerLeg(side.other()),
            Self::Foot(side) => Self::Foot(side.other()),
            Self::Toes(side) => Self::Toes(side.other()),
            Self::Finger(side, finger, joint) => Self::Finger(side.other(), finger, joint),
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|role| role.to_string() == name)
    }
}

impl fmt::Display for Role {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (name, side) = match *self {
            Self::Hips => return out.write_str("hips"),
            Self::Spine => return out.write_str("spine"),
            Self::Chest => return out.write_str("chest"),
            Self::Neck => return out.write_str("neck"),
            Self::Head => return out.write_str("head"),
            Self::Shoulder(side) => ("shoulder", side),
            Self::UpperArm(side) => ("upper_arm", side),
            Self::LowerArm(side) => ("lower_arm", side),
            Self::Hand(side) => ("hand", side),
            Self::UpperLeg(side) => ("upper_leg", side),
            Self::LowerLeg(side) => ("lower_leg", side),
            Self::Foot(side) => ("foot", side),
            Self::Toes(side) => ("toes", side),
            Self::Finger(side, finger, joint) => {
                let finger = ["thumb", "index", "middle", "ring", "little"][finger as usize];
                return write!(out, "{finger}_{joint}_{}", side.letter());
            }
        };
        write!(out, "{name}_{}", side.letter())
    }
}

/// The roles that a file or a model gives its bones, which count before any that are found. `None` says that no
/// bone has the role.
pub type StatedRoles = BTreeMap<Role, Option<usize>>;

/// The bone of each role that a skeleton has. No bone has two.
#[derive(Clone, Debug, PartialEq)]
pub struct Humanoid(BTreeMap<Role, usize>);

impl Humanoid {
    /// Of two entries with one role or one bone, the first counts. `None` without hips and two upper legs.
    pub fn new(entries: impl IntoIterator<Item = (Role, usize)>) -> Option<Self> {
        let mut bones = BTreeMap::new();
        for (role, bone) in entries {
            if !bones.values().any(|&taken| taken == bone) {
                bones.entry(role).or_insert(bone);
            }
        }
        let needed = [Role::Hips, Role::UpperLeg(Side::Left), Role::UpperLeg(Side::Right)];
        needed.iter().all(|role| bones.contains_key(role)).then_some(Self(bones))
    }

    pub fn bone(&self, role: Role) -> Option<usize> {
        self.0.get(&role).copied()
    }

    pub fn role(&self, bone: usize) -> Option<Role> {
        self.iter().find(|(_, own)| *own == bone).map(|(role, _)| role)
    }

    pub fn hips(&self) -> usize {
        self.0[&Role::Hips]
    }

    pub fn thigh(&self, side: Side) -> usize {
        self.0[&Role::UpperLeg(side)]
    }

    /// In the order of the roles.
    pub fn iter(&self) -> impl Iterator<Item = (Role, usize)> {
        self.0.iter().map(|(role, bone)| (*role, *bone))
    }
}
