import pickle
from collections.abc import Callable
from typing import Any

import numpy as np
import pytest

import eii

ONE_UNIT = {"seed": 1, "unit": 0, "width": 500}
STEPS = [(-1, 0), (0, 1), (1, 0), (0, -1)]


def layers_of(puzzle: eii.Puzzle | None, depths: list[int], **flags: Any) -> tuple[list[eii.Layer], eii.Result]:
    layers = []
    return layers, eii.solve(puzzle, on_layer=layers.append, depths=depths, **{**ONE_UNIT, **flags})


def renumbered() -> eii.Puzzle:
    pieces = np.roll(eii.read_puzzle().pieces[::-1], 1, axis=1)
    return eii.read_puzzle(eii.Puzzle(pieces, (16, 16)), clues="five")


@pytest.mark.parametrize(
    ("puzzle", "depth", "flags"),
    [
        (eii.read_puzzle, 224, {}),
        (renumbered, 224, {}),
        (eii.read_puzzle, 240, {"goal": "clean"}),
        (eii.read_puzzle, 150, {"only": "inner"}),
        (lambda: eii.generate("12x7"), 70, {"method": "beam"}),
    ],
)
def test_the_arrays_describe_each_states_board(puzzle: Callable[[], eii.Puzzle], depth: int, flags: Any) -> None:
    (layer,), _ = layers_of(puzzle(), [depth], **flags)
    assert depth <= layer.depth < depth + 8
    assert layer.value.max() == 0
    assert len(np.unique(layer.pieces, axis=0)) > 50
    for state in range(0, len(layer), 17):
        board = layer.board(state)
        assert board.valid
        assert board == eii.Board(layer.pieces[state], layer.turns[state], puzzle())
        assert set(np.flatnonzero(layer.placed[state]) + 1) == set(layer.pieces[state].flat) - {0}
        shown = [
            board.colours[row + STEPS[side][0], at + STEPS[side][1], side - 2] for row, at, side in layer.open_sides
        ]
        assert layer.open_colours[state].tolist() == np.maximum(shown, 0).tolist() != []
        filled = board.pieces > 0
        joins = (filled[1:] & filled[:-1]).sum() + (filled[:, 1:] & filled[:, :-1]).sum()
        assert layer.slips[state] == joins - board.score + layer.depth - board.placed


def test_boards_and_layers_know_their_ancestors() -> None:
    layers, result = layers_of(None, [0, 96, 200, 256], unit=None, nodes=2e5, keep=440, threads=2, out="run")
    by_place = {(layer.unit, layer.depth): layer for layer in layers}
    assert len({board.unit for board in result.boards}) > 1
    for board in result.boards:
        assert list(board.ancestors) == [13, 96, 200, 256]
        for depth, state in board.ancestors.items():
            pieces = by_place[board.unit, depth].pieces[state]
            assert (pieces == board.pieces).sum() == depth
    early, late = by_place[0, 96], by_place[0, 200]
    assert ((early.pieces[late.ancestors(96)] == late.pieces) & (late.pieces > 0)).sum() == 96 * len(late)
    with pytest.raises(eii.ArgumentError, match=r"\[13\]"):
        early.ancestors(200)
    with pytest.raises(IndexError):
        early.board(len(early))


def test_a_wide_unit_shows_whole_rows_and_both_endings() -> None:
    layers, result = layers_of(None, [96, 200], width=6000, keep=440)
    assert [(layer.depth, layer.ending) for layer in layers] == [(99, 0), (200, 0), (200, 1)]
    assert {tuple(board.ancestors) for board in result.boards} == {(99, 200), (99,)}
    for board in result.boards:
        assert (layers[0].pieces[board.ancestors[99]] == board.pieces).sum() == 99
    for late in layers[1:]:
        assert ((layers[0].pieces[late.ancestors(99)] == late.pieces) & (late.pieces > 0)).sum() == 99 * len(late)


@pytest.mark.parametrize("goal", ["score", "clean", "linear"])
@pytest.mark.parametrize("constant", [0, 1e300])
def test_a_function_that_adds_the_same_to_all_changes_no_board(goal: str, constant: float) -> None:
    flags = {"seed": 1, "width": 300, "nodes": 1e5, "goal": goal}
    plain = eii.solve(**flags)
    hooked = eii.solve(on_layer=lambda layer: np.full(len(layer), constant), depths=range(257), **flags)
    # The best scan may be one whose end was laid again, which has none.
    assert any(board.ancestors for board in (hooked.boards if goal == "linear" else [hooked.best]))
    assert (hooked.boards, hooked.nodes) == (plain.boards, plain.nodes)


def test_a_function_that_favours_a_piece_moves_it() -> None:
    (layer,), plain = layers_of(None, [120])
    late = ~layer.placed[plain.best.ancestors[120]]
    piece = np.flatnonzero(late & layer.placed.any(axis=0))[0] + 1
    hooked = eii.solve(on_layer=lambda layer: 1e9 * layer.placed[:, piece - 1], depths=[120], **ONE_UNIT)
    first_cells = layer.pieces[0] > 0
    assert piece not in plain.best.pieces[first_cells]
    assert piece in hooked.best.pieces[first_cells]
    assert (hooked.best.valid, hooked.best.placed) == (True, 256)


def test_a_bonus_is_in_nats_and_is_inherited() -> None:
    (before, plain), _ = layers_of(None, [96, 104])
    layers = []

    def favour_odd(layer: eii.Layer) -> Any:
        layers.append(layer)
        return np.arange(len(layer)) % 2 * 0.5

    eii.solve(on_layer=favour_odd, depths=[96, 104], **ONE_UNIT)
    assert (layers[0].value == before.value).all()
    usual = {pieces.tobytes(): value for pieces, value in zip(plain.pieces, plain.value, strict=True)}
    states = zip(layers[1].pieces, layers[1].value, layers[1].ancestors(96) % 2, strict=True)
    gains = {(odd, value - usual[pieces.tobytes()]) for pieces, value, odd in states if pieces.tobytes() in usual}
    (_, of_even), (_, of_odd) = sorted(gains)
    assert of_odd - of_even == 0.5


@pytest.mark.parametrize(
    ("bonuses", "error", "message"),
    [
        (lambda count: np.zeros(count + 1), eii.ArgumentError, "shape"),
        (lambda count: np.zeros((count, 1)), eii.ArgumentError, "shape"),
        (lambda count: np.full(count, np.nan), eii.ArgumentError, "finite"),
        (lambda count: np.full(count, -np.inf), eii.ArgumentError, "finite"),
        (lambda count: ["a"] * count, eii.ArgumentError, "real numbers"),
        (lambda count: count / 0, ZeroDivisionError, "zero"),
    ],
)
def test_a_bad_function_ends_the_call_and_the_boards_are_kept(bonuses: Any, error: type, message: str) -> None:
    def fail_later(layer: eii.Layer) -> Any:
        return bonuses(len(layer)) if layer.unit > 3 else None

    with pytest.raises(error, match=message):
        eii.solve(on_layer=fail_later, depths=[96], time="forever", width=100, threads=2)
    assert eii.last_result().stopped == "interrupted"
    assert eii.last_result().best.valid


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"depths": [96], "method": "eii"}, "only --method beam"),
        ({"depths": [200], "only": "inner"}, "the last is at 196"),
        ({"depths": [-1]}, "no layer at depth -1"),
        ({}, "go together"),
    ],
)
def test_a_function_that_would_never_be_called_is_refused(flags: Any, message: str) -> None:
    with pytest.raises(eii.ArgumentError, match=message):
        eii.solve(on_layer=print, nodes=100, **flags)


def test_hooked_boards_join_no_plain_hunt() -> None:
    eii.solve(out="run", **ONE_UNIT)
    with pytest.raises(eii.ArgumentError, match="hooked"):
        layers_of(None, [96], out="run")


def test_the_yardstick_sees_harm_and_sees_none_in_zeros() -> None:
    harm, nothing = eii.Yardstick(452, work="nodes"), eii.Yardstick(work="nodes")
    for seed in range(5):
        flags = {"seed": seed, "width": 300, "nodes": 2e5}
        plain = pickle.loads(pickle.dumps(eii.solve(**flags)))
        harm.add(eii.solve(on_layer=lambda layer: 9 * layer.slips, depths=range(200, 240), **flags), plain)
        nothing.add(eii.solve(on_layer=lambda layer: 0 * layer.value, depths=[200], **flags), plain)
    assert harm.ratio.high < 1
    assert nothing.ratio == pytest.approx((1, 1, 1))
    with pytest.raises(eii.ArgumentError, match="do not compare"):
        harm.add(plain, eii.solve(goal="clean", **flags))
