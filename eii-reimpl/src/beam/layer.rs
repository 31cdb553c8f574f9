//! The whole beam at one depth, in main memory.

use memmap2::MmapMut;

use super::state::State;
use crate::search::Failure;

/// States in a mapping of their own, which the system fills with pages only as they are written.
#[derive(Default)]
pub struct Layer {
    memory: Option<MmapMut>,
    len: usize,
}

impl Layer {
    /// Empties the layer and makes room for `capacity` states.
    pub fn reset(&mut self, capacity: usize) -> Result<(), Failure> {
        self.len = 0;
        let bytes = capacity.saturating_mul(size_of::<State>());
        if self.memory.as_ref().is_none_or(|memory| memory.len() < bytes) {
            self.memory = None;
            let memory = MmapMut::map_anon(bytes).map_err(|_| Failure::OutOfMemory { bytes })?;
            // Only a hint, which spares most page faults.
            #[cfg(target_os = "linux")]
            let _ = memory.advise(memmap2::Advice::HugePage);
            self.memory = Some(memory);
        }
        Ok(())
    }

    fn room(&mut self) -> &mut [State] {
        self.memory.as_deref_mut().map_or(&mut [], bytemuck::cast_slice_mut)
    }

    pub fn states(&self) -> &[State] {
        self.memory.as_deref().map_or(&[], |memory| &bytemuck::cast_slice(memory)[..self.len])
    }

    pub fn states_mut(&mut self) -> &mut [State] {
        let len = self.len;
        &mut self.room()[..len]
    }

    pub fn extend(&mut self, states: &[State]) {
        let start = self.len;
        self.len += states.len();
        self.room()[start..][..states.len()].copy_from_slice(states);
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&State) -> bool) {
        let (len, mut kept) = (self.len, 0);
        let room = self.room();
        for index in 0..len {
            room[kept] = room[index];
            kept += usize::from(keep(&room[index]));
        }
        self.len = kept;
    }
}
