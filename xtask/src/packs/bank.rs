//! Compiles a bank from its tables.

use std::{fs, path::PathBuf};

use anyhow::{Result, ensure};
use quipdesk::{ingest::Source, read_expressions};
use quipdesk_lang::Lang;
use quipdesk_wordplay::Bank;

use crate::paths;

pub fn build(lang: Lang) -> Result<()> {
    paths::write_pack(&paths::wordplay_pack(lang).join("bank.bin"), compile(lang)?.as_bytes())
}

fn compile(lang: Lang) -> Result<Bank> {
    let tables = fs::read_dir(paths::wordplay_pack(lang).join("bank"))?;
    let mut tables: Vec<PathBuf> = tables.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    tables.sort();
    let mut expressions = Vec::new();
    for table in tables {
        expressions.extend(read_expressions(&Source::File(table))?);
    }
    let bank = Bank::new(lang, &expressions);
    for (entry, expression) in expressions.iter().enumerate() {
        ensure!(
            bank.find(&expression.text) == Some(entry),
            "{:?} is in the bank twice",
            expression.text
        );
    }
    Ok(bank)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_embedded_banks_match_their_tables() {
        for lang in Lang::ALL {
            assert!(
                compile(lang).unwrap().as_bytes() == Bank::built_in(lang).as_bytes(),
                "run cargo xtask bank"
            );
        }
    }
}
