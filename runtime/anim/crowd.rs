//! All the characters of a world, advanced and posed together.
//!
//! They lie side by side in blocks. A block in which nothing moves is skipped, and threads share out the others.
//! Within a block, characters that show the same clips are gathered into batches for the vector kernel. No character's
//! result depends on its batch or its thread.

use std::ops::Index;
use std::sync::{LazyLock, Mutex};

use smallvec::SmallVec;

use super::BoneMatrix;
use super::animator::{Animator, Needs, Quiet, Workspace};
use super::kernel::{self, Moments, Recipe, Scratch, WIDTH};

const BLOCK: usize = 256;
/// The most batches that are being filled at once.
const OPEN_BATCHES: usize = 24;
/// Waking another thread is worth it from this many clocks, and from this many bones.
const SHARED_CLOCKS: usize = 4096;
const SHARED_BONES: usize = 8192;

#[derive(Debug, Default)]
struct Block {
    /// Some clock in it may move.
    is_awake: bool,
    /// Some character in it may not be posed.
    has_unposed: bool,
    has_wanted: bool,
    /// The characters that have just been left to the world, by their places in the block.
    deferred: Vec<u8>,
}

#[derive(Debug)]
pub struct Crowd {
    animators: Vec<Animator>,
    blocks: Vec<Block>,
    wanted_bones: usize,
    /// How many threads may work, the caller's included.
    pub threads: usize,
}

impl Default for Crowd {
    fn default() -> Self {
        static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
        Self { animators: Vec::new(), blocks: Vec::new(), wanted_bones: 0, threads: *CORES }
    }
}

impl Index<usize> for Crowd {
    type Output = Animator;

    #[inline]
    fn index(&self, index: usize) -> &Animator {
        &self.animators[index]
    }
}

impl Crowd {
    pub fn push(&mut self, animator: Animator) -> usize {
        self.animators.push(animator);
        self.blocks.resize_with(self.animators.len().div_ceil(BLOCK), Block::default);
        self.change(self.animators.len() - 1);
        self.animators.len() - 1
    }

    /// The last character takes its index.
    pub fn swap_remove(&mut self, index: usize) {
        self.animators.swap_remove(index);
        let block = &mut self.blocks[index / BLOCK];
        (block.is_awake, block.has_unposed) = (true, true);
        self.blocks.truncate(self.animators.len().div_ceil(BLOCK));
    }

    #[inline]
    pub fn change(&mut self, index: usize) -> &mut Animator {
        self.blocks[index / BLOCK].is_awake = true;
        self.posing(index)
    }

    /// For a change that cannot set a clock going.
    #[inline]
    pub fn posing(&mut self, index: usize) -> &mut Animator {
        self.blocks[index / BLOCK].has_unposed = true;
        &mut self.animators[index]
    }

    /// Moves every clock, but for the characters that it gives: those need [`Animator::advance`].
    pub fn advance(&mut self, seconds: f64) -> impl Iterator<Item = usize> {
        let awake = self.blocks.iter().filter(|block| block.is_awake).count() * BLOCK;
        let blocks = self.blocks.iter_mut().zip(self.animators.chunks_mut(BLOCK)).filter(|(block, _)| block.is_awake);
        share(blocks, self.threads.min(1 + awake / SHARED_CLOCKS), |(block, animators)| {
            let mut is_awake = false;
            for (place, animator) in animators.iter_mut().enumerate() {
                let outcome = animator.advance_quietly(seconds);
                is_awake |= outcome != Quiet::Still;
                if outcome == Quiet::Deferred {
                    block.deferred.push(place as u8);
                }
            }
            block.is_awake = is_awake;
            block.has_unposed |= is_awake;
        });
        self.take_deferred()
    }

    fn take_deferred(&mut self) -> impl Iterator<Item = usize> {
        let blocks = self.blocks.iter_mut().enumerate().filter(|(_, block)| !block.deferred.is_empty());
        blocks.flat_map(|(index, block)| block.deferred.drain(..).map(move |place| index * BLOCK + usize::from(place)))
    }

    /// Marks a character that doesn't need the world for [`Self::pose_wanted`].
    #[inline]
    pub fn want(&mut self, index: usize) {
        let animator = &mut self.animators[index];
        if !animator.is_posed {
            (animator.is_wanted, self.blocks[index / BLOCK].has_wanted) = (true, true);
            self.wanted_bones += animator.bones.len();
        }
    }

    pub fn pose_wanted(&mut self) {
        let threads = self.threads.min(1 + std::mem::take(&mut self.wanted_bones) / SHARED_BONES);
        let blocks = self.blocks.iter_mut().zip(self.animators.chunks_mut(BLOCK));
        let wanted = blocks.filter_map(|(block, animators)| std::mem::take(&mut block.has_wanted).then_some(animators));
        share(wanted, threads, |animators| {
            pose_block(animators, |_, animator| std::mem::take(&mut animator.is_wanted))
        });
    }

    /// Poses every character, but for those that it gives: they need the world.
    pub fn pose_all(&mut self) -> impl Iterator<Item = usize> {
        let unposed = self.blocks.iter().zip(self.animators.chunks(BLOCK)).filter(|(block, _)| block.has_unposed);
        let bones: usize = unposed.map(|(_, animators)| animators.len() * animators[0].bones.len()).sum();
        let blocks =
            self.blocks.iter_mut().zip(self.animators.chunks_mut(BLOCK)).filter(|(block, _)| block.has_unposed);
        share(blocks, self.threads.min(1 + bones / SHARED_BONES), |(block, animators)| {
            block.has_unposed = false;
            pose_block(animators, |place, animator| {
                if animator.needs_world() && !animator.is_posed {
                    block.deferred.push(place as u8);
                }
                !animator.is_posed && !animator.needs_world()
            });
        });
        self.take_deferred()
    }
}

/// The calling thread starts at once, and helpers join in as they wake.
fn share<T>(jobs: impl Iterator<Item = T> + Send, threads: usize, work: impl Fn(T) + Sync) {
    if threads <= 1 {
        return jobs.for_each(work);
    }
    let jobs = Mutex::new(jobs);
    let help = || std::iter::from_fn(|| jobs.lock().ok()?.next()).for_each(&work);
    rayon::in_place_scope(|scope| {
        (1..threads).for_each(|_| scope.spawn(|_| help()));
        help();
    });
}

struct Batch<'a> {
    recipe: Recipe<'a>,
    moments: Moments,
    outputs: [&'a mut [BoneMatrix]; WIDTH],
    count: usize,
}

impl Batch<'_> {
    fn flush(&mut self, scratch: &mut Scratch) {
        if self.count > 0 {
            kernel::pose(self.recipe, &self.moments, &mut self.outputs[..self.count], scratch);
            self.count = 0;
        }
    }
}

fn pose_block(animators: &mut [Animator], mut is_due: impl FnMut(usize, &mut Animator) -> bool) {
    Workspace::with(|work| {
        let (mut batches, mut latest) = (SmallVec::<[Batch; OPEN_BATCHES]>::new(), 0);
        for (place, animator) in animators.iter_mut().enumerate() {
            if !is_due(place, animator) {
                continue;
            }
            if animator.needs != Needs::Clips || animator.base.as_pair().is_none() {
                animator.pose_alone(work);
                continue;
            }
            animator.make_room();
            animator.is_posed = true;
            let Some((first, second)) = animator.base.as_pair() else { continue };
            let recipe = Recipe::new(&animator.rig.skeleton, first, second);
            if batches.get(latest).is_none_or(|batch| !batch.recipe.is(&recipe)) {
                latest = open(&mut batches, recipe, latest, &mut work.scratch);
            }
            let batch = &mut batches[latest];
            batch.moments.set(batch.count, first, second);
            batch.outputs[batch.count] = &mut animator.bones;
            batch.count += 1;
            if batch.count == WIDTH {
                batch.flush(&mut work.scratch);
            }
        }
        batches.iter_mut().for_each(|batch| batch.flush(&mut work.scratch));
    });
}

/// Finds the batch for a recipe, or starts one.
fn open<'a>(
    batches: &mut SmallVec<[Batch<'a>; OPEN_BATCHES]>,
    recipe: Recipe<'a>,
    latest: usize,
    scratch: &mut Scratch,
) -> usize {
    if let Some(index) = batches.iter().position(|batch| batch.recipe.is(&recipe)) {
        return index;
    }
    if batches.len() < OPEN_BATCHES {
        batches.push(Batch { recipe, moments: Moments::default(), outputs: Default::default(), count: 0 });
        return batches.len() - 1;
    }
    let index = (latest + 1) % OPEN_BATCHES;
    batches[index].flush(scratch);
    batches[index].recipe = recipe;
    index
}
