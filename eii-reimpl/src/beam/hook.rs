//! A function of the user's that sees whole layers of the beam, and may add to their values.

use std::ops::{ControlFlow, RangeInclusive};
use std::sync::Arc;

use super::cpu::snapshot::Snapshot;

type Function = dyn Fn(Snapshot) -> ControlFlow<(), Option<Vec<f64>>> + Send + Sync;

/// A function that is shown some layers of each unit's main pass and second ending, on the thread that runs the unit.
///
/// It may answer with a bonus in nats for each state, which the state's descendants inherit, or break to stop the unit.
#[derive(Clone, derive_more::Debug)]
pub struct Hook {
    pub(super) depths: Vec<usize>,
    #[debug(skip)]
    pub(super) function: Arc<Function>,
}

impl Hook {
    /// A depth counts the cells that are settled, with the pins. A layer is whole only between two stages, and to
    /// cut a stage short would change the boards. The function therefore gets the first layer at or past each depth.
    pub fn new(
        depths: Vec<usize>,
        function: impl Fn(Snapshot) -> ControlFlow<(), Option<Vec<f64>>> + Send + Sync + 'static,
    ) -> Hook {
        Hook { depths, function: Arc::new(function) }
    }

    pub(super) fn is_due(&self, depths: RangeInclusive<usize>) -> bool {
        self.depths.iter().any(|depth| depths.contains(depth))
    }
}
