// The Start page: files and texts come in, the router decides, and the form starts the work.

import { api, page, sendOnEnter, t, toast } from "./console.js";
import { described, nameOf, pathsIn, setPaths, uploads } from "./start-attachments.js";
import { entriesOf, fillIn, keepDraft, readDraft } from "./start-draft.js";
import { carryOver, controlOf, distribute, fileFields, inputsOf, prepare, swap, touch } from "./start-form.js";
import { editText, isLong, isProse } from "./start-text.js";
import { chosen, dropped, written } from "./upload-files.js";
import { upload } from "./upload.js";

// A workflow's own page has its form, and none of these three.
const ask = document.getElementById("ask");
const request = document.getElementById("request");
const decision = document.getElementById("decision");

const pending = new Set();
const removed = new Set();
/** The last form of each workflow, with what the user did to it. */
const forms = new Map();
let lastForm = document.querySelector(".launch");
let picked = null;
let isWhole = false;
let asked = 0;
let isStarted = false;
/** By workflow, what the draft holds of forms that have not been shown again yet. */
let drafted = {};

/** Do `work`, and show a refusal in the form that holds `element`. Return whether it was done. */
async function attempt(element, work) {
  const alert = () => element.closest("form").querySelector("[role=alert]");
  alert().hidden = true;
  try {
    return (await work()) !== false;
  } catch (error) {
    Object.assign(alert(), { hidden: false, textContent: error.message });
    return false;
  }
}

/** Resolve to whether every upload under way has arrived. */
async function uploaded() {
  let isComplete = true;
  while (pending.size) isComplete = (await Promise.all(pending)).every(Boolean) && isComplete;
  return isComplete;
}

/** Upload `found`, which may be a promise. With `spread`, the router shares it among the fields. */
async function attach(holder, found, { spread = false, replacing } = {}) {
  isStarted = false;
  if (holder !== ask) touch(holder);
  // One more file must not take the user away from a form that they have begun to fill in.
  else picked ??= decision.querySelector(".launch:has([data-touched])")?.dataset.workflow;
  const work = attempt(holder, async () => {
    const files = await found;
    const arrived = await upload(files, holder.querySelector(".attachments"));
    if (!arrived.length) return false;
    if (replacing) remove(replacing);
    for (const one of arrived) {
      uploads.set(one.path, one);
      removed.delete(one.path);
    }
    if (files.hidden) toast(t(`Hidden files and folders left out: ${files.hidden}`, `已略过 ${files.hidden} 个隐藏的文件或文件夹`));
    await add(holder, arrived.map(({ path }) => path), spread);
  });
  pending.add(work);
  const isDone = await work;
  pending.delete(work);
  if (isDone && holder === ask) decide({ focus: false });
  else if (isDone) document.querySelector(".absent")?.remove();
  return isDone;
}

async function add(holder, paths, spread) {
  const isSingle = holder.dataset.type === "path";
  if (spread || (isSingle && paths.length > 1)) {
    const form = holder.closest("form");
    const shown = await page("/start/decision", { files: described(paths), workflow: form.dataset.workflow });
    return distribute(form, shown.body, paths);
  }
  for (const other of isSingle ? pathsIn(holder).filter((path) => path !== paths[0]) : []) {
    toast(t(`${nameOf(paths[0])} takes the place of ${nameOf(other)}`, `已用 ${nameOf(paths[0])} 替换 ${nameOf(other)}`));
    remove(other);
  }
  setPaths(holder, [...pathsIn(holder), ...paths]);
}

/** A text that does not arrive goes back to where it was pasted. */
async function attachText(holder, text, options) {
  const isDone = await attach(holder, written(text), options);
  if (!isDone) controlOf(holder).value += text;
  return isDone;
}

function remove(path) {
  removed.add(path);
  const holders = [ask, ...[lastForm, ...forms.values()].filter(Boolean).flatMap(fileFields)];
  for (const holder of holders.filter(Boolean)) setPaths(holder, pathsIn(holder).filter((one) => one !== path));
}

function withdraw() {
  asked += 1;
  decision.replaceChildren();
}

async function decide({ focus = true } = {}) {
  const mine = ++asked;
  await uploaded();
  if (mine !== asked) return;
  // The same workflow's form keeps its own files. Another's gets them from the router.
  const own = lastForm && lastForm.dataset.workflow !== picked ? fileFields(lastForm).flatMap(pathsIn) : [];
  const files = described([...pathsIn(ask), ...own]);
  if (!request.value.trim() && !files.length && !picked) {
    withdraw();
    return request.focus();
  }
  await attempt(ask, async () => {
    const shown = await page("/start/decision", { request: request.value, files, workflow: picked, whole: isWhole });
    if (mine !== asked) return;
    const card = shown.body.firstElementChild;
    if (!card.dataset.text) return show(card, focus);
    const typed = request.value;
    request.value = card.dataset.order;
    if (!(await attach(ask, written(card.dataset.text)))) request.value = typed;
  });
}

function show(card, focus) {
  const focused = document.activeElement;
  const form = card.querySelector(".launch");
  decision.replaceChildren(card);
  if (form) {
    const old = forms.get(form.dataset.workflow) ?? asDrafted(form.cloneNode(true));
    prepare(form);
    carryOver(old, form, removed);
    forms.set(form.dataset.workflow, (lastForm = form));
  }
  for (const time of card.querySelectorAll("time")) makeLocal(time);
  (focus ? card : focused).focus();
}

/** Show a time on this browser's clock, and name the server's zone if its clock differs. */
function makeLocal(time) {
  const date = new Date(time.dateTime);
  time.textContent = date.toLocaleString(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
  const zone = time.parentElement.querySelector("[data-offset]");
  zone.hidden = Number(zone.dataset.offset) === -60 * date.getTimezoneOffset();
}

function asDrafted(form) {
  prepare(form);
  fillIn(form, drafted[form.dataset.workflow]);
  return form;
}

function draft() {
  const entries = [lastForm, ...forms.values()].filter(Boolean).map((form) => [form.dataset.workflow, entriesOf(form)]);
  const box = ask && { words: request.value, paths: pathsIn(ask), isDecided: decision.hasChildNodes() };
  return { box, picked, isWhole, uploads: [...uploads.values()], removed: [...removed], forms: { ...drafted, ...Object.fromEntries(entries) } };
}

function restore(kept) {
  for (const one of kept.uploads) uploads.set(one.path, one);
  for (const path of kept.removed) removed.add(path);
  ({ picked, isWhole, forms: drafted } = kept);
  if (!ask) return;
  request.value = kept.box.words;
  setPaths(ask, kept.box.paths);
  if (kept.box.isDecided) decide({ focus: false });
}

async function launch(form) {
  const button = form.querySelector(".primary");
  if (!button || button.disabled) return;
  button.disabled = true;
  for (const field of fileFields(form).filter((one) => isProse(controlOf(one).value))) {
    const text = controlOf(field).value;
    controlOf(field).value = "";
    attachText(field, text);
  }
  const before = asked;
  // A file that arrives in the main box changes the form, which the user should see first.
  const isReady = (await uploaded()) && before === asked;
  button.disabled = isReady && (await attempt(form, () => (form.dataset.routine ? addRoutine(form) : start(form))));
}

async function start(form) {
  const { workflow, key, language } = form.dataset;
  const again = form.querySelector("[data-again] input").checked;
  const body = { workflow, inputs: inputsOf(form), language, again, request: request?.value.trim() };
  const { run } = await api("POST", "/api/runs", body, { "Idempotency-Key": key });
  isStarted = true;
  location.assign(`/runs/${run}`);
}

async function addRoutine(form) {
  const { workflow, language, routine } = form.dataset;
  await api("POST", "/api/settings/routed-routines", { workflow, inputs: inputsOf(form), language, ...JSON.parse(routine) });
  isStarted = true;
  form.querySelector(".primary").hidden = true;
  Object.assign(form.querySelector("[data-added]"), { hidden: false }).focus();
}

async function write(holder, path) {
  const before = uploads.get(path)?.text ?? "";
  const { choice, text } = await editText(before, { mayBeRequest: holder === ask && Boolean(path) });
  if (choice === "use" && text !== before) {
    await attachText(holder, text, { replacing: path });
  } else if (choice === "request") {
    remove(path);
    request.value = `${request.value} ${text}`.trim();
    isWhole = true;
    decide();
  }
}

document.addEventListener("submit", (event) => {
  if (event.target.method === "dialog") return;
  event.preventDefault();
  if (event.target === ask) decide();
  else launch(event.target);
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  const holder = button.closest("[data-drop]");
  const path = button.closest("[data-path]")?.dataset.path;
  const { pick, choose, swap: pair } = button.dataset;
  if (pick) {
    picked = pick;
    decide();
  } else if (choose) {
    holder.querySelector(`[data-for=${choose}]`).click();
  } else if (pair) {
    swap(button.form, pair.split(" "));
  } else if (button.matches("[data-write], [data-open]")) {
    write(holder, path);
  } else if (button.matches("[data-remove]")) {
    remove(path);
    holder.querySelector("[data-choose]").focus();
    if (holder === ask) decide({ focus: false });
    else fileFields(holder.closest("form")).forEach(touch);
  }
});

document.addEventListener("input", ({ target }) => {
  const field = target.closest(".field");
  isStarted = false;
  if (field) touch(field);
  if (target !== request) return;
  picked = null;
  isWhole &&= Boolean(request.value);
  // What was removed and is still named, such as a link, is wanted after all.
  removed.clear();
  withdraw();
});

document.addEventListener("change", ({ target }) => {
  if (target.type !== "file") return;
  if (target.files.length || target.webkitdirectory) attach(target.closest("[data-drop]"), chosen(target.files));
  target.value = "";
});

document.addEventListener("paste", (event) => {
  const holder = event.target.closest("[data-drop]");
  const text = event.clipboardData.getData("text/plain");
  const { files } = event.clipboardData;
  // A word processor copies a picture of the text as well, and a file manager the files' names.
  const isFiles = files.length && (!text.trim() || text.includes(files[0].name));
  if (!holder || !(isFiles || (holder === ask ? isLong(text) : isProse(text)))) return;
  event.preventDefault();
  if (isFiles) attach(holder, dropped(event.clipboardData));
  else attachText(holder, text);
});

// What is let go outside any field goes to the main box, or else is shared among the fields.
for (const kind of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(kind, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    const under = event.target.closest("[data-drop]");
    const holder = under ?? document.querySelector("[data-drop]");
    holder?.classList.toggle("dropping", kind === "dragover");
    if (holder && kind === "drop") attach(holder, dropped(event.dataTransfer), { spread: !under && !ask });
  });
}

const keep = () => keepDraft(isStarted ? null : draft());
// A phone may leave a page with no `beforeunload`. What cannot be kept is warned of.
addEventListener("pagehide", keep);
addEventListener("beforeunload", (event) => {
  if (!keep() || pending.size) event.preventDefault();
});

const kept = readDraft();
if (kept) restore(kept);
if (ask) sendOnEnter(request);
else asDrafted(lastForm);
