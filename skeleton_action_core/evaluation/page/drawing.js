// What the player and the timeline share.
"use strict";

const INK = "#1d232a";
const FAINT = "#58636e";

const hues = new Map(); // each new label is a golden angle on, so that few look alike

function colourOf(label) {
  if (label === "ignore" || label === "idle") return "#8a949e";
  if (!hues.has(label)) hues.set(label, (210 + 137.5 * hues.size) % 360);
  return `hsl(${hues.get(label)} 58% 38%)`;
}

/** Seconds as 1:05.5. */
function clockText(seconds, decimals = 1) {
  const rounded = Number(Math.max(0, seconds).toFixed(decimals));
  const rest = (rounded % 60).toFixed(decimals).padStart(decimals ? 3 + decimals : 2, "0");
  return `${Math.floor(rounded / 60)}:${rest}`;
}

function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/** The canvas's context, cleared, in CSS pixels and as sharp as the screen. */
function freshContext(canvas) {
  const ratio = window.devicePixelRatio || 1;
  const width = Math.round(canvas.clientWidth * ratio);
  const height = Math.round(canvas.clientHeight * ratio);
  if (canvas.width !== width || canvas.height !== height) {
    canvas.width = width;
    canvas.height = height;
  }
  const context = canvas.getContext("2d");
  context.setTransform(ratio, 0, 0, ratio, 0, 0);
  context.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
  context.font = "12px system-ui, sans-serif";
  return context;
}

/** Users' text only ever becomes text, never markup. */
function element(tag, text, properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}
