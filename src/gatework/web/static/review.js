// Deciding. The next item is shown at once, while decisions go to the server one after another.

import { api, batched, onChange, t, toast } from "./console.js";
import * as view from "./review-item.js";
import * as queue from "./review-queue.js";

// An item takes no decision until it has been on screen this long, so a double press decides one.
const SEEN_MS = 300;
// A drop cannot be undone once it is sent, so it is held back first.
const DROP_MS = 5000;
const KEYS = {
  j: "next", k: "previous", n: "nextPoint", p: "previousPoint", ArrowDown: "nextPoint", ArrowUp: "previousPoint",
  a: "approve", r: "reject", x: "drop", e: "edit", c: "category", s: "keep", u: "undo", "?": "help",
};
const REPEATING = ["next", "previous", "nextPoint", "previousPoint"];

const byId = (id) => document.getElementById(id);
const current = () => byId("item");
const titleOf = (item) => item.querySelector("h2").textContent;
const ready = () => (current()?.hasAttribute("data-ready") ? current() : null);
const complain = (error) => toast(error.message);
// Items that were left with something typed or ticked, to come back to as they were.
const touched = new Map();
const approved = [];
let wanted = current()?.dataset.id;
let sending = Promise.resolve();
let unsent = 0;
let dropping = null;

function settle(item) {
  view.present(item);
  setTimeout(() => item.toggleAttribute("data-ready", item.isConnected && item.dataset.id === wanted), SEEN_MS);
}

async function show(id) {
  wanted = id;
  current()?.removeAttribute("data-ready");
  const item = id && (touched.get(id) ?? (await queue.take(id).catch(complain)));
  if (wanted !== id) return;
  if (id && !item) {
    // It was decided elsewhere, or could not be fetched: stay, and have the list catch up.
    wanted = current()?.dataset.id;
    if (!wanted || queue.leaving.has(wanted)) return show().then(later);
    settle(current());
    return later();
  }
  const followed = byId("stage").contains(document.activeElement);
  byId("stage").replaceChildren(item || byId("nothing").content.cloneNode(true));
  const address = new URL(location);
  item ? address.searchParams.set("item", id) : address.searchParams.delete("item");
  history.replaceState(null, "", address);
  queue.mark(wanted);
  if (!item) return;
  settle(item);
  if (followed) item.focus({ preventScroll: true });
  byId("spoken").textContent = titleOf(item);
  byId(`row-${id}`)?.scrollIntoView({ block: "nearest" });
  scrollTo(0, 0);
}

function step(by) {
  const waiting = queue.ids();
  const id = waiting[waiting.indexOf(wanted) + by];
  return id && show(id);
}

/** Bring the queue up to date. What is on the stage stays there. */
async function update() {
  await queue.redraw();
  queue.mark(wanted);
  if (!wanted) await show(queue.ids()[0]);
}

function leave({ dataset: { id } }) {
  const waiting = queue.ids();
  const at = waiting.indexOf(id);
  queue.leaving.add(id);
  touched.delete(id);
  show(waiting[at + 1] ?? waiting[at - 1]);
}

function inTurn(work) {
  unsent += 1;
  sending = sending.then(work).catch(complain).finally(() => (unsent -= 1));
  return sending;
}

function send(item, verb, body, done) {
  const { id, digest } = item.dataset;
  return inTurn(async () => {
    try {
      const run = await api("POST", `/api/proposals/${id}/${verb}`, { digest, ...body });
      done?.(run);
    } catch (error) {
      toast(`${titleOf(item)}: ${error.message}`);
    }
    await queue.redraw().finally(() => queue.leaving.delete(id));
    queue.mark(wanted);
    if (!wanted) await show(queue.ids()[0]);
  });
}

function sendDrop() {
  if (!dropping) return;
  clearTimeout(dropping.timer);
  send(dropping.item, "reject", { why: "" });
  dropping = null;
}

/** Send a form whose refusal must keep what was typed, then show whatever takes the item's place. */
async function submitInPlace(item, path, body) {
  const { id } = item.dataset;
  const known = queue.ids();
  item.removeAttribute("data-ready");
  item.ariaBusy = "true";
  view.showFault(item, "");
  try {
    const { waits, failures } = await api("POST", `${path}?wait=true`, body);
    await queue.redraw();
    const successor = waits.find((wait) => wait.id === id || !known.includes(wait.id) && queue.ids().includes(wait.id));
    if (successor) queue.putInPlace(successor.id, id);
    else if (failures.length) toast(failures.at(-1).message);
    touched.delete(id);
    if (wanted !== id) return queue.mark(wanted);
    const now = queue.ids();
    await show(successor?.id ?? now[known.indexOf(id)] ?? now.at(-1));
  } catch (error) {
    view.showFault(item, error.message);
    item.toggleAttribute("data-ready", true);
  } finally {
    item.ariaBusy = null;
  }
}

const edit = (item, change) => submitInPlace(item, `/api/proposals/${item.dataset.id}/edit`, { digest: item.dataset.digest, edit: change });

const forms = {
  reject(item, fields) {
    const why = fields.get("why")?.trim();
    if (!why) return actions.drop();
    sendDrop();
    leave(item);
    send(item, "reject", { why }, () => toast(t(`Sent back: ${titleOf(item)}`, `已退回重做：${titleOf(item)}`)));
  },
  edit: (item) => edit(item, view.edited(item)),
  category: (item, fields) => edit(item, { category: fields.get("category") }),
  answer: (item, fields) => submitInPlace(item, `/api/waits/${item.dataset.id}/answer`, { text: fields.get("text") }),
  resolve: (item, fields) => submitInPlace(item, `/api/proposals/${item.dataset.id}/resolve`, { happened: fields.get("happened") === "yes" }),
};

const decidable = () => (ready()?.querySelector(".verbs") ? current() : null);
const opener = (name) => () => current() && view.setForm(current(), name);

const actions = {
  next: () => step(1),
  previous: () => step(-1),
  nextPoint: () => current() && view.stepPoint(current(), 1),
  previousPoint: () => current() && view.stepPoint(current(), -1),
  keep: () => current()?.querySelector(".chosen [name=keep]")?.click(),
  reject: opener("reject"),
  edit: opener("edit"),
  category: opener("category"),
  cancel: opener(),
  approve() {
    const item = decidable();
    if (!item) return;
    sendDrop();
    leave(item);
    send(item, "approve", { keep: view.kept(item) }, ({ approved_with: [cautions] }) => {
      approved.push({ id: item.dataset.id, title: titleOf(item) });
      if (cautions?.doubts) toast(t(`Approved with doubts: ${titleOf(item)}`, `已批准，但有存疑之处：${titleOf(item)}`));
      else toast(t(`Approved: ${titleOf(item)}`, `已批准：${titleOf(item)}`));
      for (const { source, state } of cautions?.changed_sources ?? []) {
        if (state === "changed") toast(t(`${source} has changed since it was read.`, `${source} 在读取之后已被修改。`));
        else toast(t(`${source} was moved, deleted or locked since it was read.`, `${source} 在读取之后已被移动、删除或锁定。`));
      }
    });
  },
  drop() {
    const item = decidable();
    if (!item) return;
    sendDrop();
    dropping = { item, timer: setTimeout(sendDrop, DROP_MS) };
    leave(item);
    toast(t(`Dropped: ${titleOf(item)}`, `已丢弃：${titleOf(item)}`));
  },
  undo(button) {
    const named = button?.dataset.id && { ...button.dataset };
    if (dropping && !named) {
      const { item, timer } = dropping;
      clearTimeout(timer);
      dropping = null;
      queue.leaving.delete(item.dataset.id);
      return show(item.dataset.id);
    }
    return inTurn(async () => {
      const last = named || approved.pop();
      if (!last) return toast(t("Nothing to undo. Earlier approvals are under “Recently approved”.", "没有可撤销的操作。更早的批准见「最近批准」。"));
      await api("POST", `/api/proposals/${last.id}/undo`, {});
      toast(t(`Undone: ${last.title}`, `已撤销：${last.title}`));
      await update();
    });
  },
  async reload() {
    touched.delete(wanted);
    await queue.redraw();
    await show(queue.ids().includes(wanted) ? wanted : queue.ids()[0]);
  },
  help: () => byId("help").showModal(),
  list: () => listQueue(!byId("review").classList.contains("listing")),
  width: (button) => view.setWidth(current(), button),
  unfold: view.unfold,
};

function listQueue(listing) {
  byId("review").classList.toggle("listing", listing);
  document.querySelector("[data-do=list]").ariaExpanded = listing;
}

const act = async (name, button) => actions[name](button);

document.addEventListener("keydown", (event) => {
  // Safari ends a composition before it reports the key, which then has only this code.
  if (event.isComposing || event.keyCode === 229 || byId("help").open) return;
  const form = current() && view.openForm(current());
  if (event.key === "Escape") return form ? actions.cancel() : event.target.blur();
  if (event.key === "Enter" && event.repeat && event.target.matches("button")) return event.preventDefault();
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    return event.repeat || current()?.querySelector("form:not([hidden]) .primary")?.click();
  }
  if (event.target.matches("textarea, select, input:not([type=checkbox])")) return;
  if (event.ctrlKey || event.metaKey || event.altKey || !byId("keys-on").checked) return;
  if (form) return event.repeat || [...form.elements].find((one) => one.dataset.key === event.key)?.click();
  const name = KEYS[event.key];
  const scrolls = event.key.startsWith("Arrow") && (event.target.closest(".beside, .rail") || !current()?.querySelector(".point"));
  if (!name || scrolls) return;
  event.preventDefault();
  if (!event.repeat || REPEATING.includes(name)) act(name).catch(complain);
});

byId("review").addEventListener("click", (event) => {
  const button = event.target.closest("[data-do]");
  const row = event.target.closest("#rows a");
  if (button) act(button.dataset.do, button).catch(complain);
  else if (row && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    listQueue(false);
    show(row.dataset.id).then(() => current()?.focus({ preventScroll: true }));
  } else if (current()) view.chooseClicked(current(), event.target);
});

byId("stage").addEventListener("submit", (event) => {
  event.preventDefault();
  if (ready()) forms[event.target.dataset.form](current(), new FormData(event.target, event.submitter));
});
byId("stage").addEventListener("input", () => touched.set(current().dataset.id, current()));
byId("stage").addEventListener("focusin", ({ target }) => target.matches(".point textarea") && view.chooseClicked(current(), target));

byId("filters").addEventListener("change", ({ target }) => {
  const address = new URL(location);
  target.value ? address.searchParams.set(target.name, target.value) : address.searchParams.delete(target.name);
  target.classList.toggle("on", Boolean(target.value));
  history.replaceState(null, "", address);
  queue.redraw().then(() => show(queue.ids()[0])).catch(complain);
});

byId("keys-on").checked = localStorage.reviewKeys !== "off";
byId("keys-on").addEventListener("change", ({ target }) => (localStorage.reviewKeys = target.checked ? "on" : "off"));

// A held drop goes out when the user turns away, and leaving warns of decisions not yet sent.
document.addEventListener("visibilitychange", sendDrop);
addEventListener("beforeunload", (event) => {
  sendDrop();
  if (unsent) event.preventDefault();
});

const later = batched(async () => {
  await update();
  const item = ready();
  const row = item && byId(`row-${item.dataset.id}`);
  if (item) item.querySelector("[data-moved]").hidden = Boolean(row) || item.dataset.unlisted === "";
});
onChange(later);

if (current()) {
  // An address may name an item beyond the rows that are listed.
  current().toggleAttribute("data-unlisted", !queue.ids().includes(wanted));
  settle(current());
  queue.mark(wanted);
} else show();
