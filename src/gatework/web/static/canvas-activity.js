// What a run under way is waiting for, and since when.

import { onChange, onReady, page } from "./console.js";

const box = document.getElementById("activity");

async function show() {
  const lines = (await page(`/runs/${box.dataset.run}/activity`)).getElementById("activity-lines");
  box.replaceChildren(lines);
  box.hidden = !lines.children.length;
}

onChange(({ run }) => [box.dataset.run, ""].includes(run) && show());
onReady(show);
