// Asks every few seconds whether anything is waiting, so that no page hides a student's call.
const { signals } = document.querySelector("[data-signals]").dataset;
const EVERY_MS = 5000;

async function check() {
  const response = await fetch(signals, { redirect: "manual" }).catch(() => null);
  if (response?.ok) {
    const { text = "", url = "" } = await response.json();
    for (const link of document.querySelectorAll("[data-signal]")) {
      if (link.textContent !== text) link.textContent = text;
      link.href = url;
      link.hidden = !text;
    }
  }
  if (response?.type !== "opaqueredirect") setTimeout(check, EVERY_MS); // unless they are signed out
}

check();
