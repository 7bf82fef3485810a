// Reading what replay_data.py wrote.

const TRUTH = "truth";
const PANELS = new Set(["Table", "Passage", "LogEntry", "Gauge"]);

/** The canvas is a scene's bounds, or else a picture in text. */
function sortParts([canvas, ...parts]) {
  return {
    canvas,
    shapes: parts.filter(([kind]) => !PANELS.has(kind)),
    panels: parts.filter(([kind]) => PANELS.has(kind)),
  };
}

class Replay {
  /** A page from disk cannot fetch a file, but it can run one, which calls `Replay.arrived`. */
  static load(id) {
    return new Promise((resolve, reject) => {
      if (!/^\d[\d-]*$/.test(id)) return reject(new Error("This report holds no such episode."));
      const missing = () => reject(new Error(document.body.dataset.missing.replaceAll("{}", numberOf(id))));
      const script = html("script", { src: `replays/${id}.js`, onerror: missing, onload: () => script.remove() });
      script.deliver = (packed) => resolve(Replay.unpack(packed));
      document.head.append(script);
    });
  }

  static arrived(packed) {
    document.currentScript.deliver(packed);
  }

  static async unpack(packed) {
    const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
    const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
    const [body, icons] = await new Response(stream).json();
    if (body.error) throw new Error(body.error);
    return Object.assign(new Replay(), body, { icons });
  }

  get last() {
    return this.steps.length - 1;
  }

  get views() {
    return [TRUTH, ...Object.keys(this.agents)];
  }

  get name() {
    const seats = Object.entries(this.agents);
    return seats.map(([role, name]) => (seats.length > 1 ? `${name} as ${role}` : name)).join(" against ");
  }

  get facts() {
    const metrics = Object.entries(this.metrics).map(([name, value]) => `${name} ${value}`);
    const cut = this.cut ? [`only the first ${this.counts[this.last]} of ${this.length} steps are shown`] : [];
    return [`outcome: ${this.outcome}`, ...metrics, ...cut];
  }

  get hasLog() {
    return this.at(0, TRUTH).panels.some(([kind]) => kind === "LogEntry");
  }

  moves(step) {
    return this.parts[this.steps[step][0]][1];
  }

  /** One view of one step. */
  at(step, view) {
    const places = this.steps[step][1 + this.views.indexOf(view)];
    return sortParts(places.map((place) => this.parts[place]));
  }

  /** Each step's panel of this title, where it has one. */
  history(view, title) {
    this.histories ??= {};
    return (this.histories[`${view} ${title}`] ??= this.steps.map((_, step) =>
      this.at(step, view).panels.find((panel) => panel[1] === title),
    ));
  }

  /** The icons with a name that these views ever show. */
  namedIcons(views) {
    const shapes = views.flatMap((view) => this.steps.flatMap((_, step) => this.at(step, view).shapes));
    return namedIcons(this.icons, shapes);
  }
}
