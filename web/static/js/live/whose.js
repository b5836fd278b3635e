// A seat is remembered by the browser, but whoever picks the device up next must not inherit it.
import { isNewTab } from "./store.js";

const dialog = document.getElementById("whose");
const justJoined = location.hash === "#joined";
const cameBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";

if (justJoined) history.replaceState(null, "", location.pathname);
else if (dialog && (isNewTab || cameBack)) dialog.showModal();

dialog?.addEventListener("cancel", (event) => event.preventDefault());
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
