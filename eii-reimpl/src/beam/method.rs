//! The beam made ready for one puzzle: its plan, its value and what makes its passes.

use std::sync::Arc;

use eii_constants::{BeamLessons, BeamSettings, Constants, ConstantsError, Lesson};
use eii_format::{Board, Colour, Flaw, Goal, Objective, Puzzle, Symmetry, has_mismatch, verify};

use super::cpu::kernel::Kernel;
use super::ending::{self, Ending};
#[cfg(feature = "gpu")]
use super::gpu::card::Gpu;
use super::hook::Hook;
use super::pass::Pass;
use super::plan::comb::{Bounds, best_symmetry};
use super::plan::steps::{OrderError, Plan};
use super::plan::tallies::Tallies;
use super::state::NAT;
use super::train::evidence::Evidence;
use super::value::lesson::{lesson_of, starts_and_middles};
use super::value::noise::Noise;
use super::value::valuation::{Model, StepTerms};
use super::value::weights::{Weights, rarest_sets};
use crate::order;

/// Why a beam cannot be made.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BeamError {
    /// A setting, a lesson or the order is out of range.
    #[error(transparent)]
    Constants(#[from] ConstantsError),
    /// The order is sound, but the beam cannot follow it.
    #[error(transparent)]
    Order(#[from] OrderError),
    /// The goal allows no mismatch, and the fixed pieces have one.
    #[error("no clean board holds the pins and the kept cells, as two of them lie side by side and do not match")]
    PinsClash,
    /// No beam can search for this.
    #[error("the beam does not search for --goal {0}; --method {usual} does", usual = .0.usual_method())]
    Objective(Objective),
    /// A hook asks for a layer that does not exist.
    #[error("there is no layer at depth {0}; the last is at {1}")]
    Depth(usize, usize),
}

/// What makes a beam's passes.
#[non_exhaustive]
pub enum Passes {
    /// The processor, with the beam's kernel.
    Streamed,
    /// A card. Its boards are not those of `Streamed`, but they are the same on every card, and a
    /// pass reports only its best.
    #[cfg(feature = "gpu")]
    OnGpu(Box<Gpu>),
    /// The processor, finding a card's boards.
    OnTwin,
}

/// The beam, made ready for one puzzle.
pub struct Beam {
    /// The inner loops of passes on the processor. All give the same boards.
    pub kernel: Kernel,
    /// What makes the passes.
    pub passes: Passes,
    /// Besides its best board, a unit reports every one of at least this merit.
    pub keep: Option<u32>,
    pub(super) hook: Option<Hook>,
    pub(super) settings: BeamSettings,
    lessons: Vec<Lesson>,
    /// The order that was given in place of the comb.
    order: Option<Vec<usize>>,
    pub(super) plan: Plan,
    terms: Vec<StepTerms>,
    ending: Option<Ending>,
    model: Model,
}

impl Beam {
    /// A beam for the most matched edges. `order` must hold every cell once. Without one, the beam lays its own comb.
    pub fn new(
        puzzle: &Puzzle,
        settings: BeamSettings,
        lessons: Vec<Lesson>,
        order: Option<Vec<usize>>,
    ) -> Result<Beam, BeamError> {
        Beam::for_goal(&puzzle.clone().into(), settings, lessons, order)
    }

    /// The same for any goal. The order may be followed on any cells, and the others are passed over.
    pub fn for_goal(
        goal: &Goal,
        settings: BeamSettings,
        lessons: Vec<Lesson>,
        order: Option<Vec<usize>>,
    ) -> Result<Beam, BeamError> {
        constants_of(&settings, &lessons).check()?;
        let (scope, flaw) = (goal.scope(), goal.objective().flaw().ok_or(BeamError::Objective(goal.objective()))?);
        if flaw != Flaw::Slip && has_mismatch(scope.fixed()) {
            return Err(BeamError::PinsClash);
        }
        let symmetry = settings.corner.map_or_else(|| best_symmetry(scope, flaw, &settings), Symmetry);
        let comb = || Ok(Bounds::of(scope).comb(flaw, symmetry, &settings));
        let cells = order.as_ref().map_or_else(comb, |order| order::checked(scope.fixed().size(), order))?;
        let plan = Plan::new(goal, Arc::new(Tallies::new(goal)), scope.fixed(), &cells)?;
        let (terms, model) = (StepTerms::of(&plan), Model::new(&plan, &settings, &lessons));
        let other_end =
            || Ending::new(&plan, &terms, &Bounds::of(scope).comb_from_other_end(flaw, symmetry, &settings));
        let ending = (order.is_none() && flaw != Flaw::End).then(other_end).flatten();
        Ok(Beam {
            kernel: Kernel::fastest(),
            passes: Passes::Streamed,
            keep: None,
            hook: None,
            settings,
            lessons,
            order,
            plan,
            terms,
            ending,
            model,
        })
    }

    /// Shows the hook the layers of every unit. The main passes are then made on the processor.
    pub fn set_hook(&mut self, hook: Hook) -> Result<(), BeamError> {
        let last = self.plan.fixed_pieces() + self.plan.steps.len();
        if let Some(&depth) = hook.depths.iter().find(|&&depth| depth > last) {
            return Err(BeamError::Depth(depth, last));
        }
        self.hook = Some(hook);
        Ok(())
    }

    pub(super) fn pass<'a>(&'a self, noise: &'a Noise, width: usize) -> Pass<'a> {
        let Beam { plan, terms, settings, model, keep, .. } = self;
        let (width, may_slip, keep) = (width.max(1), plan.flaw != Flaw::End, *keep);
        Pass { plan, terms, settings, model, noise, width, may_slip, by_rows: true, fork: None, thorough: None, keep }
    }

    /// The second ending of a main pass of that width. A card makes none.
    pub(super) fn ending(&self, width: usize) -> Option<&Ending> {
        let is_on_processor = matches!(self.passes, Passes::Streamed) || self.hook.is_some();
        self.ending.as_ref().filter(|_| is_on_processor && width >= ending::LEAST_WIDTH)
    }

    /// The value in nats of a partial board, as far as it follows the beam's order without a gap.
    /// Under the clean goal a gap is a hole. Only values of one depth compare. `None` unless the board is valid and keeps the pins.
    pub fn evaluate(&self, board: &Board) -> Option<f64> {
        let verdict = verify(self.plan.puzzle(), board);
        let path = (verdict.valid() && verdict.keeps_pins()).then(|| self.plan.path_of(board))?;
        let first_slip = self.pass(&Noise::NONE, 1).first_slip();
        Some(f64::from(self.model.evaluate(&self.plan, &self.terms, first_slip, &path)) / f64::from(NAT))
    }

    /// What it is after.
    pub fn goal(&self) -> &Goal {
        &self.plan.goal
    }

    /// About the nodes that a unit makes for each state of its width.
    pub fn nodes_per_width(&self) -> u64 {
        let shares = self.plan.steps.iter().map(|step| self.settings.width_share.at(step.depth as f64));
        (shares.sum::<f64>().ceil() as u64).max(1)
    }

    /// What steers it, besides its lessons.
    pub fn settings(&self) -> &BeamSettings {
        &self.settings
    }

    /// The lessons that are in its value.
    pub fn lessons(&self) -> &[Lesson] {
        &self.lessons
    }

    /// A beam for the same goal and order, on the processor.
    pub fn with(&self, settings: BeamSettings, lessons: Vec<Lesson>) -> Result<Beam, BeamError> {
        Ok(Beam { kernel: self.kernel, ..Beam::for_goal(self.goal(), settings, lessons, self.order.clone())? })
    }

    /// The lessons that are `step` of the way to what [`observe`](super::BeamEngine::observe) saw under its own.
    pub fn learned(&self, evidence: &mut Evidence, step: f64) -> Vec<Lesson> {
        evidence.lessons(&self.model, step, self.plan.cells())
    }

    /// The sets of colours that are likeliest to be worth running out, with the likeliest first: two or three inner
    /// ones that few pieces touch, or one or two along the frame.
    pub fn colours_to_run_out(&self, along_frame: bool) -> Vec<Vec<Colour>> {
        let sizes = if along_frame { [2, 1] } else { [2, 3] };
        let [first, second] = sizes.map(|size| rarest_sets(&self.plan, along_frame, size));
        let pair = |nth| [first.get(nth), second.get(nth)].into_iter().flatten().cloned();
        (0..first.len().max(second.len())).flat_map(pair).collect()
    }

    /// The lessons that make a beam with these settings run out those colours in place of its own.
    pub fn lessons_to_run_out(&self, colours: &[Colour]) -> Vec<Lesson> {
        let [own, other] = [&self.settings.run_out, colours].map(|it| Weights::guess(&self.plan, it).as_lesson());
        let lesson = |(start, middle): (usize, f64)| {
            let share = self.settings.weight_share.at(middle);
            lesson_of(&std::array::from_fn(|at| share * (other[at] - own[at])), start, self.plan.cells())
        };
        starts_and_middles().map(lesson).collect()
    }

    /// A hash of all that steers the search.
    pub fn fingerprint(&self) -> String {
        let file = constants_of(&self.settings, &self.lessons).to_toml();
        let cells = self.plan.steps.iter().map(|step| step.cell as u8);
        eii_constants::sha256(&file.bytes().chain(cells).chain(self.plan.tallies.wild).collect::<Vec<_>>())
    }
}

/// The tables of a constant file, with no origins.
fn constants_of(settings: &BeamSettings, lessons: &[Lesson]) -> Constants {
    Constants {
        beam: Some(BeamSettings { origin: Default::default(), ..settings.clone() }),
        beam_lessons: Some(BeamLessons { lesson: lessons.to_vec(), ..Default::default() }),
        ..Default::default()
    }
}
