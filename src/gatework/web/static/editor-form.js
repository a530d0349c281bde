// The form beside the graph. It sends each change to `edit`, which rewrites the YAML.

import { toast } from "./console.js";

const pane = document.querySelector(".editor-form");
const LONE = /^\{\{(?:(?!\}\}).)*\}\}$/s;
const waiting = new Map();
let edit;

export const form = () => document.getElementById("form");

/** `callback(change, redraw)` makes a change. `showWhole` opens the workflow's own form. */
export function onEdit(callback, showWhole) {
  edit = callback;
  pane.addEventListener("click", ({ target }) => target.closest("[data-whole]") && showWhole());
}

/** Show another form. If it is the same step's, its open parts and the focus stay. */
export function replaceForm(fresh) {
  const same = fresh.dataset.step === form().dataset.step;
  const name = (details) => details.querySelector("summary").firstChild.textContent;
  const open = same ? [...pane.querySelectorAll("details[open]")].map(name) : [];
  const focused = pane.contains(document.activeElement) && document.activeElement;
  form().replaceWith(fresh);
  for (const details of pane.querySelectorAll("details")) details.open = open.includes(name(details));
  if (!same) pane.scrollTop = 0;
  if (focused) (document.getElementById(focused.id) ?? fresh.querySelector("h2"))?.focus();
}

async function send(field) {
  clearTimeout(waiting.get(field));
  waiting.delete(field);
  const { where, control, required, redraws } = field.dataset;
  const box = field.querySelector("[data-typed]"), refusal = field.querySelector(".refusal");
  const change = { do: "fill", where: JSON.parse(where), control, typed: box.value, required: required === "" };
  const error = await edit(change, redraws === "").then(() => null, (thrown) => thrown);
  Object.assign(refusal, { textContent: error?.message ?? "", hidden: !error });
  box.setAttribute("aria-invalid", Boolean(error));
  if (error && !field.isConnected) toast(error.message);
}

/** Write out whatever was typed and is not in the YAML yet. */
export const flush = () => Promise.all([...waiting.keys()].map(send));

/** Return the box whose text was refused, and so is not in the YAML. */
export const refusedBox = () => pane.querySelector('[aria-invalid="true"]');

const reshape = (change) => flush().then(() => edit(change, true)).catch((error) => toast(error.message));

function useValue(field, written) {
  const { where, kind, control } = field.dataset, box = field.querySelector("[data-typed]");
  box.focus();
  if (written === "+") return reshape({ do: "new-input", where: JSON.parse(where), kind });
  if (kind === "steps") box.value = `${box.value}\n${written}`.trim();
  else if (control === "text" && !LONE.test(box.value)) {
    // A box that was never entered has its caret at the start.
    const [start, end] = box.selectionEnd ? [box.selectionStart, box.selectionEnd] : [box.value.length, box.value.length];
    box.setRangeText(written, start, end, "end");
  } else box.value = written;
  return send(field);
}

pane.addEventListener("input", ({ target }) => {
  if (!target.matches("[data-typed]")) return;
  const field = target.closest(".field");
  clearTimeout(waiting.get(field));
  waiting.set(field, setTimeout(() => send(field), target.matches("select") ? 0 : 400));
});
pane.addEventListener("focusout", flush);
pane.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-values]") || !target.value) return;
  useValue(target.closest(".field"), target.value);
  target.value = "";
});
pane.addEventListener("click", ({ target }) => {
  const where = target.closest("[data-remove]")?.dataset.remove;
  if (where) reshape({ do: "delete", where: JSON.parse(where) });
});
pane.addEventListener("submit", (event) => {
  event.preventDefault();
  const { name, type = "text" } = Object.fromEntries(new FormData(event.target));
  reshape({ do: "declare", section: event.target.dataset.section, name: name.trim(), type });
});
