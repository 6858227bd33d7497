// The labelling page: joins the player, the timeline and the labels, and handles the keys.
"use strict";

const POLL_MS = { reading: 400, done: 3000 };
const FIRST_VIEW_S = 30;
const LEAD_IN_S = 0.7;
const STEP_S = 0.1;
const LONG_STEP_S = 2;
const byId = (id) => document.getElementById(id);

const number = Number(new URLSearchParams(location.search).get("recording") || 0);
const address = `recordings/${number}`;
const rejectedKey = `rejected ${location.pathname} ${number}`;
const rejected = JSON.parse(localStorage.getItem(rejectedKey) || "[]");
const undoable = []; // "change", or a suggestion that was rejected
let state = { suggestions: [], doubts: [], lanes: [], labels: [], duration: 0 };
let palette = [];
let currentLabel = "";

const store = new LabelStore(address, refresh, (text) => tell(`Not saved: ${text}`));
const frames = new FrameCache(address, () => player.draw());
const pictures = new PictureFollower(byId("picture"), address);
const player = new Player(byId("player"), (time) => frames.framesAt(time), showTime);
const timeline = new Timeline(byId("timeline"), {
  onSeek: (time) => player.seek(time),
  onSelect: select,
  onDraw: draw,
  onMove: (bar, moved) => change([bar], [rounded(moved)]),
});
timeline.span = FIRST_VIEW_S;
player.captionOf = (name) => {
  const now = (bar) => bar.person === name && bar.start <= player.time && player.time < bar.end;
  const bar = timeline.bars.find(now);
  return bar ? `${name}: ${bar.label}${bar.tentative ? "?" : ""}` : name;
};

function tell(text) {
  byId("message").textContent = text;
  byId("message").hidden = !text;
}

function showTime(time) {
  byId("clock").textContent = `${clockText(time)} of ${clockText(player.duration)}`;
  byId("play").textContent = player.playing ? "Pause" : "Play";
  if (state.has_pictures) pictures.show(time);
  timeline.follow(time);
}

function rounded(bar) {
  const toMillisecond = (time) => Math.round(time * 1000) / 1000;
  return { ...bar, start: toMillisecond(bar.start), end: toMillisecond(bar.end) };
}

/** Draws everything again from the labels and the server's state. */
function refresh() {
  if (timeline.drag) return;
  const labels = store.segments.map((segment) => ({ ...segment, row: 0 }));
  const overlap = (a, b) => sharePerson(a, b) && a.start < b.end && b.start < a.end;
  const open = (item) => !labels.some((label) => overlap(label, item));
  const suggestions = state.suggestions
    .filter((suggestion) => open(suggestion) && !rejected.some((other) => sameSegment(other, suggestion)))
    .map((suggestion) => ({ ...suggestion, row: 1, tentative: true }));
  const selected = timeline.selected;
  timeline.bars = [...labels, ...suggestions];
  timeline.doubts = state.doubts.filter(open);
  timeline.selected = timeline.bars.find((bar) => selected && sameSegment(bar, selected)) || null;
  timeline.duration = Math.max(state.duration, 0.1);
  player.duration = state.duration;
  const people = new Set(state.lanes.map((lane) => lane.person));
  const absent = [...new Set(labels.map((label) => label.person))].filter((name) => name && !people.has(name));
  const whole = (person) => ({ person, start: 0, end: state.duration });
  timeline.lanes = [...state.lanes, ...absent.map(whole), whole("")];
  byId("saved").className = store.pending.length ? "pending" : "";
  byId("saved").textContent = savedText(labels.length, suggestions.length);
  showPalette(labels);
  showTime(player.time);
  player.draw();
}

function savedText(labels, suggestions) {
  if (store.trouble) return `NOT SAVED YET: ${store.trouble}. Trying again; keep this page open.`;
  if (store.pending.length) return "Saving…";
  return `${labels} saved in ${state.file || "the labels file"}; ${suggestions} suggested`;
}

/** The first nine labels keep their number keys for as long as the page is open. */
function showPalette(labels) {
  const used = [...labels, ...state.suggestions].map((bar) => bar.label);
  palette = [...new Set([...palette, ...used, currentLabel])].filter((label) => label && label !== "ignore");
  const look = JSON.stringify([palette, currentLabel, state.labels]);
  if (byId("palette").dataset.look === look) return;
  byId("palette").dataset.look = look;
  const chips = palette.map((label, index) => {
    const chip = element("button", index < 9 ? `${index + 1} ${label}` : label, { onclick: () => name(label) });
    chip.className = label === currentLabel ? "chip current" : "chip";
    chip.style.background = colourOf(label);
    return chip;
  });
  byId("palette").replaceChildren(...chips);
  const known = new Set([...palette, ...state.labels, "ignore"]);
  byId("labels").replaceChildren(...[...known].map((label) => element("option", "", { value: label })));
}

function select(bar) {
  timeline.selected = bar;
  player.highlighted = bar?.person || "";
  timeline.draw();
}

function change(remove, add) {
  tell("");
  timeline.selected = add[0] || null;
  undoable.push("change");
  store.change(remove, add);
}

let unnamed = null; // a label that was drawn before any name was chosen

function draw(bar) {
  if (currentLabel) {
    change([], [rounded({ ...bar, label: currentLabel })]);
    return;
  }
  unnamed = rounded(bar);
  tell("Type a name for what you drew, and press Enter.");
  byId("label").focus();
}

/** Gives the selected label or suggestion this name, which is also that of the next one drawn. */
function name(label) {
  const bar = unnamed || timeline.selected;
  const isNew = Boolean(unnamed) || bar?.tentative;
  unnamed = null;
  currentLabel = label;
  if (bar && (isNew || bar.label !== label)) change(isNew ? [] : [bar], [{ ...bar, label }]);
  refresh();
  if (bar?.tentative) next(suggestions(), bar);
}

function suggestions() {
  return timeline.bars.filter((bar) => bar.tentative);
}

/** Selects and plays the first of `items` that follows `after`, or else the playhead. */
function next(items, after = timeline.selected) {
  const order = (a, b) => a.start - b.start || a.person.localeCompare(b.person);
  const reference = after || { start: player.time - 1e-3, person: "" };
  const sorted = [...items].sort(order);
  const item = sorted.find((other) => order(other, reference) > 0) || sorted[0];
  if (!item) return;
  select(item.label ? item : null);
  player.highlighted = item.person;
  player.seek(item.start - LEAD_IN_S);
  player.play(item.end + LEAD_IN_S / 2);
}

function nextDoubt() {
  next(timeline.doubts, { start: player.time + LEAD_IN_S + 1e-3, person: "" });
}

function accept() {
  if (timeline.selected?.tentative) name(timeline.selected.label);
}

function remove() {
  const bar = timeline.selected;
  if (!bar) return;
  if (!bar.tentative) {
    change([bar], []);
    return;
  }
  rejected.push(plainSegment(bar));
  localStorage.setItem(rejectedKey, JSON.stringify(rejected));
  undoable.push(bar);
  refresh();
  next(suggestions(), bar);
}

function split() {
  const time = Math.round(player.time * 1000) / 1000;
  const under = (bar) => bar && !bar.tentative && bar.start + 0.01 < time && time < bar.end - 0.01;
  const bar = under(timeline.selected) ? timeline.selected : timeline.bars.find(under);
  if (bar) change([bar], [{ ...bar, start: time }, { ...bar, end: time }]);
}

function undo() {
  const last = undoable.pop();
  if (last === "change") store.undo();
  else if (last) rejected.pop();
  localStorage.setItem(rejectedKey, JSON.stringify(rejected));
  refresh();
}

function step(event) {
  const seconds = event.shiftKey ? LONG_STEP_S : STEP_S;
  player.pause();
  player.seek(player.time + (event.key === "ArrowLeft" ? -seconds : seconds));
}

function nameByNumber(event) {
  const label = palette[Number(event.key) - 1];
  if (label) name(label);
}

// As the page shows each, the values of `event.key`, what it says, and what it does.
const KEYS = [
  ["Space", [" "], "play or pause", () => player.toggle()],
  ["← →", ["arrowleft", "arrowright"], "step; with Shift, further", step],
  ["+ −", ["+", "=", "-"], "zoom", (event) => timeline.zoom(event.key === "-" ? 2 : 0.5)],
  ["N", ["n"], "next suggestion", () => next(suggestions())],
  ["D", ["d"], "next doubtful moment", nextDoubt],
  ["A", ["a"], "accept the suggestion", accept],
  ["R, Delete", ["r", "delete", "backspace"], "reject or delete", remove],
  ["1 to 9", [..."123456789"], "change to that label", nameByNumber],
  ["C", ["c"], "change to a label you type", () => byId("label").focus()],
  ["I", ["i"], "mark as ignore", () => name("ignore")],
  ["S", ["s"], "split at the playhead", split],
  ["Z", ["z"], "undo", undo],
];

document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (event.target === byId("label")) {
    const text = event.target.value.trim();
    if (key !== "enter" && key !== "escape") return;
    event.target.value = "";
    event.target.blur();
    if (key === "enter" && text) name(text);
    unnamed = null;
    return;
  }
  const browsers = (event.ctrlKey || event.metaKey || event.altKey) && key !== "z";
  const entry = KEYS.find(([, keys]) => keys.includes(key));
  if (!entry || browsers) return;
  event.preventDefault();
  document.activeElement.blur();
  entry[3](event);
});

async function poll() {
  const revision = store.revision;
  const fresh = await fetch(address).then((response) => response.json()).catch(() => null);
  if (fresh) {
    if (fresh.problem !== state.problem) tell(fresh.problem);
    state = fresh;
    player.bones = state.bones;
    store.adopt(state.segments, revision);
    refresh();
  }
  byId("progress").textContent = fresh ? fresh.progress : "The server does not answer.";
  setTimeout(poll, fresh?.progress ? POLL_MS.reading : POLL_MS.done);
}

async function listRecordings() {
  const names = await (await fetch("recordings")).json();
  byId("recording").append(...names.map((text, value) => element("option", text, { value })));
  byId("recording").value = number;
}

for (const [shown, , meaning] of KEYS) {
  const term = element("dt", "");
  term.append(element("kbd", shown));
  byId("keys").append(term, element("dd", meaning));
}
byId("recording").onchange = (event) => (location.search = `recording=${event.target.value}`);
byId("speed").onchange = (event) => (player.speed = Number(event.target.value));
byId("play").onclick = () => player.toggle();
window.addEventListener("beforeunload", (event) => store.pending.length && event.preventDefault());
listRecordings();
poll();
