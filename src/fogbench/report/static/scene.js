// Scenes as SVG. The shapes and the order of their fields are those of core/scene.py.

function paint(fill, line, weight, opacity) {
  return {
    fill: fill ? `var(--${fill})` : "none",
    stroke: line && `var(--${line})`,
    "stroke-width": line && weight,
    opacity: opacity < 1 && opacity,
  };
}

const FIGURES = {
  Box: (x, y, width, height, fill, line, weight, rounding, opacity) =>
    svg("rect", {
      x: x - width / 2,
      y: y - height / 2,
      width,
      height,
      rx: rounding,
      // Smoothing would leave seams between square tiles.
      "shape-rendering": !rounding && !line && "crispEdges",
      ...paint(fill, line, weight, opacity),
    }),
  Disc: (cx, cy, r, ...style) => svg("circle", { cx, cy, r, ...paint(...style) }),
  Path: (points, fill, ...style) =>
    svg(fill ? "polygon" : "polyline", { points: points.join(" "), ...paint(fill, ...style) }),
  // Browsers lay out very small letters badly, so they are set large and scaled down.
  Label: (x, y, text, size, fill, align) =>
    svg(
      "text",
      {
        transform: `translate(${x} ${y}) scale(${size / 20})`,
        "text-anchor": align,
        ...paint(fill),
      },
      text,
    ),
};

/** The icons with a name among these shapes, in the form that `keyNode` takes. */
function namedIcons(icons, shapes) {
  const named = [];
  const seen = new Set();
  const gather = ([kind, icon]) => {
    if ((kind !== "Piece" && kind !== "Tiles") || seen.has(icon)) return;
    seen.add(icon);
    const [name, figures] = icons[icon];
    if (name) named.push([name, icons, icon]);
    figures.forEach(gather);
  };
  shapes.forEach(gather);
  return named;
}

function iconNode(icons, icon, attributes = {}) {
  const nodes = icons[icon][1].map(([kind, ...fields]) => {
    if (kind !== "Piece") return FIGURES[kind](...fields);
    const [inner, x, y, scale, opacity] = fields;
    return iconNode(icons, inner, { transform: `translate(${x} ${y}) scale(${scale})`, opacity });
  });
  return svg("g", attributes, nodes);
}

/** Shows one picture after another, and keeps the nodes that they share. */
class Stage {
  constructor(icons, label) {
    this.icons = icons;
    this.drawing = svg("svg", { class: "scene", role: "img", "aria-label": label });
    this.node = html("div", { class: "stage" });
    this.nodes = new Map();
  }

  show({ canvas: [kind, ...canvas], shapes }) {
    if (kind === "Text") {
      this.node.replaceChildren(html("pre", { tabindex: 0 }, canvas[0]));
      return;
    }
    this.drawing.setAttribute("viewBox", canvas.join(" "));
    const before = this.nodes;
    this.nodes = new Map();
    for (const shape of shapes) {
      const moves = shape[0] === "Piece" && shape[6];
      const node = before.get(moves || shape) ?? this.make(shape);
      if (shape[0] === "Piece") this.place(node, shape);
      this.nodes.set(moves || shape, node);
    }
    setChildren(this.drawing, [...this.nodes.values()]);
    setChildren(this.node, [this.drawing]);
  }

  make([kind, ...fields]) {
    if (kind === "Piece") return svg("g", { class: "piece" });
    return kind === "Tiles" ? this.tiles(...fields) : FIGURES[kind](...fields);
  }

  place(node, [, icon, x, y, scale, opacity]) {
    if (node.icon !== this.icons[icon]) node.replaceChildren(this.named(icon));
    node.icon = this.icons[icon];
    node.firstChild.dataset.at = `${x},${y}`;
    node.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
    node.style.opacity = opacity;
  }

  tiles(icon, columns, cells) {
    const bits = [...BigInt(`0x${cells}`).toString(2)].reverse();
    const tiles = bits.map((bit, cell) => {
      const at = `${cell % columns},${Math.floor(cell / columns)}`;
      const attributes = { transform: `translate(${at})`, "data-at": at };
      return bit === "1" && this.named(icon, attributes);
    });
    return svg("g", {}, tiles);
  }

  named(icon, attributes) {
    return iconNode(this.icons, icon, { "data-name": this.icons[icon][0], ...attributes });
  }
}

/** Takes a name, the list of icons and a place in that list for each. A name is shown once. */
function keyNode(named) {
  const entries = [...new Map(named.map((entry) => [entry[0], entry])).values()].map(([name, icons, icon]) => {
    const sample = svg(
      "svg",
      { class: "scene", viewBox: "-0.5 -0.5 1 1", "aria-hidden": true },
      iconNode(icons, icon),
    );
    return html("li", {}, sample, name);
  });
  return html("ul", { class: "key", "aria-label": "Key" }, entries);
}
