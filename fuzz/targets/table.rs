//! Any bytes are refused, or give rows that have a field for each column.
#![no_main]

use std::io::Cursor;

use sillage::table::read::{ReadOptions, Reader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = ReadOptions {
        sheet: None,
        is_molecule: |text| text.starts_with("CC"),
    };
    let read =
        Reader::new("file", Cursor::new(bytes.to_vec()), None, &options).and_then(Reader::whole);
    if let Ok(sheet) = read {
        let width = sheet.table().columns().len();
        assert!(sheet.rows.iter().all(|row| row.fields.len() == width));
    }
});
