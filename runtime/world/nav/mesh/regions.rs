//! Divides a tile's walkable cells into regions by a sweep along z: Recast's monotone partition.
//!
//! `rerecast` has only the watershed partition, whose regions can have holes, and it fills those in.

use rerecast::{CompactHeightfield, RegionId};
use smallvec::SmallVec;

use super::grid::TILE;
use super::tile::{Region, Row};

const WEST: u8 = 0;
const NORTH: u8 = 3;

/// Cells that are joined along x.
struct Run {
    first_x: u16,
    spans: Vec<usize>,
    /// The regions that it touches in the row before.
    parents: SmallVec<[usize; 2]>,
}

/// Gives each span its region, whose id is one more than its index in the list.
pub fn partition(field: &mut CompactHeightfield, border: u16) -> Vec<Region> {
    mark_border(field, border);
    let mut regions: Vec<Region> = Vec::new();
    for z in 0..TILE {
        let runs = runs_in_row(field, border, z);
        for run in &runs {
            let has_one_run = |region| runs.iter().filter(|run| run.parents.contains(&region)).count() == 1;
            let region = match run.parents[..] {
                [parent] if has_one_run(parent) => parent,
                _ => {
                    regions.push(Region { first_z: z, rows: Vec::new() });
                    regions.len() - 1
                }
            };
            let mut levels: SmallVec<[u16; 8]> = run.spans.iter().map(|&span| field.spans[span].y).collect();
            while matches!(levels[..], [.., before, last] if before == last) {
                levels.pop();
            }
            levels.shrink_to_fit();
            regions[region].rows.push(Row { first_x: run.first_x, levels });
            run.spans.iter().for_each(|&span| field.spans[span].region = RegionId::from(region as u16 + 1));
        }
    }
    field.max_region = RegionId::from(regions.len() as u16);
    regions
}

/// Each side's border is a region of its own, so that contours keep the tile's corners.
fn mark_border(field: &mut CompactHeightfield, border: u16) {
    field.border_size = border;
    for z in 0..field.height {
        for x in 0..field.width {
            let beyond = [z < border, z >= border + TILE, x < border, x >= border + TILE];
            let Some(side) = beyond.iter().position(|&is_beyond| is_beyond) else { continue };
            for span in field.cell_at(x, z).index_range() {
                if field.areas[span].is_walkable() {
                    field.spans[span].region = RegionId::from(side as u16 + 1) | RegionId::BORDER_REGION;
                }
            }
        }
    }
}

fn runs_in_row(field: &CompactHeightfield, border: u16, z: u16) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for x in 0..TILE {
        let (column, row) = (x + border, z + border);
        for span in field.cell_at(column, row).index_range().filter(|&span| field.areas[span].is_walkable()) {
            let next_to = |direction| {
                let layer = field.spans[span].con(direction)?;
                Some(field.con_indices(column.into(), row.into(), direction, layer).2)
            };
            let west = next_to(WEST);
            let run = runs.iter().position(|run| run.spans.last().copied() == west).unwrap_or_else(|| {
                runs.push(Run { first_x: x, spans: Vec::with_capacity(TILE.into()), parents: SmallVec::new() });
                runs.len() - 1
            });
            runs[run].spans.push(span);
            let north = next_to(NORTH).filter(|_| z > 0);
            let parent = north.and_then(|north| usize::from(field.spans[north].region.bits()).checked_sub(1));
            if let Some(parent) = parent.filter(|parent| !runs[run].parents.contains(parent)) {
                runs[run].parents.push(parent);
            }
        }
    }
    runs
}
