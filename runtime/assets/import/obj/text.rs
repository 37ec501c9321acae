//! An OBJ file as exporters write it, made into what `tobj` reads, and checked against the limits before it does.

use std::fmt::Write;

use crate::assets::import::parts::check_triangles;
use crate::source::limits;

/// Of positions, normals and texture coordinates each: three for each triangle that a model can have.
const MOST_VERTICES: usize = 3 * limits::TRIANGLES;
const LISTS: [&str; 3] = ["v", "vt", "vn"];
/// A file may use materials before it names their library. And `tobj` loses track of which corner has what unless all
/// have the same, so those without coordinates or a normal get these.
const HEADER: &str = "mtllib all\nvt 0 0\nvn 0 0 0\n";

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
    /// The header, and then a line for each of the file's.
    pub text: String,
    pub libraries: Vec<String>,
    pub is_smooth: bool,
    pub has_lines: bool,
    /// Of each of [`LISTS`] so far.
    counts: [usize; 3],
    pub triangles: usize,
}

impl Statements {
    /// The error has its line.
    pub fn of(text: &str) -> Result<Self, (usize, String)> {
        let (mut statements, mut start) = (Self { text: HEADER.into(), ..Self::default() }, String::new());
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

    /// The line of the file that ends at this byte of `text`.
    pub fn line_before(&self, offset: usize) -> usize {
        self.text[HEADER.len().min(offset)..offset].lines().count()
    }

    fn add(&mut self, line: &str) -> Result<(), String> {
        let (keyword, rest) = split(line);
        match keyword {
            // A fourth number is a weight for curves, and a seventh an alpha. A vertex with no colour is white.
            "v" => match words(rest).take(6).take_while(|word| word.parse::<f32>().is_ok()).count() {
                6 => self.add_vertex(0, words(rest).take(6))?,
                3.. => self.add_vertex(0, words(rest).take(3).chain(["1 1 1"]))?,
                _ => return Err(expected("3 numbers")),
            },
            "vt" => self.add_vertex(1, words(rest).chain(["0"]).take(2))?,
            "vn" => self.add_vertex(2, words(rest).take(3))?,
            "f" => self.add_face(rest)?,
            "o" | "g" => self.text.extend([keyword, " ", rest]),
            "usemtl" => self.text.extend([keyword, " ", if rest.is_empty() { "(null)" } else { rest }]),
            "mtllib" => self.libraries.push(rest.into()),
            "s" => self.is_smooth |= !matches!(rest, "off" | "0"),
            "p" | "l" | "curv" | "surf" => self.has_lines = true,
            _ => {}
        }
        Ok(())
    }

    fn add_vertex<'a>(&mut self, list: usize, numbers: impl Iterator<Item = &'a str>) -> Result<(), String> {
        self.counts[list] += 1;
        if self.counts[list] > MOST_VERTICES {
            return Err(format!("this is past the limit of {MOST_VERTICES} vertices in a model; simplify or split it"));
        }
        self.text.push_str(LISTS[list]);
        numbers.for_each(|number| self.text.extend([" ", number]));
        Ok(())
    }

    fn add_face(&mut self, rest: &str) -> Result<(), String> {
        let corners = words(rest).count();
        if corners == 0 {
            return Err("this face has no corners; the file may be cut short".into());
        }
        self.triangles += corners.max(3) - 2;
        check_triangles(self.triangles)?;
        self.text.push('f');
        for corner in words(rest) {
            let mut written = corner.split('/');
            let [v, vt, vn] = [0, 1, 2].map(|list| self.index(list, written.next().unwrap_or_default()));
            _ = write!(self.text, " {}/{}/{}", v?, vt?, vn?);
        }
        Ok(())
    }

    /// As `tobj` is to read it, with the header's entries counted.
    fn index(&self, list: usize, written: &str) -> Result<i64, String> {
        let count = self.counts[list];
        // Some exporters number coordinates and normals of which they write none.
        if list > 0 && (written.is_empty() || count == 0) {
            return Ok(1);
        }
        let index: i64 = written.parse().map_err(|_| expected("corners such as 1, 1/2 or 1/2/3"))?;
        if !(1..=count as u64).contains(&index.unsigned_abs()) {
            return Err(format!("there is no {} number {index}: the file has {count} before this line", LISTS[list]));
        }
        Ok(index + i64::from(list > 0 && index > 0))
    }
}

pub fn expected(what: &str) -> String {
    format!("expected {what}; mend the line, or export the file again")
}
