//! Word vectors, a byte a dimension, and the cosines between them.

use rkyv::{Archive, Serialize};
use wide::{i8x16, i16x16, i32x8};

use crate::{Pos, Word, capitalise, pack::Format};

/// Rows are padded with zeros to a multiple of this, so that products need no scalar tail.
const LANES: usize = 16;
/// A direction's length once quantised. Products with a row of 4,096 bytes still fit 32 bits.
const DIRECTION_SCALE: f32 = 16_384.0;

/// Word vectors being collected. Store them in a [`crate::pack::Pack`] to get [`Vectors`].
#[derive(Default, Archive, Serialize)]
#[rkyv(archived = Vectors)]
pub struct VectorTable {
    words: Vec<String>,
    /// The rows in the order of their words.
    sorted: Vec<u32>,
    values: Vec<[i8; LANES]>,
    /// What scales each row's bytes to unit length.
    units: Vec<f32>,
    /// Each row's length before it was quantised.
    lengths: Vec<f32>,
}

impl Format for VectorTable {
    const MAGIC: &[u8; 12] = b"quipdesk-vec";
    const VERSION: u32 = 1;

    fn is_consistent(table: &Vectors) -> bool {
        let rows = table.words.len();
        rows > 0
            && [table.sorted.len(), table.units.len(), table.lengths.len()] == [rows; 3]
            && table.values.len().is_multiple_of(rows)
            && table.sorted.iter().all(|row| (row.to_native() as usize) < rows)
    }
}

impl VectorTable {
    /// Adds a word. All vectors must be equally long; call [`Self::index`] after the last.
    pub fn push(&mut self, word: &str, vector: &[f32]) {
        let peak = vector.iter().fold(f32::MIN_POSITIVE, |peak, x| peak.max(x.abs()));
        let start = self.values.len();
        self.values.extend(padded(vector, |x| (x / peak * 127.0).round() as i8));
        let bytes = self.values[start..].as_flattened().iter().map(|&x| f32::from(x));
        self.units.push(1.0 / length(bytes).max(1.0));
        self.lengths.push(length(vector.iter().copied()));
        self.sorted.push(self.words.len() as u32);
        self.words.push(word.to_owned());
    }

    /// Makes the words searchable. Of two rows for one word, the first is found.
    pub fn index(&mut self) {
        self.sorted.sort_by_key(|&row| &self.words[row as usize]);
    }

    /// The words so far, in the order of their rows.
    pub fn words(&self) -> &[String] {
        &self.words
    }

    /// Roughly the bytes that the table takes in a pack.
    pub(crate) fn size(&self) -> usize {
        self.values.len() * LANES + self.words.len() * 64
    }
}

fn length(values: impl Iterator<Item = f32>) -> f32 {
    values.map(|x| x * x).sum::<f32>().sqrt()
}

fn padded<T: Default>(
    values: &[f32],
    convert: impl Fn(f32) -> T,
) -> impl Iterator<Item = [T; LANES]> {
    values.chunks(LANES).map(move |chunk| {
        std::array::from_fn(|i| chunk.get(i).map_or_else(T::default, |&x| convert(x)))
    })
}

/// A unit vector, prepared for comparing with many rows. The zero vector is unlike everything.
#[derive(Clone, Debug, Default)]
pub struct Direction(Vec<i16x16>);

impl Direction {
    /// The direction that a vector points in.
    pub fn of(vector: &[f32]) -> Self {
        let scale = DIRECTION_SCALE / length(vector.iter().copied()).max(f32::MIN_POSITIVE.sqrt());
        Self(padded(vector, |x| (x * scale).round() as i16).map(i16x16::from_array).collect())
    }

    /// The unit vector itself.
    pub fn values(&self) -> Vec<f32> {
        self.0
            .iter()
            .flat_map(|lanes| lanes.to_array())
            .map(|x| f32::from(x) / DIRECTION_SCALE)
            .collect()
    }

    /// The cosine with another direction.
    pub fn cosine(&self, other: &Self) -> f32 {
        self.product(other.0.iter().copied()) / DIRECTION_SCALE
    }

    #[inline]
    fn product(&self, other: impl Iterator<Item = i16x16>) -> f32 {
        let sums = self.0.iter().zip(other).fold(i32x8::ZERO, |sums, (a, b)| sums + a.dot(b));
        sums.reduce_add() as f32 / DIRECTION_SCALE
    }
}

impl Vectors {
    /// The number of words.
    #[expect(clippy::len_without_is_empty, reason = "a pack is never empty")]
    #[inline]
    pub fn len(&self) -> usize {
        self.words.len()
    }

    /// The length of each vector, padding included.
    pub fn dimensions(&self) -> usize {
        self.values.len() / self.len() * LANES
    }

    /// The word that a row stands for.
    pub fn word(&self, row: u32) -> &str {
        &self.words[row as usize]
    }

    /// The row of exactly this spelling.
    pub fn row(&self, word: &str) -> Option<u32> {
        let place = self.sorted.partition_point(|row| self.word(row.to_native()) < word);
        self.sorted.get(place).map(|row| row.to_native()).filter(|&row| self.word(row) == word)
    }

    /// The row that best stands for a word in its context: a name's own, the form's or the lemma's.
    pub fn row_of(&self, word: &Word) -> Option<u32> {
        let name = (word.tag == Pos::Propn).then(|| self.row(&capitalise(&word.form))).flatten();
        name.or_else(|| self.row(&word.form)).or_else(|| self.row(&word.lemma))
    }

    /// A row's length in the file it came from.
    pub fn length(&self, row: u32) -> f32 {
        self.lengths[row as usize].to_native()
    }

    #[inline]
    fn bytes(&self, row: u32) -> &[[i8; LANES]] {
        let width = self.values.len() as u32 / self.len() as u32;
        &self.values[row as usize * width as usize..][..width as usize]
    }

    #[inline]
    fn widened(&self, row: u32) -> impl Iterator<Item = i16x16> {
        self.bytes(row).iter().map(|&lanes| i16x16::from_i8x16(i8x16::from_array(lanes)))
    }

    /// The weighted sum of rows, each taken at unit length.
    pub fn sum(&self, rows: impl IntoIterator<Item = (u32, f32)>) -> Vec<f32> {
        let mut sum = vec![0.0; self.dimensions()];
        for (row, weight) in rows {
            let scale = weight * self.units[row as usize].to_native();
            sum.iter_mut()
                .zip(self.bytes(row).as_flattened())
                .for_each(|(x, &y)| *x += scale * f32::from(y));
        }
        sum
    }

    /// The direction of [`Self::sum`].
    pub fn blend(&self, rows: impl IntoIterator<Item = (u32, f32)>) -> Direction {
        Direction::of(&self.sum(rows))
    }

    /// The direction of one row.
    pub fn direction(&self, row: u32) -> Direction {
        self.blend([(row, 1.0)])
    }

    /// The cosine between a row and a direction.
    #[inline]
    pub fn cosine(&self, row: u32, direction: &Direction) -> f32 {
        direction.product(self.widened(row)) * self.units[row as usize].to_native()
    }

    /// The cosine between two rows.
    pub fn similarity(&self, a: u32, b: u32) -> f32 {
        let sums =
            self.widened(a).zip(self.widened(b)).fold(i32x8::ZERO, |sums, (a, b)| sums + a.dot(b));
        sums.reduce_add() as f32
            * self.units[a as usize].to_native()
            * self.units[b as usize].to_native()
    }

    /// The `count` rows closest to a direction among the first `among`, closest first. Vector files
    /// list common words first.
    pub fn nearest(&self, direction: &Direction, count: usize, among: usize) -> Vec<(u32, f32)> {
        let mut nearest: Vec<(u32, f32)> = Vec::with_capacity(count + 1);
        for row in 0..self.len().min(among) as u32 {
            let cosine = self.cosine(row, direction);
            if nearest.len() < count || nearest.last().is_some_and(|last| cosine > last.1) {
                nearest.insert(nearest.partition_point(|kept| kept.1 >= cosine), (row, cosine));
                nearest.truncate(count);
            }
        }
        nearest
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Lang, pack::Pack};

    #[test]
    fn cosines_survive_quantisation() {
        let mut table = VectorTable::default();
        table.push("é", &[3.0, 4.0, 0.0]);
        table.push("a", &[4.0, 3.0, 0.0]);
        table.push("nothing", &[0.0; 3]);
        table.index();
        let vectors = Pack::new(&table);
        assert_eq!(
            (vectors.row("é"), vectors.row("a"), vectors.row("b")),
            (Some(0), Some(1), None)
        );
        assert!((vectors.similarity(0, 1) - 0.96).abs() < 0.005);
        assert!((vectors.cosine(0, &vectors.direction(1)) - 0.96).abs() < 0.005);
        assert_eq!((vectors.length(0), vectors.cosine(0, &vectors.direction(2))), (5.0, 0.0));
    }

    #[test]
    fn near_synonyms_have_vectors_of_their_own() {
        let vectors = Lang::Pt.language().vectors();
        let similarity =
            |a, b| vectors.similarity(vectors.row(a).unwrap(), vectors.row(b).unwrap());
        assert!((0.6..0.99).contains(&similarity("pandemia", "epidemia")));
        assert!(similarity("pandemia", "cadeira") < 0.3);
    }
}
