// Sends files to the console, with a bar that shows how far it is and a button that stops it.

import { t } from "./console.js";
import { checkLimits, unreadable } from "./upload-files.js";

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const topOf = (name) => name.split("/")[0];

/** Return an attachment for each file or folder at the top, or none if the user cancels. */
export async function upload(found, list) {
  checkLimits(found);
  const body = new FormData();
  for (const { file, name } of found.files) body.append("files", file, name);
  // Unlike fetch, this tells how much has been sent.
  const request = new XMLHttpRequest();
  const row = progressRow(found.files, request);
  list.after(row);
  try {
    await new Promise((resolve) => {
      request.addEventListener("loadend", resolve);
      request.open("POST", "/api/uploads?tree=true");
      request.responseType = "json";
      request.send(body);
    });
  } finally {
    row.remove();
  }
  if ("cancelled" in row.dataset) return [];
  if (request.status !== 200) throw await failure(request, found.files);
  return attachmentsOf(found, request.response);
}

function progressRow(files, request) {
  const tops = new Set(files.map(({ name }) => topOf(name)));
  const what = tops.size > 1 ? t(`${files.length} files`, `${files.length} 个文件`) : [...tops][0];
  const label = t(`Uploading ${what}`, `正在上传 ${what}`);
  const bar = make("progress", { max: 100, value: 0, ariaLabel: label });
  const share = make("span", { className: "num", textContent: "0%" });
  const cancel = make("button", { type: "button", className: "small", textContent: t("Cancel", "取消") });
  const row = make("div", { className: "uploading small" });
  row.append(make("span", { className: "truncate", textContent: label }), bar, share, cancel);
  request.upload.addEventListener("progress", ({ loaded, total }) => {
    bar.value = Math.floor((100 * loaded) / total);
    share.textContent = `${bar.value}%`;
  });
  cancel.addEventListener("click", () => {
    row.dataset.cancelled = "";
    row.parentElement.querySelector("[data-choose]").focus();
    request.abort();
  });
  return row;
}

async function failure({ status, statusText, response }, files) {
  if (status) return new Error(response?.error?.message ?? `${status} ${statusText}`);
  // The browser reports a file that it cannot read just as it does a lost server.
  for (const { file, name } of files) {
    if (!(await file.slice(0, 1).arrayBuffer().catch(() => null))) return unreadable(name);
  }
  return new Error(t("The upload did not reach the console. Check that it is still on, and try again.",
    "上传没有送达控制台。请确认它仍在运行，然后重试。"));
}

function attachmentsOf({ files, text }, { paths, folder }) {
  const tops = new Map();
  files.forEach(({ file, name }, index) => {
    const path = folder + paths[index].slice(folder.length).match(/^.[^/\\]+/)[0];
    const one = tops.get(path) ?? { path, name: topOf(name), text, count: 0 };
    if (name.includes("/")) one.count += 1;
    else one.modified = file.lastModified / 1000;
    tops.set(path, one);
  });
  return [...tops.values()];
}
