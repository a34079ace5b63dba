// @ts-check
"use strict";

/**
 * The types of page_data.go. A number that stands for a text is an index into `texts`.
 * @typedef {{caption: string, variables: string, labels: string[], colours: string[],
 *   nodes: number, loops: boolean, entries: number[][]}} Trace
 * @typedef {{headline: number, lines: [number, number][], traces: Trace[]}} Cell
 * @typedef {{texts: string[], cells: Cell[]}} Data
 * @typedef {{group: SVGElement, body: SVGElement, label: SVGElement}} NodeView
 */

const MARKS = ["idle", "waiting", "moving"];
const MARK_WORDS = ["", " (enabled)", " (moves)"];

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Data} */
const data = JSON.parse(byId("data").textContent ?? "");
const slider = /** @type {HTMLInputElement} */ (byId("step"));
const chooser = /** @type {HTMLSelectElement} */ (byId("traces"));

/** What is on show.
 * @type {{cell?: Cell, tile?: SVGElement, trace?: Trace, nodes: NodeView[]}} */
const shown = { nodes: [] };

/**
 * Adds an element to a picture.
 * @param {Element} parent
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 * @returns {SVGElement}
 */
function draw(parent, name, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  return parent.appendChild(element);
}

/**
 * Draws the ring with node 0 at the top, and the others clockwise.
 * @param {Trace} trace
 * @returns {NodeView[]}
 */
function drawRing(trace) {
  const letters = trace.labels.reduce((most, label) => Math.max(most, label.length), 0);
  const size = Math.max(17, 4.2 * letters + 6);
  const radius = Math.max(110, 3.5 * size, (size + 3) / Math.sin(Math.PI / trace.nodes));
  // A large ring is scaled down to fit, so its numbers are fewer and larger.
  const zoom = Math.max(1, radius / 170);
  const numberEvery = zoom > 2 ? 5 * Math.ceil(trace.nodes / 120) : 1;
  const edge = radius + size + 26 * zoom;
  const ring = byId("ring");
  ring.replaceChildren();
  ring.setAttribute("viewBox", [-edge, -edge, 2 * edge, 2 * edge].join(" "));
  draw(ring, "circle", { class: "wire", r: radius });
  return Array.from({ length: trace.nodes }, (_, node) => {
    const angle = (2 * Math.PI * node) / trace.nodes;
    /** @type {(distance: number) => {transform: string}} */
    const at = (distance) => ({ transform: `translate(${distance * Math.sin(angle)} ${-distance * Math.cos(angle)})` });
    const group = draw(ring, "g", {});
    const body = draw(group, "circle", { class: "body", r: size, ...at(radius) });
    const label = draw(group, "text", { class: "label", "font-size": 14, ...at(radius) });
    draw(group, "circle", { class: "token", r: 5 * Math.sqrt(zoom), ...at(radius - size - 12 * Math.sqrt(zoom)) });
    if (node % numberEvery === 0 && trace.nodes - node > numberEvery / 2) {
      draw(group, "text", { class: "number", "font-size": 12 * zoom, ...at(radius + size + 13 * zoom) }).textContent = String(node);
    }
    return { group, body, label };
  });
}

/**
 * Replays a trace's changes up to a step.
 * @param {Trace} trace
 * @param {number} step
 * @returns {Int32Array} by node, its local state * MARKS.length + its mark
 */
function looksAt(trace, step) {
  const looks = new Int32Array(trace.nodes);
  for (const entry of trace.entries.slice(0, step + 1)) {
    for (let i = 2; i < entry.length; i += 2) looks[entry[i]] = entry[i + 1];
  }
  return looks;
}

/** @param {number} wanted is brought into the trace */
function showStep(wanted) {
  const trace = shown.trace;
  if (!trace) return;
  const last = trace.entries.length - 1;
  const step = Math.max(0, Math.min(wanted, last));
  const spoken = Array.from(looksAt(trace, step), (look, node) => {
    const local = Math.floor(look / MARKS.length);
    const mark = look % MARKS.length;
    const view = shown.nodes[node];
    view.group.setAttribute("class", MARKS[mark]);
    view.body.setAttribute("fill", trace.colours[local]);
    view.label.textContent = trace.labels[local];
    return `node ${node}: ${trace.labels[local]}${MARK_WORDS[mark]}`;
  });
  byId("ring").setAttribute("aria-label", spoken.join("; "));
  const [moves, remark] = trace.entries[step].slice(0, 2).map((text) => data.texts[text]);
  byId("status").textContent = `Step ${step} of ${last}` + (remark && ` (${remark})`) + (moves && `. Next: ${moves}`);
  slider.value = String(step);
}

/**
 * Moves through the trace. Past the end of a loop it goes round again.
 * @param {number} steps
 */
function advance(steps) {
  const last = Number(slider.max);
  const wanted = slider.valueAsNumber + steps;
  const goesRound = shown.trace?.loops && (wanted < 0 || wanted > last);
  showStep(goesRound ? ((wanted % last) + last) % last : wanted);
}

/** @param {Trace | undefined} trace */
function showTrace(trace) {
  shown.trace = trace;
  byId("viewer").hidden = !trace;
  if (!trace) return;
  byId("caption").textContent = trace.caption;
  byId("variables").textContent = trace.variables;
  byId("controls").hidden = trace.entries.length === 1;
  slider.max = String(trace.entries.length - 1);
  shown.nodes = drawRing(trace);
  showStep(0);
}

/** @param {Cell} cell */
function showCell(cell) {
  /** @type {(name: string, text: number) => HTMLElement} */
  const element = (name, text) => Object.assign(document.createElement(name), { textContent: data.texts[text] });
  shown.cell = cell;
  byId("detail").hidden = false;
  byId("headline").textContent = data.texts[cell.headline];
  byId("lines").replaceChildren(...cell.lines.flatMap(([label, text]) => [element("dt", label), element("dd", text)]));
  chooser.replaceChildren(...cell.traces.map((trace) => new Option(trace.caption)));
  chooser.hidden = cell.traces.length < 2;
  byId("caption").hidden = !chooser.hidden;
  showTrace(cell.traces[0]);
}

/** @type {(parent: ParentNode) => SVGElement[]} */
const tilesOf = (parent) => Array.from(parent.querySelectorAll("g[data-cell]"));

/** @type {(tile: SVGElement) => Cell} */
const cellOf = (tile) => data.cells[Number(tile.dataset.cell)];

/** @param {SVGElement} tile */
function select(tile) {
  shown.tile?.removeAttribute("aria-current");
  tile.setAttribute("aria-current", "true");
  shown.tile = tile;
  showCell(cellOf(tile));
}

/**
 * Shows a tile's cell, and hands it the keyboard.
 * @param {SVGElement} tile
 */
function openTile(tile) {
  select(tile);
  (shown.trace && !byId("controls").hidden ? slider : byId("headline")).focus();
}

/**
 * Finds the tile that an arrow key leads to: the next in reading order, or the nearest in the next row.
 * @param {SVGElement[]} tiles
 * @param {SVGElement} from
 * @param {string} key
 * @returns {SVGElement | undefined}
 */
function neighbour(tiles, from, key) {
  /** @type {(tile: SVGElement, axis: string) => number} */
  const distance = (tile, axis) =>
    Math.abs(Number(tile.querySelector("rect")?.getAttribute(axis)) - Number(from.querySelector("rect")?.getAttribute(axis)));
  const i = tiles.indexOf(from);
  const ahead = key === "ArrowRight" || key === "ArrowDown" ? tiles.slice(i + 1) : tiles.slice(0, i).reverse();
  if (key === "ArrowRight" || key === "ArrowLeft") return ahead[0];
  const others = ahead.filter((tile) => distance(tile, "y") > 0);
  const row = others.filter((tile) => distance(tile, "y") === distance(others[0], "y"));
  return row.sort((a, b) => distance(a, "x") - distance(b, "x"))[0];
}

/**
 * Makes a map one stop of the Tab key, with the arrow keys inside it.
 * @param {HTMLElement} map
 */
function wireMap(map) {
  const tiles = tilesOf(map);
  if (tiles.length === 0) return;
  let stop = tiles[0];
  stop.tabIndex = 0;
  /** @type {(event: Event) => SVGElement | null} */
  const tileOf = (event) => /** @type {Element} */ (event.target).closest("g[data-cell]");
  map.addEventListener("focusin", (event) => {
    stop.tabIndex = -1;
    stop = tileOf(event) ?? stop;
    stop.tabIndex = 0;
  });
  map.addEventListener("click", (event) => {
    const tile = tileOf(event);
    if (tile) openTile(tile);
  });
  map.addEventListener("keydown", (event) => {
    const tile = tileOf(event);
    if (!tile || isShortcut(event)) return;
    if (event.key === "Enter" || event.key === " ") openTile(tile);
    else if (event.key.startsWith("Arrow")) neighbour(tiles, tile, event.key)?.focus();
    else return;
    event.preventDefault();
  });
}

/** @type {(event: KeyboardEvent) => boolean} */
const isShortcut = (event) => event.altKey || event.ctrlKey || event.metaKey;

/** @param {KeyboardEvent} event */
function stepByKey(event) {
  const hasOwnKeys = event.target === chooser || event.target === byId("diagram");
  if (event.defaultPrevented || isShortcut(event) || hasOwnKeys) return;
  if (event.key === "Escape") shown.tile?.focus();
  if (!shown.trace) return;
  /** @type {Record<string, number>} */
  const strides = { ArrowLeft: -1, ArrowRight: 1 };
  // Elsewhere these keys scroll the page.
  if (!shown.tile || byId("detail").contains(document.activeElement)) {
    const step = slider.valueAsNumber;
    Object.assign(strides, { PageUp: -10, PageDown: 10, Home: -step, End: Number(slider.max) - step });
  }
  if (!(event.key in strides)) return;
  event.preventDefault();
  advance(strides[event.key]);
}

for (const map of document.querySelectorAll("div.map")) {
  // A map shrinks to fit for as long as it can be read, and scrolls past that.
  const picture = /** @type {SVGSVGElement} */ (map.firstElementChild);
  picture.style.minWidth = `${0.7 * picture.width.baseVal.value}px`;
  wireMap(/** @type {HTMLElement} */ (map));
}
document.addEventListener("keydown", stepByKey);
slider.addEventListener("input", () => showStep(slider.valueAsNumber));
chooser.addEventListener("change", () => showTrace(shown.cell?.traces[chooser.selectedIndex]));
byId("back").addEventListener("click", () => advance(-1));
byId("forward").addEventListener("click", () => advance(1));

const allTiles = tilesOf(document);
if (allTiles.length > 0) select(allTiles.find((tile) => cellOf(tile).traces.length > 0) ?? allTiles[0]);
else if (data.cells.length > 0) showCell(data.cells[0]);
