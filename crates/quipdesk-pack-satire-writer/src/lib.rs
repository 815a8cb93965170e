//! The satire writer: a LoRA adapter in PEFT's format. `MODEL_CARD.md` says how it was made.

/// The adapter's settings, which name its base model.
pub static CONFIG: &[u8] = include_bytes!("../adapter_config.json");
/// The adapter's weights.
pub static WEIGHTS: &[u8] = include_bytes!("../adapter_model.safetensors");
