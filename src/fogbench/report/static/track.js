// One replay in the viewer: its pictures, its step in words, and its panels.

class Track {
  /** `named` tells it apart from another track beside it. */
  constructor(replay, named) {
    this.replay = replay;
    this.name = named ? replay.name : "";
    this.panels = new Panels(replay, this.name);
    this.moves = html("p", { class: "moves", "data-part": "moves" });
    this.notes = html("div", { "data-part": "notes" });
    this.status = html("div", { class: "said" }, named && html("h2", {}, breakable(this.name)), this.moves, this.notes);
  }

  /** Returns the figures that show these views. */
  setViews(views) {
    this.stages = new Map(views.map((view) => [view, new Stage(this.replay.icons, viewName(view))]));
    const figures = [...this.stages].map(([view, stage]) => {
      const caption = this.name || (views.length > 1 && viewName(view));
      const above = caption && html("figcaption", { title: caption }, html("bdi", {}, caption));
      return html("figure", { "data-view": view }, above, stage.node);
    });
    return this.replay.hasLog ? [this.panels.logbook.node, ...figures] : figures;
  }

  show(frame) {
    const { replay } = this;
    for (const [view, stage] of this.stages) stage.show(replay.at(frame, view));
    this.panels.show(frame, [...this.stages.keys()].reverse());
    this.moves.textContent = replay.moves(frame);
    const ended = frame === replay.last && !replay.cut;
    const notes = [
      ...(ended ? replay.faults.map(faultNode) : []),
      ...replay.marks.filter((mark) => mark.frame === frame).map(markNode),
      ended && html("p", { class: "remark ending" }, `Outcome: ${replay.outcome}`),
    ];
    this.notes.replaceChildren(...notes.filter(Boolean));
  }
}

function viewName(view) {
  if (view === ALL_VIEWS) return "Side by side";
  return view === TRUTH ? "Truth" : `${capitalised(view)}’s view`;
}

function markNode({ text, mistake, lost, better }) {
  const advice = better && html("span", { class: "better" }, `Better: ${better}`);
  return html("p", { class: mistake ? "remark mistake" : "remark" }, text, lost && html("b", {}, ` ${lost}`), advice);
}

function faultNode([role, kind, step, message]) {
  const heading = html("b", {}, `${capitalised(role)}: ${kind} fault at step ${step}`);
  return html("div", { class: "remark mistake" }, heading, message && html("pre", { tabindex: 0 }, message));
}
