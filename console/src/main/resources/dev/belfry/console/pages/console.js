// Keeps a page current by fetching it again and changing only what differs. It says so whenever it is not doing that.
"use strict";

const EVERY_MS = 2000;
const TIMEOUT_MS = 6000;

const main = document.querySelector("main");
let updatedAt = Date.now();
let pointer = null;
let timer;

// ---- Changing what differs

// A node with a key only ever becomes the node with that key, so a row keeps its buttons and its focus.
function keyOf(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeName;
  return `${node.nodeName} ${node.id || node.getAttribute("data-key") || node.getAttribute("name") || ""}`;
}

function morph(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeType !== Node.ELEMENT_NODE) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (name === "open") continue;
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
    else if (old.getAttribute(name) !== fresh.getAttribute(name)) old.setAttribute(name, fresh.getAttribute(name));
  }
  const spare = new Map();
  for (const child of [...old.childNodes].reverse()) {
    if (!spare.has(keyOf(child))) spare.set(keyOf(child), []);
    spare.get(keyOf(child)).push(child);
  }
  const pairs = [...fresh.childNodes].map((child) => [spare.get(keyOf(child))?.pop(), child]);
  [...spare.values()].flat().forEach((child) => child.remove());
  let place = old.firstChild;
  for (const [kept, child] of pairs) {
    if (kept) morph(kept, child);
    if (kept && kept === place) place = place.nextSibling;
    else old.insertBefore(kept ?? child, place);
  }
}

// The key of the row that the mouse is on, if that has a button, and whether it is on the button itself.
function underPointer() {
  const element = pointer && document.elementFromPoint(pointer.x, pointer.y);
  const row = element?.closest("tr[data-key], .note[data-key]");
  return row?.querySelector("button, .button") ? { row: row.dataset.key, isOnButton: element.matches("button, .button") } : {};
}

// Returns false, and leaves the page as it was, if another row's button would come under the mouse.
function show(fresh) {
  const [was, focused, before] = [underPointer(), document.activeElement, pointer && main.cloneNode(true)];
  morph(main, fresh);
  const is = underPointer();
  const holds = is.row && is.row !== was.row && (was.row || is.isOnButton);
  if (holds) morph(main, before);
  if (focused.isConnected && focused !== document.activeElement) focused.focus({ preventScroll: true });
  return !holds;
}

// ---- Following a log

const log = () => document.getElementById("log");
const isAtEnd = () => log().hasAttribute("data-ends") && log().scrollHeight - log().scrollTop - log().clientHeight < 8;
const goToEnd = () => log()?.scrollTo(0, log().scrollHeight);

// A reader who has scrolled up keeps the same pages of the same attempt, however much is printed after them.
function addressToFetch() {
  if (!log()) return location.href;
  if (!isAtEnd()) return log().dataset.stay;
  const address = new URL(location.href);
  ["page", "at"].forEach((name) => address.searchParams.delete(name));
  return address.href;
}

// ---- Refreshing

function say(state, text) {
  const pulse = document.getElementById("pulse");
  document.body.dataset.state = state;
  pulse.hidden = state === "live";
  pulse.textContent = state === "live" ? "" : `${text} This page is from ${new Date(updatedAt).toLocaleTimeString()}.`;
}

const isSelecting = () => !getSelection().isCollapsed && main.contains(getSelection().anchorNode);

async function update() {
  const address = addressToFetch();
  const response = await fetch(address, { headers: { "Belfry-Refresh": "1" }, signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (response.status === 401) return location.reload();
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!page.querySelector("main[data-live]")) throw new Error("A proxy has answered.");
  if (response.status >= 500 && !document.getElementById("failure")) {
    return say("stale", `Not updating: ${page.querySelector("#failure [role=alert]").textContent}`);
  }
  // The reader may have scrolled or selected while the answer was on its way.
  if (address !== addressToFetch() || isSelecting()) return;
  const follows = !log() || isAtEnd();
  if (!show(page.querySelector("main"))) return say("paused", "Paused, because the row under the pointer would move.");
  if (follows) goToEnd();
  document.title = page.title;
  updatedAt = Date.now();
  say("live");
}

async function refresh() {
  timer = null;
  if (main.dataset.live !== "true") return;
  if (isSelecting()) say("paused", "Paused while text is selected.");
  else if (!document.hidden) await update().catch(() => say("stale", "Not updating: the console does not answer. Trying again."));
  timer = setTimeout(refresh, document.getElementById("failure") ? EVERY_MS / 2 : EVERY_MS);
}

function refreshNow() {
  if (!timer) return;
  clearTimeout(timer);
  refresh();
}

if (main.dataset.still) say("paused", main.dataset.still);
// What was only just done takes a moment to reach the console.
timer = setTimeout(refresh, document.querySelector("#notice, #failure") ? 500 : EVERY_MS);
document.addEventListener("visibilitychange", () => {
  if (document.hidden || main.dataset.live !== "true") return;
  if (Date.now() - updatedAt > TIMEOUT_MS) say("paused", "Catching up.");
  refreshNow();
});
document.addEventListener("pointermove", (event) => (pointer = event.pointerType === "mouse" ? { x: event.clientX, y: event.clientY } : null));
document.documentElement.addEventListener("pointerleave", () => (pointer = null));

if (location.hash === "#end" || !new URLSearchParams(location.search).has("page")) goToEnd();

// ---- Forms and keys

// A row's button leads back to its page, which opens where it was, with the mouse still on that row.
const left = JSON.parse(sessionStorage.getItem("left"));
sessionStorage.removeItem("left");
pointer = left?.pointer ?? null;
if (left?.address === location.href) scrollTo(0, left.scrollY);
document.addEventListener("submit", () => sessionStorage.setItem("left", JSON.stringify({ address: location.href, scrollY, pointer })));

// A second click may land on the page that the first one opened, where another button is in that place.
document.addEventListener("click", (event) => {
  const hasRested = left?.pointer && Math.hypot(event.clientX - left.pointer.x, event.clientY - left.pointer.y) < 5;
  if (event.target.matches("button") && (event.detail > 1 || (hasRested && performance.now() < EVERY_MS))) event.preventDefault();
});

document.addEventListener("input", () => document.getElementById("preview")?.classList.add("outdated"));

document.addEventListener("keydown", (event) => {
  const search = document.querySelector("input[type=search]");
  if (event.key === "/" && search && !event.target.matches("input, select, textarea")) {
    event.preventDefault();
    search.focus();
  }
});
