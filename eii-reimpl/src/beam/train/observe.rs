//! What one pass says of the lessons: credit goes back from its best boards to their ancestors in every layer.

use eii_format::Flaw;
use rand::Rng;

use crate::beam::cpu::runner::Processor;
use crate::beam::pass::{Pass, by_merit};
use crate::beam::state::{NAT, State, Value, count_by_slips};
use crate::beam::value::lesson::{Vector, epoch_of};
use crate::search::{Failure, Sink};

/// The λ of TD(λ): the share of a stage's credit that comes from later outcomes, and not from its own values. Later
/// outcomes rest on a few lucky ancestors, so more of them makes the lessons noisier.
const LAMBDA: f64 = 0.5;

/// How much less a final board counts for each slip or hole.
const FINAL_SLIP: Value = 3 * NAT;
const FINAL_HOLE: Value = 5 * NAT;

/// States that are further than this under the best one count as if they were just so far.
const MOST_UNDER: usize = 32 * NAT as usize;

/// The states of a layer from which the covariance of its features is judged.
const COVARIANCE_SAMPLE: usize = 3;

/// What one layer of one pass says about the lesson of its epoch.
pub struct Observation {
    pub(super) epoch: usize,
    /// The mean features of the states that led somewhere, less the expected.
    pub(super) gradient: Vector,
    /// Those of a few states less their own mean, scaled so that their products add up to the covariance.
    pub(super) deviations: Vec<Vector>,
}

/// Makes the pass, and observes each of its layers but the last. There are none if the sink stopped it.
pub fn observe(
    processor: &mut Processor,
    pass: Pass,
    rng: &mut impl Rng,
    sink: &mut dyn Sink,
) -> Result<Vec<Observation>, Failure> {
    // A narrow scan dies long before a good one would, and would teach short sight. So it slips its way that far.
    let (pass, plan, mut layers) = (Pass { may_slip: true, by_rows: false, ..pass }, pass.plan, Vec::new());
    processor.start(pass)?;
    while !processor.has_ended(pass) && processor.done() < plan.likely_steps() {
        if processor.next_stage(pass, sink)?.is_break() {
            return Ok(Vec::new());
        }
        layers.push((processor.done(), processor.states().to_vec()));
    }
    let fewest_slips = processor.states().iter().map(State::slips).min().unwrap_or(0);
    let best = plan.goal.most().saturating_sub(fewest_slips.into());
    sink.last_layer(&by_merit(best, count_by_slips(processor.states())));
    layers.dedup_by_key(|layer| layer.0);
    let Some((_, mut later)) = layers.pop() else { return Ok(Vec::new()) };
    let odds = Vec::from_iter((0..=MOST_UNDER).map(|under| libm::exp(-(under as f64) / f64::from(NAT))));
    let chances = |states: &[State], value: &dyn Fn(&State) -> Value| {
        let best = states.iter().map(value).max().unwrap_or(0);
        let odds = Vec::from_iter(states.iter().map(|state| odds[((best - value(state)) as usize).min(MOST_UNDER)]));
        let total: f64 = odds.iter().sum();
        Vec::from_iter(odds.into_iter().map(|odds| odds / total))
    };
    let final_slip = if plan.flaw == Flaw::Hole { FINAL_HOLE } else { FINAL_SLIP };
    let mut credit = chances(&later, &|state| -final_slip * Value::from(state.slips()));
    let mut observations = Vec::new();
    for (done, states) in layers.into_iter().rev() {
        let mut earned = vec![0.0; states.len()];
        later.iter().zip(credit).for_each(|(state, credit)| earned[state.ancestor as usize] += credit);
        let expected = chances(&states, &|state| state.value.into());
        let features =
            |states: &[(&State, f64)]| pass.model.features(plan, &pass.terms[..done], pass.first_slip(), states);
        let surprises = states.iter().zip(earned.iter().zip(&expected).map(|(earned, expected)| earned - expected));
        let sample = drawn(&expected, COVARIANCE_SAMPLE, rng).into_iter().map(|at| features(&[(&states[at], 1.0)]));
        observations.push(Observation {
            epoch: epoch_of(plan.steps[done - 1].depth),
            gradient: features(&Vec::from_iter(surprises)),
            deviations: deviations(sample.collect()),
        });
        credit = earned.iter().zip(expected).map(|(earned, own)| LAMBDA * earned + (1.0 - LAMBDA) * own).collect();
        later = states;
    }
    Ok(observations)
}

/// About `count` places, each as often as its chance says.
fn drawn(chances: &[f64], count: usize, rng: &mut impl Rng) -> Vec<usize> {
    let (mut owed, mut places) = (rng.random::<f64>(), Vec::new());
    for (place, chance) in chances.iter().enumerate() {
        owed += chance * count as f64;
        while owed >= 1.0 {
            places.push(place);
            owed -= 1.0;
        }
    }
    places
}

fn deviations(sample: Vec<Vector>) -> Vec<Vector> {
    let count = sample.len() as f64;
    let mean: Vector = std::array::from_fn(|at| sample.iter().map(|it| it[at]).sum::<f64>() / count);
    let scale = (count - 1.0).max(1.0).sqrt();
    sample.iter().map(|it| std::array::from_fn(|at| (it[at] - mean[at]) / scale)).collect()
}
