//! Contains the panics of libraries that trust the files they parse.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    static IS_CAUGHT: Cell<bool> = const { Cell::new(false) };
}

/// The result of `parse`, or `None` if it panics. Such a panic prints nothing, and any other still
/// reaches the program's own hook. Whatever `parse` changed must then be taken as half done.
///
/// ```
/// use std::{panic, sync::mpsc};
/// use quipdesk_ingest::unless_it_panics;
///
/// let (report, reports) = mpsc::channel();
/// panic::set_hook(Box::new(move |_| _ = report.send(())));
/// assert_eq!(unless_it_panics(|| "x".parse::<u8>().unwrap()), None);
/// assert!(panic::catch_unwind(|| panic!("a bug")).is_err());
/// assert_eq!(reports.try_iter().count(), 1);
/// ```
pub fn unless_it_panics<T>(parse: impl FnOnce() -> T) -> Option<T> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_CAUGHT.get() {
                report(panic);
            }
        }));
    });
    let was_caught = IS_CAUGHT.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(parse));
    IS_CAUGHT.set(was_caught);
    outcome.ok()
}
