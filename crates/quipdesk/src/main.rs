//! The `quipdesk` command.

mod cli;

/// The models allocate and free large buffers at every step, which the system's allocator is slow at.
#[cfg(feature = "neural")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::main()
}
