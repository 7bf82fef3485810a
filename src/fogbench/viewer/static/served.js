// Starts whatever a page holds that needs the server.

async function offerWorld(form) {
  const { world } = form.dataset;
  form.onsubmit = (event) => {
    event.preventDefault();
    startGame({ world, role: event.submitter.value, agent: form.elements.agent.value }).catch((error) => {
      const problem = document.getElementById("problem");
      problem.textContent = error.message;
      problem.hidden = false;
      problem.scrollIntoView();
    });
  };
  const [parts, icons] = await ask(`worlds/${encodeURIComponent(world)}/picture`);
  const stage = new Stage(icons, `A picture of ${world}`);
  stage.show(sortParts(parts));
  form.querySelector(".preview").append(stage.node);
}

// This runs before the report's own script changes the page.
document.addEventListener("DOMContentLoaded", () => {
  const live = document.querySelector("main[data-live]");
  if (live) keepUpToDate(live);
  document.querySelectorAll(".world:has(.preview)").forEach(offerWorld);
  document.addEventListener("change", ({ target }) => target.matches(".filters select") && target.form.submit());
  const game = document.getElementById("game");
  if (game) new Game(game);
});
