// Starts whatever the page holds.

function showEmbedded(root) {
  const viewer = new Viewer(root, () => {});
  viewer.part.link.hidden = true;
  Replay.unpack(root.dataset.replay).then(
    (replay) => viewer.open(new Timeline([replay]), 0),
    (error) => viewer.fail(error),
  );
}

async function showPreview(node) {
  const replay = await Replay.load(node.dataset.preview);
  const stage = new Stage(replay.icons, `A moment of ${replay.world}`);
  stage.show(replay.at(Math.floor(replay.last * 0.7), replay.views[1]));
  node.replaceChildren(stage.node);
}

function enhancePage() {
  document.querySelectorAll("table.heatmap").forEach(enhanceHeatmap);
  for (const node of document.querySelectorAll("[data-preview]:empty")) {
    showPreview(node).catch((error) => (node.textContent = error.message));
  }
}

Theme.restore();
addEventListener("DOMContentLoaded", () => {
  document.getElementById("theme")?.addEventListener("click", Theme.toggle);
  enhancePage();
  const root = document.getElementById("viewer");
  if (root?.dataset.replay) showEmbedded(root);
  else if (root) new Address(root);
});
