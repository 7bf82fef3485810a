// Starts whatever the page holds.

/** The address names the episode, the step and the view, so it is a link to what is shown. */
function followAddress(root) {
  let episode;
  const viewer = new Viewer(root, (step, view) => {
    const address = `#${new URLSearchParams({ episode, step, view })}`;
    viewer.part.link.href = address;
    try {
      history.replaceState(null, "", address);
    } catch {
      // Safari limits how often this may be done. The link is right all the same.
    }
  });

  async function open() {
    const address = location.hash;
    const asked = new URLSearchParams(address.slice(1));
    try {
      const replay = await Replay.load(asked.get("episode") ?? "");
      if (location.hash !== address) return;
      episode = asked.get("episode");
      document.getElementById("up").href = replay.home;
      const step = asked.get("step") === "end" ? replay.last : Number(asked.get("step"));
      viewer.open(replay, step, asked.get("view") ?? viewer.view);
    } catch (error) {
      viewer.fail(error);
    }
  }

  addEventListener("hashchange", open);
  open();
}

function showEmbedded(root) {
  const viewer = new Viewer(root, () => {});
  viewer.part.link.hidden = true;
  Replay.unpack(root.dataset.replay).then(
    (replay) => viewer.open(replay, 0),
    (error) => viewer.fail(error),
  );
}

async function showPreview(node) {
  const replay = await Replay.load(node.dataset.preview);
  const stage = new Stage(replay.icons, `A moment of ${replay.world}`);
  stage.show(replay.at(Math.floor(replay.last * 0.7), replay.views[1]));
  node.replaceChildren(stage.node);
}

Theme.restore();
addEventListener("DOMContentLoaded", () => {
  document.getElementById("theme")?.addEventListener("click", Theme.toggle);
  document.querySelectorAll("table.heatmap").forEach(enhanceHeatmap);
  for (const node of document.querySelectorAll("[data-preview]")) {
    showPreview(node).catch((error) => (node.textContent = error.message));
  }
  const root = document.getElementById("viewer");
  if (root) (root.dataset.replay ? showEmbedded : followAddress)(root);
});
