//! Any bytes are refused as a vector file, or give vectors whose words can all be found.
#![no_main]

use quipdesk_lang::{pack::Pack, vector_file};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // fastText models go to that library's own parser.
    if !bytes.starts_with(&793_712_314_i32.to_le_bytes())
        && let Ok(table) = vector_file::read(bytes)
    {
        let vectors = Pack::new(&table);
        assert!(table.words().iter().all(|word| vectors.row(word).is_some()));
        assert!(vectors.cosine(0, &vectors.direction(0)).is_finite());
    }
});
