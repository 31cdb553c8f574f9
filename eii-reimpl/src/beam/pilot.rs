//! Setting a stage's thresholds by running a sample of the beam through it.

use super::kernel::{BATCH, Child, Children, Context, Kernel, LOWEST, Rule};
use super::state::{NAT, State, Value};

/// The parents whose every move is tried, for a first guess at a threshold.
const SCOUTS: usize = 32;

/// Enough to make any parent look for slips.
pub const BOUNDLESS_HOPE: Value = 1 << 20;

/// A sample of the beam, each of whose states stands for as many of the whole.
pub struct Pilot {
    sample: Vec<State>,
    spare: Vec<State>,
    /// The estimated size of the whole beam.
    whole: u64,
    children: Children,
    /// The children of the sample, and where those of each batch end.
    found: Vec<Child>,
    batch_ends: Vec<usize>,
    values: Vec<Value>,
}

/// What one step should keep.
pub struct Wish {
    pub width: usize,
    pub most_slips: u8,
    pub hope_deviations: f64,
}

/// Large enough to hold a beam within about a fifth of its width, small enough to cost little.
pub fn sample_size(width: usize) -> usize {
    (4 * width.isqrt()).max(256)
}

/// `count` evenly spread indexes below `length`, or all of them.
pub fn spread(length: usize, count: usize) -> impl Iterator<Item = usize> {
    let count = count.min(length) as u64;
    (0..count).map(move |nth| ((2 * nth + 1) * length as u64 / (2 * count)) as usize)
}

impl Pilot {
    pub fn new() -> Pilot {
        let (sample, spare, found, batch_ends, values) = Default::default();
        Pilot { sample, spare, whole: 0, children: Children::new(), found, batch_ends, values }
    }

    pub fn start(&mut self, sample: impl Iterator<Item = State>, whole: usize) {
        self.sample.clear();
        self.sample.extend(sample);
        self.whole = whole as u64;
    }

    /// Finds the rule that keeps about the wished width, and moves the sample on by it. `None` if
    /// its values have sunk too low for any child.
    pub fn step(&mut self, kernel: Kernel, context: Context, wish: &Wish) -> Option<Rule> {
        let wanted = (wish.width as u64 * self.sample.len() as u64).div_ceil(self.whole).max(1) as usize;
        // Where the sample would die, it slips, however early that is; four slips always fit.
        let mut rule = [wish.most_slips, wish.most_slips.max(1), 4]
            .into_iter()
            .find_map(|most_slips| self.find_children(kernel, context, wanted, &Wish { most_slips, ..*wish }))?;
        self.values.clear();
        self.values.extend(self.found.iter().map(|child| child.rank()));
        rule.cut = nth_best(&mut self.values, wanted).unwrap_or(rule.cut);

        let kept = self.values.iter().filter(|&&value| value >= rule.cut).count();
        self.whole = (self.whole * kept as u64).div_ceil(self.sample.len() as u64).min(2 * wish.width as u64);
        let mut picks = spread(kept, sample_size(wish.width)).peekable();
        let (mut nth, mut start) = (0, 0);
        self.spare.clear();
        for (parents, &end) in self.sample.chunks(BATCH).zip(&self.batch_ends) {
            self.children.list.clear();
            for &child in self.found[start..end].iter().filter(|child| child.rank() >= rule.cut) {
                if picks.next_if_eq(&nth).is_some() {
                    self.children.list.push(child);
                }
                nth += 1;
            }
            kernel.grow(context, parents, &self.children.list, &mut self.spare);
            start = end;
        }
        std::mem::swap(&mut self.sample, &mut self.spare);
        Some(rule)
    }

    /// Lowers a guessed threshold until the sample has `wanted` children or has no more.
    fn find_children(&mut self, kernel: Kernel, context: Context, wanted: usize, wish: &Wish) -> Option<Rule> {
        let guess = match wish.most_slips {
            0 => Rule { cut: LOWEST, most_slips: 0, slip_hope: 0 },
            _ => self.scout(kernel, context, wanted, wish),
        };
        let mut rule = guess;
        for drop in [0, NAT, 3 * NAT, 8 * NAT, -2 * LOWEST] {
            rule.cut = (guess.cut - drop).max(LOWEST);
            self.found.clear();
            self.batch_ends.clear();
            for parents in self.sample.chunks(BATCH) {
                kernel.expand(context, rule, parents, &mut self.children);
                self.found.extend(&self.children.list);
                self.batch_ends.push(self.found.len());
            }
            if self.found.len() >= wanted || rule.cut == LOWEST {
                break;
            }
        }
        (!self.found.is_empty()).then_some(rule)
    }

    /// A threshold a little too low, and what a slip can hope to gain, from a few parents.
    fn scout(&mut self, kernel: Kernel, context: Context, wanted: usize, wish: &Wish) -> Rule {
        self.spare.clear();
        self.spare.extend(spread(self.sample.len(), SCOUTS).map(|index| self.sample[index]));
        let everything = Rule { cut: LOWEST, most_slips: 1, slip_hope: BOUNDLESS_HOPE };
        kernel.expand(context, everything, &self.spare, &mut self.children);
        let Children { list, openings, .. } = &self.children;
        let (mut count, mut sum, mut squares) = (0.0, 0.0, 0.0);
        for child in list.iter().filter(|child| child.slipped()) {
            let gain = f64::from(child.rank() + context.prices.slip - Value::from(openings[child.parent()].base));
            (count, sum, squares) = (count + 1.0, sum + gain, squares + gain * gain);
        }
        let slip_hope = match count > 0.0 {
            true => {
                (sum / count + wish.hope_deviations * (squares / count - (sum / count) * (sum / count)).max(0.0).sqrt())
                    as Value
            }
            false => 0,
        };
        self.values.clear();
        self.values.extend(list.iter().map(|child| child.rank()));
        let generous = (3 * wanted * self.spare.len()).div_ceil(2 * self.sample.len());
        Rule { cut: nth_best(&mut self.values, generous).unwrap_or(LOWEST), most_slips: wish.most_slips, slip_hope }
    }
}

/// The least of the `count` best values, if there are that many.
pub fn nth_best(values: &mut [Value], count: usize) -> Option<Value> {
    let rank = values.len().checked_sub(count.max(1))?;
    Some(*values.select_nth_unstable(rank).1)
}
