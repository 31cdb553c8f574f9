//! One pass on the GPU. The processor prices each stage from a few of the beam's states, and waits
//! while the GPU makes it; another thread's stage fills the gap.

use eii_format::Board;

use super::device::Gpu;
use super::layout::{Claims, FIRST_CONTROL, GRID_ROW, SAMPLE_ROOM, SAMPLE_TILE, SHOWN_AT, SHOWN_ROOM, Step, TILE};
use super::memory::{Memory, report_bytes};
use super::outline::Outline;
use super::report::Report;
use super::tables::Tables;
use crate::beam::Beam;
use crate::beam::course::Course;
use crate::beam::engine::Runner;
use crate::beam::state::{MoveId, State};
use crate::search::{Failure, Sink};

/// One thread's memory on the GPU.
pub struct Sweep<'a> {
    gpu: &'a Gpu,
    memory: Memory<'a>,
}

/// Runs a kernel on so many groups, with the `nth` of the uploaded steps.
fn launch(
    pass: &mut wgpu::ComputePass,
    (buffers, nth): (&wgpu::BindGroup, usize),
    kernel: &wgpu::ComputePipeline,
    groups: u32,
) {
    pass.set_pipeline(kernel);
    pass.set_bind_group(0, buffers, &[(nth * size_of::<Step>()) as u32]);
    pass.dispatch_workgroups(groups.min(GRID_ROW), groups.div_ceil(GRID_ROW), 1);
}

impl<'a> Sweep<'a> {
    pub fn new(gpu: &'a Gpu) -> Sweep<'a> {
        Sweep { gpu, memory: Memory::new(gpu) }
    }

    pub fn start(&mut self, outline: &Outline, root: &State) -> Result<(), Failure> {
        let layer_room = outline.steps.iter().map(|step| step.parent_room).max().unwrap_or(TILE);
        let stage_rooms: Vec<_> = outline.stages.iter().map(|stage| outline.steps[stage.start].parent_room).collect();
        self.memory.reserve(layer_room, &stage_rooms, outline.claims)?;
        let (queue, Memory { layers, control, report, .. }) = (&self.gpu.queue, &self.memory);
        let parts = bytemuck::bytes_of(root).chunks(16).flat_map(|part| part.repeat(32));
        queue.write_buffer(&layers[0], 0, &parts.collect::<Vec<_>>());
        queue.write_buffer(control, 0, bytemuck::bytes_of(&FIRST_CONTROL));
        let mut counts = [0u32; SHOWN_AT / 4];
        counts[0] = 1;
        queue.write_buffer(report, 0, bytemuck::cast_slice(&counts));
        Ok(())
    }

    /// Makes a stage, whose parents these scouts stand for.
    pub fn advance(
        &mut self,
        course: Course,
        outline: &Outline,
        stage: usize,
        scouts: &[State],
    ) -> Result<Report, Failure> {
        let turns = outline.stages[stage].clone();
        let (mut steps, mut tables) = (outline.steps[turns.start..=turns.end].to_vec(), Tables::new());
        let prices = course.prices(turns.start, turns.len(), scouts);
        tables.revalue(course, turns.start, scouts, &mut steps[0]);
        for ((step, prices), out) in course.plan.steps[turns.clone()].iter().zip(&prices).zip(&mut steps) {
            tables.price(step, &course.plan.tallies, prices, out);
        }
        self.memory.upload(&steps, &tables.words)?;

        let (kernels, memory) = (&self.gpu.kernels, &self.memory);
        let buffers = [0, 1].map(|nth| memory.bind(stage, turns.start + nth));
        let mut commands = self.gpu.device.create_command_encoder(&Default::default());
        commands.clear_buffer(&memory.report, SHOWN_AT as u64, Some(4));
        for (nth, step) in steps.iter().enumerate() {
            let Claims { start, mask, .. } = step.child_claims;
            if mask != 0 && nth < turns.len() {
                commands.clear_buffer(&memory.claims, 4 * u64::from(start), Some(4 * (u64::from(mask) + 1)));
            }
            let pass = &mut commands.begin_compute_pass(&Default::default());
            let (bound, tiles) = ((&buffers[nth % 2], nth), step.parent_room / TILE);
            let sample_room = step.parent_room.min(SAMPLE_ROOM);
            if nth == 0 {
                launch(pass, (&buffers[1], 0), &kernels.begin_stage, tiles);
            }
            if nth < turns.len() {
                launch(pass, bound, &kernels.scout, sample_room / SAMPLE_TILE);
                launch(pass, bound, &kernels.survey, sample_room / SAMPLE_TILE);
                launch(pass, bound, &kernels.choose, 1);
                launch(pass, bound, &kernels.expand, tiles);
            } else if turns.end < course.plan.steps.len() {
                launch(pass, bound, &kernels.show_scouts, sample_room / TILE);
            } else {
                launch(pass, bound, &kernels.show_best, tiles);
            }
        }
        self.report(commands, 0)
    }

    /// Follows the shown states back through so many stages.
    pub fn trace(&mut self, stages: usize) -> Result<Report, Failure> {
        let steps: Vec<_> = (0..stages as u32).map(|stage| Step { stage, ..Step::default() }).collect();
        self.memory.upload(&steps, &[0])?;
        let mut commands = self.gpu.device.create_command_encoder(&Default::default());
        let mut pass = commands.begin_compute_pass(&Default::default());
        for stage in (1..stages).rev() {
            launch(&mut pass, (&self.memory.bind(stage, 0), stage), &self.gpu.kernels.trace, SHOWN_ROOM / TILE);
        }
        drop(pass);
        self.report(commands, stages)
    }

    fn report(&self, mut commands: wgpu::CommandEncoder, stages: usize) -> Result<Report, Failure> {
        let (Memory { report, readable, .. }, bytes) = (&self.memory, report_bytes(stages));
        commands.copy_buffer_to_buffer(report, 0, readable, 0, bytes);
        let report = self.gpu.run(commands, readable, bytes);
        // The fault that was heard of says more than what followed from it.
        self.gpu.check(bytes).and(report).map(Report)
    }
}

impl Runner for Sweep<'_> {
    fn pass(&mut self, _: &Beam, course: Course, sink: &mut dyn Sink) -> Result<Option<Board>, Failure> {
        let (plan, outline) = (course.plan, Outline::new(course));
        if plan.steps.is_empty() {
            return Ok(Some(plan.board(&[])));
        }
        self.start(&outline, &plan.root)?;
        let mut scouts = vec![plan.root];
        for (stage, turns) in outline.stages.iter().enumerate() {
            let report = self.advance(course, &outline, stage, &scouts)?;
            let mut nodes = vec![0; plan.cells()];
            for turn in turns.clone() {
                let kept = report.count(turn + 1).min(outline.steps[turn].child_room);
                nodes[plan.cells() - plan.steps.len() + turn] = kept.into();
            }
            if sink.progress(&nodes).is_break() {
                return Ok(None);
            }
            scouts = report.states();
            scouts.sort_unstable_by_key(|state| state.unused);
        }
        let best = self.trace(outline.stages.len())?.paths(&outline.stages).into_iter().min();
        let is_sound = |path: &Vec<MoveId>| path.iter().all(|&id| usize::from(id / 4) < plan.cells());
        let path = best.filter(is_sound).ok_or_else(|| Failure::Gpu("a pass ended with no board".to_owned()))?;
        Ok(Some(plan.board(&path)))
    }
}
