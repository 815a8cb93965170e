//! Turns a checkpoint's tensors into layers: packed for inference, or with parameters to train.

use std::collections::BTreeMap;
use std::sync::Mutex;

use candle_core::{Tensor, Var};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::{Parameter, Table};
use crate::Result;
use crate::checkpoint::{Adapter, Checkpoint, Stored};
use crate::cpu::matmul::{Format, Source};
use crate::ops::{Backend, Linear, Lora, Norm, NormKind, Value};
use crate::train::Method;

/// A linear module's name and its number of outputs.
pub type Module = (String, usize);

pub struct Loader<'a> {
    pub checkpoint: &'a Checkpoint,
    pub backend: Backend,
    pub method: Option<Method>,
    seed: u64,
    parameters: Mutex<BTreeMap<String, Parameter>>,
}

impl<'a> Loader<'a> {
    /// For inference, in the `usual` format unless the checkpoint asks for another.
    pub fn new(checkpoint: &'a Checkpoint, usual: Format) -> Result<Self> {
        let backend = checkpoint.compute.backend(usual)?;
        Ok(Self { checkpoint, backend, method: None, seed: 0, parameters: Mutex::default() })
    }

    pub fn training(self, method: Method, seed: u64) -> Self {
        Self { method: Some(method), seed, ..self }
    }

    /// Everything there is to train, in the order of their names.
    pub fn into_parameters(self) -> Vec<Parameter> {
        self.parameters.into_inner().expect("no loading thread panicked").into_values().collect()
    }

    fn trains_all(&self) -> bool {
        matches!(self.method, Some(Method::Full { .. }))
    }

    /// Stacks `pieces` into one tensor. If it is `trained`, the same names give the same parameter.
    fn stack(
        &self,
        pieces: Vec<(String, Stored)>,
        trained: bool,
        transposed: bool,
    ) -> Result<Value> {
        let mut shape = pieces[0].1.shape.clone();
        shape[0] = pieces.iter().map(|(_, piece)| piece.shape[0]).sum();
        let values = pieces.iter().map(|(_, piece)| piece.to_vec()).collect::<Vec<_>>().concat();
        let tensor = Tensor::from_vec(values, shape, self.backend.device())?;
        if !trained {
            return Ok(tensor.into());
        }
        let pieces = pieces.into_iter().map(|(name, piece)| (name, piece.shape[0])).collect();
        let parameter = Parameter { var: Var::from_tensor(&tensor)?, pieces, transposed };
        let mut parameters = self.parameters.lock().expect("no loading thread panicked");
        let parameter = parameters.entry(parameter.name().to_owned()).or_insert(parameter);
        Ok(parameter.var.as_tensor().clone().into())
    }

    /// The vectors `{module}.{field}` end to end, if the first exists.
    fn vectors(&self, modules: &[Module], field: &str) -> Result<Option<Value>> {
        if self.checkpoint.shape(&format!("{}.{field}", modules[0].0)).is_none() {
            return Ok(None);
        }
        let pieces = modules.iter().map(|(module, len)| {
            let name = format!("{module}.{field}");
            self.checkpoint.tensor(&name, &[*len]).map(|vector| (name, vector))
        });
        self.stack(pieces.collect::<Result<_>>()?, self.trains_all(), false).map(Some)
    }

    pub fn norm(&self, module: &str, kind: NormKind, width: usize) -> Result<Norm> {
        let modules = [(module.to_owned(), width)];
        let missing = || self.checkpoint.unsuitable(format!("it has no {module}.weight"));
        let gain = self.vectors(&modules, "weight")?.ok_or_else(missing)?;
        Ok(Norm { kind, gain, bias: self.vectors(&modules, "bias")? })
    }

    /// The table of `module`, or else that of the first of `shared` that exists.
    pub fn table(&self, module: &str, shared: &[&str], width: usize) -> Result<Table> {
        let own = format!("{module}.weight");
        let mut names =
            [own.clone()].into_iter().chain(shared.iter().map(|m| format!("{m}.weight")));
        let name = names.find(|name| self.checkpoint.shape(name).is_some()).unwrap_or(own.clone());
        let rows = self.checkpoint.shape(&name).and_then(|shape| shape.first().copied());
        let table = self.checkpoint.tensor(&name, &[rows.unwrap_or(0), width])?;
        match self.method {
            Some(Method::Full { untie_embeddings }) => {
                let name = if untie_embeddings { own } else { name };
                self.stack(vec![(name, table)], true, false)
                    .map(|table| Table::Trained(table, self.backend.clone()))
            }
            _ => Ok(Table::Frozen(table, self.backend.clone())),
        }
    }

    /// An output layer that shares its weight with an embedding table.
    pub fn tied(&self, table: &Table, exact: bool) -> Result<Linear> {
        let backend = match self.backend {
            Backend::Fused(_) if exact => &Backend::Fused(Format::Float),
            ref usual => usual,
        };
        match table {
            Table::Frozen(table, _) => self.frozen(backend, &[table]),
            Table::Trained(table, _) => Ok(Linear::trained(backend, table.clone())?),
        }
    }

    fn frozen(&self, backend: &Backend, weights: &[&Stored]) -> Result<Linear> {
        let width = weights[0].shape[1];
        let rows: Vec<(&Stored, usize)> = weights
            .iter()
            .flat_map(|&weight| (0..weight.shape[0]).map(move |row| (weight, row)))
            .collect();
        let read = |index: usize, start, out: &mut [f32]| {
            rows[index].0.read(rows[index].1 * width + start, out)
        };
        let source = Source { rows: rows.len(), width, read: Box::new(read) };
        Ok(Linear::frozen(backend, &source, self.method.is_some())?)
    }

    /// `modules` of a block, stacked into one layer. These are the layers that LoRA adapts.
    pub fn projection(&self, modules: &[Module], inputs: usize) -> Result<Linear> {
        let transposed = self.checkpoint.architecture.transposes_weights();
        let Some(Method::Lora { rank, alpha }) = self.method else {
            return self.linear(modules, inputs, transposed, self.checkpoint.adapter.as_ref());
        };
        let (mut downs, mut ups, mut parts, mut start) = (Vec::new(), Vec::new(), Vec::new(), 0);
        // As in PEFT, the update starts at zero: `down` is random and `up` is empty.
        let bound = (inputs as f32).sqrt().recip();
        for (module, outputs) in modules {
            let [down, up] = Adapter::names(module);
            downs.push(self.stored_or_random(down, &[rank, inputs], bound)?);
            ups.push(self.stored_or_random(up, &[*outputs, rank], 0.0)?);
            parts.push(start..start + outputs);
            start += outputs;
        }
        let (down, up) = (self.stack(downs, true, false)?, self.stack(ups, true, false)?);
        let lora = Lora { down, up, parts: parts.into(), scale: alpha / rank as f32 };
        Ok(self.linear(modules, inputs, transposed, None)?.with_lora(lora))
    }

    /// A layer outside the blocks.
    pub fn dense(&self, module: &str, inputs: usize, outputs: usize) -> Result<Linear> {
        let modules = [(module.to_owned(), outputs)];
        self.linear(&modules, inputs, false, self.checkpoint.adapter.as_ref())
    }

    /// A layer that every method trains in full, and that is new if the model has none that fits.
    pub fn new_dense(&self, module: &str, inputs: usize, outputs: usize) -> Result<Linear> {
        let weight = self.stored_or_random(format!("{module}.weight"), &[outputs, inputs], 0.02)?;
        let bias = self.stored_or_random(format!("{module}.bias"), &[outputs], 0.0)?;
        let layer = Linear::trained(&self.backend, self.stack(vec![weight], true, false)?)?;
        Ok(layer.with_bias(Some(self.stack(vec![bias], true, false)?)))
    }

    fn linear(
        &self,
        modules: &[Module],
        inputs: usize,
        transposed: bool,
        adapter: Option<&Adapter>,
    ) -> Result<Linear> {
        let weights = modules.iter().map(|(module, outputs)| {
            let name = format!("{module}.weight");
            let weight = if transposed {
                self.checkpoint.tensor(&name, &[inputs, *outputs])?.transposed()
            } else {
                self.checkpoint.tensor(&name, &[*outputs, inputs])?
            };
            Ok((name, adapter.iter().fold(weight, |weight, adapter| adapter.merge(module, weight))))
        });
        let weights: Vec<_> = weights.collect::<Result<_>>()?;
        let layer = if self.trains_all() {
            Linear::trained(&self.backend, self.stack(weights, true, transposed)?)?
        } else {
            let weights: Vec<_> = weights.iter().map(|(_, weight)| weight).collect();
            self.frozen(&self.backend, &weights)?
        };
        Ok(layer.with_bias(self.vectors(modules, "bias")?))
    }

    /// Random values depend on the name, not on the order in which threads load the layers.
    fn stored_or_random(
        &self,
        name: String,
        shape: &[usize],
        bound: f32,
    ) -> Result<(String, Stored)> {
        if self.checkpoint.shape(&name) == Some(shape) {
            return self.checkpoint.tensor(&name, shape).map(|tensor| (name, tensor));
        }
        let mut rng = ChaCha8Rng::from_seed(crate::train::fingerprint(&(self.seed, &name)));
        let values = (0..shape.iter().product()).map(|_| bound * rng.random_range(-1.0..1.0));
        Ok((name, Stored::new(shape, values.collect())))
    }
}
