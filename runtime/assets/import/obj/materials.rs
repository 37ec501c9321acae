//! The `.mtl` files of an OBJ.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::text::{split, words};
use crate::assets::color::{Color, to_srgb};
use crate::assets::import::Omissions;
use crate::assets::import::linked::{Pictures, file_name, find, find_picture, stem};
use crate::assets::material::{Alpha, Material, MaterialRef, Wrap};
use crate::source::{Fault, Files, composed, decode_lossy, extension};

/// Looking for one goes through all the cart's files.
const MOST_LIBRARIES: usize = 64;

/// A material, with how it places its texture.
#[derive(Clone)]
pub struct MappedMaterial {
    pub material: Option<MaterialRef>,
    scale: Vec2,
    offset: Vec2,
}

impl Default for MappedMaterial {
    fn default() -> Self {
        Self { material: None, scale: Vec2::ONE, offset: Vec2::ZERO }
    }
}

impl MappedMaterial {
    /// In a file v runs up.
    pub fn uv(&self, written: Vec2) -> Vec2 {
        let uv = written * self.scale + self.offset;
        Vec2::new(uv.x, 1.0 - uv.y)
    }
}

struct Entry {
    written: tobj::Material,
    /// Blender writes colours in linear light, and other programs as they show.
    is_linear: bool,
    mapped: Option<MappedMaterial>,
}

pub struct Libraries<'a> {
    paths: BTreeSet<&'a str>,
    entries: Vec<Entry>,
    pub omissions: Omissions,
}

impl<'a> Libraries<'a> {
    /// `lines` are what follows each `mtllib` in the file `from`: one name, which may have spaces, or several.
    pub fn read(lines: &[String], from: &str, files: &'a Files) -> Result<Self, Fault> {
        let mut libraries = Self { paths: BTreeSet::new(), entries: Vec::new(), omissions: Omissions::new() };
        let find = |name: &str| find(name.trim_matches('"'), from, files, |path| extension(path) == "mtl");
        for line in BTreeSet::from_iter(lines).into_iter().take(MOST_LIBRARIES) {
            let mut paths = Vec::from_iter(find(line));
            if paths.is_empty() {
                paths.extend(line.split(' ').take(MOST_LIBRARIES).filter_map(find));
            }
            if paths.is_empty() {
                // A pair of files that was renamed.
                paths.extend(files.find(&format!("{}.mtl", stem(from))));
            }
            if paths.is_empty() {
                let name = file_name(line);
                libraries.omissions.insert(format!("its materials are not drawn: copy {name:?} into the cart"));
            }
            for path in paths {
                if libraries.paths.insert(path) {
                    libraries.add(&decode_lossy(&files.read(path)?)).map_err(|why| Fault::in_file(path, why))?;
                }
            }
        }
        Ok(libraries)
    }

    fn add(&mut self, text: &str) -> Result<(), String> {
        let normalised: String = text.lines().filter_map(normalised).collect();
        let (materials, _) = tobj::load_mtl_buf(&mut normalised.as_bytes())
            .map_err(|error| format!("the materials are damaged ({error}); export them again"))?;
        let is_linear = text.starts_with("# Blender");
        self.entries.extend(materials.into_iter().map(|written| Entry { written, is_linear, mapped: None }));
        Ok(())
    }

    /// It needs only to number them.
    pub fn for_tobj(&self) -> (Vec<tobj::Material>, HashMap<String, usize>) {
        (Vec::new(), self.entries.iter().map(|entry| entry.written.name.clone()).zip(0..).collect())
    }

    pub fn linked_files(&self, from: &str, files: &'a Files) -> Vec<&'a str> {
        let maps = self.entries.iter().filter_map(|entry| entry.written.diffuse_texture.as_deref());
        let pictures = maps.filter_map(|map| find_picture(Map::parse(map).file, from, files));
        self.paths.iter().copied().chain(pictures).collect()
    }

    pub fn material(&mut self, number: usize, pictures: &mut Pictures) -> MappedMaterial {
        let Entry { written, is_linear, mapped } = &mut self.entries[number];
        mapped.get_or_insert_with(|| make_material(written, *is_linear, pictures, &mut self.omissions)).clone()
    }
}

/// The lines that count, as `tobj` wants them.
fn normalised(line: &str) -> Option<String> {
    let (keyword, rest) = split(line);
    let numbers = words(rest).filter(|word| word.parse().is_ok_and(f32::is_finite));
    match keyword {
        "newmtl" => Some(format!("newmtl {}\n", if rest.is_empty() { "(null)" } else { rest })),
        "map_Kd" | "map_kd" if !rest.is_empty() => Some(format!("map_Kd {rest}\n")),
        "map_d" if !rest.is_empty() => Some(format!("map_d {rest}\n")),
        // One number is a grey.
        "Kd" | "Ke" => numbers
            .clone()
            .next()
            .map(|_| format!("{keyword} {}\n", numbers.cycle().take(3).collect::<Vec<_>>().join(" "))),
        "d" | "Tr" => numbers.last().map(|number| format!("{keyword} {number}\n")),
        _ => None,
    }
}

fn make_material(
    written: &tobj::Material,
    is_linear: bool,
    pictures: &mut Pictures,
    omissions: &mut Omissions,
) -> MappedMaterial {
    let color = |color: [f32; 3]| {
        let color = Vec3::from(color).clamp(Vec3::ZERO, Vec3::ONE);
        if is_linear { color.map(to_srgb) } else { color }
    };
    let map = written.diffuse_texture.as_deref().map(Map::parse);
    let picture = map.as_ref().and_then(|map| pictures.linked(map.file).map_err(|why| omissions.insert(why)).ok());
    // A texture takes the place of the colour, which exporters then leave grey or black.
    let albedo = written.diffuse.filter(|_| picture.is_none()).map_or(Vec3::ONE, color);
    // Exporters disagree on which end of these is clear, and nobody means a surface that can't be seen.
    let transparency = written.unknown_param.get("Tr").and_then(|number| number.parse::<f32>().ok());
    let opacity = written.dissolve.or(transparency.map(|clear| 1.0 - clear)).filter(|&opacity| opacity > 0.0);
    let mut material = Material {
        linear_light: true,
        emissive: written.emissive.map_or(Vec3::ZERO, color),
        ..Material::lit(Color::from_vec4(albedo.extend(opacity.unwrap_or(1.0).min(1.0))))
    };
    if written.dissolve_texture.is_some() && picture.is_some() {
        (material.alpha, material.two_sided) = (Alpha::Cutout(0.5), true);
    }
    if map.as_ref().is_some_and(|map| map.clamps) {
        material.wrap = [Wrap::Clamp; 2];
    }
    let (name, material) = (composed(&written.name).into(), Arc::new(Material { texture: picture, ..material }));
    MappedMaterial {
        material: Some(MaterialRef::Imported { name, material }),
        ..map.map(|map| map.mapped).unwrap_or_default()
    }
}

/// What follows `map_Kd`: options, then a file's name, which may have spaces.
struct Map<'a> {
    file: &'a str,
    mapped: MappedMaterial,
    clamps: bool,
}

impl<'a> Map<'a> {
    fn parse(mut rest: &'a str) -> Self {
        let (mut mapped, mut clamps) = (MappedMaterial::default(), false);
        while rest.starts_with('-') && rest.contains([' ', '\t']) {
            let (option, after) = split(rest);
            let (first, after) = split(after);
            let mut numbers = Vec::from_iter(first.parse::<f32>().ok());
            rest = after;
            while let (word, after) = split(rest)
                && let Ok(number) = word.parse()
            {
                numbers.push(number);
                rest = after;
            }
            let pair = |default: f32| {
                Vec2::from([0, 1].map(|at| numbers.get(at).copied().filter(|it| it.abs() < 1e6).unwrap_or(default)))
            };
            match option {
                "-s" => mapped.scale = pair(1.0),
                "-o" => mapped.offset = pair(0.0),
                "-clamp" => clamps = first == "on",
                _ => {}
            }
        }
        Self { file: rest.trim_matches('"'), mapped, clamps }
    }
}
