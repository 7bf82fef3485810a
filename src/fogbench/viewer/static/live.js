// A page of a run asks for itself again now and then, and fills in as the run does.

const LIVE_PAUSE = 1500;

async function keepUpToDate(main) {
  let shown = main.innerHTML;
  const note = html("p", { class: "notice stale", role: "status", hidden: "" });
  main.before(note);
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, LIVE_PAUSE));
    if (document.hidden) continue;
    try {
      const response = await fetch(location.href);
      const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
      if (!response.ok) throw new Error(fresh.querySelector("[role=alert]")?.textContent);
      note.hidden = true;
      const content = fresh.querySelector("main").innerHTML;
      if (content === shown || !getSelection().isCollapsed) continue;
      shown = content;
      document.title = fresh.title;
      update(main, fresh.querySelector("main"));
      update(document.querySelector(".bar nav"), fresh.querySelector(".bar nav"));
      enhancePage();
    } catch (error) {
      const reason = error instanceof TypeError ? "The server has stopped." : error.message;
      note.textContent = `This page is no longer kept up to date. ${reason}`;
      note.hidden = false;
    }
  }
}

/** Changes only what differs, so that the focus, scrolling and what the reader typed or folded stay. */
function update(node, fresh) {
  if (node.nodeName !== fresh.nodeName || node.id !== fresh.id) return node.replaceWith(fresh);
  if (node.nodeType !== Node.ELEMENT_NODE) {
    if (node.nodeValue !== fresh.nodeValue) node.nodeValue = fresh.nodeValue;
    return;
  }
  if (node.matches("input, select:focus")) return;
  if (node.dataset.preview && node.dataset.preview === fresh.dataset.preview) return;
  for (const name of new Set([...node.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (name === "open" || node.getAttribute(name) === fresh.getAttribute(name)) continue;
    if (fresh.hasAttribute(name)) node.setAttribute(name, fresh.getAttribute(name));
    else node.removeAttribute(name);
  }
  const [old, wanted] = [[...node.childNodes], [...fresh.childNodes]];
  old.forEach((child, at) => (wanted[at] ? update(child, wanted[at]) : child.remove()));
  node.append(...wanted.slice(old.length));
}
