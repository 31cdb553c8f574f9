//! The beam's trainer. A *learner* follows the evidence of its own units, and now and then its mean challenges the
//! start on fresh seeds. Only a challenger that the yardstick confirms becomes the *champion*.

mod arena;
mod knobs;
mod learner;
mod race;

use anyhow::{Result, ensure};
use arena::{Arena, mean_of};
use eii_constants::{BeamLessons, BeamSettings, Constants};
use eii_format::GREY;
use eii_reimpl::beam::Beam;
use learner::{Learner, OF_A_ROUND};

use super::search::Measuring;
use super::tuning::{Gain, Tuned, Tuning};
use crate::progress::Progress;
use crate::rarity::UnitCount;

/// About five minutes of two cores.
pub const USUAL_NODES: u64 = 6_000_000_000;

/// The budget is cut into this many batches of units, and a trial takes so many of them.
const BATCHES: usize = 1600;
const OF_A_TRIAL: usize = 64;

/// Unless a gain is plain by then, the last challenge takes up to this many trials, so that a small one is seen too.
const MOST_TRIALS: usize = 4;

/// The rounds before the first challenge. Each later one comes after three times as many, or at the end.
const FIRST_CHALLENGE: usize = 16;

/// After a challenge that shows a loss, the learner starts again from the best so far with a smaller step, as the
/// noise of its steps has outweighed their gain.
const FIRST_STEP: f64 = 0.5;
const SHRINKING: f64 = 0.5;

struct Champion {
    beam: Beam,
    units: Vec<UnitCount>,
    /// Whether one trial was enough to tell it from the start.
    is_plain: bool,
}

/// The trials that the last challenge may need.
fn last_trials(champion: &Option<Champion>) -> usize {
    if champion.as_ref().is_some_and(|it| it.is_plain) { 1 } else { MOST_TRIALS }
}

/// The units of a challenger, from as many trials as it takes to tell it from the start, whose units keep up.
fn challenge(
    [beam, start]: [&Beam; 2],
    before: &mut Vec<UnitCount>,
    most_trials: usize,
    arena: &mut Arena,
) -> Result<Option<Vec<UnitCount>>> {
    let mut units = Vec::new();
    for _ in 0..most_trials {
        let Some(more) = arena.run(beam, OF_A_TRIAL)? else { return Ok(None) };
        units.extend(more);
        if before.len() < units.len() {
            let Some(more) = arena.run(start, OF_A_TRIAL)? else { return Ok(None) };
            before.extend(more);
        }
        if arena.compare(&units, before).can_tell() {
            break;
        }
    }
    Ok(Some(units))
}

/// Trains the beam's settings and lessons. What it returns is never worse than the beam that it is given.
pub fn train(start: &Beam, measuring: &Measuring, tuning: &Tuning) -> Result<Tuned> {
    ensure!(tuning.refine.is_none_or(|rounds| (16..=1000).contains(&rounds)), "--refine must be from 16 to 1000");
    for &colour in &tuning.run_out {
        let is_shown = start.goal().puzzle().pieces().iter().any(|piece| piece.0.contains(&colour));
        ensure!(colour != GREY && is_shown, "--run-out: the puzzle has no colour {colour}");
    }
    if !tuning.run_out.is_empty() && !start.lessons().is_empty() {
        let warning = "--run-out is not used, as the lessons that training starts from have their colours; add --fresh";
        (measuring.listener)(Progress::Warning(warning));
    }
    let mut arena = Arena::new(start, measuring, BATCHES)?;
    let mut before = if arena.is_too_small() { None } else { arena.run(start, OF_A_TRIAL)? };
    let (mut champion, mut rounds) = (None::<Champion>, 0);
    if let Some(before) = &mut before {
        let copy = |beam: &Beam| beam.with(beam.settings().clone(), beam.lessons().to_vec());
        let first = match start.lessons() {
            [] if tuning.lessons_only => race::colours(start, &tuning.run_out, &mut arena)?,
            [] => race::order(race::colours(start, &tuning.run_out, &mut arena)?, &mut arena)?,
            _ => copy(start)?,
        };
        let (mut learner, mut due) = (Learner::new(first, FIRST_STEP, !tuning.lessons_only), FIRST_CHALLENGE);
        let most_rounds = tuning.refine.map_or(usize::MAX, usize::from);
        let has_room = |arena: &Arena, rounds, trials: usize| {
            rounds < most_rounds && arena.has_room_for(OF_A_ROUND + 2 * trials * OF_A_TRIAL)
        };
        let mut goes_on = has_room(&arena, rounds, 1);
        while goes_on && learner.learn(&mut arena)? {
            rounds += 1;
            let trials = last_trials(&champion);
            goes_on = has_room(&arena, rounds, if rounds < FIRST_CHALLENGE { 1 } else { trials });
            // A challenge just before the last one would only take its units.
            if goes_on && (rounds < due || !arena.has_room_for(2 * (trials + 1) * OF_A_TRIAL)) {
                continue;
            }
            let beam = learner.challenger()?;
            let has_room = |more: &usize| arena.has_room_for(2 * more * OF_A_TRIAL);
            let trials = if goes_on { 1 } else { (2..=trials).rfind(has_room).unwrap_or(1) };
            let Some(units) = challenge([&beam, start], before, trials, &mut arena)? else { break };
            // More rounds make a better mean, so a challenger need not prove that it beats the champion too.
            let best_units = champion.as_ref().map_or(&*before, |it| &it.units);
            let has_lost = arena.compare(&units, best_units).ratio().is_none_or(|ratio| ratio.high < 1.0);
            let gain = arena.compare(&units, before);
            let is_kept = !has_lost && gain.ratio().is_some_and(|ratio| ratio.low > 1.0);
            let (mean, verdict) = (mean_of(&units), if is_kept { "kept" } else { "no sure gain" });
            (measuring.listener)(Progress::Note(&format!("after {rounds} rounds: mean {mean:.2}, {verdict}")));
            due = 3 * rounds;
            if is_kept {
                champion = Some(Champion { beam, units, is_plain: gain.can_tell() });
            } else if has_lost {
                let best = copy(champion.as_ref().map_or(start, |it| &it.beam))?;
                learner = Learner::new(best, learner.step * SHRINKING, !tuning.lessons_only);
            }
        }
    }
    // The trial that made a champion flatters it, so its gain is measured anew.
    if let Some(Champion { beam, units, .. }) = &mut champion {
        *units = arena.run(beam, OF_A_TRIAL)?.unwrap_or_else(|| std::mem::take(units));
    }
    let after = champion.as_ref().map(|it| &it.units).or(before.as_ref());
    let gain = Gain::Lessons {
        method: measuring.options.method.clone(),
        rounds,
        units: after.map_or(0, Vec::len) as u64,
        width: arena.width(start) as u64,
        mean_before: before.as_deref().map(mean_of),
        mean_after: after.map(|units| mean_of(units)),
        ratio: champion
            .as_ref()
            .zip(before.as_ref())
            .and_then(|(champion, before)| arena.compare(&champion.units, before).ratio()),
    };
    let (best, goal) = (champion.as_ref().map_or(start, |it| &it.beam), start.goal());
    let lessons = BeamLessons {
        goal: Some(goal.objective()),
        only: goal.scope().only(),
        lesson: best.lessons().to_vec(),
        ..BeamLessons::default()
    };
    let has_settings = !tuning.lessons_only || *best.settings() != BeamSettings::for_objective(goal.objective());
    let tables = Constants {
        beam: has_settings.then(|| best.settings().clone()),
        beam_lessons: Some(lessons),
        ..Constants::default()
    };
    Ok(Tuned { tables, gain })
}
