const MOVES = { up: [-1, 0], down: [1, 0], left: [0, -1], right: [0, 1], stay: [0, 0] };

/** The moves that meet no wall, each with the cell that it leads to. */
function openMoves(grid, [row, column]) {
  return Object.entries(MOVES)
    .map(([name, [rows, columns]]) => ({ name, cell: [row + rows, column + columns] }))
    .filter(({ cell }) => (grid[cell[0]]?.[cell[1]] ?? 1) !== 1);
}

/** As the crow flies. A good first step is to measure it through the maze instead. */
function distance(a, b) {
  return Math.abs(a[0] - b[0]) + Math.abs(a[1] - b[1]);
}

/**
 * A hide-and-seek agent to build on, for both roles. A new one is made for each game, so keep what
 * you learn in `this`.
 */
class Agent {
  /** `random()` gives a number from 0 to 1. Use it in place of Math.random. */
  constructor(rules, role, random) {
    this.random = random;
    this.isPacman = role === "pacman";
    this.speed = rules.speed[role];
  }

  /**
   * Returns a move such as "up", or "up 2" to go two cells in a straight line.
   *
   * The grid has 1 for a wall, 0 for floor in sight and -1 for what is out of sight. The position
   * is [row, column], and so is the enemy, or null when it is out of sight.
   */
  act({ grid, position, enemy, step }, actions) {
    const open = openMoves(grid, position);
    let best = open[Math.floor(this.random() * open.length)];
    if (enemy !== null) {
      open.sort((a, b) => distance(a.cell, enemy) - distance(b.cell, enemy));
      best = this.isPacman ? open[0] : open[open.length - 1];
    }
    return this.isPacman && best.name !== "stay" ? `${best.name} ${this.speed}` : best.name;
  }
}

module.exports = { Agent };
