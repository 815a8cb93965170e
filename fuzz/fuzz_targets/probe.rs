//! Any text is refused at one of its brackets, or reads as a limited number of texts no longer than it.
#![no_main]

// By path, since the rest of its crate would bring in the neural engine.
#[path = "../../crates/quipdesk-satire/src/probe/template.rs"]
mod template;

use template::{MOST_COMBINATIONS, Template};

libfuzzer_sys::fuzz_target!(|text: &str| {
    match Template::parse(text) {
        Ok(template) => {
            assert!(template.others().count() < MOST_COMBINATIONS);
            assert!(template.others().all(|it| !it.swaps.is_empty() && it.text.len() < text.len()));
            if !text.contains(['/', '\\']) {
                assert_eq!(template.first(), Template::literal(text).first());
            }
        }
        Err(error) => assert!(matches!(text.chars().nth(error.position - 1), Some('[' | ']'))),
    }
});
