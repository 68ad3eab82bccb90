//! A few conjunctions of yes-or-no conditions that together cover the cases of a class.
//!
//! Each case has a gain, which is positive if a rule should hold it and negative if not. A rule is worth
//! the gains of the cases that it holds and no other rule does, less the cost of its conditions.

use itertools::Itertools;

/// The partial rules that are extended at each step of the search.
const BEAM: usize = 10;

/// The conditions of one rule, by number.
pub type Conjunction = Vec<u16>;

/// What the search may do with one condition.
#[derive(Clone, Copy, Debug)]
pub struct Price {
    /// What a rule pays for it.
    pub cost: f32,
    /// Whether it can be a rule on its own. Every rule has one such condition.
    pub stands_alone: bool,
}

/// Cases, and the limits of the rules for them.
#[derive(Clone, Copy, Debug)]
pub struct RuleSearch<'a> {
    /// For each case, the conditions that it meets, in rising order.
    pub cases: &'a [Vec<u16>],
    /// The price of each condition.
    pub prices: &'a [Price],
    /// The most conditions in a rule.
    pub most_conditions: usize,
    /// The most rules.
    pub most_rules: usize,
}

/// A rule with the cases that it holds.
struct Partial {
    conditions: Conjunction,
    cases: Vec<u32>,
    cost: f32,
}

/// A way to extend a [`Partial`].
struct Step {
    parent: usize,
    condition: u16,
    /// The sum of the positive gains that are then held, and the size of that of the negative ones.
    sums: [f32; 2],
    cost: f32,
}

impl Step {
    fn worth(&self) -> f32 {
        self.sums[0] - self.sums[1] - self.cost
    }

    /// A rule that is still too broad has no worth, so the beam ranks by its hits times its purity.
    fn promise(&self) -> f32 {
        let [wanted, unwanted] = self.sums;
        wanted * (wanted / (wanted + unwanted)).sqrt() - self.cost
    }
}

/// Whether a case that meets `conditions` is held by `rule`.
pub fn holds(rule: &[u16], conditions: &[u16]) -> bool {
    rule.iter()
        .all(|condition| conditions.binary_search(condition).is_ok())
}

impl RuleSearch<'_> {
    /// Adds the best rule while one is worth anything. Then each is sought again given the others,
    /// since the first was chosen without knowing what they would cover.
    pub fn cover(&self, gains: &[f32]) -> Vec<Conjunction> {
        let mut rules: Vec<Conjunction> = Vec::new();
        while rules.len() < self.most_rules
            && let Some((rule, _)) = self.best(&self.left_by(&rules, gains))
        {
            rules.push(rule);
        }
        for _ in 0..if rules.len() > 1 { rules.len() } else { 0 } {
            let old = rules.remove(0);
            let left = self.left_by(&rules, gains);
            let worth = self.worth(&old, &left);
            match self.best(&left) {
                Some((new, better)) if better > worth => rules.push(new),
                _ => rules.extend((worth > 0.0).then_some(old)),
            }
        }
        rules
    }

    /// The gains, with 0 for the cases that `rules` hold.
    fn left_by(&self, rules: &[Conjunction], gains: &[f32]) -> Vec<f32> {
        let is_free = |case: &[u16]| !rules.iter().any(|rule| holds(rule, case));
        let left = |(case, &gain): (&Vec<u16>, &f32)| if is_free(case) { gain } else { 0.0 };
        self.cases.iter().zip(gains).map(left).collect()
    }

    fn worth(&self, rule: &[u16], gains: &[f32]) -> f32 {
        let held = (self.cases.iter().zip(gains)).filter(|(case, _)| holds(rule, case));
        let costs = rule.iter().map(|&it| self.prices[usize::from(it)].cost);
        held.map(|(_, gain)| gain).sum::<f32>() - costs.sum::<f32>()
    }

    /// The rule of the most worth that a beam search finds, if it has any.
    fn best(&self, gains: &[f32]) -> Option<(Conjunction, f32)> {
        let cases = (0..gains.len() as u32).filter(|&case| gains[case as usize] != 0.0);
        let mut beam = vec![Partial {
            conditions: Vec::new(),
            cases: cases.collect(),
            cost: 0.0,
        }];
        let mut best: Option<(Conjunction, f32)> = None;
        for _ in 0..self.most_conditions {
            let steps = (0..beam.len()).flat_map(|parent| self.steps(&beam, parent, gains));
            let steps = steps.collect_vec();
            let conditions = |step: &Step| {
                let earlier = beam[step.parent].conditions.iter().copied();
                earlier.chain([step.condition]).sorted().collect_vec()
            };
            let mut bar = best.as_ref().map_or(0.0, |best| best.1);
            for step in &steps {
                if step.worth() > bar {
                    bar = step.worth();
                    best = Some((conditions(step), bar));
                }
            }
            let extended = |step: &Step| {
                let meets = |&case: &u32| holds(&[step.condition], &self.cases[case as usize]);
                let cases = beam[step.parent].cases.iter().copied().filter(meets);
                Partial {
                    conditions: conditions(step),
                    cases: cases.collect(),
                    cost: step.cost,
                }
            };
            // Steps with the same sums hold the same cases, and the cheapest comes first.
            let next = (steps.iter())
                .filter(|step| step.sums[0] - step.cost > bar)
                .sorted_by(|a, b| b.promise().total_cmp(&a.promise()))
                .unique_by(|step| step.sums.map(f32::to_bits));
            beam = next.take(BEAM).map(extended).collect();
        }
        best.map(|best| self.pruned(best, gains))
    }

    /// The rule without the conditions that later ones have made needless.
    fn pruned(&self, (rule, worth): (Conjunction, f32), gains: &[f32]) -> (Conjunction, f32) {
        let shorter = rule.iter().copied().combinations(rule.len() - 1);
        let stands = |rule: &Conjunction| {
            rule.iter()
                .any(|&it| self.prices[usize::from(it)].stands_alone)
        };
        let priced = |rule: Conjunction| {
            let worth = self.worth(&rule, gains);
            (rule, worth)
        };
        match shorter
            .filter(stands)
            .map(priced)
            .max_by(|a, b| a.1.total_cmp(&b.1))
        {
            Some(shorter) if shorter.1 > worth => self.pruned(shorter, gains),
            _ => (rule, worth),
        }
    }

    /// Every extension of one rule of the beam that leaves out an unwanted case and could pay for itself.
    fn steps(&self, beam: &[Partial], parent: usize, gains: &[f32]) -> Vec<Step> {
        let partial = &beam[parent];
        let (mut sums, mut unwanted) = (vec![[0.0; 2]; self.prices.len()], 0.0);
        for &case in &partial.cases {
            let gain = gains[case as usize];
            let side = usize::from(gain < 0.0);
            unwanted += (-gain).max(0.0);
            for &condition in &self.cases[case as usize] {
                sums[usize::from(condition)][side] += gain.abs();
            }
        }
        let step = |(condition, (sums, price)): (u16, ([f32; 2], &Price))| {
            let cost = partial.cost + price.cost;
            let helps = if partial.conditions.is_empty() {
                price.stands_alone
            } else {
                sums[1] + price.cost < unwanted
            };
            (helps && sums[0] > cost).then_some(Step {
                parent,
                condition,
                sums,
                cost,
            })
        };
        (0..)
            .zip(sums.into_iter().zip(self.prices))
            .filter_map(step)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use sillage_base::random::stream;

    use super::*;

    const PRICES: [Price; 30] = [Price {
        cost: 6.0,
        stands_alone: true,
    }; 30];

    /// The rules for a class that `planted` make, with one label in twenty flipped.
    fn found(planted: &[&[u16]], seed: u64) -> Vec<Conjunction> {
        let mut rng = stream(seed, 0);
        let mut case = |_| (0..30).filter(|_| rng.random_bool(0.4)).collect_vec();
        let cases = (0..2000).map(&mut case).collect_vec();
        let gain = |case: &Vec<u16>| {
            let is_member = planted.iter().any(|rule| holds(rule, case));
            f32::from(is_member != rng.random_bool(0.05)) - 0.4
        };
        let search = RuleSearch {
            cases: &cases,
            prices: &PRICES,
            most_conditions: 4,
            most_rules: 4,
        };
        let rules = search.cover(&cases.iter().map(gain).collect_vec());
        rules.into_iter().sorted().collect()
    }

    #[test]
    fn planted_rules_are_found_through_noise_and_none_in_noise_alone() {
        let planted: [&[u16]; 3] = [&[1, 5, 9], &[2, 20], &[7, 8, 13]];
        for seed in 0..5 {
            assert_eq!(found(&planted, seed), planted);
            assert_eq!(found(&[], seed), [[0; 0]; 0]);
        }
    }
}
