//! The three loops that can walk a try's tree. `batched` is the fast one for a fixed path, `constraint`
//! serves propagators and paths that the search chooses, and `plain` is the reference for the tests.
//! Under the same rules they visit the same nodes.

pub(crate) mod batched;
pub(super) mod constraint;
mod domains;
mod plain;

pub(crate) use batched::Workspace;

use super::log::{Flow, Log};
use super::plan::{Plan, Rules};
use super::{Implementation, Propagator};

fn needs_domains(plan: &Plan) -> bool {
    plan.choices.path.is_dynamic() || plan.choices.propagator != Propagator::None
}

/// How many nodes a kernel makes between two checks of whether to stop: a few tenths of a millisecond's
/// worth.
pub(crate) fn poll_interval(plan: &Plan) -> u64 {
    if needs_domains(plan) || plan.choices.kernel == Implementation::Plain { 1 << 7 } else { 1 << 15 }
}

/// Walks the whole tree, unless the log halts it.
pub(crate) fn search(rules: &Rules, kernel: Implementation, workspace: &mut Workspace, log: &mut Log) -> Flow {
    match kernel {
        _ if needs_domains(rules.plan) => constraint::search(rules, log),
        Implementation::Plain => plain::search(rules, log),
        Implementation::Tuned => batched::search(rules, workspace, log),
    }
}
