// Keeps the list of runs, or the board, as the server has it.

import { onChange, onReady } from "./console.js";
import { follow } from "./run-parts.js";

export const redraw = follow(() => location.href);
onChange(redraw);
onReady(redraw);
