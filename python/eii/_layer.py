"""A layer of the beam."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from . import _arrays, _native
from ._board import Board, Puzzle, board_of, puzzle_of
from ._errors import ArgumentError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Layer:
    """The partial boards, or states, that one unit of the beam holds at one depth. `solve` gives them to `on_layer`.

    Each array has a row for each state, is read-only, and is made when it is first used. A layer is a copy, and may
    be kept after the search.
    """

    def __init__(self, native: _native.Layer) -> None:
        self._native = native

    def __len__(self) -> int:
        return self._native.count()

    @property
    def depth(self) -> int:
        """The cells that are settled, with the pins."""
        return self._native.depth()

    @property
    def unit(self) -> int:
        """The unit that it belongs to. With several threads, the layers of units come mixed."""
        return self._native.unit()

    @property
    def ending(self) -> int:
        """1 if it is of the unit's second ending, which fills the teeth from their other end, and else 0."""
        return self._native.ending()

    @property
    def puzzle(self) -> Puzzle:
        """The puzzle whose numbers the pieces have."""
        return puzzle_of(self._native.puzzle())

    @cached_property
    def value(self) -> NDArray[np.float32]:
        """The value in nats, less the best in the layer. It includes the bonuses of earlier layers."""
        return _arrays.view(self._native.values(), "f4", len(self))

    @cached_property
    def slips(self) -> NDArray[np.int16]:
        """The mismatches that the search has made, or under the clean goal its holes."""
        return _arrays.view(self._native.slips(), "i2", len(self))

    @cached_property
    def placed(self) -> NDArray[np.bool_]:
        """Whether each piece is down. Piece 1 is column 0."""
        return _arrays.bits(self._native.placed(), len(self), len(self.puzzle.pieces))

    @property
    def open_sides(self) -> list[tuple[int, int, int]]:
        """The row, column and side of each empty cell's side that faces the search's work, the next to be met first."""
        return self._native.open_sides()

    @cached_property
    def open_colours(self) -> NDArray[np.int8]:
        """The colour that each of the `open_sides` must match, or 0 beside a hole."""
        return _arrays.view(self._native.open_colours(), "i1", len(self), len(self.open_sides))

    @cached_property
    def pieces(self) -> NDArray[np.int16]:
        """The piece on each cell, by state, row and column, or 0 for none."""
        return _arrays.view(self._native.pieces(), "i2", len(self), *self.puzzle.size[::-1])

    @cached_property
    def turns(self) -> NDArray[np.int8]:
        """The turns of those pieces."""
        return _arrays.view(self._native.turns(), "i1", len(self), *self.puzzle.size[::-1])

    def ancestors(self, depth: int) -> NDArray[np.int32]:
        """Return the state that each one came from, in the layer of that depth which this unit has shown before."""
        if depth not in (earlier := self._native.earlier()):
            raise ArgumentError(f"this unit has shown no layer at depth {depth}; its earlier ones are at {earlier}")
        return _arrays.view(self._native.ancestors(depth), "i4", len(self))

    def board(self, state: int) -> Board:
        """Return the partial board of one state."""
        native = self._native.board(state % len(self)) if -len(self) <= state < len(self) else None
        if native is None:
            raise IndexError(f"there is no state {state} in a layer of {len(self)}")
        return board_of(native)

    def __repr__(self) -> str:
        return f"<eii.Layer of {len(self)} states at depth {self.depth}, unit {self.unit}>"
