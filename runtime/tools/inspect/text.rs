//! The report as a person reads it.

use std::collections::BTreeSet;

use crate::assets::report::{BoneReport, ClipReport, PartReport, Report};
use crate::source::{counted, short};

/// A long chain of bones stops moving right after this many levels.
const DEEPEST_INDENT: usize = 24;
/// So many names are listed in a line.
const FEW: usize = 8;

pub fn text(report: &Report) -> String {
    let mut blocks = vec![summary(report), bones(report), clips(report), machine(report), pose(report), issues(report)];
    blocks.retain(|lines| !lines.is_empty());
    blocks.iter().map(|lines| lines.join("\n")).collect::<Vec<_>>().join("\n\n")
}

fn point(numbers: [f64; 3]) -> String {
    format!("[{}]", numbers.map(|number| short(number).to_string()).join(", "))
}

fn listed(names: &[String]) -> String {
    let more = if names.len() > FEW { format!(" and {} more", names.len() - FEW) } else { String::new() };
    names[..names.len().min(FEW)].join(", ") + &more
}

/// Under a heading, in columns. Nothing if there are no rows.
fn table<const N: usize>(heading: &str, rows: Vec<[String; N]>) -> Vec<String> {
    let widths: [usize; N] =
        std::array::from_fn(|at| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells = row.iter().zip(widths).map(|(cell, width)| format!("  {cell:width$}", width = width.min(120)));
        cells.collect::<String>().trim_end().to_owned()
    };
    rows.first().map(|_| heading.to_owned()).into_iter().chain(rows.iter().map(line)).collect()
}

fn summary(report: &Report) -> Vec<String> {
    let skins = if report.skins.is_empty() { String::new() } else { format!(" in {}", report.skins.join(", ")) };
    let (triangles, parts) = (counted(report.triangles, "triangle"), counted(report.parts.len(), "part"));
    let solid = if report.watertight { format!("watertight, {} m³", short(report.volume)) } else { "open".into() };
    let [min, max] = report.aabb;
    let size = [0, 1, 2].map(|axis| short(max[axis] - min[axis]).to_string()).join(" × ");
    let materials: BTreeSet<&str> = report.parts.iter().filter_map(|part| part.material.as_deref()).collect();
    let names: Vec<String> = materials.into_iter().filter(|name| !name.starts_with('#')).map(Into::into).collect();
    let lines = [
        format!("{}{skins}: {triangles} in {parts}, {solid}", report.model),
        format!("{size} m, from {} to {}", point(min), point(max)),
    ];
    let materials = names.first().map(|_| format!("materials: {}", listed(&names)));
    let morphs = report.morphs.first().map(|_| format!("morphs: {}", report.morphs.join(", ")));
    lines.into_iter().chain(materials).chain(morphs).collect()
}

fn part_label(part: &PartReport) -> String {
    let name = part.name.as_ref().or(part.skin.as_ref()).map(|name| format!(" {name}")).unwrap_or_default();
    let variant = part.variant.as_ref().map(|variant| format!(":{variant}")).unwrap_or_default();
    format!("{}{name}{variant}", part.index)
}

fn parts_where(report: &Report, is_wanted: impl Fn(&PartReport) -> bool) -> String {
    let labels: Vec<String> = report.parts.iter().filter(|part| is_wanted(part)).map(part_label).collect();
    match labels.len() {
        0 => String::new(),
        1 => format!("part {}", labels[0]),
        _ => format!("parts {}", listed(&labels)),
    }
}

fn bones(report: &Report) -> Vec<String> {
    let children = |parent: Option<&String>| -> Vec<(usize, &BoneReport)> {
        report.bones.iter().enumerate().filter(|(_, bone)| bone.parent.as_ref() == parent).collect()
    };
    // Each bone, with the lines that pass it and whether it is its parent's last.
    let mut pending: Vec<_> = children(None).into_iter().rev().map(|bone| (bone, String::new(), None)).collect();
    let mut rows = Vec::new();
    while let Some(((index, bone), indent, is_last)) = pending.pop() {
        let (branch, trunk) = is_last.map_or(("", ""), |is_last| if is_last { ("└ ", "  ") } else { ("├ ", "│ ") });
        let parts = parts_where(report, |part| part.bones.contains(&index));
        let role = report.humanoid.iter().flatten().find(|(_, name)| **name == bone.name);
        let role = role.map(|(role, _)| format!(" = {role}")).unwrap_or_default();
        rows.push([format!("{indent}{branch}{}{role}", bone.name), point(bone.position), parts]);
        let indent = if indent.chars().count() < 2 * DEEPEST_INDENT { indent + trunk } else { indent };
        let below = children(Some(&bone.name)).into_iter().rev().enumerate();
        pending.extend(below.map(|(from_end, child)| (child, indent.clone(), Some(from_end == 0))));
    }
    let still = parts_where(report, |part| part.bones.is_empty());
    if !rows.is_empty() && !still.is_empty() {
        rows.push(["(no bone)".into(), String::new(), still]);
    }
    table(if report.humanoid.is_some() { "bones = their roles in a humanoid" } else { "bones" }, rows)
}

fn clips(report: &Report) -> Vec<String> {
    let row = |clip: &ClipReport| {
        let ending =
            clip.next.as_ref().map_or(if clip.loops { "loops" } else { "holds" }.into(), |next| format!("then {next}"));
        let stride = clip.stride.map(|metres| format!(", stride {metres} m")).unwrap_or_default();
        let travel = if clip.root_motion.is_some() { ", root motion" } else { "" };
        [
            clip.name.clone(),
            format!("{} s", short(clip.length)),
            format!("{ending}{stride}{travel}"),
            listed(&[&clip.bones[..], &clip.morphs].concat()),
        ]
    };
    table("animations", report.animations.iter().map(row).collect())
}

fn machine(report: &Report) -> Vec<String> {
    let Some(machine) = &report.machine else { return Vec::new() };
    let lists = [("states", &machine.states), ("parameters", &machine.parameters), ("triggers", &machine.triggers)];
    let rows =
        lists.into_iter().filter(|(_, names)| !names.is_empty()).map(|(what, names)| [what.into(), names.join(", ")]);
    table(&format!("machine, from {}", machine.start), rows.collect())
}

fn pose(report: &Report) -> Vec<String> {
    let Some(pose) = &report.pose else { return Vec::new() };
    let joints = report.bones.iter().filter_map(|bone| Some([bone.name.clone(), point(*pose.bones.get(&bone.name)?)]));
    let showing = pose.morphs.iter().filter(|(_, weight)| **weight != 0.0);
    let morphs = showing.map(|(name, weight)| [format!("(morph) {name}"), short(*weight).to_string()]);
    let bounds = ["(bounds)".into(), format!("{} to {}", point(pose.aabb[0]), point(pose.aabb[1]))];
    table(&format!("{} at {} s", pose.anim, short(pose.time)), joints.chain(morphs).chain([bounds]).collect())
}

fn issues(report: &Report) -> Vec<String> {
    let rows = report.issues.iter().map(|issue| [issue.code.unwrap_or("warning").into(), issue.to_string()]);
    if report.issues.0.is_empty() { vec!["no issues".into()] } else { table("issues", rows.collect()) }
}
