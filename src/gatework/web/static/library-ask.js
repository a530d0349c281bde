// Asking, from the library's box and from an answer.

import { api } from "./console.js";

let busy = false;

/** Do `work`, one at a time. A refusal stays on the page, and so do the words that were typed. */
export async function attempt(work) {
  if (busy) return;
  const refusal = document.getElementById("refusal");
  busy = refusal.hidden = true;
  try {
    await work();
  } catch (error) {
    Object.assign(refusal, { hidden: false, textContent: error.message });
  }
  busy = false;
}

/** Go to the answer. Returns false if the words were taken for a search. */
export async function ask(question) {
  const { run } = await api("POST", "/library/ask", question);
  if (run) {
    location.assign(`/library/answers/${run}`);
    // A second press while the next page loads must not ask again.
    await new Promise((resolve) => setTimeout(resolve, 2000));
  }
  return Boolean(run);
}
