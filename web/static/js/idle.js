// Tells the server that someone is here, and covers the page once its "awake" cookie has run out.
// The page stays underneath, so nothing that was typed is lost.
const { staff, url } = document.querySelector("[data-awake]").dataset;
const lock = document.getElementById("lock"); // a live screen has none: the game goes on
const TELL_EVERY_MS = 20_000;
let told = Date.now();

const cookie = (name) => document.cookie.match(new RegExp(`(?:^| )${name}=([^;]*)`))?.[1];
const awake = () => cookie("aside_awake")?.startsWith(`${staff}:`);
const post = (to, body) =>
  fetch(to, { method: "POST", body, redirect: "manual", headers: { "X-CSRFToken": cookie("aside_csrf") } });

for (const sign of ["pointerdown", "keydown", "input", "wheel"]) {
  addEventListener(sign, () => {
    if (!awake() || Date.now() - told < TELL_EVERY_MS) return;
    told = Date.now();
    post(url).catch(() => {});
  }, { capture: true, passive: true });
}

function check() {
  if (!awake()) return lock.open || lock.showModal();
  if (!lock.open) return;
  lock.close();
  // Signing in again, in another tab, changes the token.
  for (const token of document.getElementsByName("csrfmiddlewaretoken")) token.value = cookie("aside_csrf");
}

async function unlock(form) {
  const problem = form.querySelector(".problem");
  const response = await post(form.action, new FormData(form)).catch(() => null);
  const page = new DOMParser().parseFromString((await response?.text()) ?? "", "text/html");
  form.reset();
  problem.textContent = awake() ? "" : (page.querySelector(".problem")?.textContent ?? problem.dataset.otherwise);
  check();
}

if (lock) {
  setInterval(check, 1000);
  lock.addEventListener("close", check);
  addEventListener("submit", (event) => {
    if (awake()) return;
    event.preventDefault();
    event.stopPropagation();
    if (lock.contains(event.target)) unlock(event.target);
    else check();
  }, true);
}
