// The replay page's address names the episode, the step and the view, so it links to what is shown.

const ADDRESS_PAUSE = 90;
const OWN_PAGE = /^(index|play|pages\/[\w-]+)\.html([?#].*)?$/;
const CHANGED = "An agent has changed since this link was made. This is its new episode, from the start.";

class Address {
  constructor(root) {
    this.viewer = new Viewer(root, (...position) => this.remember(...position));
    this.part = this.viewer.part;
    this.part.link.onclick = (event) => this.copy(event);
    this.part.number.onsubmit = (event) => this.goToNumber(event);
    addEventListener("hashchange", () => this.open());
    this.open();
  }

  async open() {
    this.viewer.pause();
    clearTimeout(this.pending);
    const address = location.hash;
    const asked = Object.fromEntries(new URLSearchParams(address.slice(1)));
    const { episode = "", versus, back } = asked;
    try {
      const replays = await Promise.all([episode, ...(versus ? [versus] : [])].map(Replay.load));
      if (location.hash !== address) return;
      const version = replays.some((replay) => replay.version) && replays.map((each) => each.version).join("-");
      const changed = /^\d+$/.test(asked.step) && (asked.version ?? false) !== version;
      this.fixed = { episode, versus, version, back: OWN_PAGE.test(back) && back };
      const timeline = new Timeline(replays);
      this.showLinks(replays[0]);
      this.viewer.open(timeline, changed ? 0 : placeAsked(timeline, asked), asked.view ?? this.viewer.view);
      if (changed) this.part.notices.prepend(html("p", { class: "notice" }, CHANGED));
    } catch (error) {
      if (location.hash === address) this.viewer.fail(error);
    }
  }

  href(changes) {
    const values = Object.entries({ ...this.fixed, ...changes });
    return `#${new URLSearchParams(values.filter(([, value]) => value || value === 0))}`;
  }

  remember(step, part, view) {
    const address = this.href({ step, part: part || null, view });
    this.part.link.href = address;
    // Browsers refuse a page that changes its address many times a second.
    const wait = this.viewer.timer ? (this.changedAt ?? 0) + ADDRESS_PAUSE - Date.now() : 0;
    clearTimeout(this.pending);
    if (wait > 0) this.pending = setTimeout(() => this.replace(address), wait);
    else this.replace(address);
  }

  replace(address) {
    this.changedAt = Date.now();
    try {
      history.replaceState(null, "", address);
    } catch {
      // The link is right all the same.
    }
  }

  showLinks({ home, rivals = [], previous, next, numbered }) {
    const { episode, versus, back } = this.fixed;
    const up = document.getElementById("up");
    up.href = back || home;
    up.textContent = back ? "← Back" : "← Back to the report";
    const link = (label, changes, attributes) =>
      html("a", { href: this.href({ version: null, ...changes }), ...attributes }, label);
    const others = rivals.filter(([, id]) => id !== versus);
    const links = [
      others.length > 0 && html("span", { class: "muted" }, "Same world, beside:"),
      ...others.map(([name, id]) => link(name, { versus: id })),
      versus && link("Left one alone", { versus: null }),
      versus && link("Right one alone", { episode: versus, versus: null }),
    ];
    this.part.rivals.replaceChildren(...links.filter(Boolean));

    const neighbour = (id, label, name) =>
      id && link(label, this.numbered(numberOf(id)), { class: "button", "aria-label": name });
    this.part.previous.replaceChildren(neighbour(previous, "‹", "Previous episode") ?? "");
    this.part.next.replaceChildren(neighbour(next, "›", "Next episode") ?? "");
    this.part.number.hidden = !numbered;
    this.part.number.elements.number.value = numberOf(episode);
  }

  /** The same agents in the episode of another number. */
  numbered(number) {
    const { episode, versus } = this.fixed;
    return { episode: episode.replace(/\d+$/, number), versus: versus?.replace(/\d+$/, number), version: null };
  }

  goToNumber(event) {
    event.preventDefault();
    const field = this.part.number.elements.number;
    location.hash = this.href(this.numbered(field.valueAsNumber));
    field.blur();
  }

  async copy(event) {
    event.preventDefault();
    const { link } = this.part;
    try {
      await navigator.clipboard.writeText(link.href);
      link.textContent = "Copied";
    } catch {
      link.textContent = "Copy it from the address bar";
    }
    clearTimeout(this.copied);
    this.copied = setTimeout(() => (link.textContent = "Copy link"), 2500);
  }
}

function numberOf(id) {
  return id.split("-").at(-1);
}

function placeAsked(timeline, { step, part, frame }) {
  if (frame) return timeline.placeOf(timeline.replays[0], Math.min(Number(frame) || 0, timeline.replays[0].last));
  if (step === "end") return timeline.last;
  if (step === undefined) return Math.max(0, timeline.firstDifference);
  return timeline.find(Number(step) || 0, Number(part) || 0);
}
