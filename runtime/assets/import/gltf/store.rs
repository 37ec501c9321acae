//! Buffers, views and accessors. Every offset and count is checked before anything is read or allocated.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use glam::Vec3;
use gltf::json::accessor::sparse::Sparse;
use gltf::json::accessor::{ComponentType, Type};
use gltf::json::buffer::View;
use gltf::json::mesh::Primitive;
use gltf::json::{Accessor, Buffer, Index, Root};
use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;

use super::morphs::Displacements;
use super::{Outcome, check_numbers, draco, item, known, meshopt, within};
use crate::source::{Files, composed, resolve};

/// Up to here an `f32` counts exactly, so indices can be read like any other numbers.
const MOST_ELEMENTS: u64 = 1 << 24;
/// A file can point at the same bytes again and again, or at none. It may unfold to this many numbers,
const FREE_NUMBERS: usize = 1 << 24;
/// and this many more for each byte that it really has.
const NUMBERS_PER_BYTE: usize = 8;

type Bytes<'a> = Rc<Cow<'a, [u8]>>;

/// Some of a buffer, which it keeps alive.
pub struct Slice<'a>(Bytes<'a>, Range<usize>);

impl std::ops::Deref for Slice<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0[self.1.clone()]
    }
}

pub struct Store<'a> {
    root: &'a Root,
    path: &'a str,
    files: &'a Files,
    binary: Option<&'a [u8]>,
    buffers: FxHashMap<usize, Bytes<'a>>,
    external: FxHashMap<&'a str, Bytes<'a>>,
    /// The compressed views that have been decoded.
    views: FxHashMap<usize, Bytes<'a>>,
    accessors: FxHashMap<usize, Rc<[f32]>>,
    /// For each accessor that Draco filled, the view and its count. Draco may split vertices, so that is the true one.
    decompressed: FxHashMap<usize, (usize, usize)>,
    displacements: FxHashMap<usize, Displacements>,
    /// How many more numbers may be unpacked.
    allowance: usize,
}

impl<'a> Store<'a> {
    /// `size` is that of the file at `path`.
    pub fn new(root: &'a Root, path: &'a str, files: &'a Files, binary: Option<&'a [u8]>, size: usize) -> Self {
        let (buffers, external, views, decompressed, accessors, displacements) = Default::default();
        Self {
            root,
            path,
            files,
            binary,
            buffers,
            external,
            views,
            accessors,
            decompressed,
            displacements,
            allowance: FREE_NUMBERS + NUMBERS_PER_BYTE * size,
        }
    }

    pub fn spend(&mut self, numbers: usize) -> Outcome<()> {
        let past = "the file unpacks to far more data than it holds, which is past the limit; export it again";
        self.allowance = self.allowance.checked_sub(numbers).ok_or(past)?;
        Ok(())
    }

    /// The cart's file that a URI names, or `None` for one that holds its own data.
    pub fn locate(&self, uri: &str) -> Outcome<Option<&'a str>> {
        if uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:")) {
            return Ok(None);
        }
        let path = resolve(self.path, &percent_decode_str(uri).decode_utf8_lossy())?;
        // Exporters don't all escape a percent sign, and Windows doesn't mind the case of a name.
        let folded = |name: &str| composed(name).to_lowercase();
        let found = (self.files.find(&path))
            .or_else(|| self.files.find(&resolve(self.path, uri).ok()?))
            .or_else(|| self.files.paths().iter().find(|known| folded(known) == folded(&path)).map(String::as_str));
        found.map(Some).ok_or_else(|| format!("it needs the file {path:?}, which is not in the cart; copy it there"))
    }

    pub fn fetch(&mut self, uri: &str) -> Outcome<Bytes<'a>> {
        let Some(path) = self.locate(uri)? else {
            let (kind, data) = uri.split_once(',').ok_or("its data: URI is cut short")?;
            let data = Cow::from(percent_decode_str(data));
            let bytes = match kind.to_ascii_lowercase().ends_with(";base64") {
                true => STANDARD_PAD_INDIFFERENT.decode(data).map_err(|why| format!("its base64 is damaged: {why}"))?,
                false => data.into_owned(),
            };
            return Ok(Rc::new(bytes.into()));
        };
        if !self.external.contains_key(path) {
            let bytes = self.files.read(path).map_err(|fault| fault.to_string())?;
            self.allowance += NUMBERS_PER_BYTE * bytes.len();
            self.external.insert(path, Rc::new(bytes));
        }
        Ok(self.external[path].clone())
    }

    fn buffer(&mut self, index: Index<Buffer>) -> Outcome<Bytes<'a>> {
        if !self.buffers.contains_key(&index.value()) {
            let bytes = match (&item(&self.root.buffers, index, "buffers")?.uri, self.binary) {
                (Some(uri), _) => self.fetch(uri),
                (None, Some(binary)) if index.value() == 0 => Ok(Rc::new(binary.into())),
                (None, _) => Err("it has no \"uri\", and the file has no binary chunk for it".into()),
            };
            self.buffers.insert(index.value(), bytes.map_err(within("buffers", index))?);
        }
        Ok(self.buffers[&index.value()].clone())
    }

    pub fn view(&mut self, index: Index<View>) -> Outcome<Slice<'a>> {
        let view = item(&self.root.buffer_views, index, "bufferViews")?;
        let Some(compressed) = meshopt::Compressed::of(view).map_err(within("bufferViews", index))? else {
            return self.slice(index, view.buffer, view.byte_offset.map_or(0, |offset| offset.0), view.byte_length.0);
        };
        if !self.views.contains_key(&index.value()) {
            let data = self.slice(index, compressed.buffer, compressed.byte_offset, compressed.byte_length)?;
            let decoded = self.spend(compressed.size() / size_of::<f32>()).and_then(|()| compressed.decode(&data));
            self.views.insert(index.value(), Rc::new(decoded.map_err(within("bufferViews", index))?.into()));
        }
        let bytes = &self.views[&index.value()];
        Ok(Slice(bytes.clone(), 0..bytes.len()))
    }

    /// The part of a buffer that the view `index` is stored in.
    fn slice(&mut self, index: Index<View>, buffer: Index<Buffer>, start: u64, length: u64) -> Outcome<Slice<'a>> {
        let (bytes, end) = (self.buffer(buffer)?, start.saturating_add(length));
        if end > bytes.len() as u64 {
            let uri = self.root.buffers[buffer.value()].uri.as_deref();
            let name = uri.and_then(|uri| self.locate(uri).ok()?).map_or(format!("buffers[{buffer}]"), Into::into);
            let size = bytes.len();
            return Err(format!("bufferViews[{index}] ends at byte {end}, but {name} has {size}; it may be cut short"));
        }
        Ok(Slice(bytes, start as usize..end as usize))
    }

    /// Fills the accessors of a primitive, if it is compressed with Draco.
    pub fn decompress(&mut self, primitive: &Primitive) -> Outcome<()> {
        let Some(compressed) = draco::Compressed::of(primitive)? else { return Ok(()) };
        let indices = primitive.indices.ok_or("it is compressed with Draco, and has no \"indices\"")?;
        let view = compressed.buffer_view.value();
        let is_filled = |index: Index<Accessor>| self.decompressed.get(&index.value()).is_some_and(|it| it.0 == view);
        if is_filled(indices) && compressed.accessors(primitive).all(|(index, _)| is_filled(index)) {
            return Ok(());
        }
        let mesh = draco::Decoded::new(&self.view(compressed.buffer_view)?, self.allowance)?;
        let corners = mesh.indices();
        self.accessor(indices, &[Type::Scalar])?;
        self.spend(corners.len() + mesh.vertex_count())?;
        self.decompressed.insert(indices.value(), (view, corners.len()));
        self.accessors.insert(indices.value(), corners.into());
        for (index, id) in compressed.accessors(primitive) {
            let (accessor, _, kind) = self.accessor(index, &[Type::Vec3, Type::Vec2, Type::Vec4, Type::Scalar])?;
            let layout = Layout::of(accessor, kind.multiplicity()).map_err(within("accessors", index))?;
            self.spend(mesh.vertex_count() * layout.width)?;
            let (mut numbers, is_integer) = mesh.attribute(id, layout.width)?;
            if is_integer {
                numbers.iter_mut().for_each(|number| *number = layout.scaled(*number));
            }
            check_numbers(&numbers, "its Draco data")?;
            self.decompressed.insert(index.value(), (view, mesh.vertex_count()));
            self.accessors.insert(index.value(), numbers.into());
        }
        Ok(())
    }

    /// How many elements an accessor has, without reading them.
    pub fn count(&self, index: Index<Accessor>) -> Outcome<usize> {
        if let Some(&(_, count)) = self.decompressed.get(&index.value()) {
            return Ok(count);
        }
        match item(&self.root.accessors, index, "accessors")?.count.0 {
            count if count > MOST_ELEMENTS => {
                Err(format!("accessors[{index}]: its \"count\" of {count} is past the limit of {MOST_ELEMENTS}"))
            }
            count => Ok(count as usize),
        }
    }

    /// An accessor's components, element after element, and how many each element has. It must be one of `types`.
    pub fn numbers(&mut self, index: Index<Accessor>, types: &[Type]) -> Outcome<(Rc<[f32]>, usize)> {
        let (accessor, count, kind) = self.accessor(index, types)?;
        if !self.accessors.contains_key(&index.value()) {
            let numbers = self.unpack(accessor, count, kind.multiplicity()).map_err(within("accessors", index))?;
            self.accessors.insert(index.value(), numbers.into());
        }
        Ok((self.accessors[&index.value()].clone(), kind.multiplicity()))
    }

    /// The elements of a morph target that are not zero. A face has many targets, and each leaves most of it alone.
    pub fn displacements(&mut self, index: Index<Accessor>) -> Outcome<Displacements> {
        if !self.displacements.contains_key(&index.value()) {
            let (accessor, count, _) = self.accessor(index, &[Type::Vec3])?;
            let mut elements = self.vectors(accessor, count).map_err(within("accessors", index))?;
            elements.retain(|(_, by)| *by != Vec3::ZERO);
            self.displacements.insert(index.value(), elements.into());
        }
        Ok(self.displacements[&index.value()].clone())
    }

    /// Each with its place. Those that a sparse accessor leaves at zero are never made.
    fn vectors(&mut self, accessor: &Accessor, count: usize) -> Outcome<Vec<(u32, Vec3)>> {
        let (places, numbers) = match (accessor.buffer_view, &accessor.sparse) {
            (None, None) => Default::default(),
            (None, Some(sparse)) => self.sparse(sparse, Layout::of(accessor, 3)?, count)?,
            (Some(_), _) => self.unpack(accessor, count, 3).map(|numbers| ((0..count as u32).collect(), numbers))?,
        };
        check_numbers(&numbers, "it")?;
        Ok(places.into_iter().zip(numbers.chunks(3).map(Vec3::from_slice)).collect())
    }

    /// With its count, and which of `types` it is.
    fn accessor(&self, index: Index<Accessor>, types: &[Type]) -> Outcome<(&'a Accessor, usize, Type)> {
        let (accessor, count) = (item(&self.root.accessors, index, "accessors")?, self.count(index)?);
        let kind = known(&accessor.type_, "type").map_err(within("accessors", index))?;
        if !types.contains(&kind) {
            let [found, wanted] = [kind, types[0]].map(|kind| format!("{kind:?}").to_uppercase());
            return Err(format!("accessors[{index}] is a {found}, where a {wanted} is needed"));
        }
        Ok((accessor, count, kind))
    }

    fn unpack(&mut self, accessor: &Accessor, count: usize, width: usize) -> Outcome<Vec<f32>> {
        let layout = Layout::of(accessor, width)?;
        let mut numbers = match accessor.buffer_view {
            Some(view) => self.elements(view, accessor.byte_offset.map_or(0, |offset| offset.0), count, layout)?,
            None => self.spend(count * width).map(|()| vec![0.0; count * width])?,
        };
        if let Some(sparse) = &accessor.sparse {
            let (places, values) = self.sparse(sparse, layout, count)?;
            for (place, value) in places.into_iter().zip(values.chunks(width)) {
                numbers[place as usize * width..][..width].copy_from_slice(value);
            }
        }
        check_numbers(&numbers, "it").map(|()| numbers)
    }

    /// The places among `elements` that it sets, and their components.
    fn sparse(&mut self, sparse: &Sparse, layout: Layout, elements: usize) -> Outcome<(Vec<u32>, Vec<f32>)> {
        let Sparse { indices, values, .. } = sparse;
        let count = sparse.count.0.min(MOST_ELEMENTS) as usize;
        let mut read = || {
            let component = known(&indices.component_type, "componentType")?.0;
            let whole = Layout { component, is_normalized: false, width: 1 };
            let places = self.elements(indices.buffer_view, indices.byte_offset.0, count, whole)?;
            let values = self.elements(values.buffer_view, values.byte_offset.0, count, layout)?;
            match places.iter().find(|&&place| place as usize >= elements) {
                Some(place) => Err(format!("the index {place} is past the accessor's count")),
                None => Ok((places.into_iter().map(|place| place as u32).collect(), values)),
            }
        };
        read().map_err(|why: String| format!("\"sparse\": {why}"))
    }

    fn elements(&mut self, view: Index<View>, offset: u64, count: usize, layout: Layout) -> Outcome<Vec<f32>> {
        let (bytes, size) = (self.view(view)?, layout.width * layout.component.size());
        let stride =
            self.root.buffer_views[view.value()].byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0);
        let stride = stride.unwrap_or(size);
        if stride < size {
            return Err(format!(
                "its elements have {size} bytes, but the \"byteStride\" of bufferViews[{view}] is {stride}"
            ));
        }
        let end =
            u128::from(offset) + count.checked_sub(1).map_or(0, |last| last as u128 * stride as u128 + size as u128);
        if end > bytes.len() as u128 {
            return Err(format!("its {count} elements need {end} bytes, but bufferViews[{view}] has {}", bytes.len()));
        }
        self.spend(count * layout.width)?;
        let elements = bytes[offset as usize..end as usize].chunks(stride);
        Ok(elements
            .flat_map(|element| element[..size].chunks(layout.component.size()))
            .map(|raw| layout.decode(raw))
            .collect())
    }
}

#[derive(Clone, Copy)]
struct Layout {
    component: ComponentType,
    is_normalized: bool,
    /// Components in an element.
    width: usize,
}

impl Layout {
    fn of(accessor: &Accessor, width: usize) -> Outcome<Self> {
        let component = known(&accessor.component_type, "componentType")?.0;
        Ok(Self { component, is_normalized: accessor.normalized, width })
    }

    fn decode(self, raw: &[u8]) -> f32 {
        let bits = raw.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
        self.scaled(match self.component {
            ComponentType::F32 => f32::from_bits(bits),
            ComponentType::I8 => f32::from(bits as i8),
            ComponentType::I16 => f32::from(bits as i16),
            ComponentType::U8 | ComponentType::U16 | ComponentType::U32 => bits as f32,
        })
    }

    /// What a stored number stands for.
    fn scaled(self, number: f32) -> f32 {
        let largest = match self.component {
            ComponentType::F32 => return number,
            ComponentType::I8 => 127.0,
            ComponentType::U8 => 255.0,
            ComponentType::I16 => 32767.0,
            ComponentType::U16 => 65535.0,
            ComponentType::U32 => u32::MAX as f32,
        };
        if self.is_normalized { (number / largest).max(-1.0) } else { number }
    }
}
