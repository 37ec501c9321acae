//! The tiles that have been built. A tile depends on nothing but the solids that lie in it, so what is kept here
//! changes how long a search takes, and never what it finds.

use std::sync::Arc;

use glam::IVec2;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::build::build;
use super::faces::{Volume, digest};
use super::grid::Grid;
use super::tile::Tile;
use super::{Ground, Mesh, Version};

const MOST_MESHES: usize = 32;
/// For each mesh, between searches.
const MOST_TILES: usize = 100_000;

/// A mesh for each size of walker and each tag, oldest first.
#[derive(Clone, Default)]
pub struct Meshes(Vec<Tiles>);

#[derive(Clone)]
pub struct Tiles {
    grid: Grid,
    tag: Arc<str>,
    built: FxHashMap<IVec2, Built>,
    /// Counts the searches.
    search: u64,
}

#[derive(Clone)]
struct Built {
    tile: Arc<Tile>,
    /// The stamps of the solids that were near, and the digest of their faces.
    stamps: SmallVec<[u64; 2]>,
    digest: u64,
    /// When it was last known to be right, and the last search that used it.
    checked: Version,
    search: u64,
}

impl Meshes {
    /// Begins a search.
    pub fn open<'a>(&'a mut self, grid: Grid, ground: Ground<'a>) -> Mesh<'a> {
        let known = self.0.iter().position(|tiles| tiles.grid == grid && *tiles.tag == *ground.tag);
        let index = known.unwrap_or_else(|| {
            if self.0.len() == MOST_MESHES {
                self.0.remove(0);
            }
            self.0.push(Tiles { grid, tag: ground.tag.into(), built: FxHashMap::default(), search: 0 });
            self.0.len() - 1
        });
        let tiles = &mut self.0[index];
        if tiles.built.len() > MOST_TILES {
            tiles.built = FxHashMap::default();
        }
        tiles.search += 1;
        Mesh { grid, version: ground.version(), ground, tiles, work: 0, fault: None }
    }

    pub fn kinds(&self) -> Vec<(Grid, Arc<str>)> {
        self.0.iter().map(|tiles| (tiles.grid, tiles.tag.clone())).collect()
    }
}

impl Mesh<'_> {
    /// Builds it if it is new, or if its solids have changed.
    pub fn tile(&mut self, key: IVec2) -> Arc<Tile> {
        let built = match self.tiles.built.get_mut(&key) {
            Some(built) if built.checked == self.version => built,
            _ => {
                let built = refreshed(self.tiles.built.remove(&key), &self.grid, key, self.ground, self.version);
                self.tiles.built.entry(key).or_insert(built)
            }
        };
        if std::mem::replace(&mut built.search, self.tiles.search) != self.tiles.search {
            self.work += built.tile.cost;
            self.fault = self.fault.or(built.tile.fault);
        }
        built.tile.clone()
    }

    pub fn has_built(&self, key: IVec2) -> bool {
        self.tiles.built.contains_key(&key)
    }
}

fn refreshed(old: Option<Built>, grid: &Grid, key: IVec2, ground: Ground, checked: Version) -> Built {
    let volume = Volume::of(grid, key);
    let solids = ground.solids(volume.bounds());
    let stamps: SmallVec<[u64; 2]> = solids.iter().map(|solid| solid.stamp).collect();
    let old = match old {
        Some(old) if old.stamps == stamps => return Built { checked, ..old },
        old => old,
    };
    let faces = volume.faces(solids.iter().map(|solid| solid.shape));
    let digest = digest(&faces);
    let is_solid = |point| solids.iter().any(|solid| solid.shape.contains(point));
    let kept = old.filter(|old| old.digest == digest).map(|old| old.tile);
    let tile = kept.unwrap_or_else(|| Arc::new(build(grid, &volume, &faces, &is_solid)));
    Built { tile, stamps, digest, checked, search: 0 }
}
