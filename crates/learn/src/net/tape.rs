//! Reverse-mode differentiation of the few operations that the nets use.
//!
//! Each operation computes its value and records, beside it, how to pass a gradient back.

use std::ops::Range;

use ndarray::{Array1, ArrayView2, Axis, CowArray, Ix2, Zip, s};

use super::Matrix;
use super::batch::Routes;
use super::rows::{Link, column_dot, gate, pool, product, relu, row, row_mut};

/// Keeps batch normalization finite for a column that does not vary.
pub(super) const NORM_EPSILON: f32 = 1e-5;

/// The slope of a leaky ReLU below 0.
const LEAK: f32 = 0.01;

/// A matrix on a [`Tape`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Var(usize);

/// Takes the gradient of an operation's result and adds to those of its arguments.
type Backward<'a> = Box<dyn FnOnce(Matrix, &Values<'a>, &mut Gradients) + 'a>;

#[derive(Default)]
pub(super) struct Values<'a>(Vec<CowArray<'a, f32, Ix2>>);

impl Values<'_> {
    fn get(&self, var: Var) -> ArrayView2<'_, f32> {
        self.0[var.0].view()
    }
}

/// The gradients of the loss with respect to a tape's inputs.
pub(super) struct Gradients(Vec<Option<Matrix>>);

impl Gradients {
    fn add(&mut self, var: Var, gradient: Matrix) {
        match &mut self.0[var.0] {
            Some(sum) => *sum += &gradient,
            empty => *empty = Some(gradient),
        }
    }

    /// Nothing, if the loss does not depend on `var`.
    pub fn take(&mut self, var: Var) -> Option<Matrix> {
        self.0[var.0].take()
    }
}

/// Each column's mean and variance over a batch.
pub(super) struct Moments {
    pub mean: Array1<f32>,
    pub variance: Array1<f32>,
}

#[derive(Default)]
pub(super) struct Tape<'a> {
    values: Values<'a>,
    steps: Vec<Option<Backward<'a>>>,
}

impl<'a> Tape<'a> {
    pub fn value(&self, var: Var) -> ArrayView2<'_, f32> {
        self.values.get(var)
    }

    pub fn input(&mut self, value: &'a Matrix) -> Var {
        self.values.0.push(value.view().into());
        self.steps.push(None);
        Var(self.steps.len() - 1)
    }

    pub fn constant(&mut self, value: Matrix) -> Var {
        self.record(value, |_, _, _| {})
    }

    fn record(
        &mut self,
        value: Matrix,
        backward: impl FnOnce(Matrix, &Values<'a>, &mut Gradients) + 'a,
    ) -> Var {
        self.values.0.push(value.into());
        self.steps.push(Some(Box::new(backward)));
        Var(self.steps.len() - 1)
    }

    /// The gradients of a loss whose gradient with respect to `output` is `seed`.
    pub fn backward(self, output: Var, seed: Matrix) -> Gradients {
        let mut gradients = Gradients(vec![None; self.steps.len()]);
        gradients.add(output, seed);
        for (index, step) in self.steps.into_iter().enumerate().rev() {
            if let Some(backward) = step
                && let Some(gradient) = gradients.take(Var(index))
            {
                backward(gradient, &self.values, &mut gradients);
            }
        }
        gradients
    }

    pub fn matmul(&mut self, a: Var, b: Var) -> Var {
        let product = product(self.value(a), self.value(b));
        self.record(product, move |gradient, values, gradients| {
            gradients.add(a, self::product(gradient.view(), values.get(b).t()));
            gradients.add(b, self::product(values.get(a).t(), gradient.view()));
        })
    }

    /// A product with a constant on the left.
    pub fn embed(&mut self, features: Matrix, weights: Var) -> Var {
        let product = product(features.view(), self.value(weights));
        self.record(product, move |gradient, _, gradients| {
            gradients.add(weights, self::product(features.t(), gradient.view()));
        })
    }

    pub fn add(&mut self, a: Var, b: Var) -> Var {
        self.record(
            &self.value(a) + &self.value(b),
            move |gradient, _, gradients| {
                gradients.add(a, gradient.clone());
                gradients.add(b, gradient);
            },
        )
    }

    /// Adds a matrix of one row to every row.
    pub fn add_row(&mut self, a: Var, row: Var) -> Var {
        self.record(
            &self.value(a) + &self.value(row),
            move |gradient, _, gradients| {
                gradients.add(row, gradient.sum_axis(Axis(0)).insert_axis(Axis(0)));
                gradients.add(a, gradient);
            },
        )
    }

    /// Two matrices side by side.
    pub fn join(&mut self, a: Var, b: Var) -> Var {
        let (left, right) = (self.value(a), self.value(b));
        let width = left.ncols();
        let mut value = Matrix::zeros((left.nrows(), width + right.ncols()));
        value.slice_mut(s![.., ..width]).assign(&left);
        value.slice_mut(s![.., width..]).assign(&right);
        self.record(value, move |gradient, _, gradients| {
            gradients.add(
                a,
                gradient
                    .slice(s![.., ..width])
                    .as_standard_layout()
                    .into_owned(),
            );
            gradients.add(
                b,
                gradient
                    .slice(s![.., width..])
                    .as_standard_layout()
                    .into_owned(),
            );
        })
    }

    pub fn route(&mut self, a: Var, routes: &'a Routes) -> Var {
        fn carry(
            x: ArrayView2<f32>,
            rows: usize,
            pairs: impl Iterator<Item = (usize, usize)>,
        ) -> Matrix {
            let mut sums = Matrix::zeros((rows, x.ncols()));
            for (from, to) in pairs {
                row_mut(&mut sums, to)
                    .iter_mut()
                    .zip(row(x, from))
                    .for_each(|(sum, x)| *sum += x);
            }
            sums
        }
        let value = carry(self.value(a), routes.rows, routes.pairs.iter().copied());
        self.record(value, move |gradient, values, gradients| {
            let back = routes.pairs.iter().map(|&(from, to)| (to, from));
            gradients.add(a, carry(gradient.view(), values.get(a).nrows(), back));
        })
    }

    /// Multiplies each element by a constant.
    pub fn mask(&mut self, a: Var, mask: Matrix) -> Var {
        self.record(&self.value(a) * &mask, move |gradient, _, gradients| {
            gradients.add(a, gradient * mask);
        })
    }

    pub fn relu(&mut self, a: Var) -> Var {
        self.record(
            self.value(a).mapv(relu),
            move |mut gradient, values, gradients| {
                gradient.zip_mut_with(&values.get(a), |gradient, &x| {
                    *gradient = gate(x, *gradient)
                });
                gradients.add(a, gradient);
            },
        )
    }

    pub fn leaky_relu(&mut self, a: Var) -> Var {
        let slope = |x: f32| if x > 0.0 { 1.0 } else { LEAK };
        self.record(
            self.value(a).mapv(|x| slope(x) * x),
            move |mut gradient, values, gradients| {
                gradient.zip_mut_with(&values.get(a), |gradient, &x| *gradient *= slope(x));
                gradients.add(a, gradient);
            },
        )
    }

    /// Gives each row the mean 0 and the standard deviation 1.
    pub fn layer_norm(&mut self, a: Var) -> Var {
        let (mut standard, width) = (self.value(a).to_owned(), self.value(a).ncols() as f32);
        let mut gains = Vec::with_capacity(standard.nrows());
        for mut row in standard.rows_mut() {
            row -= row.sum() / width;
            let gain = (row.dot(&row) / width + NORM_EPSILON).sqrt().recip();
            row *= gain;
            gains.push(gain);
        }
        let result = Var(self.steps.len());
        self.record(standard, move |mut gradient, values, gradients| {
            let standard = values.get(result);
            for (mut row, standard, gain) in
                itertools::izip!(gradient.rows_mut(), standard.rows(), gains)
            {
                let (level, slope) = (row.sum() / width, row.dot(&standard) / width);
                row.zip_mut_with(&standard, |g, &x| *g = gain * (*g - level - x * slope));
            }
            gradients.add(a, gradient);
        })
    }

    /// Gives each column the mean `shift` and the standard deviation `scale` over the rows.
    pub fn batch_norm(&mut self, a: Var, scale: Var, shift: Var) -> (Var, Moments) {
        let rows = self.value(a).nrows() as f32;
        let mean = self.value(a).sum_axis(Axis(0)) / rows;
        let mut standard = &self.value(a) - &mean;
        let variance = column_dot(standard.view(), standard.view()) / rows;
        let spread = variance.mapv(|variance| (variance + NORM_EPSILON).sqrt().recip());
        standard *= &spread;
        let value = &standard * &self.value(scale) + self.value(shift);
        let var = self.record(value, move |mut gradient, values, gradients| {
            let by_shift = gradient.sum_axis(Axis(0));
            let by_scale = column_dot(gradient.view(), standard.view());
            let gain = spread * values.get(scale).row(0);
            let (level, slope) = (&by_shift / rows, &by_scale / rows);
            for (row, standard) in gradient.rows_mut().into_iter().zip(standard.rows()) {
                Zip::from(row)
                    .and(standard)
                    .and(&gain)
                    .and(&level)
                    .and(&slope)
                    .for_each(|g, &x, &gain, &level, &slope| *g = gain * (*g - level - x * slope));
            }
            gradients.add(a, gradient);
            gradients.add(scale, by_scale.insert_axis(Axis(0)));
            gradients.add(shift, by_shift.insert_axis(Axis(0)));
        });
        (var, Moments { mean, variance })
    }

    /// Scales and shifts each column by constants.
    pub fn affine(&mut self, a: Var, scale: Array1<f32>, shift: &Array1<f32>) -> Var {
        self.record(
            &self.value(a) * &scale + shift,
            move |gradient, _, gradients| {
                gradients.add(a, gradient * scale);
            },
        )
    }

    /// Each node's row, and beside it the sum over its links of `relu(neighbor + kind)`.
    pub fn gather(&mut self, nodes: Var, kinds: Var, links: &'a [Link]) -> Var {
        let messages = move || {
            let both_ways = |&Link { ends: (a, b), kind }: &Link| [(a, b, kind), (b, a, kind)];
            links.iter().flat_map(both_ways)
        };
        let (x, e) = (self.value(nodes), self.value(kinds));
        let width = x.ncols();
        let mut value = Matrix::zeros((x.nrows(), 2 * width));
        value.slice_mut(s![.., ..width]).assign(&x);
        for (from, to, kind) in messages() {
            let sums = &mut row_mut(&mut value, to)[width..];
            for ((sum, x), e) in sums.iter_mut().zip(row(x, from)).zip(row(e, kind)) {
                *sum += relu(x + e);
            }
        }
        self.record(value, move |gradient, values, gradients| {
            let (x, e) = (values.get(nodes), values.get(kinds));
            let mut by_nodes = gradient.slice(s![.., ..width]).to_owned();
            let mut by_kinds = Matrix::zeros(e.raw_dim());
            for (from, to, kind) in messages() {
                let incoming = &row(gradient.view(), to)[width..];
                let (by_x, by_e) = (row_mut(&mut by_nodes, from), row_mut(&mut by_kinds, kind));
                for (by_x, by_e, x, e, &incoming) in
                    itertools::izip!(by_x, by_e, row(x, from), row(e, kind), incoming)
                {
                    let passed = gate(x + e, incoming);
                    *by_x += passed;
                    *by_e += passed;
                }
            }
            gradients.add(nodes, by_nodes);
            gradients.add(kinds, by_kinds);
        })
    }

    /// One row for each range of rows: their sum, and beside it their maximum.
    pub fn pool(&mut self, a: Var, ranges: &'a [Range<usize>]) -> Var {
        let (value, width) = (
            pool(self.value(a), ranges, |node| node),
            self.value(a).ncols(),
        );
        let pooled = Var(self.steps.len());
        self.record(value, move |mut gradient, values, gradients| {
            let x = values.get(a);
            let mut by_x = Matrix::zeros(x.raw_dim());
            for (graph, range) in ranges.iter().enumerate() {
                let (by_sums, by_maxima) = row_mut(&mut gradient, graph).split_at_mut(width);
                let maxima = &row(values.get(pooled), graph)[width..];
                for node in range.clone() {
                    let by_x = row_mut(&mut by_x, node);
                    for (by_x, x, max, by_sum, by_max) in
                        itertools::izip!(by_x, row(x, node), maxima, &*by_sums, &mut *by_maxima)
                    {
                        // Symmetric nodes tie for the maximum. Only the first takes its gradient.
                        let taken = if x == max { *by_max } else { 0.0 };
                        *by_max -= taken;
                        *by_x = by_sum + taken;
                    }
                }
            }
            gradients.add(a, by_x);
        })
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use sillage_base::random::stream;

    /// Compares each input's gradient with central differences of a random weighted sum.
    fn check(shapes: &[(usize, usize)], build: impl for<'a> Fn(&mut Tape<'a>, &[Var]) -> Var) {
        const STEP: f32 = 2e-3;
        let mut rng = stream(7, 0);
        let mut random =
            |shape| Matrix::from_shape_simple_fn(shape, || rng.random_range(-1.0..1.0));
        let inputs: Vec<Matrix> = shapes.iter().map(|&shape| random(shape)).collect();
        let run = |inputs: &[Matrix]| {
            let mut tape = Tape::default();
            let vars: Vec<Var> = inputs.iter().map(|input| tape.input(input)).collect();
            let output = build(&mut tape, &vars);
            tape.value(output).to_owned()
        };
        let weights = random(run(&inputs).dim());

        let mut tape = Tape::default();
        let vars: Vec<Var> = inputs.iter().map(|input| tape.input(input)).collect();
        let output = build(&mut tape, &vars);
        let mut gradients = tape.backward(output, weights.clone());
        for (which, &var) in vars.iter().enumerate() {
            for (place, &exact) in gradients.take(var).unwrap().indexed_iter() {
                let loss = |step| {
                    let mut inputs = inputs.clone();
                    inputs[which][place] += step;
                    (run(&inputs) * &weights).sum()
                };
                let numeric = (loss(STEP) - loss(-STEP)) / (2.0 * STEP);
                assert!(
                    (numeric - exact).abs() < 2e-3,
                    "input {which} at {place:?}: {numeric} and {exact}"
                );
            }
        }
    }

    #[test]
    fn products_and_sums() {
        check(&[(4, 3), (3, 5), (1, 5), (4, 5)], |tape, v| {
            let product = tape.matmul(v[0], v[1]);
            let shifted = tape.add_row(product, v[2]);
            let sum = tape.add(shifted, v[3]);
            tape.add(sum, product)
        });
    }

    #[test]
    fn embedding() {
        let features = || ndarray::array![[1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
        check(&[(2, 4)], |tape, v| tape.embed(features(), v[0]));
    }

    #[test]
    fn elementwise_operations() {
        check(&[(2, 3)], |tape, v| {
            let masked = tape.mask(v[0], ndarray::array![[0.0, 2.0, 2.0], [2.0, 0.5, 1.0]]);
            let moved = tape.affine(
                masked,
                ndarray::array![1.0, -2.0, 3.0],
                &ndarray::array![0.1, 0.2, 0.3],
            );
            tape.relu(moved)
        });
    }

    #[test]
    fn batch_norm() {
        check(&[(6, 3), (1, 3), (1, 3)], |tape, v| {
            tape.batch_norm(v[0], v[1], v[2]).0
        });
    }

    #[test]
    fn layer_norm_and_leaky_relu() {
        check(&[(3, 5)], |tape, v| {
            let standard = tape.layer_norm(v[0]);
            tape.leaky_relu(standard)
        });
    }

    #[test]
    fn message_passing() {
        static LINKS: [Link; 3] = [
            Link {
                ends: (0, 1),
                kind: 0,
            },
            Link {
                ends: (1, 2),
                kind: 1,
            },
            Link {
                ends: (3, 1),
                kind: 0,
            },
        ];
        check(&[(5, 3), (2, 3)], |tape, v| tape.gather(v[0], v[1], &LINKS));
    }

    #[test]
    fn joining_and_routing() {
        static ROUTES: std::sync::LazyLock<Routes> = std::sync::LazyLock::new(|| Routes {
            rows: 4,
            pairs: vec![(0, 1), (2, 1), (0, 3)],
        });
        check(&[(3, 2), (3, 1)], |tape, v| {
            let joined = tape.join(v[0], v[1]);
            let again = tape.join(joined, v[1]);
            tape.route(again, &ROUTES)
        });
    }

    #[test]
    fn pooling() {
        static RANGES: [Range<usize>; 3] = [0..3, 3..4, 4..6];
        check(&[(6, 3)], |tape, v| tape.pool(v[0], &RANGES));
    }
}
