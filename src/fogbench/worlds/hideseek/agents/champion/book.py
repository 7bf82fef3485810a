"""A book: for each situation in one maze, routes to choose from by chance.

A situation is a start or a sighting. Until the next sighting neither side learns anything that it
could not foresee, so a plan for that stretch is just a route.
"""

from dataclasses import dataclass
from functools import cache, lru_cache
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
        listed = [(key, route) for key, routes in sorted(self.routes.items()) for route in routes]
        np.savez_compressed(
            path,
            floor=self.board.floor,
            terms=self.board.terms,
            starts=self.starts,
            situations=np.array([key for key, _ in listed], dtype=np.int16),
            lengths=np.array([len(route) for _, route in listed], dtype=np.int16),
            cells=np.concatenate([route for _, route in listed]),
        )

    @classmethod
    def load(cls, path: Path) -> "Book":
        routes: dict[Situation, list[Route]] = {}
        with np.load(path) as file:
            listed = np.split(file["cells"], np.cumsum(file["lengths"])[:-1])
            for situation, route in zip(file["situations"].tolist(), listed, strict=True):
                routes.setdefault(tuple(situation), []).append(route)
            board = board_of(file["floor"], Terms(*file["terms"].tolist()))
            return cls(board, tuple(file["starts"].tolist()), routes)


@lru_cache(maxsize=1)
def shipped_book(board: Board) -> Book | None:
    for book in _shipped_books():
        if book.board.terms == board.terms and np.array_equal(book.board.floor, board.floor):
            return book
    return None


@cache
def _shipped_books() -> list[Book]:
    return [Book.load(path) for path in sorted(BOOKS.glob("*.npz"))]
