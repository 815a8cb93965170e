//! A whole training run: batches, validation, checkpoints and resuming.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::ops::ControlFlow;
use std::path::Path;

use candle_core::Tensor;
use serde::{Deserialize, Serialize};

use super::batches::batches;
use super::{Example, Trainer, fingerprint};
use crate::checkpoint::{Adapter, Stored, Tensors, WEIGHTS};
use crate::ops::values;
use crate::{Error, Result};

/// Weights, moments and history in one file, so that a crash cannot leave them out of step.
const STATE: &str = "training-state.safetensors";
const STATE_NOTE: &str = "quipdesk";
const STATE_VERSION: u32 = 1;
const LOCK: &str = "training.lock";
const STATE_FIELDS: [&str; 3] = ["value", "mean", "square"];

/// What to train on, for how long, and where to keep the result.
#[derive(Clone, Copy, Debug)]
pub struct Run<'a> {
    /// What is learnt.
    pub examples: &'a [Example],
    /// What is only measured. May be empty.
    pub validation: &'a [Example],
    /// The updates to have made in the end. A finished run goes on if this is raised.
    pub steps: usize,
    /// The steps between validations and checkpoints. The last step always gets both.
    pub checkpoint_every: usize,
    /// Gets the checkpoints and the trained model.
    pub folder: &'a Path,
}

/// The losses at one step.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// The batch's mean loss before the update.
    pub loss: f32,
    /// The mean loss on the validation examples after it, if that was measured.
    pub validation_loss: Option<f32>,
}

/// Where a run stands after a step.
#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    /// A record for every step so far, including those before the run was resumed.
    pub history: &'a [Record],
    /// The step that the run was resumed after, or zero.
    pub resumed_after: usize,
    /// The tokens in this step's batch.
    pub tokens: usize,
}

#[derive(Serialize, Deserialize)]
struct State {
    version: u32,
    /// Of the base model's name, the settings and the examples.
    fingerprint: [u8; 32],
    history: Vec<Record>,
}

impl Trainer<'_> {
    /// Trains until `run.steps`, going on from the checkpoint in `run.folder` if there is one, and
    /// saves the model there. If `report` breaks, the run is saved and ends early.
    pub fn fit(
        &mut self,
        run: Run,
        mut report: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Vec<Record>> {
        Error::require(!run.examples.is_empty(), "there are no examples")?;
        Error::require(
            run.checkpoint_every > 0,
            "the steps between checkpoints must be above zero",
        )?;
        self.check_destination(run.folder)?;
        let _lock = lock(run.folder)?;
        let path = run.folder.join(STATE);
        let fingerprint = fingerprint(&(self.checkpoint.name(), &self.settings, run.examples));
        let mut state = State { version: STATE_VERSION, fingerprint, history: Vec::new() };
        if path.exists() {
            state.history = self.restore(&path, fingerprint)?;
        } else if Adapter::is_in(run.folder) || run.folder.join(WEIGHTS).exists() {
            let folder = run.folder.display();
            return Err(Error::Invalid(format!(
                "the folder already holds a finished model: {folder}"
            )));
        }
        let resumed_after = state.history.len();
        Error::require(self.optimizer.steps == resumed_after, "a new run needs a new trainer")?;

        let batches = batches(run.examples, self.settings.batch, self.settings.seed);
        for (step, batch) in (1..=run.steps).zip(batches).skip(resumed_after) {
            let loss = self.step(&batch)?;
            let is_due = step.is_multiple_of(run.checkpoint_every) || step == run.steps;
            let validation_loss =
                (is_due && !run.validation.is_empty()).then(|| self.loss(run.validation));
            state.history.push(Record { loss, validation_loss: validation_loss.transpose()? });
            let tokens = batch.iter().map(|example| example.tokens()).sum();
            let flow = report(Progress { history: &state.history, resumed_after, tokens });
            if is_due || flow.is_break() {
                self.store(&path, &state)?;
            }
            if flow.is_break() {
                break;
            }
        }
        self.save(run.folder)?;
        Ok(state.history)
    }

    fn store(&self, path: &Path, state: &State) -> Result<()> {
        let mut tensors = BTreeMap::new();
        for (parameter, [mean, square]) in self.parameters.iter().zip(&self.optimizer.moments) {
            let all = [values(&parameter.var)?, mean.clone(), square.clone()];
            for (field, values) in STATE_FIELDS.iter().zip(all) {
                tensors.insert(
                    format!("{field}.{}", parameter.name()),
                    Stored::new(parameter.var.dims(), values),
                );
            }
        }
        let note = serde_json::to_string(state).map_err(Error::damaged(path))?;
        Stored::save(&tensors, (STATE_NOTE, &note), path)
    }

    fn restore(&mut self, path: &Path, fingerprint: [u8; 32]) -> Result<Vec<Record>> {
        let refuse = |cause: &str| Error::Resume { path: path.to_owned(), cause: cause.to_owned() };
        let tensors = Tensors::open(&[path.to_owned()])?;
        let note =
            tensors.notes.get(STATE_NOTE).ok_or_else(|| refuse("it is not a training state"))?;
        let note: serde_json::Value = serde_json::from_str(note).map_err(Error::damaged(path))?;
        if note["version"] != STATE_VERSION {
            return Err(refuse("another version of this program wrote it"));
        }
        let state = State::deserialize(note).map_err(Error::damaged(path))?;
        if state.fingerprint != fingerprint {
            return Err(refuse(
                "it was trained with another model, other settings or other examples",
            ));
        }
        for (parameter, moments) in self.parameters.iter().zip(&mut self.optimizer.moments) {
            let (name, var) = (parameter.name(), &parameter.var);
            let [value, mean, square] =
                STATE_FIELDS.map(|field| match tensors.get(&format!("{field}.{name}")) {
                    Ok(tensor) if tensor.shape == var.dims() => Ok(tensor.to_vec()),
                    _ => Err(refuse(&format!("it does not fit the model at {name}"))),
                });
            var.set(&Tensor::from_vec(value?, var.shape(), var.device())?)?;
            *moments = [mean?, square?];
        }
        self.optimizer.steps = state.history.len();
        Ok(state.history)
    }
}

/// Keeps a second run out of `folder` until the returned file is closed.
fn lock(folder: &Path) -> Result<File> {
    let path = folder.join(LOCK);
    let file =
        fs::create_dir_all(folder).and_then(|()| File::create(&path)).map_err(Error::io(&path))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(fs::TryLockError::Error(cause)) => Err(Error::io(&path)(cause)),
        Err(fs::TryLockError::WouldBlock) => {
            Err(Error::Invalid(format!("another run is training in {}", folder.display())))
        }
    }
}
