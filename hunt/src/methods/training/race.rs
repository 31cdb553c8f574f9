//! Choosing the colours to run out, and the order. Steps of learning never leave the basin that these choose.

use anyhow::Result;
use eii_constants::BeamSettings;
use eii_format::{Colour, Flaw};
use eii_reimpl::beam::Beam;

use super::arena::{Arena, total_reaches};

/// The batches of one heat, after which the better half goes on.
const OF_A_HEAT: usize = 36;

/// The most sets of inner colours that race, and of those along the frame.
const INNER_SETS: usize = 12;
const FRAME_SETS: usize = 9;

/// The head that races against none. On the inner square it has the shortest columns that are laid whole.
const HEAD: usize = 10;

/// The start with the first lessons of the named colours, or else of the best, unless its settings name some.
pub fn colours(start: &Beam, named: &[Colour], arena: &mut Arena) -> Result<Beam> {
    let running_out =
        |sets: [&[Colour]; 2]| start.with(start.settings().clone(), start.lessons_to_run_out(&sets.concat()));
    if !named.is_empty() {
        return Ok(running_out([named, &[]])?);
    }
    let [mut inner, mut frame] = [false, true].map(|along_frame| start.colours_to_run_out(along_frame));
    if inner.is_empty() || !start.settings().run_out.is_empty() {
        return Ok(start.with(start.settings().clone(), Vec::new())?);
    }
    inner.truncate(INNER_SETS);
    frame.resize(frame.len().clamp(1, FRAME_SETS), Vec::new());
    let entrants = inner.iter().map(|inner| running_out([inner, &frame[0]])).collect::<Result<Vec<_>, _>>()?;
    let inner = &inner[winner(&entrants, arena)?];
    let mut entrants = frame.iter().map(|frame| running_out([inner, frame])).collect::<Result<Vec<_>, _>>()?;
    Ok(entrants.swap_remove(winner(&entrants, arena)?))
}

/// The beam with the best teeth, then head, then corner.
pub fn order(mut beam: Beam, arena: &mut Arena) -> Result<Beam> {
    if beam.goal().objective().flaw() != Some(Flaw::End) {
        let own = beam.settings().clone();
        beam = best_of(beam, (1..=own.teeth + 1).map(|teeth| BeamSettings { teeth, ..own.clone() }), arena)?;
        let with_head = BeamSettings { head: HEAD, ..beam.settings().clone() };
        beam = best_of(beam, [with_head], arena)?;
    }
    let (own, has_pins) = (beam.settings().clone(), !beam.goal().scope().pinned().pins().is_empty());
    best_of(beam, (0..8).filter(|_| has_pins).map(|corner| BeamSettings { corner: Some(corner), ..own.clone() }), arena)
}

/// The beam with the best of its own settings and these. An order that it cannot follow drops out.
fn best_of(beam: Beam, others: impl IntoIterator<Item = BeamSettings>, arena: &mut Arena) -> Result<Beam> {
    let others = others.into_iter().filter(|settings| settings != beam.settings());
    let mut entrants = Vec::from_iter(others.filter_map(|settings| beam.with(settings, beam.lessons().to_vec()).ok()));
    entrants.insert(0, beam);
    Ok(entrants.swap_remove(winner(&entrants, arena)?))
}

/// The place of the best entrant, by successive halving.
fn winner(entrants: &[Beam], arena: &mut Arena) -> Result<usize> {
    let mut field = Vec::from_iter((0..entrants.len()).map(|place| (place, 0.0)));
    while field.len() > 1 {
        let batches = OF_A_HEAT / field.len();
        let heat = field.iter().map(|&(place, _)| Ok(arena.run(&entrants[place], batches)?.unwrap_or_default()));
        let heat = heat.collect::<Result<Vec<_>>>()?;
        let reaches = total_reaches(heat.iter().map(|units| units.iter()));
        field.iter_mut().zip(reaches).for_each(|((_, total), reach)| *total += reach);
        field.sort_by(|a, b| b.1.total_cmp(&a.1));
        field.truncate(field.len().div_ceil(2));
    }
    Ok(field[0].0)
}
