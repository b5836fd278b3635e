// A secret is fetched only when its seat asks, shown only while pressed, and never stored.
import { send } from "./connection.js";
import { acting, latest } from "./seats.js";

const dialog = document.getElementById("secret");
const peephole = dialog.querySelector(".peephole");
const covered = peephole.textContent;
// A screen reader's press has no release, so it shows the secret for this long.
const GLIMPSE_MS = 4000;
let sentence = null;

const cover = () => (peephole.textContent = covered);
const uncover = () => (peephole.textContent = sentence ?? covered);

export function secretArrived({ seat }, told) {
  sentence = told;
  dialog.querySelector("h2 span").textContent = document.querySelector(`[data-act="${seat}"] b`).textContent;
  dialog.showModal();
}

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-secret]")) send({ do: "secret", table: latest.table, seat: acting }, {});
});
let held = false;
for (const press of ["pointerdown", "keydown"]) {
  peephole.addEventListener(press, ({ key }) => {
    if (key === undefined || key === " " || key === "Enter") held = Boolean(uncover());
  });
}
for (const release of ["pointerup", "pointerleave", "pointercancel", "keyup", "blur"]) peephole.addEventListener(release, cover);
peephole.addEventListener("contextmenu", (event) => event.preventDefault());
peephole.addEventListener("click", () => {
  if (!held && uncover()) setTimeout(cover, GLIMPSE_MS);
  held = false;
});
dialog.addEventListener("close", () => {
  sentence = null;
  cover();
});
