//! The documentation's wordplay transcripts are what the program prints.

use crate::{User, text};

#[test]
fn console_examples_are_real_output() {
    let pages =
        [include_str!("../../../../README.md"), include_str!("../../../../docs/wordplay.md")];
    let blocks = pages.iter().flat_map(|page| page.split("```console\n").skip(1));
    let examples: Vec<&str> = blocks
        .flat_map(|block| block.split("```").next().unwrap().split("$ quipdesk ").skip(1))
        // Satire needs a download, and its lines differ between CPUs. `.ci/docs` runs it.
        .filter(|example| !example.starts_with("satire "))
        .collect();
    assert!(examples.len() >= 2);
    for example in examples {
        let (call, printed) = example.split_once('\n').unwrap();
        let quoted = call.split('"').enumerate();
        let args: Vec<&str> =
            quoted
                .flat_map(|(part, text)| {
                    if part % 2 == 1 { vec![text] } else { text.split_whitespace().collect() }
                })
                .collect();
        assert_eq!(
            text(&User::new().run(&args).stdout).trim_end(),
            printed.trim_end(),
            "quipdesk {call}"
        );
    }
}
