//! Fills lines with a shaped paragraph. cosmic-text says where a line may end, but its own wrapping also ends one
//! wherever the direction changes, as after a bracket, and cuts a long word of the other direction from its wrong end.

use std::collections::BTreeMap;
use std::ops::Range;

use cosmic_text::{LayoutGlyph, ShapeLine, ShapeWord};

/// Characters that share their glyphs, such as a letter and its accents.
#[derive(Default)]
struct Cluster {
    width: f32,
    may_start_line: bool,
}

/// The bytes of each line, of which there is at least one. The spaces at which a line ends are in none.
pub fn lines(text: &str, shaped: &ShapeLine, glyphs: &[LayoutGlyph], room: f32) -> Vec<Range<usize>> {
    let clusters = clusters(text, shaped, glyphs);
    let trimmed = |from: usize, to: usize| from..from + text[from..to].trim_end().len();
    let (mut lines, mut start, mut used, mut opening, mut has_ink) = (Vec::new(), 0, 0.0, None, false);
    for (&at, cluster) in &clusters {
        opening = if cluster.may_start_line && has_ink { Some(at) } else { opening };
        used += cluster.width;
        if text[at..].starts_with(char::is_whitespace) {
            continue;
        }
        while used > room && at > start {
            let end = opening.take().unwrap_or(at);
            // An indent that leaves no room is dropped.
            lines.extend(has_ink.then(|| trimmed(start, end)));
            (start, used) = (end, clusters.range(end..=at).map(|(_, cluster)| cluster.width).sum());
        }
        has_ink = true;
    }
    lines.push(if used > room { trimmed(start, text.len()) } else { start..text.len() });
    lines
}

/// By the byte at which each starts.
fn clusters(text: &str, shaped: &ShapeLine, glyphs: &[LayoutGlyph]) -> BTreeMap<usize, Cluster> {
    let mut clusters = BTreeMap::<usize, Cluster>::new();
    glyphs.iter().for_each(|glyph| clusters.entry(glyph.start).or_default().width += glyph.w);
    let start_of = |word: &ShapeWord| word.glyphs.iter().map(|glyph| glyph.start).min();
    for span in &shaped.spans {
        let turn = span.words.iter().filter_map(start_of).min();
        for start in span.words.iter().filter(|word| !word.blank).filter_map(start_of) {
            clusters.entry(start).or_default().may_start_line =
                Some(start) != turn || text[..start].ends_with([' ', '\t']);
        }
    }
    clusters
}
