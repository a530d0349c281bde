// The decisions taken in this tab, for Undo and Redo. Each is {id, title, verb}.

import { t } from "./console.js";

const KEY = "review-history";
const MOST = 100;
const { taken, undone } = JSON.parse(sessionStorage.getItem(KEY)) ?? { taken: [], undone: [] };

export const lastTaken = () => taken.at(-1);
export const lastUndone = () => undone.at(-1);
export const isApproval = (id) => taken.some((one) => one.id === id && one.verb === "approve");

function changed() {
  sessionStorage.setItem(KEY, JSON.stringify({ taken: taken.slice(-MOST), undone }));
  for (const button of document.querySelectorAll("[data-do=undo]:not([data-id])")) {
    button.title = lastTaken() ? t(`Undo: ${lastTaken().title}`, `撤销：${lastTaken().title}`) : "";
  }
  for (const button of document.querySelectorAll("[data-do=redo]")) {
    button.hidden = !lastUndone();
    button.title = lastUndone()?.title ?? "";
  }
}

export function forget(id) {
  for (const list of [taken, undone]) list.splice(0, list.length, ...list.filter((one) => one.id !== id));
  changed();
}

/** A new decision ends what could be redone. One that is itself `redone` does not. */
export function record(decision, redone = false) {
  if (!redone) undone.length = 0;
  forget(decision.id);
  taken.push(decision);
  changed();
}

export function recordUndone(decision) {
  forget(decision.id);
  undone.push(decision);
  changed();
}

changed();
