//! The `MOTION` section.

use super::words::Words;
use crate::source::Fault;

const FRAME_COUNT: &str = "IMPORT_FRAME_COUNT";

pub struct Motion {
    /// As many as the file has, whatever it says.
    pub frames: usize,
    frame_time: f64,
    columns: usize,
    numbers: Vec<f32>,
}

impl Motion {
    pub fn time(&self, frame: usize) -> f64 {
        frame as f64 * self.frame_time
    }

    pub fn rows(&self) -> impl Iterator<Item = &[f32]> {
        self.numbers.chunks_exact(self.columns)
    }
}

pub fn read(words: &mut Words, columns: usize, warnings: &mut Vec<Fault>) -> Result<Motion, Fault> {
    if columns == 0 {
        return Err(words.fault("no joint has CHANNELS, so nothing can move; export it again"));
    }
    words.expect("Frames")?;
    words.takes(":");
    let (promised, promise) = (words.count()?, words.start);
    words.expect("Frame").and_then(|()| words.expect("Time"))?;
    words.takes(":");
    let frame_time = words.number()?;
    let bad_time = words.expected("a Frame Time of 0.00001 s or more");

    let mut numbers = rows(words, columns)?;
    let (frames, spare) = (numbers.len() / columns, numbers.len() % columns);
    if frames > 1 && frame_time < 1e-5 {
        return Err(bad_time);
    }
    if frames == 0 && (promised > 0 || spare > 0) {
        return Err(
            words.fault(format!("the file ends before its first frame of {columns} numbers; it may be cut short"))
        );
    }
    if frames != promised || spare > 0 {
        let rest = if spare > 0 { ", and a last one that is cut short and left out" } else { "" };
        let message =
            format!("this says {promised} frames, but the file has {frames}{rest}; the clip plays those {frames}");
        warnings.push(words.fault_at(promise, message).lint(FRAME_COUNT));
    }
    numbers.truncate(frames * columns);
    Ok(Motion { frames, frame_time: frame_time.max(0.0), columns, numbers })
}

/// A frame may be wrapped over lines, but must end with one: a missing number would shift all that follows.
fn rows(words: &mut Words, columns: usize) -> Result<Vec<f32>, Fault> {
    let mut numbers = Vec::new();
    while !words.is_done() {
        let (first, mut start, mut on_first_line) = (numbers.len(), None, None);
        loop {
            match words.number() {
                Ok(number) => numbers.push(number as f32),
                // A file cut in the middle of its last number.
                Err(_) if words.is_done() && numbers.len() - first + 1 < columns => return Ok(numbers),
                Err(fault) => return Err(fault),
            }
            let (start, count) = (*start.get_or_insert(words.start), numbers.len() - first);
            if !words.ends_line() {
                continue;
            }
            let found = *on_first_line.get_or_insert(count);
            if count > columns {
                let frame = first / columns + 1;
                return Err(words.fault_at(
                    start,
                    format!("frame {frame} has {found} numbers, but the joints have {columns} channels"),
                ));
            }
            if count == columns || words.is_done() {
                break;
            }
        }
    }
    Ok(numbers)
}
