// A workflow's form: reading it, swapping two files, and keeping what the user did to it.

import { sendOnEnter, t } from "./console.js";
import { nameOf, pathsIn, setPaths, uploads } from "./start-attachments.js";
import { linksIn } from "./start-text.js";

export const fileFields = (form) => [...form.querySelectorAll("[data-drop]")];
export const controlOf = (field) => field.querySelector("input, textarea");
export const isEmpty = (field) => !pathsIn(field).length && !controlOf(field).value.trim();
const labelOf = (field) => field.querySelector("label span").textContent;
const fieldNamed = (form, name) => form.querySelector(`[data-name="${CSS.escape(name)}"]`);

/** Mark a field as the user's own, so that it outlasts the next decision. */
export function touch(field) {
  field.dataset.touched = "";
}

const localTime = (date) => new Date(date - date.getTimezoneOffset() * 60000).toISOString().slice(0, 16);

function withOffset(local) {
  const ahead = -new Date(local).getTimezoneOffset();
  const [hours, minutes] = [Math.abs(ahead) / 60, Math.abs(ahead) % 60].map((n) => String(Math.floor(n)).padStart(2, "0"));
  return `${local}${ahead < 0 ? "-" : "+"}${hours}:${minutes}`;
}

/** Finish a form as the server drew it. */
export function prepare(form) {
  for (const field of fileFields(form)) setPaths(field, pathsIn(field));
  for (const area of form.querySelectorAll("[data-line]")) sendOnEnter(area);
  for (const field of form.querySelectorAll("[data-type=time]")) {
    const control = controlOf(field);
    control.min = localTime(new Date());
    if (field.dataset.given) control.value = localTime(new Date(field.dataset.given));
    field.querySelector("[data-at-once]")?.addEventListener("change", ({ target }) => {
      control.disabled = target.checked;
    });
  }
}

function placesIn(field) {
  // Windows copies a path with quotes around it.
  const typed = controlOf(field).value.trim().replace(/^"(.+)"$/, "$1");
  const upload = [...uploads.values()].findLast(({ name }) => name.toLowerCase() === typed.toLowerCase());
  return [...pathsIn(field), ...(typed ? linksIn(typed) ?? [upload?.path ?? typed] : [])];
}

function refuse(field, remedy) {
  const folded = field.closest("details");
  if (folded) folded.open = true;
  controlOf(field).focus();
  throw new Error(`${labelOf(field)} ${remedy}`);
}

function valueOf(field) {
  const control = controlOf(field);
  const { type, given } = field.dataset;
  if (type === "boolean") return given || control.checked !== control.defaultChecked ? control.checked : undefined;
  if (type === "time") return control.value && !control.disabled ? withOffset(control.value) : undefined;
  if (type !== "path" && type !== "paths") return control.value.trim() || undefined;
  const places = placesIn(field);
  if (!places.length && "needed" in field.dataset) refuse(field, t("Add a file, a link or a text.", "请添加文件、链接或文字。"));
  if (type === "path" && places.length > 1) refuse(field, t("Keep only one file, link or text.", "只能保留一个文件、链接或一段文字。"));
  return type === "paths" && places.length ? places : places[0];
}

export function inputsOf(form) {
  const fields = [...form.querySelectorAll("[data-name]")];
  return Object.fromEntries(fields.map((field) => [field.dataset.name, valueOf(field)]));
}

export function swap(form, names) {
  const fields = names.map((name) => fieldNamed(form, name));
  const held = fields.map((field) => ({ paths: pathsIn(field), typed: controlOf(field).value })).reverse();
  fields.forEach((field, index) => {
    setPaths(field, held[index].paths);
    controlOf(field).value = held[index].typed;
    touch(field);
  });
}

/** Give each path to the field that the router chose, or else to a free one. Return the rest. */
function place(form, wanted) {
  const held = new Set(fileFields(form).flatMap(pathsIn));
  const hasRoom = (field) => field.dataset.type === "paths" || isEmpty(field);
  const shown = fileFields(form).filter((field) => !field.closest("details"));
  const put = (field, path) => setPaths(field, [...pathsIn(field), path]);
  const displaced = [];
  for (const { path, name } of wanted.filter((one) => !held.has(one.path))) {
    const field = fieldNamed(form, name);
    if (field && hasRoom(field)) put(field, path);
    else displaced.push(path);
  }
  const left = [];
  for (const path of displaced) {
    const field = shown.find(isEmpty) ?? shown.find(hasRoom);
    if (field) put(field, path);
    else left.push(path);
  }
  return left;
}

function routed(form) {
  return fileFields(form).flatMap((field) => pathsIn(field).map((path) => ({ path, name: field.dataset.name })));
}

function tellLeftOver(form, paths) {
  if (!paths.length) return;
  const names = paths.map(nameOf).join(t(", ", "、"));
  Object.assign(form.querySelector("[role=alert]"), {
    hidden: false,
    textContent: t(`No field is free for ${names}. To use it, remove another file first.`,
      `没有空位可以放 ${names}。如需使用，请先移除另一个文件。`),
  });
}

/** Move what the user did in the `old` form into the `fresh` one, less the paths they `removed`. */
export function carryOver(old, fresh, removed) {
  const wanted = routed(fresh).filter(({ path }) => !removed.has(path));
  for (const field of fileFields(fresh)) setPaths(field, []);
  for (const field of old.querySelectorAll("[data-touched]")) {
    const { name, given } = field.dataset;
    const twin = name ? fieldNamed(fresh, name) : fresh.querySelector("[data-again]");
    // A value that the request has only now given is the user's latest word.
    if (twin && [undefined, given].includes(twin.dataset.given)) twin.replaceWith(field);
  }
  const options = fresh.querySelector(".options");
  if (options) options.open = Boolean(options.querySelector("[data-touched]"));
  tellLeftOver(fresh, place(fresh, wanted));
}

/** Add `paths` to a form, each where the router put it in `proposed`, if there is room. */
export function distribute(form, proposed, paths) {
  const chosen = new Map(routed(proposed).map(({ path, name }) => [path, name]));
  tellLeftOver(form, place(form, paths.map((path) => ({ path, name: chosen.get(path) ?? "" }))));
  fileFields(form).filter((field) => pathsIn(field).length).forEach(touch);
}
