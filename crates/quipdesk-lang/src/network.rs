//! A two-layer network over a set of inputs, small enough to ship in a pack.

use rkyv::{Archive, Serialize, rend::f32_le};
use wide::f32x8;

use crate::{Language, Pos, Sentence, pack::Format};

/// The logistic function.
pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// A fully connected layer.
#[derive(Default, Archive, Serialize, serde::Deserialize)]
pub struct Layer {
    /// A row for each output.
    weights: Vec<Vec<f32>>,
    bias: Vec<f32>,
}

impl ArchivedLayer {
    fn apply(&self, input: &[f32]) -> impl Iterator<Item = f32> {
        self.weights
            .iter()
            .zip(self.bias.iter())
            .map(|(row, bias)| dot(row, input) + bias.to_native())
    }
}

fn dot(weights: &[f32_le], input: &[f32]) -> f32 {
    let ((weights, last_weights), (input, last_input)) =
        (weights.as_chunks::<8>(), input.as_chunks());
    let lanes = weights.iter().zip(input).map(|(w, &x)| {
        f32x8::from_array(std::array::from_fn(|lane| w[lane].to_native())) * f32x8::from_array(x)
    });
    let tail = last_weights.iter().zip(last_input).map(|(w, x)| w.to_native() * x);
    lanes.fold(f32x8::ZERO, |sum, lanes| sum + lanes).to_array().into_iter().chain(tail).sum()
}

/// A fitted [`Network`], as the fitting scripts write it.
#[derive(Default, Archive, Serialize, serde::Deserialize)]
#[rkyv(archived = Network)]
pub struct NetworkWeights {
    hidden: Layer,
    output: Layer,
}

impl Format for NetworkWeights {
    const MAGIC: &[u8; 12] = b"quipdesk-net";
    const VERSION: u32 = 1;
}

impl Network {
    /// The hidden units' response to one input.
    pub fn respond(&self, input: &[f32]) -> Vec<f32> {
        self.hidden.apply(input).collect()
    }

    /// The probability that the first output gives a single input.
    pub fn chance(&self, input: &[f32]) -> f32 {
        sigmoid(self.decide([self.respond(input)])[0])
    }

    /// The output logits, from each hidden unit's strongest positive response to any input.
    pub fn decide(&self, responses: impl IntoIterator<Item = impl AsRef<[f32]>>) -> Vec<f32> {
        let mut strongest = vec![0.0f32; self.hidden.bias.len()];
        for response in responses {
            strongest.iter_mut().zip(response.as_ref()).for_each(|(peak, &x)| *peak = peak.max(x));
        }
        self.output.apply(&strongest).collect()
    }
}

impl Language {
    /// Each word's index and vector row, leaving out punctuation: what a sentence network reads.
    pub fn rows(&self, sentence: &Sentence) -> Vec<(usize, Option<u32>)> {
        let words = sentence.words.iter().enumerate().filter(|(_, word)| word.tag != Pos::Punct);
        words.map(|(index, word)| (index, self.vectors().row_of(word))).collect()
    }

    /// A network's response to each of [`Self::rows`], seen with the word on either side of it.
    pub fn responses(&self, network: &Network, rows: &[(usize, Option<u32>)]) -> Vec<Vec<f32>> {
        let padded = [None].into_iter().chain(rows.iter().map(|word| word.1)).chain([None]);
        let inputs: Vec<f32> =
            padded.flat_map(|row| self.vectors().sum(row.map(|row| (row, 1.0)))).collect();
        let width = self.vectors().dimensions();
        (0..rows.len()).map(|word| network.respond(&inputs[word * width..][..3 * width])).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pack::Pack;

    #[test]
    fn pools_the_strongest_response_of_each_unit() {
        let hidden = Layer { weights: vec![vec![1.0; 9], vec![-1.0; 9]], bias: vec![0.0, 1.0] };
        let output = Layer { weights: vec![vec![1.0, 100.0]], bias: vec![0.5] };
        let network = Pack::new(&NetworkWeights { hidden, output });
        let responses = [[1.0; 9], [2.0; 9]].map(|input| network.respond(&input));
        assert_eq!(network.decide(responses), [18.5]);
    }
}
