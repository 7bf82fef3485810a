// The end of a game: the truth, the player's review, and how agents did in the same world.

const WORST_SHOWN = 5;

async function showEnding({ results, notes, awaited }, part) {
  const replays = await Promise.all(results.map((result) => Replay.load(result.replay)));
  const [own] = replays;
  const track = new Track(own, false);
  setChildren(part.stages, track.setViews([TRUTH]));
  part.stages.lastChild.prepend(html("figcaption", {}, "The truth"));
  part.key.replaceChildren(keyNode(namedIcons(own.icons, own.at(own.last, TRUTH).shapes)));
  part.player.hidden = false;
  track.show(own.last);

  const address = (more) => `replay.html#${new URLSearchParams({ episode: results[0].replay, ...more })}`;
  const cards = results.map((result, at) => resultCard(result, replays[at], address(at ? { versus: result.replay } : {})));
  const remarks = [...notes, awaited].filter(Boolean).map((text) => html("p", { class: "notice", role: "status" }, text));
  part.ending.replaceChildren(...cards, ...remarks, reviewCard(own, address));
}

function resultCard({ name, return: total }, replay, href) {
  const { return: _, ...metrics } = replay.metrics;
  const figures = Object.entries(metrics).map(([metric, value]) => `${metric} ${value}`);
  return html(
    "div",
    { class: "card result" },
    html("h2", {}, `${name}: ${replay.outcome}`),
    html("b", { title: "Return" }, writtenNumber(total)),
    html("p", { class: "muted" }, figures.join(" · ")),
    html("a", { href }, href.includes("versus") ? "Watch beside yours" : "Watch your game"),
    replay.faults.map(faultNode),
  );
}

function reviewCard({ basis, marks, counts, world }, address) {
  const mistakes = marks.filter((mark) => mark.mistake);
  const worst = mistakes.toSorted((a, b) => (b.loss ?? 0) - (a.loss ?? 0)).slice(0, WORST_SHOWN);
  const items = worst.map(({ frame, text, lost }) =>
    html("li", {}, html("a", { href: address({ frame }) }, `Step ${counts[frame]}`), ` ${text} `, lost && html("b", {}, lost)),
  );
  const more = mistakes.length - worst.length;
  return html(
    "div",
    { class: "card reviewed" },
    html("h2", {}, "Your review"),
    html("ol", { class: "worst" }, items),
    basis && !items.length && html("p", {}, "No mistake was found."),
    more > 0 && html("p", {}, `The replay marks ${more} more.`),
    html("p", { class: "basis muted" }, basis ?? `The world ${world} has no judge of moves.`),
  );
}
