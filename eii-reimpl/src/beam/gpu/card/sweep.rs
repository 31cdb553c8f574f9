//! The stages of a pass on a card.

use std::ops::Range;

use super::device::Gpu;
use super::memory::{Memory, report_bytes};
use super::report::Report;
use super::source::{FIRST_CONTROL, GRID_ROW, SAMPLE_TILE, SHOWN_AT};
use crate::beam::gpu::layout::{Claims, SAMPLE_ROOM, SHOWN_ROOM, Step, TILE};
use crate::beam::gpu::outline::Outline;
use crate::beam::gpu::pass::{Machine, Made, Stage};
use crate::beam::state::{MoveId, State};
use crate::search::Failure;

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

    fn report(&self, mut commands: wgpu::CommandEncoder, stages: usize) -> Result<Report, Failure> {
        let (Memory { report, readable, .. }, bytes) = (&self.memory, report_bytes(stages));
        commands.copy_buffer_to_buffer(report, 0, readable, 0, bytes);
        let report = self.gpu.run(commands, readable, bytes);
        // The fault that was heard of says more than what followed from it.
        self.gpu.check(bytes).and(report).map(Report)
    }
}

impl Machine for Sweep<'_> {
    fn start(&mut self, outline: &Outline, root: &State) -> Result<(), Failure> {
        self.memory.reserve(outline)?;
        let (queue, Memory { layers, control, report, .. }) = (&self.gpu.queue, &self.memory);
        let parts = bytemuck::bytes_of(root).chunks(16).flat_map(|part| part.repeat(32));
        queue.write_buffer(&layers[0], 0, &parts.collect::<Vec<_>>());
        queue.write_buffer(control, 0, bytemuck::bytes_of(&FIRST_CONTROL));
        let mut counts = [0u32; SHOWN_AT / 4];
        counts[0] = 1;
        queue.write_buffer(report, 0, bytemuck::cast_slice(&counts));
        Ok(())
    }

    fn advance(&mut self, stage: &Stage) -> Result<Made, Failure> {
        let (steps, length) = (&stage.steps, stage.making().len());
        self.memory.upload(steps, &stage.words)?;
        let (kernels, memory) = (&self.gpu.kernels, &self.memory);
        let buffers = [0, 1].map(|nth| memory.bind(stage.number, steps[0].turn as usize + nth));
        let mut commands = self.gpu.device.create_command_encoder(&Default::default());
        commands.clear_buffer(&memory.report, SHOWN_AT as u64, Some(4));
        for (nth, step) in steps.iter().enumerate() {
            let Claims { start, mask, .. } = step.child_claims;
            if mask != 0 && nth < length {
                commands.clear_buffer(&memory.claims, 4 * u64::from(start), Some(4 * (u64::from(mask) + 1)));
            }
            let pass = &mut commands.begin_compute_pass(&Default::default());
            let (bound, tiles) = ((&buffers[nth % 2], nth), step.parent_room / TILE);
            let sample_room = step.parent_room.min(SAMPLE_ROOM);
            if nth == 0 {
                launch(pass, (&buffers[1], 0), &kernels.begin_stage, tiles);
            }
            if nth < length {
                launch(pass, bound, &kernels.scout, sample_room / SAMPLE_TILE);
                launch(pass, bound, &kernels.survey, sample_room / SAMPLE_TILE);
                launch(pass, bound, &kernels.choose, 1);
                launch(pass, bound, &kernels.expand, tiles);
            } else if !stage.is_last {
                launch(pass, bound, &kernels.show_scouts, sample_room / TILE);
            } else {
                launch(pass, bound, &kernels.show_best, tiles);
            }
        }
        let report = self.report(commands, 0)?;
        let counts = stage.making().iter().map(|step| report.count(step.turn as usize + 1).min(step.child_room));
        Ok(Made { counts: counts.collect(), shown: report.states() })
    }

    fn paths(&mut self, stages: &[Range<usize>]) -> Result<Vec<Vec<MoveId>>, Failure> {
        let steps: Vec<_> = (0..stages.len() as u32).map(|stage| Step { stage, ..Step::default() }).collect();
        self.memory.upload(&steps, &[0])?;
        let mut commands = self.gpu.device.create_command_encoder(&Default::default());
        let mut pass = commands.begin_compute_pass(&Default::default());
        for stage in (1..stages.len()).rev() {
            launch(&mut pass, (&self.memory.bind(stage, 0), stage), &self.gpu.kernels.trace, SHOWN_ROOM / TILE);
        }
        drop(pass);
        Ok(self.report(commands, stages.len())?.paths(stages))
    }
}
