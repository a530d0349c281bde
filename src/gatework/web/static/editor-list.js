// Leads back to the drafts, since one that was never saved is in no list on the server.

import { draftNames } from "./editor-drafts.js";

const notice = document.getElementById("drafts");
for (const name of draftNames().sort()) {
  const href = `/workflows/${encodeURIComponent(name)}?new=1`;
  notice.append(Object.assign(document.createElement("a"), { href, textContent: name }));
  notice.hidden = false;
}
