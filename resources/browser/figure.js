"use strict";
const byId = (id) => document.getElementById(id);
const main = document.querySelector("main");
const svg = main.querySelector("svg");
const [search, found, matches, tip] = ["search", "found", "matches", "tip"].map(byId);
const page = DOMRect.fromRect(svg.viewBox.baseVal);
// On a sheet, the picture has been made smaller or larger than on the screen.
const readableZoom = 12 / Math.max(Number(svg.querySelector(".picture text")?.getAttribute("font-size") ?? 12), 0.01);

// The browser would show each title in a tooltip of its own.
const titles = new Map();
for (const title of svg.querySelectorAll("title")) {
  if (!title.parentNode.matches(".halos, .note")) titles.set(title.parentNode, title.textContent);
  title.remove();
}

// The point of the page that is in the middle of the window, and the pixels for each of its units.
const camera = { x: 0, y: 0, zoom: 1 };

function show() {
  const width = main.clientWidth / camera.zoom;
  const height = main.clientHeight / camera.zoom;
  svg.setAttribute("viewBox", `${camera.x - width / 2} ${camera.y - height / 2} ${width} ${height}`);
}

function zoomToFit(box, margin) {
  return Math.min(main.clientWidth / (box.width + margin), main.clientHeight / (box.height + margin));
}

function frame(box, margin, mostZoom) {
  Object.assign(camera, { x: box.x + box.width / 2, y: box.y + box.height / 2 });
  camera.zoom = Math.min(zoomToFit(box, margin), mostZoom);
  show();
}

function fit() {
  frame(page, 0, 2 * readableZoom);
}

function zoomBy(factor, clientX, clientY) {
  const room = main.getBoundingClientRect();
  const dx = clientX === undefined ? 0 : clientX - room.left - room.width / 2;
  const dy = clientY === undefined ? 0 : clientY - room.top - room.height / 2;
  const least = Math.min(zoomToFit(page, 0), readableZoom) / 2;
  const zoom = Math.min(Math.max(camera.zoom * factor, least), 8 * readableZoom);
  camera.x += dx / camera.zoom - dx / zoom;
  camera.y += dy / camera.zoom - dy / zoom;
  camera.zoom = zoom;
  show();
}

function pan(dx, dy) {
  camera.x = Math.min(Math.max(camera.x - dx / camera.zoom, 0), page.width);
  camera.y = Math.min(Math.max(camera.y - dy / camera.zoom, 0), page.height);
  show();
}

function around(boxes) {
  const least = (side) => boxes.reduce((sofar, box) => Math.min(sofar, side(box)), Infinity);
  const [x, y] = [least((box) => box.x), least((box) => box.y)];
  return { x, y, width: -least((box) => -box.x - box.width) - x, height: -least((box) => -box.y - box.height) - y };
}

// Rings the elements and goes to them. The others get a fainter ring.
function point(elements, others = []) {
  for (const ring of svg.querySelectorAll(".ring")) ring.remove();
  const gap = 4 / readableZoom;
  const boxes = [...elements, ...others].map((element) => element.getBBox());
  boxes.forEach((box, place) => {
    const ring = svg.appendChild(document.createElementNS(svg.namespaceURI, "rect"));
    const sides = { x: box.x - gap, y: box.y - gap, width: box.width + 2 * gap, height: box.height + 2 * gap, rx: 2 * gap };
    for (const [name, value] of Object.entries(sides)) ring.setAttribute(name, value);
    ring.setAttribute("class", place < elements.length ? "ring" : "ring other");
  });
  if (elements.length > 0) frame(around(boxes.slice(0, elements.length)), 20 * gap, 1.3 * readableZoom);
}

let hits = [];
let hit = 0;

function showHit() {
  found.textContent = search.value.trim() === "" ? "" : hits.length === 0 ? "Not found" : `${hit + 1} of ${hits.length}`;
  point(hits.slice(hit, hit + 1), hits.filter((_, place) => place !== hit));
}

function showMatch() {
  point(matches.value === "" ? [] : matches.value.split(" ").map(byId).filter(Boolean));
  if (matches.value === "") fit();
}

function stepToMatch(step) {
  const count = matches.querySelectorAll("option:enabled").length;
  matches.selectedIndex = (matches.selectedIndex + step + count) % count;
  showMatch();
}

search.addEventListener("input", () => {
  const wanted = search.value.trim().toLowerCase();
  const holds = (element) => `${titles.get(element)} ${element.dataset.holds ?? ""}`.toLowerCase().includes(wanted);
  hits = wanted === "" ? [] : [...svg.querySelectorAll(".node, .group, .value")].filter(holds);
  hit = 0;
  showHit();
});
search.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || hits.length === 0) return;
  hit = (hit + (event.shiftKey ? hits.length - 1 : 1)) % hits.length;
  showHit();
});
byId("stepping").hidden = matches.length < 2;
matches.addEventListener("change", showMatch);

const actions = {
  previous: () => stepToMatch(-1),
  next: () => stepToMatch(1),
  "zoom-in": () => zoomBy(1.25),
  "zoom-out": () => zoomBy(0.8),
  fit,
};
for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);

const keys = {
  p: actions.previous,
  n: actions.next,
  "+": actions["zoom-in"],
  "=": actions["zoom-in"],
  "-": actions["zoom-out"],
  0: fit,
  "/": () => search.focus(),
  ArrowLeft: () => pan(60, 0),
  ArrowRight: () => pan(-60, 0),
  ArrowUp: () => pan(0, 60),
  ArrowDown: () => pan(0, -60),
};
document.addEventListener("keydown", (event) => {
  if (event.target.matches?.("input, select") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (!Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  keys[event.key]();
});

function showTip(event) {
  const element = event.target.closest("g");
  tip.hidden = !titles.has(element);
  if (tip.hidden) return;
  tip.textContent = titles.get(element);
  tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 6))}px`;
  tip.style.top = `${Math.max(0, Math.min(event.clientY + 16, innerHeight - tip.offsetHeight - 6))}px`;
}

// A wire is too thin to point at.
for (const wire of svg.querySelectorAll(".edge > path[fill=none]")) {
  wire.parentNode.prepend(Object.assign(wire.cloneNode(), { classList: "reach" }));
}

// One pointer pans, and two zoom.
const held = new Map();
main.addEventListener("pointerdown", (event) => {
  held.set(event.pointerId, event);
  showTip(event);
});
addEventListener("pointermove", (event) => {
  const before = held.get(event.pointerId);
  if (before === undefined) {
    showTip(event);
    return;
  }
  tip.hidden = true;
  held.set(event.pointerId, event);
  const other = [...held.values()].find((one) => one !== event);
  const distance = (one) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) || 1;
  if (other === undefined) pan(event.clientX - before.clientX, event.clientY - before.clientY);
  else zoomBy(distance(event) / distance(before), other.clientX, other.clientY);
});
for (const type of ["pointerup", "pointercancel"]) addEventListener(type, (event) => held.delete(event.pointerId));
main.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    zoomBy(Math.exp(-event.deltaY * (event.deltaMode === 0 ? 0.002 : 0.06)), event.clientX, event.clientY);
  },
  { passive: false },
);

// A picture that is too large to read whole opens on its first match, or else where it begins.
function begin() {
  fit();
  if (camera.zoom >= readableZoom / 3) return;
  if (matches.length > 1) {
    stepToMatch(1);
    return;
  }
  const boxes = [...svg.querySelectorAll(".node, .value")].map((element) => element.getBBox());
  const along = page.height > page.width ? "y" : "x";
  const first = boxes.reduce((sofar, box) => (box[along] < sofar[along] ? box : sofar), boxes[0]);
  if (first === undefined) return;
  frame(first, 0, readableZoom);
  camera[along] += (0.4 * (along === "y" ? main.clientHeight : main.clientWidth)) / camera.zoom;
  show();
}

// In a notebook's frame, the page may get its size only after it has loaded.
let hasBegun = false;
function resized() {
  if (main.clientWidth === 0 || main.clientHeight === 0) return;
  if (hasBegun) show();
  else begin();
  hasBegun = true;
}

addEventListener("resize", resized);
resized();
