// Moving about a graph by mouse, touch and keyboard, and choosing its nodes.

const svg = document.getElementById("graph");
const view = document.getElementById("view");
const MARGIN = 24, STRIDE = 60, TOOLS = 28;
// No smaller than this unless asked.
const READABLE = 0.8;
// A phone shows the whole width. Below DETAILED it has only the steps' names, kept at LABEL_PIXELS.
const DETAILED = 0.93, SMALLEST_NAMED = 0.4, LABEL_PIXELS = 11.5;
const isNarrow = () => svg.clientWidth < 500;
const pointers = new Map();
let x = 0, y = 0, scale = 1;
let moved = false, travelled = 0;
let first = null, marked;

export const nodes = () => [...view.querySelectorAll(".node")];

function place(toX, toY, toScale = scale) {
  [x, y, scale, moved] = [toX, toY, toScale, true];
  view.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
  svg.classList.toggle("outline", isNarrow() && scale < DETAILED);
  svg.style.setProperty("--label", `${Math.max(14, LABEL_PIXELS / Math.max(scale, SMALLEST_NAMED))}px`);
}

/** Show as much as fits at a scale of `least` or more, around the node that comes first. */
function fit(least = 0) {
  const drawn = view.firstElementChild?.dataset;
  const width = svg.clientWidth, height = svg.clientHeight - TOOLS;
  if (!drawn || !width) return;
  const whole = Math.min(1.1, (width - 2 * MARGIN) / drawn.width, (height - 2 * MARGIN) / drawn.height);
  const to = Math.max(least, whole);
  place(0, 0, to);
  const box = svg.getBoundingClientRect();
  const at = (first?.isConnected ? first : nodes()[0]).querySelector(".label").getBoundingClientRect();
  const along = (room, size, centre) => (size <= room - 2 * MARGIN + 1 ? (room - size) / 2
    : Math.min(MARGIN, Math.max(room - MARGIN - size, room / 2 - centre)));
  place(along(width, drawn.width * to, at.left - box.left + 54 * to), along(height, drawn.height * to, at.top - box.top));
}

function begin() {
  const across = (svg.clientWidth - 2 * MARGIN) / view.firstElementChild?.dataset.width;
  fit(isNarrow() ? Math.min(DETAILED, Math.max(SMALLEST_NAMED, across)) : READABLE);
  moved = false;
}

/** If the graph is too large to show whole, begin at this node. */
export function startAt(node) {
  first = node;
  if (!moved) begin();
}

function zoom(factor, clientX, clientY) {
  const box = svg.getBoundingClientRect();
  const atX = clientX === undefined ? box.width / 2 : clientX - box.left;
  const atY = clientY === undefined ? box.height / 2 : clientY - box.top;
  const by = Math.min(3, Math.max(Math.min(0.15, scale), scale * factor)) / scale;
  place(atX - (atX - x) * by, atY - (atY - y) * by, scale * by);
}

/** Show another drawing. A view that the user has moved stays where it is. */
export function redraw(markup) {
  view.innerHTML = markup;
  if (!moved) begin();
}

/** Mark the node with this path, and no other. */
export function mark(path) {
  for (const node of nodes()) node.setAttribute("aria-pressed", node.dataset.path === path);
  marked = path;
  light(path);
}

/** Bring out the edges of one step. */
function light(path) {
  for (const edge of view.querySelectorAll(".edge[data-from]")) {
    edge.classList.toggle("lit", [edge.dataset.from, edge.dataset.to].includes(path));
  }
}
svg.addEventListener("pointerover", ({ target }) => light(target.closest(".node:not(.group)")?.dataset.path ?? marked));
svg.addEventListener("pointerleave", () => light(marked));

/** Call back with the node that was clicked, tapped or entered. */
export function onChoose(callback) {
  svg.addEventListener("click", ({ target }) => {
    if (travelled < 5 && target.closest(".node")) callback(target.closest(".node"));
  });
  svg.addEventListener("keydown", (event) => {
    if (!event.target.matches(".node") || !["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    callback(event.target);
  });
}

const KEYS = {
  ArrowLeft: () => place(x + STRIDE, y),
  ArrowRight: () => place(x - STRIDE, y),
  ArrowUp: () => place(x, y + STRIDE),
  ArrowDown: () => place(x, y - STRIDE),
  "+": () => zoom(1.25),
  "=": () => zoom(1.25),
  "-": () => zoom(0.8),
  0: () => fit(),
};
svg.addEventListener("keydown", (event) => {
  if (!KEYS[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  KEYS[event.key]();
});
for (const button of document.querySelectorAll(".zoom button")) {
  button.addEventListener("click", KEYS[button.dataset.key]);
}

svg.addEventListener("wheel", (event) => {
  event.preventDefault();
  // A pinch on a touchpad comes as a wheel with Ctrl, in small amounts.
  const amount = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 5 : 1);
  zoom(Math.exp(-Math.max(-120, Math.min(120, amount)) / 600), event.clientX, event.clientY);
}, { passive: false });

svg.addEventListener("pointerdown", (event) => {
  if (event.button) return;
  if (!pointers.size) travelled = 0;
  pointers.set(event.pointerId, event);
});
addEventListener("pointermove", (event) => {
  const last = pointers.get(event.pointerId);
  if (!last) return;
  const across = event.clientX - last.clientX, down = event.clientY - last.clientY;
  travelled = Math.max(travelled, Math.hypot(across, down));
  if (travelled < 5) return;
  pointers.set(event.pointerId, event);
  place(x + across / pointers.size, y + down / pointers.size);
  const other = [...pointers.values()].find((one) => one !== event);
  if (!other) return;
  const apart = (one) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) || 1;
  zoom(apart(event) / apart(last), (event.clientX + other.clientX) / 2, (event.clientY + other.clientY) / 2);
});
for (const end of ["pointerup", "pointercancel"]) {
  addEventListener(end, (event) => pointers.delete(event.pointerId));
}

// On the parent, since a focus listener on an SVG element makes it a tab stop of its own.
svg.parentElement.addEventListener("focusin", ({ target }) => {
  if (!target.matches(".node:focus-visible")) return;
  light(target.dataset.path);
  const box = svg.getBoundingClientRect(), at = target.querySelector(".label").getBoundingClientRect();
  if (at.left > box.left && at.right < box.right && at.top > box.top && at.bottom < box.bottom) return;
  place(x + box.left + box.width / 2 - at.right, y + box.top + box.height / 2 - at.top);
});

new ResizeObserver(() => moved || begin()).observe(svg.parentElement);
