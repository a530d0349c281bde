// What is attached to the main box or to a field, which are both called holders.

import { t } from "./console.js";

/** Each upload by its path: {path, name, modified}, with a folder's `count` or a pasted `text`. */
export const uploads = new Map();

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

export const pathsIn = (holder) => [...holder.querySelectorAll("[data-path]")].map((one) => one.dataset.path);

export function nameOf(path) {
  if (uploads.has(path)) return uploads.get(path).name;
  return path.includes("://") ? path : path.replace(/[/\\]+$/, "").split(/[/\\]/).pop();
}

function detailOf(path) {
  const { text, count, modified, name } = uploads.get(path) ?? {};
  if (text) return t(`Pasted text, ${[...text].length} characters`, `粘贴的文字，${[...text].length} 字`);
  if (count) return t(`Folder, ${count} ${count > 1 ? "files" : "file"}`, `文件夹，${count} 个文件`);
  const hasTwin = [...uploads.values()].some((other) => other.name === name && other.path !== path);
  const style = { dateStyle: "medium", timeStyle: "short" };
  return hasTwin && modified ? new Date(modified * 1000).toLocaleString(document.documentElement.lang, style) : "";
}

function chip(path) {
  const text = uploads.get(path)?.text;
  const name = text ? nameOf(path).replace(/\.md$/, "") : nameOf(path);
  const item = make("li");
  const label = make(text ? "button" : "span", { className: "truncate", textContent: name });
  const remove = make("button", { type: "button", textContent: "×", ariaLabel: t(`Remove ${name}`, `移除 ${name}`) });
  if (text) Object.assign(label, { type: "button", title: t("Read or edit", "查看或修改") }).dataset.open = "";
  item.dataset.path = path;
  remove.dataset.remove = "";
  item.append(label, make("span", { className: "detail", textContent: detailOf(path) }), remove);
  return item;
}

export function setPaths(holder, paths) {
  holder.querySelector(".attachments").replaceChildren(...[...new Set(paths)].map(chip));
}

/** Describe uploads as the router takes them. */
export function described(paths) {
  return [...new Set(paths)].filter((path) => uploads.has(path)).map((path) => {
    const { name, modified, text } = uploads.get(path);
    return { path, name, modified, pasted: Boolean(text) };
  });
}
