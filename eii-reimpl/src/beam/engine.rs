//! One unit of the beam: a pass over all the free cells under fresh noise. Its end is then tried in the other
//! direction, and an easy puzzle gets a thorough pass.

use std::collections::BTreeMap;
use std::sync::Arc;

use eii_format::{Board, Flaw, Objective, Symmetry, verify};
use rand::Rng;

use super::cpu::runner::{Processor, Sweep};
use super::gpu;
use super::improve::{self, Neighbourhood};
use super::method::{Beam, Passes};
use super::pass::{Pass, Runner};
use super::plan::steps::Plan;
use super::train::observe::{Observation, observe};
use super::value::noise::Noise;
use super::value::valuation::StepTerms;
use crate::search::{Engine, Failure, Method, Sink, Unit, UnitEnd};

/// With at most this many free cells, every unit makes a thorough pass. With more, ever fewer units do, and only
/// after a board that is this near to perfect.
const FEW_CELLS: usize = 64;
const NEARLY_PERFECT: u32 = 4;

/// A thorough pass runs on the processor even beside a card, whose width might not fit the memory.
const MOST_THOROUGH_WIDTH: usize = 1_000_000;

/// The noise of a pass that shuns no move. Without it, such a pass would give the same board every time.
const LONE_NOISE: f64 = 0.15;

/// A scan is laid again in the other direction after this many sixteenths of it. So late, this width holds every way.
const KEPT_OF_A_SCAN: usize = 13;
const WIDTH_OF_A_SCANS_END: usize = 2000;

/// The beam's working memory for one thread.
pub struct BeamEngine<'a> {
    beam: &'a Beam,
    processor: Processor,
    /// What makes the passes in place of the processor.
    device: Option<Box<dyn Runner + 'a>>,
}

impl<'a> BeamEngine<'a> {
    /// An engine whose passes are made as the beam's [`Passes`] say.
    pub fn new(beam: &'a Beam) -> BeamEngine<'a> {
        let device: Option<Box<dyn Runner>> = match &beam.passes {
            Passes::Streamed => None,
            #[cfg(feature = "gpu")]
            Passes::OnGpu(gpu) => Some(Box::new(gpu::card::Card::new(gpu))),
            Passes::OnTwin => Some(Box::new(gpu::twin::Twin::default())),
        };
        BeamEngine { beam, processor: Processor::new(beam.kernel), device }
    }

    fn runner(&mut self) -> &mut (dyn Runner + 'a) {
        self.device.as_deref_mut().unwrap_or(&mut self.processor)
    }

    fn first_noise(&self, rng: &mut impl Rng) -> Noise {
        let Beam { settings, plan, .. } = self.beam;
        // Pins count as placed, so with many of them the steps to shun in are past.
        let shuns = plan.steps.get(2).is_some_and(|step| step.depth < settings.shun_until);
        Noise::draw(rng, if shuns { settings.noise } else { settings.noise.max(LONE_NOISE) }, settings.shun_until)
    }

    /// Lifts a part of a valid board of the goal, and fills that and any holes again. The
    /// new board may be worse. `None` if the sink stopped it, or if the board is perfect.
    pub fn regrow(
        &mut self,
        board: &Board,
        width: usize,
        rng: &mut impl Rng,
        sink: &mut dyn Sink,
    ) -> Result<Option<Board>, Failure> {
        let Beam { settings, plan: plan @ Plan { goal, .. }, .. } = self.beam;
        let fault = if verify(goal.puzzle(), board).valid() { goal.refusal(board) } else { Some("is not valid") };
        if let Some(fault) = fault {
            return Err(Failure::BadArgument(format!("the board cannot be regrown, as it {fault}")));
        }
        let Some(part) = improve::choose(board, goal.scope(), plan.flaw, settings, rng) else { return Ok(None) };
        self.refill(board, &part, width, rng, sink)
    }

    /// The best board that a pass over the lifted part gives, unless the sink stops it.
    fn refill(
        &mut self,
        board: &Board,
        part: &Neighbourhood,
        width: usize,
        rng: &mut impl Rng,
        sink: &mut dyn Sink,
    ) -> Result<Option<Board>, Failure> {
        let (Plan { goal, tallies, .. }, mut fixed) = (&self.beam.plan, board.clone());
        part.lifted.iter().for_each(|&cell| fixed.set(cell, goal.scope().fixed().cells()[cell]));
        // Teeth too long for another corner leave the board as it is.
        let Ok(plan) = Plan::new(goal, Arc::clone(tallies), &fixed, &part.order) else {
            return Ok(Some(board.clone()));
        };
        let (terms, noise) = (StepTerms::of(&plan), Noise::draw(rng, LONE_NOISE, 0));
        let pass = Pass { plan: &plan, terms: &terms, ..self.beam.pass(&noise, width) };
        Ok(self.runner().run(pass, sink)?.map(|it| it.best))
    }

    /// Lays the end of a scan again in the other direction. Its last row may start at either end, which doubles the
    /// chance that the row gets far.
    fn reversed_end(
        &mut self,
        board: &Board,
        width: usize,
        rng: &mut impl Rng,
        sink: &mut dyn Sink,
    ) -> Result<Option<Board>, Failure> {
        let Plan { goal, steps, .. } = &self.beam.plan;
        let [longest, next] = improve::ends_of_scans(board, goal.scope(), KEPT_OF_A_SCAN);
        let start = longest.order.iter().copied().find(|&cell| goal.scope().free().contains(cell));
        let other = if start == steps.first().map(|step| step.cell) { next } else { longest };
        self.refill(board, &other, width.min(WIDTH_OF_A_SCANS_END), rng, sink)
    }

    /// Makes the unit's first pass on the processor, and returns what [`Beam::learned`] needs to know of it. The sink
    /// gets the counts of its last layer, unless it stops the pass, and no boards.
    pub fn observe(&mut self, unit: &Unit, sink: &mut dyn Sink) -> Result<Vec<Observation>, Failure> {
        let mut rng = unit.rng();
        let noise = self.first_noise(&mut rng);
        observe(&mut self.processor, self.beam.pass(&noise, unit.width), &mut rng, sink)
    }

    /// Looks for a board better than `merit` with every move that there is room for. If there was room for all, it
    /// tells the sink what no board can pass.
    fn search_thoroughly(&mut self, mut merit: u32, pass: Pass, sink: &mut dyn Sink) -> Result<UnitEnd, Failure> {
        let Plan { goal, tallies, flaw, .. } = pass.plan;
        let (scope, width) = (goal.scope(), pass.width.min(MOST_THOROUGH_WIDTH));
        // Each scan is a shape of its own, where any other order only leads to the same boards.
        let orders = match flaw {
            Flaw::End => Vec::from_iter(Symmetry::ALL.map(|it| Vec::from_iter(it.scan(scope.fixed().size())))),
            _ => vec![pass.plan.steps.iter().map(|step| step.cell).collect()],
        };
        let (thorough, mut is_proved) = (Some((goal.most() - merit - 1) as u16), true);
        for order in orders {
            let Ok(plan) = Plan::new(goal, Arc::clone(tallies), scope.fixed(), &order) else {
                is_proved = false;
                continue;
            };
            let pass = Pass { plan: &plan, terms: &StepTerms::of(&plan), thorough, width, ..pass };
            let Some(Sweep { best, is_proof }) = self.processor.sweep(pass, sink)? else { return Ok(UnitEnd::Stopped) };
            is_proved &= is_proof;
            if let Some(board) = best.filter(|board| goal.merit(board) > merit) {
                merit = goal.merit(&board);
                sink.board(board);
            }
        }
        if is_proved {
            sink.bound(merit);
        }
        Ok(UnitEnd::Finished)
    }
}

impl Engine for BeamEngine<'_> {
    fn run(&mut self, unit: &Unit, sink: &mut dyn Sink) -> Result<UnitEnd, Failure> {
        let (Plan { goal, steps, flaw, .. }, mut rng) = (&self.beam.plan, unit.rng());
        let noise = self.first_noise(&mut rng);
        let (ending, mut counts) = (self.beam.ending(unit.width), BTreeMap::new());
        let pass = self.beam.pass(&noise, unit.width);
        let main = Pass { fork: ending.map(|ending| ending.fork), ..pass };
        let hooked = self.beam.hook.as_ref().map(|hook| (hook, unit));
        let last_layer = match hooked {
            Some(_) => self.processor.run_hooked(main, hooked, sink)?,
            None => self.runner().run(main, sink)?,
        };
        let Some(last_layer) = last_layer else { return Ok(UnitEnd::Stopped) };
        let best = last_layer.best.clone();
        let mut merit = last_layer.report(goal, &mut counts, sink);
        if let Some(ending) = ending.filter(|_| merit < goal.most()) {
            let Some(last_layer) = self.processor.end_again((main, ending), hooked, sink)? else {
                return Ok(UnitEnd::Stopped);
            };
            merit = merit.max(last_layer.report(goal, &mut counts, sink));
        }
        sink.last_layer(&counts);
        if *flaw == Flaw::End && merit < goal.most() {
            let Some(board) = self.reversed_end(&best, unit.width, &mut rng, sink)? else {
                return Ok(UnitEnd::Stopped);
            };
            if goal.merit(&board) > merit {
                merit = goal.merit(&board);
                sink.board(board);
            }
        }
        let is_its_turn = unit.index.wrapping_add(1).is_power_of_two() && goal.most() - merit <= NEARLY_PERFECT;
        if merit == goal.most() || steps.len() > FEW_CELLS && !is_its_turn {
            return Ok(UnitEnd::Finished);
        }
        self.search_thoroughly(merit, Pass { noise: &Noise::draw(&mut rng, LONE_NOISE, 0), ..pass }, sink)
    }
}

impl Method for Beam {
    fn objective(&self) -> Objective {
        self.plan.goal.objective()
    }

    fn unit_nodes(&self) -> Option<u64> {
        None
    }

    fn engine(&self) -> Box<dyn Engine + '_> {
        Box::new(BeamEngine::new(self))
    }
}
