// The replay viewer: one shell for every world.

const ALL_VIEWS = "all";
const WIDE = 1000;

class Viewer {
  /** `remember` is told the step and the view whenever they come to rest. */
  constructor(root, remember) {
    this.remember = remember;
    this.part = Object.fromEntries(
      [...root.querySelectorAll("[data-part]")].map((node) => [node.dataset.part, node]),
    );
    const { first, back, play, forward, last, scrubber, speed } = this.part;
    first.onclick = () => this.go(0);
    back.onclick = () => this.go(this.step - 1);
    play.onclick = () => this.togglePlay();
    forward.onclick = () => this.go(this.step + 1);
    last.onclick = () => this.go(this.replay.last);
    scrubber.oninput = () => this.go(scrubber.valueAsNumber);
    speed.onchange = () => this.timer && this.play();
    document.addEventListener("keydown", (event) => this.onKey(event));
  }

  open(replay, step, view) {
    this.pause();
    this.replay = replay;
    this.panels = new Panels(replay);
    this.part.panels.replaceChildren(this.panels.node);
    this.part.scrubber.max = replay.last;
    this.showHeading();
    this.showViewSwitch();
    this.showRemarks();
    this.part.problem.hidden = true;
    this.part.player.hidden = false;
    this.step = this.within(step);
    this.setView(this.choices.includes(view) ? view : this.firstView);
  }

  fail(error) {
    this.pause();
    this.replay = null;
    this.part.player.hidden = true;
    this.part.problem.hidden = false;
    this.part.problem.textContent = error.message;
  }

  get choices() {
    return [...this.replay.views, ALL_VIEWS];
  }

  /** Two things fit side by side on a wide screen: two pictures, or a log and a picture. */
  get firstView() {
    const { views } = this.replay;
    if (this.replay.at(0, TRUTH).panels.some(([kind]) => kind === "LogEntry")) return views[1];
    return views.length === 2 && innerWidth >= WIDE ? ALL_VIEWS : TRUTH;
  }

  within(step) {
    return Math.max(0, Math.min(this.replay.last, Math.trunc(step) || 0));
  }

  showHeading() {
    const { agents, world, title, outcome, metrics, cut, last, length, siblings } = this.replay;
    const seats = Object.entries(agents);
    const names = seats.map(([role, name]) => (seats.length > 1 ? `${name} as ${role}` : name));
    this.part.title.textContent = names.join(" against ");
    document.title = `${names.join(" against ")} · ${world} · Fogbench`;
    const facts = [`${world}, ${title}`, `outcome: ${outcome}`];
    facts.push(...Object.entries(metrics).map(([name, value]) => `${name} ${value}`));
    if (cut) facts.push(`only the first ${last} of ${length} steps are shown`);
    this.part.facts.replaceChildren(...facts.map((fact) => html("li", {}, fact)));
    for (const [label, id] of siblings ?? []) {
      this.part.facts.append(html("li", {}, html("a", { href: `#episode=${id}` }, label)));
    }
  }

  showViewSwitch() {
    const buttons = this.choices.map((view) =>
      html("button", { "data-view": view, onclick: () => this.setView(view) }, viewName(view)),
    );
    this.part.views.replaceChildren(...buttons);
  }

  showRemarks() {
    const remarks = Object.entries(this.replay.remarks);
    const marks = remarks.map(([step, [, mistake]]) => {
      const style = `left: ${(100 * step) / this.replay.last}%`;
      return html("span", { class: mistake ? "mistake" : "event", style });
    });
    const items = remarks.map(([step, [text, mistake]]) => {
      const attributes = { class: mistake && "mistake", onclick: () => this.go(Number(step)) };
      const label = [html("b", {}, this.replay.counts[step]), html("span", {}, text)];
      return html("li", {}, html("button", attributes, label));
    });
    this.part.marks.replaceChildren(...marks);
    this.part.remarks.replaceChildren(...items);
    this.part.remarks.parentElement.hidden = !items.length;
  }

  setView(view) {
    this.view = view;
    const views = view === ALL_VIEWS ? this.replay.views : [view];
    this.stages = new Map(views.map((each) => [each, new Stage(this.replay.icons, viewName(each))]));
    const figures = [...this.stages].map(([each, stage]) => {
      const caption = views.length > 1 && html("figcaption", {}, viewName(each));
      return html("figure", { "data-view": each }, caption, stage.node);
    });
    this.part.stages.replaceChildren(this.panels.log, ...figures);
    this.part.key.replaceChildren(keyNode(this.replay, views));
    for (const button of this.part.views.children) {
      button.setAttribute("aria-pressed", button.dataset.view === view);
    }
    this.show();
  }

  go(step) {
    this.pause();
    this.step = this.within(step);
    this.show();
  }

  show() {
    const { replay, step, part } = this;
    for (const [view, stage] of this.stages) stage.show(replay.at(step, view));
    this.panels.show(step, [...this.stages.keys()].reverse());
    part.scrubber.value = step;
    part.step.textContent = `Step ${replay.counts[step]} of ${replay.length}`;
    part.moves.textContent = replay.moves(step);
    const [remark, mistake] = replay.remarks[step] ?? [];
    const ended = step === replay.last && !replay.cut;
    const notes = [
      remark && html("p", { class: mistake ? "remark mistake" : "remark" }, remark),
      ended && html("p", { class: "remark ending" }, `Outcome: ${replay.outcome}`),
      ...(ended ? replay.faults.map(faultNode) : []),
    ];
    part.notes.replaceChildren(...notes.filter(Boolean));
    if (!this.timer) this.remember(step, this.view);
  }

  togglePlay() {
    if (this.timer) return this.go(this.step);
    if (this.step === this.replay.last) this.go(0);
    this.play();
  }

  play() {
    clearInterval(this.timer);
    this.timer = setInterval(() => {
      this.step += 1;
      if (this.step >= this.replay.last) this.go(this.step);
      else this.show();
    }, 1000 / this.part.speed.value);
    this.showPlaying(true);
  }

  pause() {
    clearInterval(this.timer);
    this.timer = null;
    this.showPlaying(false);
  }

  showPlaying(playing) {
    this.part.play.setAttribute("aria-label", playing ? "Pause" : "Play");
    // A screen reader would fall behind.
    this.part.status.setAttribute("aria-live", playing ? "off" : "polite");
  }

  nextRemark() {
    const steps = Object.keys(this.replay.remarks).map(Number);
    this.go(steps.find((step) => step > this.step) ?? steps[0] ?? this.step);
  }

  onKey(event) {
    if (!this.replay || event.altKey || event.ctrlKey || event.metaKey) return;
    const ownsSpace = event.key === " " && event.target.matches("button, summary");
    if (ownsSpace || event.target.matches("select")) return;
    const stride = event.shiftKey ? 10 : 1;
    const { choices } = this;
    const action = {
      ArrowLeft: () => this.go(this.step - stride),
      ArrowRight: () => this.go(this.step + stride),
      Home: () => this.go(0),
      End: () => this.go(this.replay.last),
      " ": () => this.togglePlay(),
      m: () => this.nextRemark(),
      v: () => this.setView(choices[(choices.indexOf(this.view) + 1) % choices.length]),
    }[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }
}

function viewName(view) {
  if (view === ALL_VIEWS) return "Side by side";
  return view === TRUTH ? "Truth" : `${capitalised(view)}’s view`;
}

function faultNode([role, kind, step, message]) {
  const heading = html("b", {}, `${capitalised(role)}: ${kind} fault at step ${step}`);
  return html("div", { class: "remark mistake" }, heading, message && html("pre", {}, message));
}
