/** An agent to build on. A new one is made for each episode, so keep what you learn in `this`. */
class Agent {
  /** `random()` gives a number from 0 to 1. Use it in place of Math.random. */
  constructor(rules, role, random) {
    this.random = random;
  }

  /** Returns one of the actions. Log the observation to see what it holds. */
  act(observation, actions) {
    return actions[Math.floor(this.random() * actions.length)];
  }
}

module.exports = { Agent };
