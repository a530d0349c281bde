// What was typed and attached on Start, which this tab keeps until it is started.

import { pathsIn, setPaths } from "./start-attachments.js";
import { touch } from "./start-form.js";

const asked = new URLSearchParams(location.search);
const KEY = `start-draft:${asked.get("workflow") ?? ""}:${asked.get("like") ?? ""}`;

const controlsOf = (field) => [...field.querySelectorAll("input:not([type=file]), textarea")];
const idOf = (field) => field.dataset.name ?? "";

export const readDraft = () => JSON.parse(sessionStorage.getItem(KEY));

/** Keep a draft, or with null forget it. Returns whether there was room for it. */
export function keepDraft(draft) {
  sessionStorage.removeItem(KEY);
  try {
    if (draft) sessionStorage.setItem(KEY, JSON.stringify(draft));
    return true;
  } catch {
    return false;
  }
}

/** Return what the user did to a form, by field. */
export function entriesOf(form) {
  const entry = (field) => ({ paths: pathsIn(field), controls: controlsOf(field).map(({ value, checked }) => ({ value, checked })) });
  return Object.fromEntries([...form.querySelectorAll("[data-touched]")].map((field) => [idOf(field), entry(field)]));
}

export function fillIn(form, entries = {}) {
  for (const field of form.querySelectorAll(".field")) {
    if (!Object.hasOwn(entries, idOf(field))) continue;
    const { paths, controls } = entries[idOf(field)];
    if ("drop" in field.dataset) setPaths(field, paths);
    controlsOf(field).forEach((control, index) => {
      Object.assign(control, controls[index]);
      control.dispatchEvent(new Event("change"));
    });
    field.closest("details")?.setAttribute("open", "");
    touch(field);
  }
}
