// Finds what makes the page scroll sideways, and text that is cut off at a side.
const width = root.clientWidth;
const faults = new Map();
const add = (element, words, serious) => {
  if (!faults.has(element)) faults.set(element, fault("overflow", where(element), words, serious));
};
const flow = (element) => style(element).overflowX;
// The window takes its overflow from the root, or else from the body.
const outer = flow(root) === "visible" && document.body ? document.body : root;
const scrolls = root.scrollWidth > width + 1 && !["hidden", "clip"].includes(flow(outer));

function* upFrom(element) {
  for (let at = element; at && at !== root; at = at.parentElement) yield at;
}
const boxesOf = (element) => [...upFrom(element)].filter((at) => at !== outer && flow(at) !== "visible");
const wider = (right) => ["wider", { past: Math.round(right - width), width }];

if (scrolls) {
  for (const element of root.querySelectorAll("body, body *")) {
    const { right } = element.getBoundingClientRect();
    const within = [...upFrom(element)].some((at) => faults.has(at) || style(at).position === "fixed");
    if (right > width + 1 && !within && !boxesOf(element.parentElement).length) add(element, wider(right));
  }
}
for (const node of textNodes(root)) {
  const element = node.parentElement;
  const above = [...upFrom(element)];
  if (!isShown(element) || above.some((at) => faults.has(at))) continue;
  const range = document.createRange();
  range.selectNodeContents(node);
  const text = range.getBoundingClientRect();
  const boxes = boxesOf(element);
  if (scrolls && !boxes.length && text.right > width + 1) add(element, wider(text.right));
  if (!text.width || element.closest("[aria-hidden=true]")) continue;
  // Text for screen readers sits in a box of one pixel.
  if (boxes.some((box) => box.clientWidth <= 1 || box.clientHeight <= 1)) continue;
  const placed = above.some((at) => /absolute|fixed/.test(style(at).position) || style(at).transform !== "none");
  for (const box of [...boxes, root]) {
    if (box !== root && /auto|scroll/.test(flow(box))) break;
    const edges = box === root ? { left: 0, right: width } : box.getBoundingClientRect();
    const cut = Math.max(edges.left - text.left, text.right - edges.right);
    // A skip link or a closed drawer is wholly outside on purpose.
    if (cut >= text.width - 1 && placed) break;
    if (cut > 2) {
      const fields = { text: excerpt(node.data), cut: Math.round(cut), width, box: where(box) };
      const words = [box === root ? "cut-by-screen" : "cut-by-box", fields];
      add(element, words, style(box).textOverflow !== "ellipsis");
      break;
    }
  }
}
if (scrolls && !faults.size) add(root, wider(root.scrollWidth));
if (width < 500 && !document.querySelector("meta[name=viewport][content*=device-width]")) {
  add(document.head, ["no-viewport", {}]);
}
return [...faults.values()];
