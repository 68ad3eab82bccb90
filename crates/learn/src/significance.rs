//! P-values, and their correction for several tests.

use itertools::Itertools;
use statrs::distribution::{ContinuousCDF, StudentsT};

/// The two-sided p-value of `t`.
pub fn p_value(t: f64, degrees_of_freedom: f64) -> f64 {
    StudentsT::new(0.0, 1.0, degrees_of_freedom).map_or(1.0, |student| 2.0 * student.sf(t.abs()))
}

/// The gap between two `shares` over its standard error, for separate samples of these `sizes`.
pub fn proportions_z(shares: [f64; 2], sizes: [usize; 2]) -> f64 {
    let [m, n] = sizes.map(|size| size.max(1) as f64);
    let pooled = (shares[0] * m + shares[1] * n) / (m + n);
    let error = (pooled * (1.0 - pooled) * (m.recip() + n.recip())).sqrt();
    (shares[0] - shares[1]).abs() / error.max(f64::EPSILON)
}

/// Which of several tests stay significant at `level` after Holm's correction.
pub fn holm(p_values: &[f64], level: f64) -> Vec<bool> {
    let order = (0..p_values.len()).sorted_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let mut significant = vec![false; p_values.len()];
    for (rank, test) in order.enumerate() {
        if p_values[test] * (p_values.len() - rank) as f64 > level {
            break;
        }
        significant[test] = true;
    }
    significant
}

/// Which of several tests stay significant at `level`, when the earlier ones were expected to be
/// the stronger. They get more of the level, and each success passes its part on (Wiens 2003).
pub fn fallback(p_values: &[f64], level: f64) -> Vec<bool> {
    let mut passed_on = 0.0;
    let test = |(place, &p_value): (u32, &f64)| {
        let allowed = passed_on + level / f64::from(place * (place + 1));
        passed_on = if p_value <= allowed { allowed } else { 0.0 };
        p_value <= allowed
    };
    (1..).zip(p_values).map(test).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_success_passes_its_part_of_the_level_on_and_a_failure_does_not() {
        // The parts of 0.06 are 0.03, 0.01 and 0.005.
        assert_eq!(fallback(&[0.029, 0.039, 0.044], 0.06), [true, true, true]);
        assert_eq!(fallback(&[0.031, 0.009, 0.014], 0.06), [false, true, true]);
        assert_eq!(fallback(&[0.029, 0.041, 0.006], 0.06), [true, false, false]);
    }
}
