//! Tensors in safetensors files. Each is mapped on its own, so its pages are let go once packed.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use half::{bf16, f16};
use safetensors::tensor::{TensorInfo, TensorView};
use safetensors::{Dtype, SafeTensors, serialize_to_file};

use super::write_atomically;
use crate::cpu::{raw, strided, vectorised};
use crate::{Error, Result};

/// The name under which a tensor is looked up. Checkpoints of one architecture differ in whether
/// they name the base model, and older ones call a norm's weight and bias gamma and beta.
pub fn key(name: &str) -> String {
    let prefixes = ["bert.", "model.", "transformer."];
    let name = prefixes.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name);
    name.replace(".gamma", ".weight").replace(".beta", ".bias")
}

/// A tensor of floats, still in the type it was saved in.
#[derive(Clone)]
pub struct Stored {
    pub shape: Vec<usize>,
    dtype: Dtype,
    bytes: Arc<dyn AsRef<[u8]> + Send + Sync>,
}

struct FloatBytes(Vec<f32>);

impl AsRef<[u8]> for FloatBytes {
    fn as_ref(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0)
    }
}

fn is_float(dtype: Dtype) -> bool {
    matches!(dtype, Dtype::F32 | Dtype::BF16 | Dtype::F16)
}

impl Stored {
    pub fn new(shape: &[usize], values: Vec<f32>) -> Self {
        Self { shape: shape.to_vec(), dtype: Dtype::F32, bytes: Arc::new(FloatBytes(values)) }
    }

    /// A copy of `view`, if it holds floats.
    pub fn copy_of(view: &TensorView) -> Option<Self> {
        let (shape, dtype) = (view.shape().to_vec(), view.dtype());
        is_float(dtype).then(|| Self { shape, dtype, bytes: Arc::new(view.data().to_vec()) })
    }

    /// Fills `out` with the values from number `start` on.
    pub fn read(&self, start: usize, out: &mut [f32]) {
        let bytes = &(*self.bytes).as_ref()[start * self.dtype.bitsize() / 8..];
        let (fours, twos) = (bytes.as_chunks::<4>().0, bytes.as_chunks::<2>().0);
        vectorised!(_ => match self.dtype {
            Dtype::BF16 => for (out, &bytes) in out.iter_mut().zip(twos) {
                *out = f32::from_bits(u32::from(u16::from_le_bytes(bytes)) << 16);
            },
            Dtype::F16 => for (out, &bytes) in out.iter_mut().zip(twos) {
                *out = f16::from_le_bytes(bytes).to_f32();
            },
            _ => for (out, &bytes) in out.iter_mut().zip(fours) {
                *out = f32::from_le_bytes(bytes);
            },
        });
    }

    pub fn to_vec(&self) -> Vec<f32> {
        let mut values = vec![0.0; self.shape.iter().product()];
        self.read(0, &mut values);
        values
    }

    /// The transpose of a matrix.
    pub fn transposed(&self) -> Self {
        let (rows, width) = (self.shape[0], self.shape[1]);
        Self::new(&[width, rows], strided::transpose(&self.to_vec(), width))
    }

    pub fn to_bf16(&self) -> Self {
        let bytes = self.to_vec().into_iter().flat_map(|value| bf16::from_f32(value).to_le_bytes());
        let bytes = Arc::new(bytes.collect::<Vec<_>>());
        Self { shape: self.shape.clone(), dtype: Dtype::BF16, bytes }
    }

    /// Writes a safetensors file, with `note` as the only entry of its metadata.
    pub fn save(tensors: &BTreeMap<String, Self>, note: (&str, &str), path: &Path) -> Result<()> {
        let metadata = HashMap::from([(note.0.to_owned(), note.1.to_owned())]);
        write_atomically(path, |draft| {
            // safetensors goes through a private temporary file, whose permissions would stick.
            let usual = File::create(draft)?.metadata()?.permissions();
            serialize_to_file(tensors, Some(metadata), draft).map_err(io::Error::other)?;
            fs::set_permissions(draft, usual)
        })
    }
}

impl safetensors::View for &Stored {
    fn dtype(&self) -> Dtype {
        self.dtype
    }

    fn shape(&self) -> &[usize] {
        &self.shape
    }

    fn data(&self) -> Cow<'_, [u8]> {
        Cow::Borrowed((*self.bytes).as_ref())
    }

    fn data_len(&self) -> usize {
        self.data().len()
    }
}

/// The floating-point tensors of one or more files, by [`key`].
pub struct Tensors {
    entries: BTreeMap<String, Entry>,
    /// The files' metadata.
    pub notes: HashMap<String, String>,
}

struct Entry {
    name: String,
    info: TensorInfo,
    /// The file, and where in it the tensors start.
    file: Arc<(PathBuf, File, usize)>,
}

impl Tensors {
    pub fn open(paths: &[PathBuf]) -> Result<Self> {
        let (mut entries, mut notes) = (BTreeMap::new(), HashMap::new());
        for path in paths {
            let file = File::open(path).map_err(Error::io(path))?;
            let whole = file.metadata().and_then(|about| raw::map(&file, 0..about.len() as usize));
            let (header, metadata) = SafeTensors::read_metadata(&whole.map_err(Error::io(path))?)
                .map_err(Error::damaged(path))?;
            let file = Arc::new((path.clone(), file, size_of::<u64>() + header));
            for (name, info) in
                metadata.tensors().into_iter().filter(|(_, info)| is_float(info.dtype))
            {
                entries.insert(
                    key(&name),
                    Entry { name, info: info.clone(), file: Arc::clone(&file) },
                );
            }
            notes.extend(metadata.metadata().clone().unwrap_or_default());
        }
        Ok(Self { entries, notes })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.values().map(|entry| &*entry.name)
    }

    pub fn shape(&self, name: &str) -> Option<&[usize]> {
        self.entries.get(&key(name)).map(|entry| &entry.info.shape[..])
    }

    pub fn get(&self, name: &str) -> Result<Stored> {
        let missing = || Error::Invalid(format!("no such tensor: {name}"));
        let Entry { info, file, .. } = self.entries.get(&key(name)).ok_or_else(missing)?;
        let ((path, file, base), (start, end)) = (&**file, info.data_offsets);
        let bytes = raw::map(file, base + start..base + end).map_err(Error::io(path))?;
        Ok(Stored { shape: info.shape.clone(), dtype: info.dtype, bytes: Arc::new(bytes) })
    }
}
