// The Review page's keys, buttons and forms.

import { api, t } from "./console.js";
import * as decisions from "./review-decisions.js";
import * as drafts from "./review-drafts.js";
import { record } from "./review-history.js";
import * as view from "./review-item.js";
import * as queue from "./review-queue.js";
import * as stage from "./review-stage.js";

const { complain, current, ready } = stage;
const byId = (id) => document.getElementById(id);

const LOOKING = {
  j: "next", k: "previous", ArrowRight: "next", ArrowLeft: "previous", "?": "help",
  n: "nextPoint", p: "previousPoint", ArrowDown: "nextPoint", ArrowUp: "previousPoint",
};
const DECIDING = { a: "approve", r: "reject", x: "drop", e: "edit", c: "category", s: "keep", u: "undo", U: "redo" };
const KEYS = "decides" in byId("review").dataset ? { ...LOOKING, ...DECIDING } : LOOKING;
const REPEATING = ["next", "previous", "nextPoint", "previousPoint"];

/** Send something that leaves the item where it is: with what was typed if it fails, or else to show what comes of it. */
async function sendInPlace(item, path, body) {
  const { id } = item.dataset;
  decisions.sendDrop();
  item.removeAttribute("data-ready");
  item.ariaBusy = "true";
  view.showFault(item, "");
  try {
    await api("POST", path, body);
  } catch (error) {
    view.showFault(item, error.message);
    return;
  } finally {
    item.ariaBusy = null;
    item.toggleAttribute("data-ready", true);
  }
  item.removeAttribute("data-ready");
  record(decisions.decision(item, "send"));
  stage.held.delete(id);
  drafts.forgetEdit(id);
  // So marked, it is followed up at the next change too, should the connection break just now.
  item.dataset.stage = "working";
  await stage.update().finally(() => item.toggleAttribute("data-ready", item === current()));
}

const sendBack = (item, verb, body) => sendInPlace(item, `/api/proposals/${item.dataset.id}/${verb}`, { digest: item.dataset.digest, ...body });

const forms = {
  reject(item, fields) {
    const why = fields.get("why")?.trim();
    return why ? sendBack(item, "reject", { why }) : decisions.drop(item);
  },
  edit: (item) => sendBack(item, "edit", { edit: view.edited(item) }),
  category: (item, fields) => sendBack(item, "edit", { edit: { category: fields.get("category") } }),
  answer: (item, fields) => sendInPlace(item, `/api/waits/${item.dataset.id}/answer`, { text: fields.get("text") }),
  async resolve(item, fields) {
    await sendInPlace(item, `/api/proposals/${item.dataset.id}/resolve`, { happened: fields.get("happened") === "yes" });
    if (current()?.dataset.state) await stage.step(1);
  },
};

/** A key does only what a button of the item offers. */
const offers = (name) => ready()?.querySelector(`.verbs [data-do=${name}]:enabled`);

const opener = (name) => () => {
  const item = current();
  if (!item || (view.hasEdits(item) && !confirm(t("Discard your edit?", "要放弃你的修改吗？")))) return;
  view.setForm(item, name);
  drafts.save(item);
};

const actions = {
  next: () => stage.step(1),
  previous: () => stage.step(-1),
  nextPoint: () => current() && view.stepPoint(current(), 1),
  previousPoint: () => current() && view.stepPoint(current(), -1),
  keep: () => current()?.querySelector(".chosen [name=keep]")?.click(),
  reject: opener("reject"),
  edit: opener("edit"),
  category: opener("category"),
  cancel: opener(),
  approve: () => (offers("approve") ? decisions.approve(current()) : offers("restore")?.click()),
  drop: () => offers("drop") && decisions.drop(current()),
  undo: (button) => decisions.undo(button?.dataset.id),
  redo: decisions.redo,
  restore: (button) => decisions.restore(button.dataset.id),
  again() {
    const edit = ready() && view.unchecked(current());
    return ready() && (edit ? sendBack(current(), "edit", { edit }) : sendBack(current(), "reject", { why: byId("failed-redo").dataset.why }));
  },
  resume: () => ready() && sendInPlace(current(), `/api/runs/${current().dataset.run}/resume`, {}),
  async giveUp() {
    const item = current();
    await api("POST", `/api/proposals/${item.dataset.id}/give-up`, {});
    record(decisions.decision(item, "drop"));
    await stage.update();
  },
  reload: stage.reload,
  help: () => byId("help").showModal(),
  list: () => listQueue(!byId("review").classList.contains("listing")),
  width: (button) => view.setWidth(current(), button),
  firstPage: () => view.firstPage(current()),
  source: (button) => view.openSource(current(), button),
  closeSource: () => view.closeSource(current()),
  highlight: view.nextHighlight,
  unfold: view.unfold,
};

function listQueue(listing) {
  byId("review").classList.toggle("listing", listing);
  document.querySelector("[data-do=list]").ariaExpanded = listing;
}

const act = async (name, button) => actions[name](button);

/** Whether a key writes or pastes text. AltGr reports itself as Ctrl and Alt. */
function writes(event) {
  if (event.key === " ") return !event.target.matches("button, summary, input");
  if ((event.ctrlKey || event.metaKey) && !event.altKey) return event.key === "v";
  return [...event.key].length === 1 || ["Dead", "Process"].includes(event.key);
}

document.addEventListener("keydown", (event) => {
  if (byId("help").open) return;
  const item = current();
  const typing = event.target.matches("textarea, select, input:not([type=checkbox])");
  // The key's own text follows the focus into the box.
  if (item && !typing && writes(event) && view.openBox(item)) return view.openBox(item).focus();
  // Safari ends a composition before it reports the key, which then has only this code.
  if (event.isComposing || event.keyCode === 229) return;
  const form = item && view.openForm(item);
  if (event.key === "Escape") return item?.matches(".reading") ? actions.closeSource() : form ? actions.cancel() : event.target.blur();
  if (event.key === "Enter" && event.repeat && event.target.matches("button")) return event.preventDefault();
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    return event.repeat || item?.querySelector("form:not([hidden]) .primary")?.click();
  }
  const asked = item?.dataset.kind === "question";
  if (typing && !(asked && event.target.matches("textarea") && !event.target.value)) return;
  // Whoever reads a question may begin to answer it, even if it has only buttons.
  if (asked && writes(event) && event.key !== "?") return;
  if (typing && !event.key.startsWith("Arrow")) return;
  if (event.ctrlKey || event.metaKey || event.altKey || !byId("keys-on").checked) return;
  if (form) return event.repeat || [...form.elements].find((one) => one.dataset.key === event.key)?.click();
  const name = KEYS[event.key];
  const scrolls = /^Arrow(Up|Down)/.test(event.key) && (event.target.closest(".beside, .rail") || !item?.querySelector(".point"));
  if (!name || scrolls) return;
  event.preventDefault();
  if (!event.repeat || REPEATING.includes(name)) act(name).catch(complain);
});

byId("review").addEventListener("click", (event) => {
  const button = event.target.closest("[data-do]");
  const row = event.target.closest("#rows a, a[data-show]");
  if (button) act(button.dataset.do, button).catch(complain);
  else if (row && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    listQueue(false);
    const enter = () => current()?.contains(document.activeElement) || current()?.focus({ preventScroll: true });
    stage.show(row.dataset.id ?? row.dataset.show).then(enter);
  } else if (current()) view.chooseClicked(current(), event.target);
});

byId("stage").addEventListener("submit", async (event) => {
  event.preventDefault();
  if (ready()) await forms[event.target.dataset.form](current(), new FormData(event.target, event.submitter))?.catch(complain);
});
byId("stage").addEventListener("input", ({ target }) => {
  stage.held.set(current().dataset.id, current());
  drafts.save(current());
  if (target.name === "keep") stage.previewKept(current()).catch(complain);
});
byId("stage").addEventListener("focusin", ({ target }) => target.matches(".point textarea") && view.chooseClicked(current(), target));

byId("filters").addEventListener("change", ({ target }) => {
  const address = new URL(location);
  target.value ? address.searchParams.set(target.name, target.value) : address.searchParams.delete(target.name);
  target.classList.toggle("on", Boolean(target.value));
  history.replaceState(null, "", address);
  queue.redraw().then(() => stage.show(queue.ids()[0])).catch(complain);
});

byId("keys-on").checked = localStorage.reviewKeys !== "off";
byId("keys-on").addEventListener("change", ({ target }) => (localStorage.reviewKeys = target.checked ? "on" : "off"));

// An edit is kept for this tab, so following a link needs no warning. Closing the tab does.
let followsLink = false;
addEventListener("click", (event) => (followsLink = !event.defaultPrevented && Boolean(event.target.closest("a[href^='/'], #language"))));
addEventListener("beforeunload", (event) => {
  if (!followsLink && queue.ids().some(drafts.hasEdit)) event.preventDefault();
});
