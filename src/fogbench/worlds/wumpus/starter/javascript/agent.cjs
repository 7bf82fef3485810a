const WANDERING = ["forward", "forward", "left", "right"];

/**
 * A Wumpus World agent to build on. A new one is made for each cave, so keep what you learn in
 * `this`.
 */
class Agent {
  /** `random()` gives a number from 0 to 1. Use it in place of Math.random. */
  constructor(rules, role, random) {
    this.random = random;
    this.justShot = false;
  }

  /**
   * Returns "forward", "left", "right", "grab" or "shoot".
   *
   * The percept has breeze, stench, glitter, bump and scream. You start in room (1, 1), facing
   * right, and are never told where you are: a good first step is to keep track.
   */
  act(percept, actions) {
    const shoot = percept.stench && !this.justShot;
    this.justShot = shoot;
    if (percept.glitter) return "grab";
    if (shoot) return "shoot";
    return WANDERING[Math.floor(this.random() * WANDERING.length)];
  }
}

module.exports = { Agent };
