// From what was dropped or chosen to a list of files, each with its `name` below the drop.

import { t } from "./console.js";

const HIDDEN = /^(\.|~\$|(thumbs\.db|ehthumbs\.db|desktop\.ini|__macosx)$)/i;
const limits = document.getElementById("limits").dataset;
const MOST_FILES = Number(limits.files);
const MOST_BYTES = limits.megabytes * 2 ** 20;

/** Files from a chooser or the clipboard. What the user picked by name is never hidden. */
export function chosen(list) {
  const found = { files: [], hidden: 0 };
  const hidden = new Set();
  for (const file of list) {
    const parts = (file.webkitRelativePath || file.name).split("/");
    const at = parts.findIndex((part, index) => index && HIDDEN.test(part));
    if (at < 0) found.files.push({ file, name: parts.join("/") });
    else hidden.add(parts.slice(0, at + 1).join("/"));
  }
  return { ...found, hidden: hidden.size };
}

/** Call this during the drop: afterwards the browser no longer tells what was dropped. */
export async function dropped(transfer) {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const tops = items.map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const found = { files: [], hidden: 0 };
  for (const { entry, file } of tops) {
    if (entry?.isDirectory) await walk(entry, entry.name, found);
    else if (file) found.files.push({ file, name: file.name });
  }
  return found;
}

async function walk(folder, name, found) {
  for (const entry of await entriesOf(folder)) {
    // A whole disk may have been dropped, and one file too many is enough to refuse it.
    if (found.files.length > MOST_FILES) return;
    const inner = `${name}/${entry.name}`;
    if (HIDDEN.test(entry.name)) found.hidden += 1;
    else if (entry.isDirectory) await walk(entry, inner, found);
    else found.files.push({ file: await read(inner, (...ends) => entry.file(...ends)), name: inner });
  }
}

async function entriesOf(folder) {
  const reader = folder.createReader();
  const entries = [];
  for (;;) {
    // Each call gives only the next hundred or so.
    const more = await read(folder.name, (...ends) => reader.readEntries(...ends));
    if (!more.length) return entries.sort((a, b) => a.name.localeCompare(b.name));
    entries.push(...more);
  }
}

export const unreadable = (name) => new Error(t(
  `${name} cannot be read, so nothing was uploaded. Check that it is still there and that you may open it.`,
  `无法读取 ${name}，因此没有上传任何内容。请确认它仍然存在，并且你有权打开。`));

const read = (name, start) => new Promise(start).catch(() => Promise.reject(unreadable(name)));

/** Throw what the server would say only after the whole upload. */
export function checkLimits({ files }) {
  const bytes = files.reduce((sum, { file }) => sum + file.size, 0);
  if (!files.length) {
    throw new Error(t("That folder is empty, or has only hidden files. Choose another.",
      "这个文件夹是空的，或只有隐藏文件。请另选一个。"));
  }
  if (files.length > MOST_FILES) {
    throw new Error(t(`That is more than ${MOST_FILES} files, so nothing was uploaded. Add them in parts.`,
      `文件超过 ${MOST_FILES} 个，因此没有上传。请分批添加。`));
  }
  if (bytes > MOST_BYTES) {
    const size = Math.ceil(bytes / 2 ** 20);
    throw new Error(t(`That is ${size} MB, and ${limits.megabytes} MB go at a time, so nothing was uploaded. Add fewer or smaller files.`,
      `共 ${size} MB，而每次最多 ${limits.megabytes} MB，因此没有上传。请减少文件，或换用较小的文件。`));
  }
}

/** A text as a file, named by its first words so that its run can be told from others. */
export function written(text) {
  const line = text.trim().split(/\n|[.!?]\s|[。！？]/)[0].replace(/[^\p{L}\p{N}\p{M}]+/gu, " ").trim();
  const start = [...line].slice(0, /\p{sc=Han}/u.test(line) ? 16 : 40).join("");
  const words = start === line ? line : start.replace(/ [^ ]{0,12}$/, "");
  const name = `${words || t("Pasted text", "粘贴的文字")}.md`;
  return { files: [{ file: new File([text], name), name }], hidden: 0, text };
}
