"""A book: for each situation in one maze, routes to choose from by chance.

A situation is a start or a sighting. Until the next sighting neither side learns anything that it
could not foresee, so a plan for that stretch is just a route.

Each maze has two. The bold book does best against ordinary agents, and the safe book also holds
against an enemy that has read it.
"""

from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from fogbench.worlds.hideseek.agents.champion.board import Board, Terms, board_of

BOOKS = Path(__file__).parent / "books"
SEEKER, HIDER = 0, 1
ANYWHERE = -1
"""The enemy's cell after a random start."""

Route: TypeAlias = NDArray[np.int16]
"""The cell after each step, from step 0."""
Situation: TypeAlias = tuple[int, int, int]
"""The side to move, its cell and the enemy's."""


@dataclass(frozen=True)
class Book:
    board: Board
    starts: tuple[int, int]
    """Each side's cell at the fixed start."""
    routes: dict[Situation, list[Route]]
    """A route that is listed twice is twice as likely."""

    def save(self, path: Path) -> None:
        listed = [
            (key, route, len(list(repeats)))
            for key, routes in sorted(self.routes.items())
            for route, repeats in groupby(routes, lambda route: route.tolist())
        ]
        situations, routes, counts = zip(*listed, strict=True)
        np.savez_compressed(
            path,
            floor=self.board.floor,
            terms=self.board.terms,
            starts=self.starts,
            situations=np.array(situations, dtype=np.int16),
            lengths=np.array([len(route) for route in routes], dtype=np.int16),
            cells=np.concatenate(routes, dtype=np.int16),
            counts=np.array(counts, dtype=np.int16),
        )

    @classmethod
    def load(cls, path: Path) -> "Book":
        routes: dict[Situation, list[Route]] = {}
        with np.load(path) as file:
            listed = np.split(file["cells"], np.cumsum(file["lengths"])[:-1])
            situations, counts = file["situations"].tolist(), file["counts"].tolist()
            for situation, route, count in zip(situations, listed, counts, strict=True):
                routes.setdefault(tuple(situation), []).extend([route] * count)
            board = board_of(file["floor"], Terms(*file["terms"].tolist()))
            return cls(board, tuple(file["starts"].tolist()), routes)


@lru_cache(maxsize=2)
def shipped_book(board: Board, safe: bool = True) -> Book | None:
    for book in _shipped_books("safe" if safe else "bold"):
        if book.board.terms == board.terms and np.array_equal(book.board.floor, board.floor):
            return book
    return None


@cache
def _shipped_books(kind: str) -> list[Book]:
    return [Book.load(path) for path in sorted(BOOKS.glob(f"*-{kind}.npz"))]
