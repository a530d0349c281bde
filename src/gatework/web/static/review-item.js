// One item on the stage: its points and their quotes, its forms, its preview.

import { page, t } from "./console.js";

const DESKTOP_PIXELS = 1280;
const PHONE = matchMedia("(max-width: 700px)");
const all = (within, selector) => [...within.querySelectorAll(selector)];

export const chosenPoint = (item) => item.querySelector(".point.chosen");
export const openForm = (item) => item.querySelector("form:not([hidden], [data-stays])");
export const kept = (item) => all(item, "[name=keep]:checked").map((box) => box.value);

/** Light a point's quote, and bring it into view unless it is there already. */
export function choose(item, point, behavior = "auto") {
  for (const one of all(item, ".point")) {
    one.classList.toggle("chosen", one === point);
    one.querySelector(".claim").setAttribute("aria-pressed", one === point);
  }
  for (const mark of all(item, "mark[data-points]")) {
    const lit = mark.dataset.points.split(" ").includes(point.dataset.point);
    mark.className = lit ? `lit ${point.classList.contains("contradicted") ? "contradicted" : ""}` : "";
  }
  const pane = item.querySelector(".sources");
  const quote = pane?.querySelector("mark.lit")?.getBoundingClientRect();
  if (!quote) return;
  const { top, bottom, height } = pane.getBoundingClientRect();
  if (quote.top > top + 72 && quote.bottom < bottom - 48) return;
  pane.scrollBy({ top: quote.top - top - height / 3, behavior });
}

export function stepPoint(item, by) {
  const points = all(item, ".point");
  const point = points[points.indexOf(chosenPoint(item)) + by];
  if (!point) return;
  choose(item, point);
  point.querySelector(".claim").focus({ preventScroll: true });
  point.scrollIntoView({ block: "nearest" });
}

export function chooseClicked(item, target) {
  const key = target.closest("mark[data-points]")?.dataset.points.split(" ")[0];
  const point = key ? item.querySelector(`[data-point="${key}"]`) : target.closest(".point");
  if (!point) return;
  choose(item, point);
  if (key) point.scrollIntoView({ block: "nearest" });
}

/** Make ready an item that has just been put on the stage. */
export function present(item) {
  item.classList.remove("reading");
  const first = item.querySelector(".point.doubted") ?? item.querySelector(".point");
  if (first) choose(item, first, "instant");
  // An input method starts only in a focused box. On a phone, focus would raise the keyboard.
  if (matchMedia("(pointer: fine)").matches) item.querySelector("[data-form=answer] textarea")?.focus({ preventScroll: true });
  const frame = item.querySelector(".frame");
  if (!frame) return;
  const phone = item.querySelector("[data-do=width][value=phone]");
  if (phone && PHONE.matches) setWidth(item, phone);
  // A desktop page is laid out at its real width, then shrunk to fit.
  const fit = () => frame.style.setProperty("--scale", Math.min(1, frame.getBoundingClientRect().width / DESKTOP_PIXELS) || 1);
  new ResizeObserver(fit).observe(frame);
}

export function setWidth(item, button) {
  item.querySelector(".frame").dataset.width = button.value;
  for (const one of all(item, "[data-do=width]")) one.setAttribute("aria-pressed", one === button);
}

/** A link in the preview may have led anywhere, and a sandboxed frame has no way back. */
export function firstPage(item) {
  const frame = item.querySelector("iframe");
  frame.replaceWith(frame.cloneNode());
}

/** On a narrow screen, show the source in place of the item, at the chosen point's quote. */
export function openSource(item, button) {
  const point = button.closest(".point");
  if (point) choose(item, point);
  item.classList.add("reading");
  item.querySelector(".sources").focus({ preventScroll: true });
  item.querySelector("mark.lit")?.scrollIntoView({ block: "center", behavior: "instant" });
}

export function closeSource(item) {
  item.classList.remove("reading");
  (chosenPoint(item)?.querySelector("[data-do=source]") ?? item.querySelector("#open-source")).focus();
}

/** Bring the next of the user's highlights into view, and after the last the first. */
export function nextHighlight(button) {
  const source = button.closest(".sources > div");
  const marks = all(source, "p:not(.comment) > [data-highlight]").filter((mark) => !mark.previousSibling?.matches?.("[data-highlight]"));
  button.dataset.at = (Number(button.dataset.at ?? -1) + 1) % marks.length;
  marks[button.dataset.at]?.scrollIntoView({ block: "center" });
}

export async function unfold(button) {
  button.disabled = true;
  try {
    button.replaceWith(...(await page(button.dataset.url)).body.children);
  } finally {
    button.disabled = false;
  }
}

/** Open the form of this name in place of the buttons, or with no name close it. */
export function setForm(item, name) {
  const form = item.querySelector(`[data-form="${name}"]`);
  if (name && !form) return;
  for (const one of all(item, "form:not([data-stays])")) one.hidden = one !== form;
  item.dataset.open = name ?? "";
  const text = item.querySelector("[data-text]");
  if (text) Object.assign(text, { hidden: name !== "edit", value: text.defaultValue });
  for (const box of all(item, ".point textarea")) box.remove();
  if (name === "edit" && !text) all(item, ".point").forEach(addBox);
  const box = name === "edit" ? (text ?? chosenPoint(item)?.querySelector("textarea")) : null;
  (box ?? form?.querySelector("textarea, [aria-pressed=true], button") ?? item).focus();
}

export const editBoxes = (item) => all(item, ".point textarea, [data-text]");

/** Whether closing the open form would lose something typed. */
export const hasEdits = (item) => editBoxes(item).some((box) => box.value !== box.defaultValue);

/** The box that stray typing belongs in, if one is open. */
export function openBox(item) {
  const boxes = all(item, "textarea:enabled").filter((box) => !box.closest("[hidden]"));
  return boxes.find((box) => box.closest(".chosen")) ?? boxes[0];
}

/** The edit whose check failed, if this item is offered again for that. */
export const unchecked = (item) => JSON.parse(item.querySelector("#failed-redo")?.dataset.edit ?? "null");

function addBox(point, index) {
  const box = document.createElement("textarea");
  const typed = unchecked(point.closest(".item"))?.points;
  box.defaultValue = typed ? (typed.find(({ id }) => id === point.dataset.id)?.claim ?? "") : point.querySelector(".claim").textContent;
  box.ariaLabel = t(`Point ${index + 1}`, `要点 ${index + 1}`);
  point.prepend(box);
}

/** The points as they now read. Those left out stay in the list, so that they can still be kept. */
export function edited(item) {
  const text = item.querySelector("[data-text]");
  if (text) return { text: text.value };
  const claim = (point) => (point.querySelector("textarea")?.value ?? point.querySelector(".claim").textContent).trim();
  const points = all(item, ".point").map((point) => ({ id: point.dataset.id, claim: claim(point) }));
  return { points: points.filter((point) => point.claim), category: unchecked(item)?.category };
}

export function showFault(item, message) {
  Object.assign(item.querySelector("[data-fault]"), { textContent: message, hidden: !message });
}
