//! A pixel font made for the tests, so that every width and pixel follows from arithmetic.

/// Of the font's units to a pixel, at its own size of 8.
const PIXEL: i32 = 10;

fn words(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|&value| (value as u16).to_be_bytes()).collect()
}

/// At size 8 a line is 8 pixels high, with its baseline at 6. Each letter is a block of the given width from row 1 to
/// the baseline, and a pixel's gap follows. A space, and the box for a missing letter, take 3 and show nothing.
pub fn font(letters: &[(char, i32)]) -> Vec<u8> {
    let count = letters.len() as i32 + 2;
    let (mut glyf, mut loca, mut hmtx) = (Vec::new(), words(&[0, 0, 0]), words(&[3 * PIXEL, 0, 3 * PIXEL, 0]));
    let mut mappings = vec![(' ' as i32, 1)];
    for (id, &(letter, width)) in (2..).zip(letters) {
        let (w, h) = (width * PIXEL, 5 * PIXEL);
        glyf.extend(words(&[1, 0, 0, w, h, 3, 0, 0x0101, 0x0101, 0, 0, w, 0, 0, h, 0, -h]));
        loca.extend(words(&[glyf.len() as i32 / 2]));
        hmtx.extend(words(&[w + PIXEL, 0]));
        mappings.push((letter as i32, id));
    }
    mappings.sort();
    let mut cmap = words(&[0, 1, 3, 10, 0, 12, 12, 0, 0, 16 + 12 * (count - 1), 0, 0, 0, count - 1]);
    cmap.extend(mappings.iter().flat_map(|&(code, id)| words(&[0, code, 0, code, 0, id])));
    let head = [words(&[1, 0, 0, 0, 0, 0, 0x5f0f, 0x3cf5, 0, 8 * PIXEL]), vec![0; 34]].concat();
    let hhea = [words(&[1, 0, 6 * PIXEL, -2 * PIXEL]), vec![0; 26], words(&[count])].concat();
    let maxp = [words(&[1, 0, count, 4, 1]), vec![0; 22]].concat();
    let names = ["cmap", "glyf", "head", "hhea", "hmtx", "loca", "maxp"];
    let (mut directory, mut data) = (words(&[1, 0, 7, 64, 2, 48]), Vec::new());
    for (name, table) in names.into_iter().zip([cmap, glyf, head, hhea, hmtx, loca, maxp]) {
        directory.extend(name.bytes().chain(words(&[0, 0, 0, 12 + 16 * 7 + data.len() as i32, 0, table.len() as i32])));
        data.extend(table);
        data.resize(data.len().next_multiple_of(4), 0);
    }
    [directory, data].concat()
}
