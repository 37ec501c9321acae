//! All the characters of a world, advanced and posed together.
//!
//! They lie side by side in blocks. A block in which nothing moves is skipped, and threads share out the others.
//! Within a block, characters that show the same clips are gathered into batches for the vector kernel. No character's
//! result depends on its batch or its thread.

use std::ops::Index;
use std::sync::LazyLock;

use super::BoneMatrix;
use super::animator::{Animator, ClockStep, Workspace};
use super::kernel::{self, BatchKey, Moments, Pair, Scratch, WIDTH};
use super::share::share;

const BLOCK: usize = 256;
/// The most batches that are being filled at once.
const OPEN_BATCHES: usize = 16;
/// A large crowd's bones and fades are in no cache, so they are sent for this many characters early.
const LOOK_AHEAD: usize = 12;
/// Waking another thread is worth it from this many clocks, and from this many bones.
const SHARED_CLOCKS: usize = 4096;
const SHARED_BONES: usize = 8192;

#[derive(Clone, Debug, Default)]
struct Block {
    /// Some clock in it may move.
    is_awake: bool,
    /// Some character in it may not be posed.
    has_unposed: bool,
    /// The characters that have just been left to the world, by their places in the block.
    deferred: Vec<u8>,
}

#[derive(Clone, Debug)]
pub struct Crowd {
    animators: Vec<Animator>,
    /// For each character, a number that changes with all but the steady passing of time.
    revisions: Vec<u32>,
    blocks: Vec<Block>,
    /// How many threads may work, the caller's included.
    pub threads: usize,
}

impl Default for Crowd {
    fn default() -> Self {
        static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
        Self { animators: Vec::new(), revisions: Vec::new(), blocks: Vec::new(), threads: *CORES }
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
        self.revisions.push(0);
        self.blocks.resize_with(self.animators.len().div_ceil(BLOCK), Block::default);
        self.change(self.animators.len() - 1);
        self.animators.len() - 1
    }

    /// The last character takes its index.
    pub fn swap_remove(&mut self, index: usize) {
        self.animators.swap_remove(index);
        self.revisions.swap_remove(index);
        let block = &mut self.blocks[index / BLOCK];
        (block.is_awake, block.has_unposed) = (true, true);
        self.blocks.truncate(self.animators.len().div_ceil(BLOCK));
    }

    #[inline]
    pub fn change(&mut self, index: usize) -> &mut Animator {
        self.blocks[index / BLOCK].is_awake = true;
        self.revisions[index] = self.revisions[index].wrapping_add(1);
        self.posing(index)
    }

    /// While a character's stays the same, its [`Animator::clip_clocks`] go on as they were.
    pub fn revisions(&self) -> &[u32] {
        &self.revisions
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
            for place in 0..animators.len() {
                animators.get(place + LOOK_AHEAD).into_iter().for_each(Animator::prefetch_fades);
                let outcome = animators[place].advance_clocks_only(seconds);
                is_awake |= outcome != ClockStep::Still;
                if outcome == ClockStep::Deferred {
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

    /// Poses every character, but for those that it gives: they need the world.
    pub fn pose_all(&mut self) -> impl Iterator<Item = usize> {
        let unposed = self.blocks.iter().zip(self.animators.chunks(BLOCK)).filter(|(block, _)| block.has_unposed);
        let bones: usize = unposed.map(|(_, animators)| animators.len() * animators[0].bones().len()).sum();
        let blocks =
            self.blocks.iter_mut().zip(self.animators.chunks_mut(BLOCK)).filter(|(block, _)| block.has_unposed);
        share(blocks, self.threads.min(1 + bones / SHARED_BONES), |(block, animators)| {
            block.has_unposed = false;
            pose_block(animators, |place, animator| {
                if animator.needs_world() && !animator.is_posed() {
                    block.deferred.push(place as u8);
                }
                !animator.is_posed() && !animator.needs_world()
            });
        });
        self.take_deferred()
    }
}

/// A character that doesn't need the world, and room for a matrix for each of its bones.
pub struct PoseJob<'a> {
    pub animator: &'a Animator,
    pub bones: Box<[BoneMatrix]>,
}

/// Does [`Animator::write_pose`] for each job, in batches and on at most `threads` threads.
pub fn pose_many(jobs: &mut [PoseJob], threads: usize) {
    let bones: usize = jobs.iter().map(|job| job.bones.len()).sum();
    share(jobs.chunks_mut(BLOCK), threads.min(1 + bones / SHARED_BONES), |block| {
        Workspace::with(|work| {
            let mut batches = Batches::default();
            let mut left = block.iter_mut();
            while let Some(PoseJob { animator, bones }) = left.next() {
                left.as_slice().get(LOOK_AHEAD).into_iter().for_each(|later| kernel::prefetch(&later.bones));
                if animator.is_plain() {
                    let (batch_key, moments) = animator.kernel_input();
                    batches.add(batch_key, moments, bones, &mut work.scratch);
                } else {
                    animator.evaluate(work, None, bones);
                }
            }
            batches.flush(&mut work.scratch);
        });
    });
}

/// Characters that wait for more with the same key.
#[derive(Default)]
struct Batch<'a> {
    batch_key: Option<BatchKey<'a>>,
    moments: Moments,
    outputs: [&'a mut [BoneMatrix]; WIDTH],
    count: usize,
}

impl Batch<'_> {
    #[inline(always)]
    fn is_for(&self, batch_key: &BatchKey) -> bool {
        self.batch_key.as_ref().is_some_and(|own| own.is(batch_key))
    }

    fn flush(&mut self, scratch: &mut Scratch) {
        if let Some(batch_key) = self.batch_key.filter(|_| self.count > 0) {
            kernel::pose(batch_key, &self.moments, &mut self.outputs[..self.count], scratch);
            self.count = 0;
        }
    }
}

#[derive(Default)]
struct Batches<'a> {
    open: [Batch<'a>; OPEN_BATCHES],
    opened: usize,
    latest: usize,
}

impl<'a> Batches<'a> {
    #[inline(always)]
    fn add(&mut self, batch_key: BatchKey<'a>, moments: Pair, output: &'a mut [BoneMatrix], scratch: &mut Scratch) {
        if !self.open[self.latest].is_for(&batch_key) {
            self.turn_to(batch_key, scratch);
        }
        let batch = &mut self.open[self.latest];
        batch.moments.set(batch.count % WIDTH, moments);
        batch.outputs[batch.count % WIDTH] = output;
        batch.count += 1;
        if batch.count == WIDTH {
            batch.flush(scratch);
        }
    }

    fn flush(&mut self, scratch: &mut Scratch) {
        self.open.iter_mut().take(self.opened).for_each(|batch| batch.flush(scratch));
    }

    /// Finds the batch for a key, or starts one in place of the oldest.
    fn turn_to(&mut self, batch_key: BatchKey<'a>, scratch: &mut Scratch) {
        self.latest =
            self.open.iter().take(self.opened).position(|batch| batch.is_for(&batch_key)).unwrap_or_else(|| {
                let index = self.opened % OPEN_BATCHES;
                self.open[index].flush(scratch);
                (self.open[index].batch_key, self.opened) = (Some(batch_key), self.opened + 1);
                index
            });
    }
}

fn pose_block(animators: &mut [Animator], mut is_due: impl FnMut(usize, &mut Animator) -> bool) {
    Workspace::with(|work| {
        let mut batches = Batches::default();
        let (count, mut left) = (animators.len(), animators.iter_mut());
        while let Some(animator) = left.next() {
            if !is_due(count - 1 - left.len(), animator) {
                continue;
            }
            left.as_slice().get(LOOK_AHEAD).into_iter().for_each(|later| kernel::prefetch(later.bones()));
            if !animator.is_plain() {
                animator.replace_pose(|own, bones| own.evaluate(work, None, bones));
            } else {
                let (batch_key, moments, output) = animator.begin_plain_pose();
                batches.add(batch_key, moments, output, &mut work.scratch);
            }
        }
        batches.flush(&mut work.scratch);
    });
}
