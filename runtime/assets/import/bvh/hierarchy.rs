//! The `HIERARCHY` section.

use glam::Vec3;

use super::words::Words;
use crate::source::{Fault, limits};

/// A position, a rotation and a scale for each axis.
const MOST_CHANNELS: usize = 9;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Position,
    Rotation,
    Scale,
}

pub struct Channel {
    pub kind: Kind,
    pub axis: usize,
    /// Its place in a frame's row.
    pub column: usize,
}

#[derive(Default)]
pub struct Joint {
    pub name: String,
    pub parent: Option<usize>,
    pub offset: Vec3,
    /// Rotations apply in this order, outermost first.
    pub channels: Vec<Channel>,
    /// The offset of each `End Site`.
    pub ends: Vec<Vec3>,
}

/// Reads up to and including `MOTION`. Parents come first.
pub fn read(words: &mut Words) -> Result<Vec<Joint>, Fault> {
    words.expect("HIERARCHY")?;
    let (mut joints, mut open, mut columns) = (Vec::<Joint>::new(), None, 0);
    loop {
        match (words.word().to_ascii_uppercase().as_str(), open) {
            ("ROOT", None) | ("JOINT", Some(_)) => {
                if joints.len() == limits::BONES {
                    return Err(words.fault(format!("this is past the limit of {} bones in a model", limits::BONES)));
                }
                let name = Some(words.name()).filter(|name| !name.is_empty());
                words.expect("{")?;
                let name = name.map_or_else(|| format!("#{}", joints.len()), Into::into);
                joints.push(Joint { name, parent: open, ..Joint::default() });
                open = Some(joints.len() - 1);
            }
            ("OFFSET", Some(joint)) => joints[joint].offset = vector(words)?,
            ("CHANNELS", Some(joint)) if joints[joint].channels.is_empty() => {
                joints[joint].channels = channels(words, columns)?;
                columns += joints[joint].channels.len();
            }
            ("END", Some(joint)) => {
                words.name();
                words.expect("{").and_then(|()| words.expect("OFFSET"))?;
                joints[joint].ends.push(vector(words)?);
                words.expect("}")?;
            }
            ("}", Some(joint)) => open = joints[joint].parent,
            ("MOTION", None) if !joints.is_empty() => return Ok(joints),
            (_, Some(_)) => return Err(words.expected("OFFSET, CHANNELS, JOINT, End Site or \"}\"")),
            (_, None) => return Err(words.expected(if joints.is_empty() { "ROOT" } else { "MOTION" })),
        }
    }
}

fn vector(words: &mut Words) -> Result<Vec3, Fault> {
    Ok(glam::DVec3::new(words.number()?, words.number()?, words.number()?).as_vec3())
}

fn channels(words: &mut Words, first_column: usize) -> Result<Vec<Channel>, Fault> {
    let count = words.count()?;
    if count > MOST_CHANNELS {
        return Err(words.expected(&format!("a count of up to {MOST_CHANNELS} channels")));
    }
    let channel = |column| {
        let name = words.word().to_ascii_lowercase();
        let kinds = [("position", Kind::Position), ("rotation", Kind::Rotation), ("scale", Kind::Scale)];
        let found = kinds.into_iter().find_map(|(ending, kind)| {
            let letter = name.strip_suffix(ending)?;
            Some(Channel { kind, axis: ["x", "y", "z"].iter().position(|axis| *axis == letter)?, column })
        });
        found.ok_or_else(|| words.expected("a channel such as Xposition or Zrotation"))
    };
    (first_column..first_column + count).map(channel).collect()
}
