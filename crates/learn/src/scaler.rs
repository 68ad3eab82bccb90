//! Making features fit to learn from. It is fitted to the training cases alone.

use ndarray::{Array2, ArrayView2, Zip};
use rayon::prelude::*;

use crate::metrics::{mean, quantile};

/// A standardized value is held within this many standard deviations. Further out a linear model or
/// a net would extrapolate from next to nothing.
pub(crate) const REACH: f32 = 5.0;

/// A column for each feature. The rows are the median, the mean, and one over the standard deviation.
#[derive(Clone, Debug, PartialEq)]
pub struct Scaler(pub Array2<f32>);

impl Scaler {
    /// The features without gaps, and `standardized` or on their own scales.
    pub fn prepare(&self, features: ArrayView2<f32>, standardized: bool) -> Array2<f32> {
        if standardized {
            self.standardize(features)
        } else {
            self.fill(features)
        }
    }
    /// Measures `features`, in which NaN is a missing value.
    pub fn fit(features: ArrayView2<f32>) -> Self {
        let mut table = Array2::zeros((3, features.ncols()));
        let columns = table
            .columns_mut()
            .into_iter()
            .zip(features.columns())
            .collect::<Vec<_>>();
        columns.into_par_iter().for_each(|(mut figures, values)| {
            let known: Vec<f64> = values
                .iter()
                .filter(|value| !value.is_nan())
                .map(|&value| value.into())
                .collect();
            if known.is_empty() {
                return;
            }
            let centre = mean(&known);
            let squares: Vec<f64> = known.iter().map(|value| (value - centre).powi(2)).collect();
            let spread = mean(&squares).sqrt();
            let gain = if spread > 1e-6 * centre.abs().max(1e-12) {
                spread.recip()
            } else {
                0.0
            };
            figures.assign(&ndarray::aview1(&[
                quantile(known, 0.5) as f32,
                centre as f32,
                gain as f32,
            ]));
        });
        Self(table)
    }

    /// `features` with the median for each missing value, in row-major order.
    pub fn fill(&self, features: ArrayView2<f32>) -> Array2<f32> {
        let mut filled = features.as_standard_layout().into_owned();
        Zip::from(&mut filled)
            .and_broadcast(self.0.row(0))
            .for_each(|value, &median| {
                *value = if value.is_nan() { median } else { *value };
            });
        filled
    }

    /// The same, in standard deviations from the mean.
    pub fn standardize(&self, features: ArrayView2<f32>) -> Array2<f32> {
        let mut scaled = self.fill(features);
        let columns = Zip::from(&mut scaled)
            .and_broadcast(self.0.row(1))
            .and_broadcast(self.0.row(2));
        columns
            .for_each(|value, &mean, &gain| *value = ((*value - mean) * gain).clamp(-REACH, REACH));
        scaled
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn missing_constant_and_wild_values_come_out_finite() {
        let nan = f32::NAN;
        let scaler = Scaler::fit(array![[1.0, 7.0, nan], [3.0, 7.0, nan], [nan, 7.0, nan]].view());
        let rows = array![[nan, 9.0, 4.0], [1e30, nan, nan]];
        assert_eq!(
            scaler.fill(rows.view()),
            array![[2.0, 9.0, 4.0], [1e30, 7.0, 0.0]]
        );
        assert_eq!(
            scaler.standardize(rows.view()),
            array![[0.0, 0.0, 0.0], [REACH, 0.0, 0.0]]
        );
    }
}
