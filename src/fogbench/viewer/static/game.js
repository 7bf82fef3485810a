// Playing by hand. The server sends only what the player may see, and checks every action.

const ARROWS = { ArrowUp: "w", ArrowLeft: "a", ArrowDown: "s", ArrowRight: "d" };
const PAD_PLACES = { w: "up", a: "left", s: "down", d: "right", ".": "stay" };
const PAD_SIGNS = { w: "↑", a: "←", s: "↓", d: "→" };
const KEYS_AHEAD = 3;

async function ask(path, body) {
  const sent = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${path}`, sent).catch(() => {
    throw new Error("The server does not answer. Is fogbench view still running?");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

async function startGame(choice) {
  const { game } = await ask("games", choice);
  location.href = `play.html#${game}`;
}

class Game {
  constructor(root) {
    this.id = encodeURIComponent(location.hash.slice(1));
    this.part = partsOf(root);
    this.stage = new Stage([], "What you see");
    this.figure = html("figure", { "data-view": "player" }, this.stage.node);
    this.logbook = new Logbook("");
    this.sections = new Map();
    this.waitingKeys = [];
    const { resign, again, typed } = this.part;
    resign.onclick = () => this.send({ resign: true });
    again.onclick = () => this.again();
    typed.onsubmit = (event) => {
      event.preventDefault();
      if (this.busy) return;
      this.send({ action: typed.elements.action.value });
      typed.reset();
    };
    document.addEventListener("keydown", (event) => this.onKey(event));
    addEventListener("hashchange", () => location.reload());
    if (this.id) this.follow(ask(`games/${this.id}`));
    else location.replace("worlds.html");
  }

  /** Shows each state as it comes, until it is the player's turn or nothing more will come. */
  async follow(request) {
    const after = this.state?.turn ?? 0;
    this.setBusy(true);
    try {
      for (;;) {
        const [state, icons] = await request;
        if (state.state === "failed") throw new Error(state.error);
        if (state.turn > (this.state?.turn ?? 0)) await this.show(state, icons);
        if (state.state === "done" || (state.state === "playing" && state.turn > after)) break;
        request = ask(`games/${this.id}?after=${state.turn}`);
      }
    } catch (error) {
      this.fail(error);
    }
    this.setBusy(false);
    while (this.waitingKeys.length && !this.busy) this.press(this.waitingKeys.shift());
  }

  setBusy(busy) {
    this.busy = busy;
    this.part.status.setAttribute("aria-busy", busy);
  }

  send(move) {
    if (this.busy || this.state.state !== "playing") return;
    this.follow(ask(`games/${this.id}/moves`, { turn: this.state.turn, ...move }));
  }

  again() {
    const { world, role, agent } = this.state;
    startGame({ world, role, agent }).catch((error) => this.fail(error));
  }

  fail(error) {
    this.part.starting.hidden = true;
    this.part.again.hidden = !this.state;
    this.part.problem.hidden = false;
    this.part.problem.textContent = error.message;
  }

  async show(state, icons) {
    const { part } = this;
    const playing = state.state === "playing";
    const first = !this.state;
    this.state = state;
    const sides = state.role === "agent" ? "" : `: you are ${state.role}, against ${state.agent}`;
    part.title.textContent = state.world + sides;
    if (playing) this.showTurn(state, icons);
    else await showEnding(state, part);
    part.starting.hidden = true;
    part.player.hidden = false;
    part.again.hidden = playing;
    for (const node of [part.resign, part.status, part.panels, part.help]) node.hidden = !playing;
    // On a phone, that would cover the game with a keyboard.
    if (first && matchMedia("(pointer: fine)").matches) part.typed.elements.action.focus();
  }

  showTurn({ step, last, total, refusal, parts, keys, choices, rules }, icons) {
    const { part } = this;
    const view = sortParts(parts);
    const log = view.panels.filter(([kind]) => kind === "LogEntry");
    this.stage.icons = icons;
    this.stage.show(view);
    setChildren(part.stages, log.length ? [this.logbook.node, this.figure] : [this.figure]);
    if (log.length) this.logbook.show(log[0][1], log);
    part.key.replaceChildren(keyNode(namedIcons(icons, view.shapes)));
    setChildren(part.panels, view.panels.filter((panel) => !log.includes(panel)).map((panel) => this.section(panel)));
    part.step.textContent = `Step ${step} · return so far ${writtenNumber(total)}`;
    part.moves.textContent = last ? `You: ${last}` : "Your move";
    part.refusal.textContent = refusal;
    part.refusal.hidden = !refusal;
    part.rules.textContent = rules;
    part.typed.hidden = Object.keys(keys).length > 0;
    this.showPad(keys);
    part.choices.replaceChildren(...choices.map((action) => html("button", { onclick: () => this.send({ action }) }, action)));
  }

  section([kind, title, ...fields]) {
    const content = PANEL_CONTENTS[kind](fields, 0, () => []);
    return foldingSection(this.sections, title, content, kind === "Passage" && fields[1]);
  }

  /** The directions keep their places, so a finger can rest on the pad. Other keys follow them. */
  showPad(keys) {
    const buttons = Object.entries(keys).map(([key, action]) => {
      const shifted = key !== key.toLowerCase();
      const sign = (shifted ? "⇧" : "") + (PAD_SIGNS[key.toLowerCase()] ?? key);
      const attributes = { class: PAD_PLACES[key], "data-key": key, "aria-label": action, onclick: () => this.press(key) };
      return html("button", attributes, html("kbd", {}, sign), html("span", {}, action));
    });
    const focused = document.activeElement.dataset.key;
    const others = html("div", {}, buttons.filter((button) => !button.className));
    this.part.pad.replaceChildren(...buttons.filter((button) => button.className), others);
    this.part.pad.hidden = !buttons.length;
    buttons.find((button) => button.dataset.key === focused)?.focus();
  }

  press(key) {
    if (!this.busy) return key in (this.state.keys ?? {}) && this.send({ action: this.state.keys[key] });
    if (this.waitingKeys.length < KEYS_AHEAD) this.waitingKeys.push(key);
  }

  onKey(event) {
    if (this.state?.state !== "playing" || event.altKey || event.ctrlKey || event.metaKey) return;
    const plain = ARROWS[event.key] ?? event.key.toLowerCase();
    if (!this.part.typed.hidden || plain.length > 1 || plain === " ") return;
    event.preventDefault();
    // A key that is held down must not run ahead of what the player has seen.
    if (!(event.repeat && this.busy)) this.press(event.shiftKey ? plain.toUpperCase() : plain);
  }
}
