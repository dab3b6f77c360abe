// This script carries taps to the table and swaps its HTML in. It knows no rule of any game.
//
// A button with `data-line` sends that line, in which {} stands for the picked dice or cards.
// One with `data-pick` is such a die or card, and one with `data-place` takes a seat.

/**
 * @typedef {{html: string, title: string, step: string, is_yours: boolean, is_over: boolean}} Page
 * @typedef {{notice: string, is_refusal: boolean, choices: [string, string][]}} Notice
 * @typedef {{type: "tap", line: string, step: string}} Tap
 */

const HEARTBEAT_MS = 10_000;
const ANSWER_MS = 4000;
const RETRY_MS = 1000;
// The second half of a double tap must not land on the next move's button.
const DOUBLE_TAP_MS = 400;

/** @type {WebSocket | null} */
let socket = null;
/** @type {Page | null} */
let page = null;
/** The latest tap. It is sent again on a new socket if the table still stands at its step.
 * @type {{tap: Tap, socket: WebSocket | null, keepsPicks: boolean} | null} */
let latest = null;
let isOnline = false;
let isResting = false;
let silenceTimer = 0;
let focusKey = "";
/** @type {Set<string>} */
const picks = new Set();
/** The HTML that each part of the page was last given, by its id.
 * @type {Map<string, string>} */
const shownParts = new Map();
const key = ownKey();

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} selector
 * @returns {HTMLButtonElement[]}
 */
function buttons(selector) {
  return Array.from(document.querySelectorAll(`button${selector}`));
}

/**
 * Give this browser's key to this table, which all its tabs share.
 * @returns {string}
 */
function ownKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  const fresh = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  try {
    const kept = localStorage.getItem(location.pathname) ?? fresh;
    localStorage.setItem(location.pathname, kept);
    return kept;
  } catch {
    return fresh; // Where storage is blocked, the seat lasts until a reload.
  }
}

// The connection

function connect() {
  if (socket) {
    socket.onclose = null;
    socket.onmessage = null;
    socket.close();
  }
  const address = new URL("socket", location.href);
  address.protocol = address.protocol.replace("http", "ws");
  socket = new WebSocket(address);
  socket.onopen = () => send({ type: "hello", key });
  socket.onmessage = (event) => receive(JSON.parse(event.data));
  socket.onclose = () => lose();
  expectAnswer();
}

function lose() {
  setOnline(false);
  clearTimeout(silenceTimer);
  silenceTimer = setTimeout(connect, RETRY_MS);
}

function expectAnswer() {
  clearTimeout(silenceTimer);
  silenceTimer = setTimeout(() => {
    setOnline(false);
    connect();
  }, ANSWER_MS);
}

/** A phone that was locked may hold a dead socket without knowing, so the table is asked. */
function checkConnection() {
  if (socket?.readyState === WebSocket.OPEN) {
    send({ type: "beat" });
    expectAnswer();
  } else if (socket?.readyState !== WebSocket.CONNECTING) {
    connect();
  }
}

/** @param {object} message */
function send(message) {
  if (socket?.readyState === WebSocket.OPEN) {
    socket.send(JSON.stringify(message));
  }
}

/** @param {Page | Notice | {}} message */
function receive(message) {
  clearTimeout(silenceTimer);
  silenceTimer = setTimeout(checkConnection, HEARTBEAT_MS);
  if ("html" in message) {
    showPage(message);
    setOnline(true);
  } else if ("notice" in message) {
    latest = null;
    showNotice(message);
  }
}

/** @param {boolean} online */
function setOnline(online) {
  isOnline = online;
  let words = "";
  if (!online && page?.is_over) {
    words = "The table has closed.";
  } else if (!online) {
    words = "The table has closed, or is out of reach. Trying again…";
  }
  if (part("connection").textContent !== words) {
    part("connection").textContent = words;
  }
  refreshButtons();
}

// Showing

/** @param {Page} next */
function showPage(next) {
  if (next.step !== page?.step) {
    part("notice").replaceChildren();
    if (latest && latest.tap.step === page?.step && !latest.keepsPicks) {
      picks.clear();
    }
  }
  const turnHasCome = next.is_yours && !page?.is_yours;
  const endHasCome = next.is_over && !page?.is_over;
  page = next;
  document.title = next.title;
  swapIn(next.html);
  if (turnHasCome || endHasCome) {
    scrollTo(0, 0);
  }
  if (turnHasCome && navigator.userActivation?.hasBeenActive) {
    navigator.vibrate?.(80);
  }
  if (latest?.tap.step === next.step && latest.socket !== socket) {
    latest.socket = socket;
    send(latest.tap);
  }
}

/**
 * Replace only the parts that have changed, so that dice tumble once and a screen reader is calm.
 * @param {string} html
 */
function swapIn(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  for (const fresh of Array.from(template.content.children)) {
    if (shownParts.get(fresh.id) !== fresh.outerHTML) {
      shownParts.set(fresh.id, fresh.outerHTML);
      part(fresh.id).className = fresh.className;
      part(fresh.id).replaceChildren(...Array.from(fresh.childNodes));
    }
  }
}

/** @param {Notice} notice */
function showNotice(notice) {
  const words = document.createElement("p");
  words.textContent = notice.notice;
  part("notice").className = notice.is_refusal ? "refusal" : "";
  part("notice").replaceChildren(words);
  for (const [name, line] of notice.choices) {
    const button = document.createElement("button");
    button.textContent = name;
    button.dataset.line = line;
    part("notice").append(button);
  }
  refreshButtons();
}

/** Give the buttons their picks, their readiness and the keyboard's focus again after a swap. */
function refreshButtons() {
  for (const button of buttons("[data-pick]")) {
    button.setAttribute("aria-pressed", String(picks.has(button.dataset.pick ?? "")));
  }
  document.body.classList.toggle("has-picks", pickedWords().length > 0);
  for (const button of buttons("[data-line]")) {
    button.disabled = !isOnline || isResting;
  }
  if (focusKey && document.activeElement === document.body) {
    const same = buttons("").find((button) => keyOf(button) === focusKey);
    (same ?? buttons(".move")[0])?.focus({ preventScroll: true });
  }
}

/**
 * @param {HTMLButtonElement} button
 * @returns {string}
 */
function keyOf(button) {
  return button.dataset.pick ?? button.dataset.line ?? "seat";
}

/** @returns {string[]} */
function pickedWords() {
  return buttons('[aria-pressed="true"]').map((button) => button.dataset.word ?? "");
}

// Taps

/** @param {MouseEvent} event */
function onClick(event) {
  const button = /** @type {Element} */ (event.target).closest("button");
  if (!button) {
    part("notice").replaceChildren(); // It may be covering the table.
    return;
  }
  const isByKeyboard = event.detail === 0;
  focusKey = isByKeyboard ? keyOf(button) : "";
  const { pick, place, line, step, keepsPicks } = button.dataset;
  if (pick !== undefined) {
    if (!picks.delete(pick)) {
      picks.add(pick);
    }
    // A refusal or a question was about the earlier picks, but a hint still holds.
    document.querySelector("#notice.refusal, #notice:has(button)")?.replaceChildren();
  } else if (place !== undefined) {
    send({ type: "sit", place: Number(place) });
  } else if (line !== undefined && page) {
    const typed = line.replace("{}", pickedWords().join(" ")).trim();
    /** @type {Tap} */
    const tap = { type: "tap", line: typed, step: step ?? page.step };
    latest = { tap, socket, keepsPicks: keepsPicks !== undefined };
    send(tap);
    if (line === "hint") {
      // The first hint of a large game waits for the solver.
      showNotice({ notice: "Thinking…", is_refusal: false, choices: [] });
    }
    send({ type: "beat" });
    expectAnswer();
    rest();
  }
  refreshButtons();
}

function rest() {
  isResting = true;
  setTimeout(() => {
    isResting = false;
    refreshButtons();
  }, DOUBLE_TAP_MS);
}

document.addEventListener("click", onClick);
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) {
    checkConnection();
  }
});
window.addEventListener("pageshow", checkConnection);
window.addEventListener("online", checkConnection);
connect();
