// What a run under way is waiting for, and since when.

import { page } from "./console.js";
import { follow, patch } from "./canvas-live.js";

const box = document.getElementById("activity");

follow(box.dataset.run, async () => {
  try {
    const fresh = (await page(`/runs/${box.dataset.run}/activity`)).getElementById("activity-lines");
    const running = "running" in fresh.dataset;
    box.hidden = !fresh.children.length;
    patch(box.firstElementChild, fresh);
    return running;
  } catch (error) {
    // With no word from the server, a clock that ran on would claim too much.
    box.hidden = true;
    throw error;
  }
});
