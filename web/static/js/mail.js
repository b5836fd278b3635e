// Shows what became of a mail that was queued a moment ago. It stops, so that the page can lock.
const TRIES = 30;

async function watch() {
  for (let tries = 0; tries < TRIES && document.querySelector("#mail [data-unsettled]"); tries++) {
    await new Promise((resume) => setTimeout(resume, 1500));
    const reply = await fetch(location.href).catch(() => null);
    if (!reply?.ok) continue;
    const fresh = new DOMParser().parseFromString(await reply.text(), "text/html").querySelector("#mail");
    const shown = document.querySelector("#mail");
    if (fresh && fresh.textContent !== shown.textContent) shown.replaceChildren(...fresh.childNodes);
  }
}

watch();
