// What must survive a reload. It lasts only as long as the tab, and only for the same seat.

const owner = document.getElementById("screen").dataset.owner;
const KEY = "aside";

const found = JSON.parse(sessionStorage.getItem(KEY));
export const isNewTab = found?.owner !== owner;
export const kept = isNewTab ? { owner, drafts: {}, answers: {}, outbox: [] } : found;

export function keep() {
  sessionStorage.setItem(KEY, JSON.stringify(kept));
}

export function forget() {
  Object.assign(kept, { drafts: {}, answers: {}, outbox: [] });
  keep();
}

keep();
