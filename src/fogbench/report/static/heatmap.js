// The table of games is one stop for the Tab key, and the arrow keys move within it.

function enhanceHeatmap(table) {
  const readout = document.getElementById("heatmap-readout");
  const links = table.querySelectorAll("td a");
  const ways = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
  // A page that fills in comes here again.
  table.stop = table.contains(table.stop) ? table.stop : links[0];
  for (const link of links) link.tabIndex = link === table.stop ? 0 : -1;

  function describe({ target: link }) {
    if (!link.matches("td a")) return;
    const cell = link.parentElement;
    const row = cell.parentElement.cells[0].textContent;
    const column = table.rows[0].cells[cell.cellIndex].textContent;
    const { rows, columns } = table.dataset;
    link.title = `${row} as ${rows} against ${column} as ${columns}: ${cell.dataset.is}`;
    readout.textContent = link.title;
  }

  if (table.enhanced) return;
  table.enhanced = true;
  table.addEventListener("mouseover", describe);
  table.addEventListener("focusin", (event) => {
    if (!event.target.matches("td a")) return;
    table.stop.tabIndex = -1;
    table.stop = event.target;
    table.stop.tabIndex = 0;
    describe(event);
  });
  table.addEventListener("keydown", (event) => {
    if (!(event.key in ways) || event.altKey || event.metaKey) return;
    event.preventDefault();
    const [down, right] = ways[event.key];
    const from = event.target.parentElement;
    let [row, column] = [from.parentElement.rowIndex, from.cellIndex];
    for (let cell; (cell = table.rows[(row += down)]?.cells[(column += right)]); ) {
      if (cell.matches("td:has(a)")) return cell.firstElementChild.focus();
    }
  });
}
