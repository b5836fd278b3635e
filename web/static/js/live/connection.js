// Sends commands one at a time until each is answered: by WebSocket if it can, by polling if not.
// Every command has an id, so sending one twice does no harm.

import { keep, kept } from "./store.js";

const { url } = document.getElementById("screen").dataset;
const POLL_MS = 2000;
const PATIENCE_MS = 6000;
const HEARTBEAT_MS = 15000;
const RECONNECT_MS = 4000;
const GONE_MS = 5000;

let handlers;
let socket = null; // set only once it has delivered a frame
let waiting = null; // the command in flight: { id, since }
let lastHeard = performance.now();
let gone = false; // turned away, so it only asks now and then whether it has been let back
let heldBack = false; // the server couldn't save the last command, so it goes again after a pause

// randomUUID needs HTTPS, and a classroom's address is plain HTTP.
const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export function connect(given) {
  handlers = given;
  openSocket();
  setInterval(watch, 500);
  for (const wake of ["visibilitychange", "online"]) addEventListener(wake, () => transmit(true));
}

// `note` stays on this side, and comes back to `onReply` with the command.
export function send(command, note) {
  kept.outbox.push({ command: { ...command, id: newId() }, note });
  keep();
  transmit();
}

function openSocket() {
  if (gone) return setTimeout(openSocket, RECONNECT_MS);
  const opening = new WebSocket(location.origin.replace("http", "ws") + url);
  const giveUp = setTimeout(() => opening.close(), PATIENCE_MS);
  opening.onmessage = ({ data }) => {
    const first = socket !== opening;
    if (first) [socket, waiting] = [opening, null];
    clearTimeout(giveUp);
    hear(JSON.parse(data), first);
  };
  opening.onclose = () => drop(opening);
}

function drop(dead) {
  dead.onclose = dead.onmessage = null;
  dead.close();
  if (socket === dead) [socket, waiting] = [null, null];
  setTimeout(openSocket, RECONNECT_MS * (0.5 + Math.random()));
  transmit(true);
}

function watch() {
  const now = performance.now();
  if (socket && waiting && now - waiting.since > PATIENCE_MS) drop(socket);
  else if (now - lastHeard > longestSilence()) transmit(true);
}

function longestSilence() {
  if (gone) return document.hidden ? Infinity : GONE_MS;
  return socket && !heldBack ? HEARTBEAT_MS : POLL_MS;
}

function transmit(evenIfIdle = false) {
  const next = gone ? null : kept.outbox[0];
  if (waiting || !(next || evenIfIdle)) return;
  const command = next?.command ?? { do: "sync", id: newId() };
  waiting = { id: command.id, since: performance.now() };
  const body = JSON.stringify(command, (_, value) => value?.toWellFormed?.() ?? value);
  if (socket) socket.send(body);
  else post(body, waiting);
}

async function post(body, mine) {
  let frame;
  try {
    const headers = { "X-CSRFToken": document.cookie.match(/aside_csrf=(\w+)/)?.[1] };
    const signal = AbortSignal.timeout(PATIENCE_MS);
    frame = await (await fetch(url, { method: "POST", headers, body, signal })).json();
  } catch {
    if (!socket) handlers.onOffline(true);
  }
  if (waiting !== mine) return; // a socket has taken over
  waiting = null;
  if (frame) hear(frame, true);
  else lastHeard = performance.now();
}

function hear(frame, whole) {
  lastHeard = performance.now();
  gone = frame.stage === "gone";
  handlers.onOffline(false);
  handlers.onFrame(frame, whole);
  if (frame.reply && frame.reply.id === waiting?.id) waiting = null;
  if (frame.reply && (heldBack || frame.reply.code === "retry")) {
    heldBack = frame.reply.code === "retry";
    handlers.onHeldBack(heldBack ? frame.reply.error : null);
  }
  if (heldBack || (gone && frame.reply?.error)) return; // it stays in the outbox
  if (frame.reply && frame.reply.id === kept.outbox[0]?.command.id) {
    handlers.onReply(kept.outbox.shift(), frame.reply);
    keep();
  }
  transmit();
}
