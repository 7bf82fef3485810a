// Making elements. Strings only ever become text nodes, so no user's text is read as markup.

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined || value === false) continue;
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Gives a node these children. Those that it already has stay put, so their animations run. */
function setChildren(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.childNodes]) if (!wanted.has(child)) child.remove();
  let next = parent.firstChild;
  for (const child of wanted) {
    if (child === next) next = next.nextSibling;
    else parent.insertBefore(child, next);
  }
}

function partsOf(root) {
  return Object.fromEntries([...root.querySelectorAll("[data-part]")].map((node) => [node.dataset.part, node]));
}

/** Lets a long name, such as a path with options, wrap between its words. */
function breakable(name) {
  return name.split(/(?<=[,/_:])/).flatMap((word) => [word, html("wbr")]);
}

function writtenNumber(value) {
  return value.toLocaleString("en", { maximumFractionDigits: 3 });
}

function capitalised(word) {
  return word[0].toUpperCase() + word.slice(1);
}
