// The positions through which one or two replays are watched together.
// A position is a step and a part. Parts after the first are actions that cost no step, such as checks.

class Timeline {
  constructor(replays) {
    this.replays = replays;
    this.own = replays.map(({ counts }) => counts.map((step, frame) => [step, frame - counts.indexOf(step)]));
    const distinct = new Map(this.own.flat().map((position) => [String(position), position]));
    this.positions = [...distinct.values()].sort(([a, aPart], [b, bPart]) => a - b || aPart - bPart);
    this.places = new Map(this.positions.map((position, place) => [String(position), place]));
  }

  get last() {
    return this.positions.length - 1;
  }

  /** The place on the timeline of the last position that is not after this one. */
  find(step, part = 0) {
    return Math.max(0, lastUpTo(this.positions, step, part));
  }

  placeOf(replay, frame) {
    return this.places.get(String(this.own[this.replays.indexOf(replay)][frame])) ?? 0;
  }

  /** A replay that has ended stays at its last frame. */
  frameOf(replay, place) {
    return lastUpTo(this.own[this.replays.indexOf(replay)], ...this.positions[place]);
  }

  /** The place of the first step in which the replays made different moves, or -1. */
  get firstDifference() {
    if (this.replays.length === 1) return -1;
    return this.positions.findIndex(([, part], place) => {
      const moves = this.replays.map((replay) => replay.moves(this.frameOf(replay, place)));
      return part === 0 && new Set(moves).size > 1;
    });
  }
}

function lastUpTo(positions, step, part) {
  return positions.findLastIndex(([each, eachPart]) => each < step || (each === step && eachPart <= part));
}
