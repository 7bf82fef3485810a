// Talks to Fogbench, one line of JSON at a time. Your own code goes in agent.cjs.

const readline = require("node:readline");

// Standard output is for answers alone, so what the agent logs goes to standard error.
globalThis.console = new console.Console(process.stderr);
const { Agent } = require("./agent.cjs");

/** Like Math.random, which cannot be seeded. With a seed, an episode can be played again. */
function seededRandom(seed) {
  const modulus = 2 ** 31 - 1;
  let state = (seed % (modulus - 1)) + 1;
  return () => (state = (state * 48271) % modulus) / modulus;
}

let agent = null;
readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  if (message.type === "start") {
    agent = new Agent(message.rules, message.role, seededRandom(message.seed));
  } else if (message.type === "act") {
    process.stdout.write(agent.act(message.observation, message.actions) + "\n");
  }
});
