// What stands beside the picture. The panels' fields are those of core/capabilities/commentary.py.

class Panels {
  /** `name` tells these apart from another replay's. */
  constructor(replay, name) {
    this.replay = replay;
    this.heading = name && html("h2", {}, breakable(name));
    this.node = html("div", { class: "panels" });
    this.logbook = new Logbook(name);
    // What the reader has opened or folded stays so from step to step.
    this.sections = new Map();
  }

  show(step, views) {
    const shown = new Map();
    for (const view of views) {
      for (const [kind, title, ...fields] of this.replay.at(step, view).panels) {
        if (shown.has(title)) continue;
        const history = () => this.replay.history(view, title);
        if (kind === "LogEntry") {
          this.logbook.show(title, history().slice(0, step + 1));
          continue;
        }
        const folded = kind === "Passage" && fields[1];
        const content = PANEL_CONTENTS[kind](fields, step, history);
        shown.set(title, this.section(title, content, folded));
      }
    }
    for (const [role, value] of Object.entries(this.replay.explanations[step] ?? {})) {
      const title = `${capitalised(role)}’s own account of this step`;
      if (views.includes(TRUTH) || views.includes(role)) {
        shown.set(title, this.section(title, explanationNode(value), false));
      }
    }
    for (const [role, counters] of Object.entries(this.replay.counters)) {
      const title = `What ${role} counted in this episode`;
      if (counters.length) shown.set(title, this.section(title, PANEL_CONTENTS.Table([counters, []]), true));
    }
    for (const [role, output] of Object.entries(this.replay.outputs)) {
      const title = `What ${role} printed in this episode`;
      // It is the same at every step, so it keeps its place as it is scrolled.
      if (output) shown.set(title, this.sections.get(title) ?? this.section(title, PANEL_CONTENTS.Passage([output])));
    }
    setChildren(this.node, [shown.size && this.heading, ...shown.values()].filter(Boolean));
  }

  section(title, content, folded) {
    return foldingSection(this.sections, title, content, folded);
  }
}

function foldingSection(sections, title, content, folded) {
  if (!sections.has(title)) {
    const attributes = { class: "card", open: !folded, "data-panel": title };
    sections.set(title, html("details", attributes, html("summary", {}, title), html("p")));
  }
  const section = sections.get(title);
  section.lastChild.replaceWith(content);
  return section;
}

/** A log is long, so it stands beside the picture. Its list stays, and with it the focus. */
class Logbook {
  constructor(name) {
    this.name = name;
    this.caption = html("figcaption");
    this.list = html("ol", { class: "log", tabindex: 0 });
    this.node = html("figure", { class: "logbook" }, this.caption, this.list);
  }

  show(title, entries) {
    const items = entries
      .filter(Boolean)
      .map(([, , heading, text]) => html("li", {}, heading && html("b", {}, heading), text));
    this.caption.textContent = this.name || title;
    this.list.replaceChildren(...items);
    this.list.scrollTop = this.list.scrollHeight;
  }
}

const PANEL_CONTENTS = {
  Table([rows, head, marked]) {
    if (!rows.length) return html("p", { class: "muted" }, "None");
    const row = (tag, cells, attributes = {}) =>
      html("tr", attributes, cells.map((cell) => html(tag, {}, cell)));
    const body = rows.map((cells, at) => row("td", cells, { "aria-current": at === marked }));
    const table = html("table", {}, head.length > 0 && row("th", head), body);
    return html("div", { class: "scrolls" }, table);
  },

  Passage: ([text]) => html("pre", { class: "passage", tabindex: 0 }, text),

  Gauge([value], step, history) {
    const values = history().map((panel) => panel?.[2] ?? 0);
    const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
    const points = values.map(
      (each, at) => `${at / (values.length - 1 || 1)},${1 - (each - low) / (high - low || 1)}`,
    );
    const chart = svg(
      "svg",
      { viewBox: "0 -0.05 1 1.1", preserveAspectRatio: "none", "aria-hidden": true },
      svg("polyline", { class: "to-come", points: points.join(" ") }),
      svg("polyline", { class: "so-far", points: points.slice(0, step + 1).join(" ") }),
    );
    return html("div", { class: "gauge" }, html("b", {}, writtenNumber(value)), chart);
  },
};

function explanationNode(value) {
  const written = (item) => (typeof item === "string" ? item : JSON.stringify(item));
  if (value?.constructor !== Object) return PANEL_CONTENTS.Passage([written(value)]);
  const listed = (item) => (Array.isArray(item) ? item.map(written).join(", ") || "–" : written(item));
  const rows = Object.entries(value).map(([name, item]) => [name, listed(item)]);
  return PANEL_CONTENTS.Table([rows, []]);
}
