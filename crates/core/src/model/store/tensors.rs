//! Arrays into a safetensors file, and out of it.

use std::collections::HashMap;

use half::f16;
use half::slice::HalfFloatSliceExt;
use itertools::Itertools;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use sha2::{Digest, Sha256};
use sillage_learn::net::Matrix;

/// A number as a file holds it.
pub trait Element: Copy {
    const DTYPE: Dtype;
    fn to_bytes(values: &[Self]) -> Vec<u8>;
    fn from_bytes(bytes: &[u8]) -> Vec<Self>;
}

macro_rules! element {
    ($($number:ty => $dtype:ident),*) => {$(
        impl Element for $number {
            const DTYPE: Dtype = Dtype::$dtype;

            fn to_bytes(values: &[Self]) -> Vec<u8> {
                values.iter().flat_map(|value| value.to_le_bytes()).collect()
            }

            fn from_bytes(bytes: &[u8]) -> Vec<Self> {
                bytes.as_chunks().0.iter().map(|&bytes| Self::from_le_bytes(bytes)).collect()
            }
        }
    )*};
}

element!(u8 => U8, u16 => U16, u32 => U32, f16 => F16, f32 => F32);

/// Each tensor's name, type, shape and little-endian bytes.
#[derive(Default)]
pub struct Writer(Vec<(String, Dtype, Vec<usize>, Vec<u8>)>);

impl Writer {
    pub fn list<T: Element>(&mut self, name: &str, values: &[T]) {
        self.0.push((
            name.to_owned(),
            T::DTYPE,
            vec![values.len()],
            T::to_bytes(values),
        ));
    }

    /// In half precision wherever that loses nothing.
    pub fn matrix(&mut self, name: &str, matrix: &Matrix) {
        let singles: Vec<f32> = matrix.iter().copied().collect();
        let halves: Vec<f16> = singles.iter().copied().map(f16::from_f32).collect();
        let (dtype, bytes) = if halves
            .iter()
            .zip(&singles)
            .all(|(half, &single)| half.to_f32() == single)
        {
            (f16::DTYPE, f16::to_bytes(&halves))
        } else {
            (f32::DTYPE, f32::to_bytes(&singles))
        };
        self.0
            .push((name.to_owned(), dtype, matrix.shape().to_vec(), bytes));
    }

    pub fn checksum(&self) -> String {
        checksum(
            self.0
                .iter()
                .map(|(name, _, _, bytes)| (name.as_str(), bytes.as_slice())),
        )
    }

    pub fn finish(&self, metadata: HashMap<String, String>) -> Vec<u8> {
        let views = self.0.iter().map(|(name, dtype, shape, bytes)| {
            let view = TensorView::new(*dtype, shape.clone(), bytes);
            (name, view.expect("a tensor's bytes should fit its shape"))
        });
        safetensors::serialize(views, Some(metadata)).expect("sound tensors should serialize")
    }
}

/// Each method gives nothing for a tensor that is missing or of another type.
pub struct Reader<'a>(pub SafeTensors<'a>);

/// The SHA-256 of the tensors' bytes, in the order of their names.
fn checksum<'a>(tensors: impl Iterator<Item = (&'a str, &'a [u8])>) -> String {
    let sorted = tensors.sorted_by_key(|tensor| tensor.0);
    hex::encode(
        sorted
            .fold(Sha256::new(), |hash, tensor| hash.chain_update(tensor.1))
            .finalize(),
    )
}

impl Reader<'_> {
    pub fn checksum(&self) -> String {
        checksum(self.0.iter().map(|(name, view)| (name, view.data())))
    }
    pub fn list<T: Element>(&self, name: &str) -> Option<Vec<T>> {
        let view = self
            .0
            .tensor(name)
            .ok()
            .filter(|view| view.dtype() == T::DTYPE)?;
        Some(T::from_bytes(view.data()))
    }

    pub fn matrix(&self, name: &str) -> Option<Matrix> {
        let halves = || Some(self.list::<f16>(name)?.to_f32_vec());
        let shape: [usize; 2] = self.0.tensor(name).ok()?.shape().try_into().ok()?;
        Matrix::from_shape_vec(shape, self.list(name).or_else(halves)?).ok()
    }

    /// A matrix of finite numbers that must have this size.
    pub fn sized(&self, name: &str, size: (usize, usize)) -> Option<Matrix> {
        self.matrix(name)
            .filter(|matrix| matrix.dim() == size && matrix.iter().all(|x| x.is_finite()))
    }
}
