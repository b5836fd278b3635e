// A seat is remembered by the browser, but whoever picks the device up next must not inherit it.
import { isNewTab } from "./store.js";
import { leftInSight } from "./unsent.js";

const UNATTENDED_MS = 120_000;
const dialog = document.getElementById("whose");
const justJoined = location.hash === "#joined";
const cameBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";

if (justJoined) history.replaceState(null, "", location.pathname);
else if (dialog && (isNewTab || cameBack)) dialog.showModal();

let touched = Date.now();
for (const sign of ["pointerdown", "keydown", "input"]) addEventListener(sign, () => (touched = Date.now()), true);

function coverIfUnattended() {
  if (Date.now() - touched > UNATTENDED_MS && leftInSight() && !dialog.open) dialog.showModal();
}

if (dialog) setInterval(coverIfUnattended, 1000);
dialog?.addEventListener("close", () => (touched = Date.now()));
dialog?.addEventListener("cancel", (event) => event.preventDefault());
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
