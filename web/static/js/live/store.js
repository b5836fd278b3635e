// What must survive a reload. It lasts only as long as the tab, and only for the same seat.

const owner = document.getElementById("screen").dataset.owner;
const KEY = "aside";

const found = JSON.parse(sessionStorage.getItem(KEY));
export const kept = found?.owner === owner ? found : { owner, drafts: {}, outbox: [] };

export function keep() {
  sessionStorage.setItem(KEY, JSON.stringify(kept));
}

export function forget() {
  Object.assign(kept, { drafts: {}, outbox: [] });
  keep();
}

keep();
