// The replay viewer: one shell for every world, with one replay or two side by side.

const ALL_VIEWS = "all";
const WIDE = 1000;
const LONG_STRIDE = 10;

class Viewer {
  /** `remember` is told the step, its part and the view whenever they change. */
  constructor(root, remember) {
    this.remember = remember;
    this.part = partsOf(root);
    const { first, back, play, forward, last, scrubber, speed } = this.part;
    first.onclick = () => this.go(0);
    back.onclick = () => this.go(this.place - 1);
    play.onclick = () => this.togglePlay();
    forward.onclick = () => this.go(this.place + 1);
    last.onclick = () => this.go(this.timeline.last);
    scrubber.oninput = () => this.go(scrubber.valueAsNumber);
    speed.onchange = () => this.timer && this.play();
    document.addEventListener("keydown", (event) => this.onKey(event));
    // Firefox presses the button that has the focus when Space is let go.
    document.addEventListener("keyup", (event) => this.actionOf(event) && event.preventDefault());
  }

  open(timeline, place, view) {
    this.pause();
    this.timeline = timeline;
    this.tracks = timeline.replays.map((replay) => new Track(replay, this.comparing));
    const { part, tracks } = this;
    part.said.replaceChildren(...tracks.map((track) => track.status));
    part.panels.replaceChildren(...tracks.map((track) => track.panels.node));
    part.scrubber.max = timeline.last;
    this.showHeading();
    this.showViewSwitch();
    this.showMarks();
    part.problem.hidden = true;
    part.player.hidden = false;
    this.place = this.within(place);
    this.setView(this.choices.includes(view) ? view : this.firstView);
  }

  fail(error) {
    this.pause();
    this.timeline = null;
    this.part.player.hidden = true;
    this.part.problem.hidden = false;
    this.part.problem.textContent = error.message;
  }

  get replay() {
    return this.timeline.replays[0];
  }

  get comparing() {
    return this.timeline.replays.length > 1;
  }

  get choices() {
    return this.comparing ? this.replay.views : [...this.replay.views, ALL_VIEWS];
  }

  /** Two things fit side by side on a wide screen: two pictures, or a log and a picture. */
  get firstView() {
    const { views, hasLog } = this.replay;
    if (hasLog) return views[1];
    return views.length === 2 && innerWidth >= WIDE && !this.comparing ? ALL_VIEWS : TRUTH;
  }

  within(place) {
    return Math.max(0, Math.min(this.timeline.last, place));
  }

  showHeading() {
    const { replays, positions, firstDifference } = this.timeline;
    const { world, title } = this.replay;
    const heading = replays.map((replay) => replay.name).join(" beside ");
    this.part.title.replaceChildren(...breakable(heading));
    document.title = `${heading} · ${world} · Fogbench`;
    const facts = [`${world}, ${title}`];
    if (this.comparing) {
      facts.push(...replays.map((replay) => `${replay.name}: ${replay.facts.join(", ")}`));
      facts.push(firstDifference < 0 ? "the same moves throughout" : `first differ at step ${positions[firstDifference][0]}`);
    } else {
      facts.push(...this.replay.facts);
    }
    this.part.facts.replaceChildren(...facts.map((fact) => html("li", {}, fact)));
    const notices = new Set(replays.map((replay) => replay.notice).filter(Boolean));
    this.part.notices.replaceChildren(...[...notices].map((text) => html("p", { class: "notice" }, text)));
  }

  showViewSwitch() {
    const buttons = this.choices.map((view) =>
      html("button", { "data-view": view, onclick: () => this.setView(view) }, viewName(view)),
    );
    this.part.views.replaceChildren(...buttons);
  }

  showMarks() {
    const { timeline, part } = this;
    this.marks = this.tracks
      .flatMap((track, row) =>
        track.replay.marks.map((mark) => ({ ...mark, row, who: track.name, place: timeline.placeOf(track.replay, mark.frame) })),
      )
      .sort((a, b) => a.place - b.place);
    const largest = Math.max(...this.marks.map((mark) => mark.loss ?? 0));
    const pins = this.marks.map(({ place, mistake, loss, row, text, lost }) => {
      // Small losses would vanish beside a death on a straight scale.
      const size = loss > 0 ? `; --size: ${Math.sqrt(loss / largest)}` : "";
      const kind = loss > 0 ? "loss" : mistake ? "mistake" : "event";
      const style = `left: ${(100 * place) / (timeline.last || 1)}%${size}`;
      const title = `${text} ${lost ?? ""}`;
      return html("span", { class: `${kind} row${row}`, style, title, onclick: () => this.go(place) });
    });
    const items = this.marks.map(({ place, mistake, who, text, lost }) => {
      const words = html("span", {}, who && `${who}: `, text, lost && html("b", {}, ` ${lost}`));
      const attributes = { class: mistake && "mistake", onclick: () => this.go(place) };
      return html("li", {}, html("button", attributes, html("b", {}, timeline.positions[place][0]), words));
    });
    part.marks.replaceChildren(...pins);
    part.remarks.replaceChildren(...items);
    part.basis.textContent = this.replay.basis ?? "";
    part.remarks.parentElement.hidden = !items.length && !this.replay.basis;
  }

  setView(view) {
    this.view = view;
    const views = view === ALL_VIEWS ? this.replay.views : [view];
    setChildren(this.part.stages, this.tracks.flatMap((track) => track.setViews(views)));
    this.part.key.replaceChildren(keyNode(this.timeline.replays.flatMap((replay) => replay.namedIcons(views))));
    for (const button of this.part.views.children) {
      button.setAttribute("aria-pressed", button.dataset.view === view);
    }
    this.show();
  }

  go(place) {
    this.pause();
    this.place = this.within(place);
    this.show();
  }

  show() {
    const { timeline, place, part } = this;
    for (const track of this.tracks) track.show(timeline.frameOf(track.replay, place));
    const length = Math.max(...timeline.replays.map((replay) => replay.length));
    part.scrubber.value = place;
    part.step.textContent = `Step ${timeline.positions[place][0]} of ${length}`;
    this.remember(...timeline.positions[place], this.view);
  }

  togglePlay() {
    if (this.timer) return this.go(this.place);
    if (this.place === this.timeline.last) this.go(0);
    this.play();
  }

  play() {
    clearInterval(this.timer);
    this.timer = setInterval(() => {
      this.place += 1;
      if (this.place >= this.timeline.last) this.go(this.place);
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

  nextMark() {
    const places = this.marks.map((mark) => mark.place);
    this.go(places.find((place) => place > this.place) ?? places[0] ?? this.place);
  }

  move(way, far) {
    const [step] = this.timeline.positions[this.place];
    this.go(far ? this.timeline.find(step + way * LONG_STRIDE) : this.place + way);
  }

  /** The keys work wherever the focus is, but for a field that is being typed in. */
  actionOf(event) {
    if (!this.timeline || event.altKey || event.ctrlKey || event.metaKey) return null;
    if (event.target.matches("input:not([type=range])")) return null;
    const { choices } = this;
    return {
      ArrowLeft: () => this.move(-1, event.shiftKey),
      ArrowRight: () => this.move(1, event.shiftKey),
      Home: () => this.go(0),
      End: () => this.go(this.timeline.last),
      " ": () => this.togglePlay(),
      m: () => this.nextMark(),
      v: () => this.setView(choices[(choices.indexOf(this.view) + 1) % choices.length]),
    }[event.key.length === 1 ? event.key.toLowerCase() : event.key];
  }

  onKey(event) {
    const action = this.actionOf(event);
    if (!action) return;
    event.preventDefault();
    action();
  }
}
