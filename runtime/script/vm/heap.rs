//! Lua's allocator, whose whole content can be copied out and put back.
//!
//! Lua's objects point at each other, so a copy must return to the addresses that it came from. The heap is made of
//! regions from the system: pages that hold small blocks of one size, and one region for each large block. An [`Image`]
//! has a copy of every region's bytes, and shares the ownership of the regions, so that none is freed while an image
//! may still return to it. All that the allocator knows of a page is in that page, and so is copied with it.

use std::alloc::{Layout, alloc_zeroed, dealloc};
use std::cell::Cell;
use std::ffi::c_void;
use std::ptr::{NonNull, null_mut};
use std::rc::{Rc, Weak};

/// A page is aligned to its size, so a block's address gives its page.
const PAGE: usize = 16 << 10;
/// Small blocks come in multiples of this, which is also the alignment of every block.
const GRAIN: usize = 16;
const CLASSES: usize = 32;
const LARGEST_SMALL: usize = CLASSES * GRAIN;
const PAGE_HEADER: usize = size_of::<Page>().next_multiple_of(GRAIN);

/// Memory from the system. Its first word is its index among the heap's regions.
struct Region {
    start: NonNull<u8>,
    layout: Layout,
    is_in_use: Cell<bool>,
}

impl Region {
    fn new(size: usize, alignment: usize) -> Option<Rc<Self>> {
        let layout = Layout::from_size_align(size, alignment).ok()?;
        // SAFETY: no size is 0, since each has a header. Zeros make every byte fit to be copied.
        let start = NonNull::new(unsafe { alloc_zeroed(layout) })?;
        Some(Rc::new(Self { start, layout, is_in_use: Cell::new(false) }))
    }

    fn is_page(&self) -> bool {
        self.layout.align() == PAGE
    }

    /// The bytes that may have been written.
    fn length(&self) -> usize {
        // SAFETY: a page that is in use starts with its header.
        if self.is_page() { unsafe { self.start.cast::<Page>().as_ref().unused } } else { self.layout.size() }
    }
}

impl Drop for Region {
    fn drop(&mut self) {
        // SAFETY: it was allocated with this layout, and neither the heap nor an image has it any more.
        unsafe { dealloc(self.start.as_ptr(), self.layout) }
    }
}

#[repr(C)]
struct Page {
    index: usize,
    /// Blocks that were given back. Each starts with the address of the next.
    free: *mut u8,
    /// The offset from which no block has been given out yet.
    unused: usize,
    blocks_in_use: usize,
    /// Among the pages of its class that have room.
    previous: *mut Page,
    next: *mut Page,
}

impl Page {
    fn is_full(&self, block: usize) -> bool {
        self.free.is_null() && self.unused + block > PAGE
    }
}

pub struct Heap {
    regions: Vec<Rc<Region>>,
    /// For each class, the first of its pages that have room.
    open_pages: [*mut Page; CLASSES],
    /// Pages that the heap has given up and an image keeps. They are taken before new ones.
    spare_pages: Vec<Weak<Region>>,
    /// The bytes that Lua has asked for, and the most that it may.
    used: usize,
    pub limit: usize,
}

/// A heap at one moment.
pub struct Image {
    regions: Vec<(Rc<Region>, usize)>,
    /// The regions' bytes, end to end.
    pub bytes: Vec<u8>,
    open_pages: [*mut Page; CLASSES],
    used: usize,
    limit: usize,
}

impl Image {
    /// How long `bytes` must be.
    pub fn length(&self) -> usize {
        self.regions.iter().map(|(_, length)| length).sum()
    }
}

fn class_of(size: usize) -> usize {
    (size - 1) / GRAIN
}

/// Lua's `lua_Alloc`.
///
/// # Safety
/// `heap` points at a [`Heap`] that nothing else is using, and `block` is null or one of its blocks, of `old_size`.
pub unsafe extern "C" fn reallocate(
    heap: *mut c_void,
    block: *mut c_void,
    old_size: usize,
    size: usize,
) -> *mut c_void {
    // SAFETY: by the rules above. A new block is at least as long as what is copied into it.
    unsafe {
        let (heap, block) = (&mut *heap.cast::<Heap>(), block.cast::<u8>());
        // For a new block, Lua passes a type in place of the size.
        let old_size = if block.is_null() { 0 } else { old_size };
        if size > old_size && (heap.used - old_size).saturating_add(size) > heap.limit {
            return null_mut();
        }
        let fits = size > 0 && old_size > 0 && size <= LARGEST_SMALL && class_of(size) == class_of(old_size);
        let new = if fits { block } else { heap.allocate(size) };
        if new.is_null() && size > 0 {
            return null_mut();
        }
        if !fits && !block.is_null() {
            if size > 0 {
                new.copy_from_nonoverlapping(block, size.min(old_size));
            }
            heap.free(block, old_size);
        }
        heap.used = heap.used - old_size + size;
        new.cast()
    }
}

// SAFETY, for every block below: the pages in `open_pages` and their neighbours are regions in use, whose headers only
// this code writes; a block lies inside its region; and a free block is at least a pointer long, and aligned for one.
impl Heap {
    pub fn new() -> Self {
        Self {
            regions: Vec::new(),
            open_pages: [null_mut(); CLASSES],
            spare_pages: Vec::new(),
            used: 0,
            limit: usize::MAX,
        }
    }

    pub fn image(&self) -> Image {
        let regions: Vec<_> = self.regions.iter().map(|region| (region.clone(), region.length())).collect();
        let mut bytes = Vec::with_capacity(regions.iter().map(|(_, length)| length).sum());
        for (region, length) in &regions {
            bytes.extend_from_slice(unsafe { std::slice::from_raw_parts(region.start.as_ptr(), *length) });
        }
        Image { regions, bytes, open_pages: self.open_pages, used: self.used, limit: self.limit }
    }

    /// # Safety
    /// The image is of this heap, `bytes` are those that it was made with, and no block is being used meanwhile.
    pub unsafe fn restore(&mut self, image: &Image, mut bytes: &[u8]) {
        let later = std::mem::take(&mut self.regions);
        later.iter().for_each(|region| region.is_in_use.set(false));
        for (region, length) in &image.regions {
            let own;
            (own, bytes) = bytes.split_at(*length);
            unsafe { region.start.as_ptr().copy_from_nonoverlapping(own.as_ptr(), own.len()) };
            region.is_in_use.set(true);
            self.regions.push(region.clone());
        }
        self.spare_pages.retain(|page| page.upgrade().is_some_and(|page| !page.is_in_use.get()));
        later.into_iter().filter(|region| !region.is_in_use.get()).for_each(|region| self.set_aside(region));
        (self.open_pages, self.used, self.limit) = (image.open_pages, image.used, image.limit);
    }

    /// Null for no bytes, or if the system has none.
    #[inline]
    fn allocate(&mut self, size: usize) -> *mut u8 {
        if size == 0 {
            return null_mut();
        } else if size > LARGEST_SMALL {
            let region = size.checked_add(GRAIN).and_then(|size| Region::new(size, GRAIN));
            return region.map_or(null_mut(), |region| unsafe { self.add(region).add(GRAIN) });
        }
        let (class, block_size) = (class_of(size), size.next_multiple_of(GRAIN));
        if self.open_pages[class].is_null() && self.open_page(class).is_none() {
            return null_mut();
        }
        unsafe {
            let page = self.open_pages[class];
            let mut block = (*page).free;
            if block.is_null() {
                block = page.cast::<u8>().add((*page).unused);
                (*page).unused += block_size;
            } else {
                (*page).free = block.cast::<*mut u8>().read();
            }
            (*page).blocks_in_use += 1;
            if (*page).is_full(block_size) {
                self.unlink(page, class);
            }
            block
        }
    }

    #[inline]
    unsafe fn free(&mut self, block: *mut u8, size: usize) {
        unsafe {
            if size > LARGEST_SMALL {
                return self.remove(block.sub(GRAIN));
            }
            let (page, class) = (block.map_addr(|address| address & !(PAGE - 1)).cast::<Page>(), class_of(size));
            if (*page).is_full(size.next_multiple_of(GRAIN)) {
                self.link(page, class);
            }
            block.cast::<*mut u8>().write((*page).free);
            (*page).free = block;
            (*page).blocks_in_use -= 1;
            // A class keeps its last page, or one block that comes and goes would take a page each time.
            if (*page).blocks_in_use == 0 && !((*page).previous.is_null() && (*page).next.is_null()) {
                self.unlink(page, class);
                self.remove(page.cast());
            }
        }
    }

    #[cold]
    fn open_page(&mut self, class: usize) -> Option<()> {
        let spare = std::iter::from_fn(|| self.spare_pages.pop()).find_map(|page| page.upgrade());
        let page = self.add(spare.or_else(|| Region::new(PAGE, PAGE))?).cast::<Page>();
        unsafe {
            ((*page).free, (*page).unused, (*page).blocks_in_use) = (null_mut(), PAGE_HEADER, 0);
            self.link(page, class);
        }
        Some(())
    }

    unsafe fn link(&mut self, page: *mut Page, class: usize) {
        unsafe {
            let next = std::mem::replace(&mut self.open_pages[class], page);
            ((*page).previous, (*page).next) = (null_mut(), next);
            next.as_mut().into_iter().for_each(|next| next.previous = page);
        }
    }

    unsafe fn unlink(&mut self, page: *mut Page, class: usize) {
        unsafe {
            let Page { previous, next, .. } = *page;
            next.as_mut().into_iter().for_each(|next| next.previous = previous);
            *previous.as_mut().map_or(&mut self.open_pages[class], |previous| &mut previous.next) = next;
        }
    }

    /// Gives its start.
    fn add(&mut self, region: Rc<Region>) -> *mut u8 {
        let start = region.start;
        unsafe { start.cast::<usize>().write(self.regions.len()) };
        region.is_in_use.set(true);
        self.regions.push(region);
        start.as_ptr()
    }

    unsafe fn remove(&mut self, start: *mut u8) {
        let index = unsafe { start.cast::<usize>().read() };
        let region = self.regions.swap_remove(index);
        if let Some(moved) = self.regions.get(index) {
            unsafe { moved.start.cast::<usize>().write(index) };
        }
        region.is_in_use.set(false);
        self.set_aside(region);
    }

    fn set_aside(&mut self, region: Rc<Region>) {
        if region.is_page() && Rc::strong_count(&region) > 1 {
            self.spare_pages.push(Rc::downgrade(&region));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A block, its size, and the byte that it is filled with.
    type Block = (*mut u8, usize, u8);

    fn resize(heap: &mut Heap, (block, old_size, _): Block, size: usize) -> *mut u8 {
        // SAFETY: the tests pass only the heap's own blocks, with their sizes.
        unsafe { reallocate(std::ptr::from_mut(heap).cast(), block.cast(), old_size, size).cast() }
    }

    fn is_filled((block, size, fill): Block) -> bool {
        // SAFETY: as above.
        size == 0 || unsafe { std::slice::from_raw_parts(block, size) } == vec![fill; size]
    }

    #[test]
    fn blocks_keep_their_bytes_through_any_changes_and_restores() {
        let (mut random, mut heap) = (fastrand::Rng::with_seed(7), Heap::new());
        let (mut blocks, mut images) = (vec![(null_mut(), 0, 0); 3000], Vec::<(Image, Vec<Block>)>::new());
        for round in 0..60 {
            // Some rounds free nearly all, so that pages go and come.
            let (largest, frees) = ([24, 520, 3000][round % 3], random.f32());
            for _ in 0..4000 {
                let block = &mut blocks[random.usize(..3000)];
                let size = if random.f32() < frees { 0 } else { random.usize(1..largest) };
                let new = resize(&mut heap, *block, size);
                assert!(is_filled((new, size.min(block.1), block.2)) && new.addr().is_multiple_of(GRAIN));
                *block = (new, size, random.u8(..));
                // SAFETY: the block has this size.
                (size > 0).then(|| unsafe { new.write_bytes(block.2, size) });
            }
            images.push((heap.image(), blocks.clone()));
            if random.bool() {
                let (image, then) = &images[random.usize(..images.len())];
                // SAFETY: the image is of this heap.
                unsafe { heap.restore(image, &image.bytes) };
                blocks.clone_from(then);
            }
            images.retain(|_| random.u8(..8) > 0);
            assert!(blocks.iter().copied().all(is_filled), "round {round}");
            assert_eq!(heap.used, blocks.iter().map(|block| block.1).sum::<usize>());
        }
        blocks.into_iter().for_each(|block| _ = resize(&mut heap, block, 0));
        assert!(heap.used == 0 && heap.regions.len() <= CLASSES, "{} regions", heap.regions.len());
    }

    #[test]
    fn the_limit_refuses_growth_but_lets_a_block_shrink() {
        let mut heap = Heap { limit: 1000, ..Heap::new() };
        let block = (resize(&mut heap, (null_mut(), 5, 0), 1000), 1000, 0);
        assert!([1001, usize::MAX].iter().all(|&size| resize(&mut heap, block, size).is_null()));
        heap.limit = 10;
        assert!(!resize(&mut heap, block, 600).is_null() && heap.used == 600);
    }
}
