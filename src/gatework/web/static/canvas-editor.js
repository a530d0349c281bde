// A workflow as a graph, a form and YAML. The text is the truth, and the other two follow it.

import { api, page, t, toast } from "./console.js";
import { mark, onChoose, redraw } from "./canvas-view.js";
import { draftOf, keepDraft } from "./editor-drafts.js";
import { flush, form, onEdit, refusedBox, replaceForm } from "./editor-form.js";
import { onPick, openPalette } from "./editor-palette.js";
import { area, caretLine, number, onLine, showLine } from "./editor-text.js";

const $ = (id) => document.getElementById(id);
const make = (tag, values) => Object.assign(document.createElement(tag), values);
const report = (error) => toast(error.message);
const bench = document.querySelector(".editor");
const { name } = bench.dataset;
const here = `/workflows/${encodeURIComponent(name)}`;
const writer = !area.readOnly;
const undone = [];
let { version, origin } = bench.dataset;
let found = JSON.parse(bench.dataset.found);
// `begun` is the version from which the draft began.
let saved = area.value, begun = version, draftKept = true, timer;

// Changes and redrawings of the form go one at a time, each from the text that the last one left.
let queue = Promise.resolve();
function inTurn(work) {
  const done = queue.then(work);
  queue = done.catch(() => {});
  return done;
}

/** A viewer may send nothing, and is shown the saved text. */
const part = async (path, id) => (await page(`${here}/${path}`, writer ? { text: area.value } : undefined)).getElementById(id);

function showState() {
  for (const one of document.querySelectorAll("[data-for]")) one.hidden = !one.dataset.for.split(" ").includes(origin);
  number(found.problems, found.warnings);
  if (!writer) return;
  const changed = area.value !== saved;
  draftKept = keepDraft(name, changed ? { text: area.value, version: begun } : null);
  const words = origin === "built-in"
    ? (changed ? t("Not saved. Saving makes your own copy.", "未保存。保存会生成你自己的副本。") : "")
    : changed || !version ? t("Not saved", "未保存") : t("Saved", "已保存");
  if ($("saved").textContent !== words) $("saved").textContent = words;
  if (!changed) $("draft").hidden = true;
  $("undo").hidden = undone.at(-1)?.after !== area.value;
}

function showFindings() {
  const fault = (tone, label) => ({ line, message }) => {
    const button = make("button", { type: "button", className: tone, onclick: () => goTo(line) });
    button.append(make("b", { textContent: label + t(`Line ${line}`, `第 ${line} 行`) }), message);
    return button;
  };
  const empty = form().hasAttribute("data-empty");
  const listed = empty ? [] : [
    ...found.problems.map(fault("bad", "")),
    ...found.warnings.map(fault("warn", t("Warning · ", "提醒 · "))),
  ];
  const first = make("button", { type: "button", className: "primary", textContent: t("Add the first step", "添加第一个步骤"), onclick: openPalette });
  const sound = make("span", { className: "badge ok", textContent: t("No errors", "没有错误") });
  $("problems").replaceChildren(...(empty && writer ? [first] : listed.length ? listed : [sound]));
  bench.classList.toggle("blank", empty);
  mark(form().dataset.step);
}

async function check() {
  const text = area.value;
  const answer = await api("POST", `/api${here}/check`, { text })
    .catch(({ message }) => ({ problems: [{ line: 1, message }], warnings: [] }));
  if (text !== area.value) return;
  found = answer;
  const drawing = found.graph || found.sketch;
  if (drawing) redraw(drawing);
  bench.classList.toggle("faulty", !drawing);
  showState();
  showFindings();
}

/** Show the form of the {step} or the {line}, or with neither the workflow's own. */
async function openForm(place) {
  replaceForm(await part(`form?${new URLSearchParams(place)}`, "form"));
  showFindings();
  if (place.step && form().dataset.line) showLine(Number(form().dataset.line));
}

function choose(place) {
  flush();
  return inTurn(() => openForm(place)).catch(report);
}

function goTo(line) {
  area.focus();
  showLine(line);
  return choose({ line });
}

function setText(text) {
  const top = area.scrollTop;
  area.value = text;
  area.scrollTop = top;
  showState();
  check();
}

const edit = (change, redrawn) => inTurn(async () => {
  let before, made;
  do {
    before = area.value;
    made = await api("POST", `/api${here}/edit`, { text: before, change });
  } while (before !== area.value);
  if (made.text !== before) undone.push({ before, after: made.text });
  setText(made.text);
  if (redrawn) await openForm({ step: made.step || (form().dataset.step ?? "") });
});

function undo() {
  flush();
  inTurn(async () => {
    if (undone.at(-1)?.after !== area.value) return;
    setText(undone.pop().before);
    await openForm({ step: form().dataset.step ?? "" });
  }).catch(report);
}

/** Resolves to whether the file now holds the text. */
async function save() {
  await flush();
  return inTurn(async () => {
    const text = area.value;
    if (refusedBox()) {
      refusedBox().focus();
      toast(t("Not saved. Mend this field first.", "没有保存。请先修正这个字段。"));
      return false;
    }
    if (form().hasAttribute("data-empty")) {
      toast(t("Not saved. Add a step first.", "没有保存。请先添加一个步骤。"));
      return false;
    }
    if (version && text === saved) return true;
    try {
      const file = await api("PUT", `/api${here}`, { text, version });
      if (!file.built_in) origin = { new: "own", "built-in": "copy" }[origin] ?? origin;
      [version, begun, saved] = [file.version, file.version, text];
      showState();
      return true;
    } catch (error) {
      toast(error.code === "invalid-workflow" ? t("Not saved. Mend the errors first.", "没有保存。请先修正错误。") : error.message);
      return false;
    }
  });
}

async function saveAndSay() {
  if (!(await save())) return;
  toast(origin === "built-in" ? t("Nothing was changed, so no copy was made.", "没有改动，因此没有生成副本。") : t("Saved", "已保存"));
}

async function remove() {
  const question = origin === "copy"
    ? t(`Remove your copy of ${name}? The built-in is then used again.`, `移除你的 ${name} 副本？之后将重新使用内置工作流。`)
    : t(`Delete ${name}? Its runs are kept.`, `删除 ${name}？它的运行记录会保留。`);
  if (!confirm(question)) return;
  await api("DELETE", `/api${here}`);
  area.value = saved;
  showState();
  location.assign(origin === "copy" ? here : "/workflows");
}

async function compare() {
  $("difference").replaceWith(await part("changes", "difference"));
  $("changes").showModal();
}

function restoreDraft() {
  const draft = draftOf(name);
  if (!draft || draft.text === saved) return;
  $("draft").hidden = false;
  begun = draft.version;
  $("draft-stale").hidden = begun === version;
  setText(draft.text);
}

function discardDraft() {
  undone.push({ before: area.value, after: saved });
  begun = version;
  setText(saved);
  choose({});
}

function offerEditing() {
  restoreDraft();
  onEdit(edit, () => choose({}));
  onPick(({ kind, name: picked }) => {
    flush();
    inTurn(() => form().dataset.step ?? "")
      .then((after) => edit({ do: "add", kind, name: picked, after }, true))
      .then(() => form().querySelector("h2")?.focus(), report);
  });
  area.addEventListener("input", () => {
    showState();
    clearTimeout(timer);
    timer = setTimeout(() => {
      check();
      choose({ line: caretLine() });
    }, 350);
  });
  $("add").addEventListener("click", openPalette);
  $("save").addEventListener("click", saveAndSay);
  $("undo").addEventListener("click", undo);
  $("discard").addEventListener("click", discardDraft);
  $("draft-changes").addEventListener("click", () => compare().catch(report));
  for (const button of document.querySelectorAll("[data-delete]")) {
    button.addEventListener("click", () => remove().catch(report));
  }
  addEventListener("keydown", (event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    saveAndSay();
  });
  addEventListener("beforeunload", (event) => !draftKept && area.value !== saved && event.preventDefault());
}

if (writer) offerEditing();
else onEdit(null, () => choose({}));
onLine(() => choose({ line: caretLine() }));
onChoose(({ dataset }) => choose({ step: dataset.path }).then(() => form().querySelector("h2")?.focus()));
$("compare").addEventListener("click", () => compare().catch(report));
$("start")?.addEventListener("click", async () => {
  if (!writer || (await save())) location.assign(`/start?workflow=${encodeURIComponent(name)}`);
});

showState();
const line = Number.parseInt(new URLSearchParams(location.search).get("line"), 10);
if (line > 0) goTo(line);
else {
  showLine(area.value.split("\n").indexOf("steps:") + 1);
  choose({});
}
