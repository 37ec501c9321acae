//! Finds the damage in a font's tables that the shaper would pass over, hang on or panic at.

use cosmic_text::skrifa::raw::tables::cmap::CmapSubtable;
use cosmic_text::skrifa::raw::{FontData, TableProvider};
use cosmic_text::skrifa::{FontRef, MetadataProvider, Tag};

pub fn check(font: &FontRef) -> Result<(), String> {
    for record in font.table_directory().table_records() {
        let end = u64::from(record.offset()) + u64::from(record.length());
        if record.length() > 0 && end > font.data().len() as u64 {
            return Err(format!("the file ends before its table {:?} does", record.tag().to_string()));
        }
    }
    // The shaper's glyph numbers have 16 bits.
    let fits = |subtable| match subtable {
        CmapSubtable::Format12(map) => map.groups().iter().all(|group| {
            let count = group.end_char_code().saturating_sub(group.start_char_code());
            group.start_glyph_id().saturating_add(count) <= 0xffff
        }),
        CmapSubtable::Format13(map) => map.groups().iter().all(|group| group.glyph_id() <= 0xffff),
        _ => true,
    };
    let maps_letters = font.cmap().is_ok_and(|map| {
        let mut subtables = map.encoding_records().iter().filter_map(|record| record.subtable(map.offset_data()).ok());
        subtables.clone().next().is_some() && subtables.all(fits)
    });
    let is_bitmap = font.outline_glyphs().format().is_none();
    let has = |tag: &[u8; 4]| font.table_data(Tag::new(tag)).is_some();
    let tables = [
        ("head", font.head().is_ok_and(|head| (16..=16384).contains(&head.units_per_em()))),
        ("maxp", font.maxp().is_ok()),
        ("hhea", font.hhea().is_ok()),
        ("hmtx", font.hmtx().is_ok()),
        ("cmap", maps_letters),
        ("GSUB", font.table_data(Tag::new(b"GSUB")).is_none_or(|table| check_lookups(table).is_some())),
        ("GPOS", font.table_data(Tag::new(b"GPOS")).is_none_or(|table| check_lookups(table).is_some())),
        ("glyf", !is_bitmap || [b"CBDT", b"EBDT", b"sbix", b"bdat"].into_iter().any(has)),
    ];
    match tables.iter().find(|(_, is_sound)| !is_sound) {
        Some((name, _)) => Err(format!("its table {name:?} is missing or cannot be read")),
        None => Ok(()),
    }
}

/// The shaper reads every subtable of every lookup, and a stray offset can make billions of those out of other data.
fn check_lookups(table: FontData) -> Option<()> {
    let word = |at: usize| table.read_at::<u16>(at).ok().map(usize::from);
    let (list, mut room) = (word(8).unwrap_or(0), table.len() / 2);
    for index in 0..if list == 0 { 0 } else { word(list)? } {
        let lookup = list + word(list + 2 + 2 * index)?;
        let count = word(lookup + 4)?;
        room = room.checked_sub(count)?;
        for subtable in 0..count {
            word(lookup + word(lookup + 6 + 2 * subtable)?).filter(|format| (1..=3).contains(format))?;
        }
    }
    Some(())
}
