//! Any bytes are refused as a stored pack, or can be searched without a panic.
#![no_main]

use quipdesk_lang::{VectorTable, pack::Pack};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(vectors) = Pack::<VectorTable>::from_bytes(bytes) {
        for (row, _) in vectors.nearest(&vectors.direction(0), 3, usize::MAX) {
            vectors.row(vectors.word(row));
            vectors.similarity(0, row);
            vectors.length(row);
        }
    }
});
