//! An OBJ file as exporters write it, made into what `tobj` reads, and checked against the limits before it does.

use crate::assets::import::parts::check_triangles;
use crate::source::{limits, without_mark};

/// Of positions, normals and texture coordinates each: three for each triangle that a model can have.
const MOST_VERTICES: usize = 3 * limits::TRIANGLES;

/// Comments and names come in any code page.
pub fn decode(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(&without_mark(bytes)).into_owned();
    if text.contains('\n') { text } else { text.replace('\r', "\n") }
}

/// A line's keyword and the rest.
pub fn split(line: &str) -> (&str, &str) {
    line.trim().split_once([' ', '\t']).map_or((line.trim(), ""), |(keyword, rest)| (keyword, rest.trim_start()))
}

/// The words of a line that holds no name, in which `#` may stand.
pub fn words(rest: &str) -> impl Iterator<Item = &str> + Clone {
    rest.split('#').next().unwrap_or(rest).split_ascii_whitespace()
}

#[derive(Default)]
pub struct Statements {
    /// One `mtllib`, since a file may use materials before it names their library, and then a line for each of the file's.
    pub text: String,
    pub libraries: Vec<String>,
    pub is_smooth: bool,
    pub has_lines: bool,
    /// Of `v`, `vt` and `vn` so far.
    counts: [usize; 3],
    triangles: usize,
}

impl Statements {
    /// The error has its line.
    pub fn of(text: &str) -> Result<Self, (usize, String)> {
        let (mut statements, mut start) = (Self { text: "mtllib all\n".into(), ..Self::default() }, String::new());
        for (line, number) in text.lines().zip(1..) {
            match line.trim_end().strip_suffix('\\').filter(|_| !line.starts_with('#')) {
                Some(piece) => start.extend([piece, " "]),
                None => {
                    start.push_str(line);
                    statements.add(&start).map_err(|why| (number, why))?;
                    start.clear();
                }
            }
            statements.text.push('\n');
        }
        Ok(statements)
    }

    fn add(&mut self, line: &str) -> Result<(), String> {
        let (keyword, rest) = split(line);
        let kept = match keyword {
            // A fourth number is a weight for curves, and a seventh an alpha.
            "v" => self.count(0).map(|()| if words(rest).count() >= 6 { 6 } else { 3 })?,
            "vt" => self.count(1).map(|()| 2)?,
            "vn" => self.count(2).map(|()| 3)?,
            "f" => self.check_face(rest)?,
            _ => {
                match keyword {
                    "o" | "g" => self.text.extend([keyword, " ", rest]),
                    "usemtl" => self.text.extend([keyword, " ", if rest.is_empty() { "(null)" } else { rest }]),
                    "mtllib" => self.libraries.push(rest.into()),
                    "s" => self.is_smooth |= !matches!(rest, "off" | "0"),
                    "p" | "l" | "curv" | "surf" => self.has_lines = true,
                    _ => {}
                }
                return Ok(());
            }
        };
        self.text.push_str(keyword);
        let lone_u = (keyword == "vt").then_some("0");
        words(rest).chain(lone_u).take(kept).for_each(|word| self.text.extend([" ", word]));
        Ok(())
    }

    fn count(&mut self, list: usize) -> Result<(), String> {
        self.counts[list] += 1;
        match self.counts[list] > MOST_VERTICES {
            true => Err(format!("this is past the limit of {MOST_VERTICES} vertices in a model; simplify or split it")),
            false => Ok(()),
        }
    }

    /// Gives how many corners it has.
    fn check_face(&mut self, rest: &str) -> Result<usize, String> {
        let corners = words(rest).count();
        if corners == 0 {
            return Err("this face has no corners; the file may be cut short".into());
        }
        self.triangles += corners.max(3) - 2;
        check_triangles(self.triangles)?;
        for corner in words(rest) {
            for (list, (index, keyword)) in corner.split('/').zip(["v", "vt", "vn"]).enumerate() {
                let count = self.counts[list];
                // Some exporters number coordinates and normals of which they write none.
                let is_wrong =
                    |index: i64| !(1..=count as u64).contains(&index.unsigned_abs()) && (list == 0 || count > 0);
                if index.parse().is_ok_and(is_wrong) {
                    return Err(format!("there is no {keyword} number {index}: the file has {count} before this line"));
                }
            }
        }
        Ok(corners)
    }
}
