// Every screen gets the same table. This shows the controls of the seat that it is playing:
// `data-if` names a move that must be on offer to it, and `data-for` lists the seats it is meant for.
export let latest = {};
export let acting = null;

const typing = () => document.activeElement.matches("[data-draft]") && document.activeElement.value;

export function showControls(frame = latest) {
  const { roles = [], offers = {}, secrets = [], host, spotlight, last_move: line } = frame;
  const seats = [...document.querySelectorAll("[data-act]")];
  const choices = seats.map((seat) => seat.dataset.act).filter((seat) => roles.includes(seat));
  // A screen that plays several seats follows the turn, which saves a tap.
  if (spotlight !== latest.spotlight && choices.includes(spotlight) && !typing()) acting = spotlight;
  if (!choices.includes(acting)) acting = roles.find((role) => choices.includes(role)) ?? null;
  latest = frame;
  for (const seat of seats) {
    seat.disabled = choices.length < 2 || !choices.includes(seat.dataset.act);
    seat.setAttribute("aria-pressed", seat.dataset.act === acting);
  }
  // The host's part has no button: whoever holds it always sees its controls.
  const playing = [acting, ...roles.filter((role) => role === host)];
  for (const control of document.querySelectorAll("[data-if], [data-for]")) {
    const { if: move, for: meantFor } = control.dataset;
    control.hidden = !playing.some(
      (seat) => (!move || offers[move]?.includes(seat)) && (meantFor?.split(" ").includes(seat) ?? true),
    );
  }
  for (const button of document.querySelectorAll("[data-secret]")) button.hidden = !secrets.includes(acting);
  const undo = document.getElementById("undo");
  if (undo) {
    undo.disabled = !line;
    undo.dataset.send = JSON.stringify({ do: "undo", line });
  }
}

document.addEventListener("click", ({ target }) => {
  const seat = target.closest("[data-act]");
  if (!seat) return;
  acting = seat.dataset.act;
  showControls();
});
