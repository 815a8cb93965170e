//! Reads GloVe, word2vec and fastText files, and keeps each in a form that opens at once.

use std::{
    fs::{self, File},
    hash::{Hash, Hasher},
    io::{self, BufRead, BufReader, Read},
    path::{Path, PathBuf},
};

use fasttext::FastText;

use crate::{VectorTable, pack::Pack};

const FASTTEXT_MAGIC: [u8; 4] = 793_712_314_i32.to_le_bytes();
const MOST_DIMENSIONS: usize = 4096;
const LONGEST_LINE: u64 = 1 << 18;
/// Room for four million words of 300 dimensions, within what a pack can address.
const LARGEST_TABLE: usize = 1_900_000_000;

/// A vector file that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.display())]
pub struct VectorFileError {
    /// The file, or the folder that its converted copy could not be saved in.
    pub path: PathBuf,
    /// What is wrong with it.
    pub problem: Problem,
}

/// What is wrong with a vector file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// It cannot be read or written.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// A line, or in a binary file a record, is not a word and its numbers.
    #[error("line {line}: expected a word and {dimensions} finite numbers")]
    Row {
        /// Counted from 1.
        line: usize,
        /// As many as the header or the first line has.
        dimensions: usize,
    },
    /// The file ends early.
    #[error("the header promises {promised} words and the file holds {found}")]
    Count {
        /// The count in the header.
        promised: usize,
        /// The count in the file.
        found: usize,
    },
    /// It is in no format that is read here.
    #[error(
        "not a GloVe, word2vec or fastText file of 1 to {MOST_DIMENSIONS} dimensions (unpack a compressed one first)"
    )]
    Unrecognised,
    /// It would not fit a pack.
    #[error("too many vectors; keep the first few million lines")]
    TooLarge,
    /// The fastText library refused it.
    #[error("cannot read the fastText model: {0}")]
    FastText(String),
}

/// Opens a vector file through a converted copy in `cache`, which is made again if the file has
/// changed or the copy is damaged.
pub fn open(path: &Path, cache: &Path) -> Result<Pack<VectorTable>, VectorFileError> {
    let failed = |path: &Path, problem| VectorFileError { path: path.to_owned(), problem };
    let copy = cache.join(copy_name(path).map_err(|error| failed(path, error.into()))?);
    if let Ok(pack) = Pack::open(&copy) {
        return Ok(pack);
    }
    let file = File::open(path).map_err(Problem::from);
    let pack = Pack::new(&file.and_then(read).map_err(|problem| failed(path, problem))?);
    pack.save(&copy).map_err(|error| failed(cache, error.into()))?;
    Ok(pack)
}

fn copy_name(path: &Path) -> io::Result<String> {
    let metadata = fs::metadata(path)?;
    let mut hasher = fnv::FnvHasher::default();
    (path.canonicalize()?, metadata.len(), metadata.modified()?).hash(&mut hasher);
    Ok(format!("{:016x}.vectors", hasher.finish()))
}

/// Reads text vectors with or without a header, word2vec's binary format, or a fastText model.
pub fn read(input: impl Read) -> Result<VectorTable, Problem> {
    let mut input = BufReader::with_capacity(1 << 20, input);
    let mut table = VectorTable::default();
    if input.fill_buf()?.starts_with(&FASTTEXT_MAGIC) {
        let model =
            FastText::load(&mut input).map_err(|error| Problem::FastText(error.to_string()))?;
        check_dimensions(model.get_dimension() as usize)?;
        for word in model.get_vocab().0 {
            add(&mut table, &word, &model.get_word_vector(&word))?;
        }
    } else {
        read_rows(&mut input, &mut table)?;
    }
    if table.words().is_empty() {
        return Err(Problem::Unrecognised);
    }
    table.index();
    Ok(table)
}

fn read_rows(input: &mut impl BufRead, table: &mut VectorTable) -> Result<(), Problem> {
    let first = read_until(input, b'\n')?;
    let first = first.trim_start_matches('\u{feff}');
    let fields: Vec<&str> = first.split_ascii_whitespace().collect();
    let header = match fields[..] {
        [words, dimensions] => words.parse::<usize>().ok().zip(dimensions.parse().ok()),
        _ => None,
    };
    let dimensions =
        check_dimensions(header.map_or(fields.len().saturating_sub(1), |header| header.1))?;
    if header.is_none() {
        let (word, vector) = parse_text(first, dimensions).ok_or(Problem::Unrecognised)?;
        add(table, word, &vector)?;
    }
    let is_binary = header.is_some() && holds_raw_floats(input.fill_buf()?, dimensions);
    for line in 2.. {
        let text = read_until(input, if is_binary { b' ' } else { b'\n' })?;
        let row = match text.trim() {
            "" if text.is_empty() => break,
            "" if !is_binary || !text.ends_with(' ') => continue,
            word if is_binary => read_floats(input, dimensions).map(|vector| (word, vector)),
            _ => parse_text(&text, dimensions),
        };
        let (word, vector) = row.ok_or(Problem::Row { line, dimensions })?;
        add(table, word, &vector)?;
    }
    match (header, table.words().len()) {
        (Some((promised, _)), found) if found < promised => Err(Problem::Count { promised, found }),
        _ => Ok(()),
    }
}

fn check_dimensions(dimensions: usize) -> Result<usize, Problem> {
    Some(dimensions).filter(|n| (1..=MOST_DIMENSIONS).contains(n)).ok_or(Problem::Unrecognised)
}

/// word2vec's two formats share a header, and differ in what follows the first word.
fn holds_raw_floats(start: &[u8], dimensions: usize) -> bool {
    let mut values = start.iter().skip_while(|&&byte| byte != b' ').take(4 * dimensions + 1);
    let text = String::from_utf8_lossy(start);
    let is_text_row = text.lines().next().and_then(|line| parse_text(line, dimensions)).is_some();
    !is_text_row && values.any(|byte| !byte.is_ascii_graphic() && !byte.is_ascii_whitespace())
}

fn read_until(input: &mut impl BufRead, end: u8) -> io::Result<String> {
    let mut bytes = Vec::new();
    input.take(LONGEST_LINE).read_until(end, &mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Read from the right, because some of GloVe's words contain spaces.
fn parse_text(line: &str, dimensions: usize) -> Option<(&str, Vec<f32>)> {
    let mut word = line.trim_ascii_end();
    let mut vector = vec![0.0f32; dimensions];
    for value in vector.iter_mut().rev() {
        let (rest, number) = word.rsplit_once([' ', '\t'])?;
        (word, *value) =
            (rest.trim_ascii_end(), number.parse().ok().filter(|x: &f32| x.is_finite())?);
    }
    let is_too_long = word
        .rsplit_once(' ')
        .is_some_and(|(_, last)| last.contains('.') && last.parse::<f32>().is_ok());
    (!is_too_long).then_some((word, vector))
}

fn read_floats(input: &mut impl Read, dimensions: usize) -> Option<Vec<f32>> {
    let mut bytes = vec![[0; 4]; dimensions];
    input.read_exact(bytes.as_flattened_mut()).ok()?;
    bytes
        .into_iter()
        .map(|bytes| Some(f32::from_le_bytes(bytes)).filter(|x| x.is_finite()))
        .collect()
}

fn add(table: &mut VectorTable, word: &str, vector: &[f32]) -> Result<(), Problem> {
    table.push(word, vector);
    if table.size() > LARGEST_TABLE { Err(Problem::TooLarge) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    const GLOVE: &str = "pão 1 0.5\nat name 0.25 -1\n";

    fn word2vec_binary() -> Vec<u8> {
        let floats = |values: [f32; 2]| values.map(f32::to_le_bytes).concat();
        [b"2 2\n", "pão ".as_bytes(), &floats([1.0, 0.5]), b"\nname ", &floats([0.25, -1.0]), b"\n"]
            .concat()
    }

    #[test]
    fn every_format_gives_the_same_vectors() {
        let with_header = "\u{feff}2 2\r\npão\t1 0.5 \r\n\r\nname 0.25 -1";
        for file in [GLOVE.as_bytes(), with_header.as_bytes(), &word2vec_binary()] {
            let vectors = Pack::new(&read(file).unwrap());
            assert_eq!((vectors.len(), vectors.row("pão")), (2, Some(0)));
            assert!((vectors.similarity(0, 1) + 0.217).abs() < 0.01);
        }
    }

    #[test]
    fn reads_a_fasttext_model() {
        let folder = tempfile::tempdir().unwrap();
        let corpus = folder.path().join("corpus.txt");
        fs::write(&corpus, "o gato come pão\n".repeat(20)).unwrap();
        let args = fasttext::args::Args {
            input: corpus,
            dim: 8,
            bucket: 50,
            thread: 1,
            verbose: 0,
            ..Default::default()
        };
        let model = FastText::train(args).unwrap();
        let mut file = Vec::new();
        model.save(&mut file).unwrap();
        let vectors = Pack::new(&read(file.as_slice()).unwrap());
        let original = crate::Direction::of(&model.get_word_vector("pão"));
        assert!(vectors.cosine(vectors.row("pão").unwrap(), &original) > 0.999);
    }

    #[test]
    fn names_the_line_and_the_cause() {
        for (file, message) in [
            ("a 1 2\nb 1\n", "line 2: expected a word and 2 finite numbers"),
            ("a 1 2\nb 1 2\nc 1.5 2 3\n", "line 3: expected a word and 2 finite numbers"),
            ("1 2\na NaN 2\n", "line 2: expected a word and 2 finite numbers"),
            ("3 2\na 1 2\n", "the header promises 3 words and the file holds 1"),
            ("just some prose\n", "not a GloVe"),
            ("", "not a GloVe"),
        ] {
            let error = read(file.as_bytes()).err().unwrap().to_string();
            assert!(error.starts_with(message), "{file:?}: {error}");
        }
    }

    #[test]
    fn reuses_the_copy_until_it_is_damaged_or_the_file_changes() {
        let folder = tempfile::tempdir().unwrap();
        let (path, cache) = (folder.path().join("glove.txt"), folder.path().join("cache"));
        fs::write(&path, GLOVE).unwrap();
        open(&path, &cache).unwrap();
        let copy = cache.join(copy_name(&path).unwrap());
        fs::write(&copy, Pack::new(&read("copy 1 2".as_bytes()).unwrap()).as_bytes()).unwrap();
        assert_eq!(open(&path, &cache).unwrap().word(0), "copy");
        fs::write(&copy, "rubbish").unwrap();
        assert_eq!(open(&path, &cache).unwrap().word(0), "pão");
        fs::write(&path, "new 1 2").unwrap();
        assert_eq!(open(&path, &cache).unwrap().word(0), "new");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2), ..Default::default() })]

        #[test]
        fn an_altered_file_is_refused_or_searchable(place in 0..30usize, byte: u8) {
            let mut file = word2vec_binary();
            file[place] = byte;
            if let Ok(table) = read(file.as_slice()) {
                let vectors = Pack::new(&table);
                prop_assert!(vectors.row(vectors.word(0)).is_some());
            }
        }
    }
}
