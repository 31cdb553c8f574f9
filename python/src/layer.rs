//! A layer of the beam, whose arrays are made when they are asked for.

use std::sync::Arc;

use bytemuck::NoUninit;
use eii_reimpl::beam::Snapshot;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::board::{Board, Puzzle};

#[pyclass(frozen, module = "eii._native")]
pub struct Layer {
    /// Python does not align its objects as this needs.
    pub snapshot: Box<Snapshot>,
    /// The user's own, which the search may have numbered anew.
    pub puzzle: Arc<eii_format::Puzzle>,
}

fn bytes<'py, T: NoUninit + Send>(py: Python<'py>, make: impl FnOnce() -> Vec<T> + Send) -> Bound<'py, PyBytes> {
    PyBytes::new(py, bytemuck::cast_slice(&py.detach(make)))
}

#[pymethods]
impl Layer {
    fn puzzle(&self) -> Puzzle {
        Puzzle(Arc::clone(&self.puzzle))
    }

    fn count(&self) -> usize {
        self.snapshot.count()
    }

    fn depth(&self) -> usize {
        self.snapshot.depth
    }

    fn unit(&self) -> u64 {
        self.snapshot.unit.index
    }

    fn ending(&self) -> usize {
        self.snapshot.ending
    }

    fn earlier(&self) -> Vec<usize> {
        self.snapshot.earlier.clone()
    }

    fn open_sides(&self) -> Vec<(usize, usize, usize)> {
        let located = |(cell, side)| {
            let (row, column) = self.puzzle.size().row_and_column(cell);
            (row, column, side as usize)
        };
        self.snapshot.open_sides().into_iter().map(located).collect()
    }

    fn values<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        bytes(py, || self.snapshot.values())
    }

    fn slips<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        bytes(py, || self.snapshot.slips())
    }

    fn open_colours<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        bytes(py, || self.snapshot.open_colours())
    }

    fn placed<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        bytes(py, || self.snapshot.placed(&self.puzzle))
    }

    fn pieces<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        bytes(py, || self.snapshot.pieces(&self.puzzle))
    }

    fn turns<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        bytes(py, || self.snapshot.turns(&self.puzzle))
    }

    fn ancestors<'py>(&self, py: Python<'py>, depth: usize) -> Bound<'py, PyBytes> {
        bytes(py, || self.snapshot.ancestors(depth).unwrap_or_default())
    }

    fn board(&self, place: usize) -> Option<Board> {
        Some(Board::verified(Arc::clone(&self.puzzle), self.snapshot.board(place)?, Default::default()))
    }
}
