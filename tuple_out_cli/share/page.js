// This script carries taps to the table and swaps its HTML in. It knows no rule of any game.
//
// A button with `data-line` sends that line, in which {} stands for the picked dice or cards.
// One with `data-pick` is such a die or card. `data-name` sits down, and `data-stand` stands up.

/**
 * @typedef {{html: string, title: string, game: string, scope: string, step: string,
 *   is_yours?: boolean, is_over?: boolean, is_closed: boolean}} Page
 * @typedef {{notice: string, is_refusal: boolean, choices: [string, Record<string, string>][],
 *   picks: string[]}} Notice
 * @typedef {{type: "tap", line: string, step: string}} Tap
 */

const HELD_MS = 25_000; // The table holds a request for a page for less than this.
const ANSWER_MS = 4000;
const HINT_MS = 120_000; // The first hint of a large game waits for the solver.
const RETRY_MS = 1000;
// A finger that was on its way must not land on a button that has only just come.
const REST_MS = 400;
const NO_CONTENT = 204;
const NOT_FOUND = 404;

/** @type {Page | null} */
let page = null;
let tag = "";
let watching = new AbortController();
let isOnline = false;
let focusKey = "";
let keepsPicks = true;
let restTimer = 0;
/** @type {AudioContext | null} */
let audio = null;
/** @type {Set<string>} */
const picks = new Set();
/** The time from which each button on the page may be tapped, by its key.
 * @type {Map<string, number>} */
let readyAt = new Map();
/** The HTML that each part of the page was last given, by its id.
 * @type {Map<string, string>} */
const shownParts = new Map();
const key = stored(location.pathname, freshKey());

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

/** @returns {string} */
function freshKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * Give what this browser keeps under a name, for all its tabs. Otherwise it keeps `fresh`.
 * @param {string} name
 * @param {string} fresh
 * @param {boolean} replaces
 * @returns {string}
 */
function stored(name, fresh, replaces = false) {
  try {
    const kept = replaces ? fresh : (localStorage.getItem(name) ?? fresh);
    localStorage.setItem(name, kept);
    return kept;
  } catch {
    return fresh; // Where storage is blocked, it lasts until a reload.
  }
}

// The connection

/**
 * @param {object} message
 * @param {number} patience
 * @param {AbortController} control
 * @returns {Promise<{status: number, body: any}>} The status is 0 if no answer came.
 */
async function post(message, patience, control = new AbortController()) {
  const timer = setTimeout(() => control.abort(), patience);
  try {
    const response = await fetch("table", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ ...message, key }),
      referrerPolicy: "same-origin", // Under the page's own policy, some browsers hide the origin.
      signal: control.signal,
    });
    const isJson = response.headers.get("Content-Type")?.startsWith("application/json");
    return { status: response.status, body: isJson ? await response.json() : null };
  } catch {
    return { status: 0, body: null };
  } finally {
    clearTimeout(timer);
  }
}

/** Ask for each page in turn. A new watch begins with the page as it stands, and ends any other. */
async function watch() {
  watching.abort();
  let seen = "";
  for (;;) {
    const own = new AbortController();
    watching = own;
    const { status, body } = await post({ type: "watch", seen }, seen ? HELD_MS : ANSWER_MS, own);
    if (watching !== own) {
      return;
    }
    if (body?.page) {
      seen = body.tag;
      tag = body.tag;
      showPage(body.page);
    }
    const hasAnswered = Boolean(body?.page) || status === NO_CONTENT;
    showConnection(hasAnswered, status === NOT_FOUND);
    if (!hasAnswered) {
      seen = "";
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      if (watching !== own) {
        return;
      }
    }
  }
}

/**
 * Send a wish. A tap is sent again for as long as the table stands at its step, and counts once.
 * @param {Tap | {type: "sit", name: string, is_sure: boolean} | {type: "stand"}} wish
 */
async function send(wish) {
  const tagBefore = tag;
  const step = page?.step;
  const isHint = wish.type === "tap" && wish.line === "hint";
  for (;;) {
    const { status, body } = await post(wish, isHint ? HINT_MS : ANSWER_MS);
    if (body?.notice && (page?.step === step || wish.type !== "tap" || wish.line === "undo")) {
      showNotice(body);
    }
    if (body?.notice) {
      return;
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    if (tag === tagBefore) {
      watch(); // A phone that was locked may hold a dead request without knowing.
    }
    if (status === NO_CONTENT || status === NOT_FOUND || page?.step !== step) {
      return;
    }
  }
}

/**
 * @param {boolean} hasAnswered
 * @param {boolean} hasRunOut
 */
function showConnection(hasAnswered, hasRunOut) {
  isOnline = hasAnswered && !page?.is_closed;
  let words = "";
  if (hasRunOut) {
    words = "This link has run out. Scan the new code at the keyboard.";
  } else if (page?.is_closed) {
    words = "The table has closed. Keep this page open for the next game.";
  } else if (!hasAnswered) {
    words = "The table is out of reach. Trying again…";
  }
  if (part("connection").textContent !== words) {
    part("connection").textContent = words;
    part("connection").className = page?.is_closed && !hasRunOut ? "calm" : "";
  }
  refreshButtons();
}

// Showing

/** @param {Page} next */
function showPage(next) {
  const isOtherSeatOrGame = next.scope !== page?.scope;
  if (isOtherSeatOrGame || (next.step !== page?.step && !keepsPicks)) {
    picks.clear();
    keepsPicks = true;
  }
  const isQuestionOfName = buttons("[data-sure]").length > 0;
  if (isOtherSeatOrGame || (next.step !== page?.step && !isQuestionOfName)) {
    part("notice").replaceChildren();
  }
  if (isOtherSeatOrGame) {
    readyAt.clear();
  }
  if (next.game !== page?.game) {
    part("look").setAttribute("href", `${next.game}.css`);
  }
  const turnHasCome = next.is_yours && (isOtherSeatOrGame || !page?.is_yours);
  const endHasCome = next.is_over && !page?.is_over && buttons("[data-stand]").length > 0;
  page = next;
  document.title = next.title;
  swapIn(next.html);
  if (turnHasCome || endHasCome) {
    scrollTo(0, 0);
  }
  if (turnHasCome) {
    beckon();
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

/** @param {Partial<Notice>} notice */
function showNotice(notice) {
  keepsPicks = true;
  const words = document.createElement("p");
  words.textContent = notice.notice ?? "";
  part("notice").className = notice.is_refusal ? "refusal" : "";
  part("notice").replaceChildren(words);
  for (const [name, data] of notice.choices ?? []) {
    const button = document.createElement("button");
    button.textContent = name;
    Object.assign(button.dataset, data);
    part("notice").append(button);
  }
  if (notice.picks?.length) {
    pickOnly(notice.picks);
  }
  refreshButtons();
}

/** @param {string[]} words */
function pickOnly(words) {
  picks.clear();
  for (const word of words) {
    const unpicked = buttons("[data-pick]").filter((each) => !picks.has(keyOf(each)));
    const button = unpicked.find((each) => each.dataset.word === word);
    if (button) {
      picks.add(keyOf(button));
    }
  }
}

/** Give the buttons their picks, their readiness and the keyboard's focus again after a swap. */
function refreshButtons() {
  for (const button of buttons("[data-pick]")) {
    button.setAttribute("aria-pressed", String(picks.has(keyOf(button))));
  }
  document.body.classList.toggle("has-picks", pickedWords().length > 0);
  const now = Date.now();
  const earlier = readyAt;
  readyAt = new Map();
  for (const button of buttons(":is([data-line], [data-name], [data-stand])")) {
    const time = earlier.get(keyOf(button)) ?? now + REST_MS;
    readyAt.set(keyOf(button), time);
    button.disabled = !isOnline || now < time;
  }
  const next = Math.min(...[...readyAt.values()].filter((time) => time > now));
  clearTimeout(restTimer);
  if (Number.isFinite(next)) {
    restTimer = setTimeout(refreshButtons, next - now);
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
  const { pick, line, name, sure } = button.dataset;
  return pick ?? line ?? `${name} ${sure}`;
}

/** @returns {string[]} */
function pickedWords() {
  return buttons('[data-pick][aria-pressed="true"]').map((button) => button.dataset.word ?? "");
}

// Calling a player to their turn

function beckon() {
  if (!audio) {
    return; // Until the first tap, a browser allows neither a sound nor a buzz.
  }
  navigator.vibrate?.(80);
  if (part("sound").getAttribute("aria-pressed") === "true") {
    const tone = new OscillatorNode(audio, { frequency: 660 });
    const volume = new GainNode(audio, { gain: 0.15 });
    tone.frequency.setValueAtTime(880, audio.currentTime + 0.12);
    volume.gain.setTargetAtTime(0, audio.currentTime + 0.1, 0.12);
    tone.connect(volume).connect(audio.destination);
    tone.start();
    tone.stop(audio.currentTime + 0.8);
  }
}

/** @type {WakeLockSentinel | undefined} */
let wakeLock;

async function stayAwake() {
  if (!wakeLock || wakeLock.released) {
    wakeLock = await navigator.wakeLock?.request().catch(() => undefined);
  }
}

// Taps

/** @param {MouseEvent} event */
function onClick(event) {
  audio ??= new AudioContext();
  audio.resume();
  stayAwake();
  const target = /** @type {Element} */ (event.target);
  if (!target.closest("#more")) {
    part("more").removeAttribute("open");
  }
  const button = target.closest("button");
  if (!button) {
    part("notice").replaceChildren(); // It may be covering the table.
    return;
  }
  const isByKeyboard = event.detail === 0;
  focusKey = isByKeyboard ? keyOf(button) : "";
  const { pick, name, sure, stand, line } = button.dataset;
  if (button.id === "sound") {
    const isOn = button.getAttribute("aria-pressed") === "true";
    button.setAttribute("aria-pressed", stored("sound", String(!isOn), true));
  } else if (pick !== undefined) {
    if (!picks.delete(pick)) {
      picks.add(pick);
    }
    // A refusal or a question was about the earlier picks, but a hint still holds.
    document.querySelector("#notice.refusal, #notice:has(button)")?.replaceChildren();
  } else if (name !== undefined) {
    send({ type: "sit", name, is_sure: sure !== undefined });
  } else if (stand !== undefined) {
    send({ type: "stand" });
  } else if (line !== undefined) {
    tap(button, line);
  }
  refreshButtons();
}

/**
 * @param {HTMLButtonElement} button
 * @param {string} line
 */
function tap(button, line) {
  const typed = line.replace("{}", pickedWords().join(" ")).trim();
  send({ type: "tap", line: typed, step: button.dataset.step ?? page?.step ?? "" });
  if (line === "hint") {
    showNotice({ notice: "Thinking…" });
  }
  keepsPicks = button.dataset.keepsPicks !== undefined;
  readyAt.clear(); // The second half of a double tap must not land on the next move's button.
}

/** @param {SubmitEvent} event */
function onJoin(event) {
  event.preventDefault();
  const field = /** @type {HTMLInputElement} */ (part("name"));
  send({ type: "sit", name: field.value, is_sure: false });
  field.blur();
}

part("sound").setAttribute("aria-pressed", stored("sound", "true"));
document.addEventListener("click", onClick);
document.addEventListener("submit", onJoin);
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) {
    stayAwake();
    watch();
  }
});
window.addEventListener("pageshow", (event) => event.persisted && watch());
window.addEventListener("online", watch);
watch();
