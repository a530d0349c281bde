// Approving and dropping, and taking either back.
// The next item is shown at once, while decisions go to the server one after another.

import { api, t } from "./console.js";
import * as drafts from "./review-drafts.js";
import * as history from "./review-history.js";
import * as view from "./review-item.js";
import * as queue from "./review-queue.js";
import { noteLink, tell } from "./review-receipt.js";
import * as stage from "./review-stage.js";

// Once a drop is sent its run goes on, and only a file can be had back. So it is held first.
const DROP_MS = 5000;
const UNDER_WAY = ["approved", "applying"];

let sending = Promise.resolve();
let unsent = 0;
let dropping = null;

const outcomeOf = (id) => api("GET", `/api/proposals/${id}/outcome`);
const offerUndo = () => ({ text: t("Undo", "撤销"), run: () => undo() });
const offerRedo = () => ({ text: t("Redo", "取消撤销"), run: () => redo() });
export const decision = (item, verb) => ({ id: item.dataset.id, title: stage.titleOf(item), verb });

function inTurn(work) {
  unsent += 1;
  sending = sending.then(work).catch(stage.complain).finally(() => (unsent -= 1));
  return sending;
}

/** Send the decision on an item that has left the stage. If it fails, the item comes back. */
function send(item, verb, body, done) {
  const { id, digest } = item.dataset;
  return inTurn(async () => {
    try {
      const run = await api("POST", `/api/proposals/${id}/${verb}`, { digest, ...body }).catch((error) => failed(item, error));
      if (run) await done?.(run);
      await queue.redraw();
    } finally {
      stage.unhide(id);
      if (stage.isEmpty()) await stage.show(queue.ids()[0]);
    }
  });
}

async function failed(item, error) {
  const { id } = item.dataset;
  const title = stage.titleOf(item);
  // With no answer at all, an approval may still have arrived, so Undo must not pass over it.
  if (error.status || !history.isApproval(id)) history.forget(id);
  if (!error.status) stage.held.set(id, item);
  const outcome = error.status && (await outcomeOf(id).catch(() => null));
  if (outcome?.state === "superseded") return tellNothingSaved(outcome);
  const offers = [{ text: t("Show it", "查看"), run: () => stage.show(id) }];
  const headline = error.status && outcome?.state !== "unknown" ? t(`Not done: ${title}`, `未能完成：${title}`) : t(`Not confirmed: ${title}`, `未得到确认：${title}`);
  tell(headline, { about: id, lines: [error.message], offers, lasting: true });
}

function tellNothingSaved(outcome) {
  const { id, title, detail } = outcome;
  tell(t(`Nothing was saved: ${title}`, `没有保存任何内容：${title}`), { about: id, lines: [detail], offers: noteLink(outcome), lasting: true });
}

function sourceLine({ source, state }) {
  if (state === "changed") return t(`${source} has changed since it was read.`, `${source} 在读取之后已被修改。`);
  return t(`${source} was moved, deleted or locked since it was read.`, `${source} 在读取之后已被移动、删除或锁定。`);
}

export function approve(item) {
  sendDrop();
  history.record(decision(item, "approve"));
  stage.leave(item);
  send(item, "approve", { keep: view.kept(item) }, async ({ approved_with: [cautions] }) => {
    drafts.forget(item.dataset.id);
    const outcome = await outcomeOf(item.dataset.id);
    const { id, title, state, detail } = outcome;
    if (state !== "applied" && !UNDER_WAY.includes(state)) return tellNothingSaved(outcome);
    const headline = cautions?.doubts ? t(`Approved with doubts: ${title}`, `已批准，但有存疑之处：${title}`) : t(`Approved: ${title}`, `已批准：${title}`);
    const undoing = { text: t("Undo", "撤销"), run: () => undo(id) };
    tell(headline, { about: id, lines: [detail, ...(cautions?.changed_sources ?? []).map(sourceLine)], offers: [...noteLink(outcome), undoing] });
  });
}

export function drop(item, redone = false) {
  sendDrop();
  const { id, title } = decision(item);
  history.record({ id, title, verb: "drop" }, redone);
  dropping = { item, timer: setTimeout(sendDrop, DROP_MS) };
  stage.leave(item);
  const lines = "file" in item.dataset ? [] : [t("After five seconds this cannot be undone.", "五秒之后将无法撤销。")];
  tell(t(`Dropped: ${title}`, `已丢弃：${title}`), { about: id, lines, offers: [offerUndo()] });
}

export function sendDrop() {
  if (!dropping) return;
  clearTimeout(dropping.timer);
  send(dropping.item, "reject", { why: "" });
  dropping = null;
}

/** Take back the approval with this id, or else the last decision, whatever it was. */
export function undo(id) {
  if (dropping && !id) {
    const { item, timer } = dropping;
    clearTimeout(timer);
    dropping = null;
    stage.unhide(item.dataset.id);
    return bringBack(decision(item, "drop"));
  }
  // Chosen at the key press: what is decided while this waits its turn is not meant.
  const last = id ? { id, verb: "approve" } : history.lastTaken();
  if (!last) return tell(t("Nothing to undo. Earlier approvals are under “Recently approved”.", "没有可撤销的操作。更早的批准见「最近批准」。"));
  history.forget(last.id);
  return inTurn(() => takeBack(last).catch((error) => {
    if (!error.status && !id) history.record(last, true);
    tell(t("Not undone", "未能撤销"), { about: last.id, lines: [last.title, error.message], lasting: true });
  }));
}

async function takeBack(last) {
  const cannot = (line) => tell(t(`Cannot be undone: ${last.title}`, `无法撤销：${last.title}`), { about: last.id, lines: [line] });
  if (last.verb === "send") return cannot(t("Its run has your words already, and has gone on.", "这次运行已经收到你的内容，并继续进行了。"));
  const { id, title, state, restorable } = await outcomeOf(last.id);
  last.title = title;
  if (last.verb === "drop" && state === "rejected" && !restorable) {
    return cannot(t("It was dropped, and its run has gone on. Start the job again to have it offered anew.", "它已被丢弃，运行也已继续。如需再次生成，请重新开始这项任务。"));
  }
  if (last.verb === "drop") return bringBack(last);
  if (state !== "applied") return cannot(t("It has saved nothing.", "它没有保存任何内容。"));
  if (!restorable && !confirm(t(`Undo “${title}”? This cannot be redone.`, `要撤销“${title}”吗？撤销后无法恢复。`))) return history.record(last, true);
  await api("POST", `/api/proposals/${id}/undo`, {});
  if (restorable) history.recordUndone(last);
  tell(t(`Undone: ${title}`, `已撤销：${title}`), { about: id, lines: [t("Your approval was taken back.", "已撤回你的批准。")], offers: restorable ? [offerRedo()] : [] });
  await stage.update();
  if (restorable) await stage.show(id);
}

async function bringBack(dropped) {
  const { id, title } = dropped;
  history.recordUndone(dropped);
  await stage.show(id);
  const gone = stage.current()?.dataset.state;
  const line = gone ? t("You dropped it. Restore it to have it saved after all.", "你之前丢弃了它。恢复后即可保存。") : t("It is not dropped, and waits again.", "它没有被丢弃，仍在等待处理。");
  tell(t(`Brought back: ${title}`, `已找回：${title}`), { about: id, lines: [line], offers: [{ ...offerRedo(), text: t("Drop it after all", "仍然丢弃") }] });
}

/** Take the decision that was last undone again. */
export async function redo() {
  const last = history.lastUndone();
  if (!last) return tell(t("Nothing to redo.", "没有可恢复的操作。"));
  if (last.verb === "approve") return restore(last.id, true);
  const item = await queue.fetchItem(last.id);
  if (item?.dataset.id === last.id && item.querySelector("[data-do=drop]")) return drop(item, true);
  if (item?.dataset.state !== "rejected") {
    history.forget(last.id);
    return tell(t(`Decided otherwise meanwhile: ${last.title}`, `已另行处理：${last.title}`));
  }
  history.record(last, true);
  tell(t(`Dropped: ${last.title}`, `已丢弃：${last.title}`), { about: last.id, offers: [offerUndo()] });
  if (stage.current()?.dataset.id === last.id) await stage.step(1);
}

/** Save a file that was dropped or undone. */
export function restore(id, redone = false) {
  sendDrop();
  return inTurn(async () => {
    try {
      await api("POST", `/api/proposals/${id}/restore`, {});
    } catch (error) {
      return tell(t("Not restored", "未能恢复"), { about: id, lines: [error.message], lasting: true });
    }
    const outcome = await outcomeOf(id);
    const { title, detail } = outcome;
    history.record({ id, title, verb: "approve" }, redone);
    tell(t(`Restored: ${title}`, `已恢复：${title}`), { about: id, lines: [detail], offers: noteLink(outcome) });
    if (stage.current()?.dataset.id === id) await stage.step(1);
    await stage.update();
  });
}

// A held drop goes out when the user turns away, and leaving warns of decisions not yet sent.
document.addEventListener("visibilitychange", sendDrop);
addEventListener("beforeunload", (event) => {
  sendDrop();
  if (unsent) event.preventDefault();
});
