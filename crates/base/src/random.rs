//! Seeded randomness that does not depend on the number of threads.

use rand::{Rng as _, SeedableRng};

/// The seed used when the user gives none.
pub const DEFAULT_SEED: u64 = 0;

/// A generator whose output is the same on every platform.
pub type Rng = rand::rngs::Xoshiro256PlusPlus;

/// The generator for piece `index` of the work that has `seed`.
///
/// Each piece has its own, so it does not matter which thread takes it.
pub fn stream(seed: u64, index: u64) -> Rng {
    Rng::seed_from_u64(Rng::seed_from_u64(seed).next_u64() ^ index)
}

/// A number that looks random but depends on `text` alone.
pub fn scatter(text: &str) -> u64 {
    text.bytes()
        .fold(0, |state, byte| stream(state, byte.into()).next_u64())
}

/// Spreads every bit of `value` over the result. Model files hold signatures that are made with it.
pub fn mix(value: u64) -> u64 {
    let value = (value ^ value >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    value ^ value >> 29
}

/// `count` of the numbers below `length`, drawn at random, and none twice.
pub fn sample(length: usize, count: usize, seed: u64) -> Vec<usize> {
    rand::seq::index::sample(&mut stream(seed, 0), length, count.min(length)).into_vec()
}
