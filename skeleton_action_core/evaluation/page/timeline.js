// A zooming timeline with a lane for each person. A lane has two rows of bars: 0 above, 1 below.
// A bar is {start, end, label, person, row}, and perhaps `wrong` or `tentative`.
"use strict";

const NAMES_WIDTH = 96;
const OVERVIEW_HEIGHT = 12;
const AXIS_HEIGHT = 34;
const ROW_HEIGHT = 20;
const LANE_HEIGHT = 2 * ROW_HEIGHT + 8;
const HANDLE_WIDTH = 6;
const SHORTEST_VIEW_S = 1;
const SHORTEST_BAR_S = 0.05;
const TICKS_S = [0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1800, 3600, 18000];

class Timeline {
  /** `handlers` has onSeek and onSelect and, if the upper rows can be edited, onDraw and onMove. */
  constructor(canvas, handlers) {
    this.canvas = canvas;
    this.handlers = handlers;
    this.duration = 1;
    this.lanes = []; // {person, start, end}; the person "" stands for everybody
    this.bars = [];
    this.doubts = [];
    this.selected = null;
    this.time = 0;
    this.from = 0;
    this.span = 60;
    this.drag = null;
    this.shown = [];
    canvas.addEventListener("pointerdown", (event) => this.press(event));
    canvas.addEventListener("pointermove", (event) => this.move(event));
    canvas.addEventListener("pointerup", () => this.release());
    canvas.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    new ResizeObserver(() => this.draw()).observe(canvas.parentElement);
  }

  get width() {
    return this.canvas.clientWidth - NAMES_WIDTH;
  }

  get visibleSpan() {
    return Math.min(this.span, this.duration);
  }

  xOf(time) {
    return NAMES_WIDTH + ((time - this.from) / this.visibleSpan) * this.width;
  }

  timeOf(x) {
    return clamp(this.from + ((x - NAMES_WIDTH) / this.width) * this.visibleSpan, 0, this.duration);
  }

  scrollTo(from) {
    this.from = clamp(from, 0, this.duration - this.visibleSpan);
  }

  /** Moves the playhead, and the view if it has left it. */
  follow(time) {
    this.time = time;
    const outside = time < this.from || time > this.from + this.visibleSpan;
    if (outside && !this.drag) this.scrollTo(time - 0.2 * this.visibleSpan);
    this.draw();
  }

  zoom(factor, around = this.time) {
    const share = (around - this.from) / this.visibleSpan;
    this.span = clamp(this.visibleSpan * factor, SHORTEST_VIEW_S, Math.max(this.duration, 1));
    this.scrollTo(around - share * this.visibleSpan);
    this.draw();
  }

  wheel(event) {
    if (event.offsetX < NAMES_WIDTH) return; // there the wheel scrolls through the lanes
    event.preventDefault();
    const sideways = event.shiftKey ? event.deltaY || event.deltaX : event.deltaX;
    if (Math.abs(sideways) < Math.abs(event.deltaY)) {
      this.zoom(Math.exp(event.deltaY / 400), this.timeOf(event.offsetX));
      return;
    }
    this.scrollTo(this.from + (sideways / this.width) * this.visibleSpan);
    this.draw();
  }

  /** What is at a place: the lane, its row, the bar, and which part of that. */
  hit(x, y) {
    const lane = this.shown[Math.floor((y - AXIS_HEIGHT) / LANE_HEIGHT)];
    if (!lane) return {};
    const row = (y - AXIS_HEIGHT) % LANE_HEIGHT > ROW_HEIGHT + 3 ? 1 : 0;
    const near = (bar) => x > this.xOf(bar.start) - 3 && x < this.xOf(bar.end) + 3;
    const bars = this.bars.filter((bar) => bar.person === lane.person && bar.row === row && near(bar));
    const bar = bars.includes(this.selected) ? this.selected : bars[0];
    if (!bar) return { lane, row };
    const roomy = this.xOf(bar.end) - this.xOf(bar.start) > 3 * HANDLE_WIDTH;
    let part = "whole";
    if (roomy && x < this.xOf(bar.start) + HANDLE_WIDTH) part = "start";
    if (roomy && x > this.xOf(bar.end) - HANDLE_WIDTH) part = "end";
    return { lane, row, bar, part };
  }

  press(event) {
    const { offsetX: x, offsetY: y } = event;
    if (x < NAMES_WIDTH) return;
    this.canvas.setPointerCapture(event.pointerId);
    const { lane, row, bar, part } = this.hit(x, y);
    const editing = this.handlers.onDraw && row === 0;
    let kind = y < OVERVIEW_HEIGHT ? "overview" : "scrub";
    if (editing) kind = bar ? part : "draw";
    this.drag = { kind, bar, lane, x, began: this.timeOf(x), draft: null };
    if (lane) this.handlers.onSelect(bar || null);
    this.move(event);
  }

  move(event) {
    const drag = this.drag;
    if (!drag) {
      const { row, part } = this.hit(event.offsetX, event.offsetY);
      const resizes = this.handlers.onMove && row === 0 && part && part !== "whole";
      this.canvas.style.cursor = resizes ? "ew-resize" : "default";
      return;
    }
    let time = this.timeOf(event.offsetX);
    if (drag.kind === "overview") {
      time = clamp((event.offsetX - NAMES_WIDTH) / this.width, 0, 1) * this.duration;
      this.scrollTo(time - this.visibleSpan / 2);
    } else if (drag.kind !== "scrub" && (drag.draft || Math.abs(event.offsetX - drag.x) > 3)) {
      drag.draft = this.dragged(drag, time);
    }
    this.handlers.onSeek(time);
  }

  /** The bar as it would be. It stops at its neighbours, as labels may not overlap. */
  dragged(drag, time) {
    const bar = drag.bar || { start: drag.began, end: drag.began, label: "", person: drag.lane.person, row: 0 };
    const [earliest, latest] = this.roomAround(bar);
    const within = clamp(time, earliest, latest);
    if (drag.kind === "start") return { ...bar, start: Math.min(within, bar.end - SHORTEST_BAR_S) };
    if (drag.kind === "end") return { ...bar, end: Math.max(within, bar.start + SHORTEST_BAR_S) };
    if (drag.kind === "draw") {
      return { ...bar, start: Math.min(within, drag.began), end: Math.max(within, drag.began) };
    }
    const shift = clamp(time - drag.began, earliest - bar.start, latest - bar.end);
    return { ...bar, start: bar.start + shift, end: bar.end + shift };
  }

  roomAround(bar) {
    const rivals = this.bars.filter((other) => other !== bar && other.row === 0 && sharePerson(bar, other));
    const before = rivals.filter((other) => other.end <= bar.start).map((other) => other.end);
    const after = rivals.filter((other) => other.start >= bar.end).map((other) => other.start);
    return [Math.max(0, ...before), Math.min(Math.max(this.duration, bar.end), ...after)];
  }

  release() {
    const drag = this.drag;
    this.drag = null;
    if (drag?.draft && drag.draft.end - drag.draft.start >= SHORTEST_BAR_S - 1e-6) {
      if (drag.bar) this.handlers.onMove(drag.bar, drag.draft);
      else this.handlers.onDraw(drag.draft);
    }
    this.draw();
  }

  draw() {
    this.scrollTo(this.from);
    const until = this.from + this.visibleSpan;
    const inView = (item) => item.end >= this.from && item.start <= until;
    const bars = this.bars.filter(inView);
    const labelled = new Set(bars.map((bar) => bar.person));
    if (!this.drag) this.shown = this.lanes.filter((lane) => inView(lane) || labelled.has(lane.person));
    this.canvas.style.height = `${AXIS_HEIGHT + LANE_HEIGHT * Math.max(1, this.shown.length)}px`;
    const context = freshContext(this.canvas);
    this.drawAxis(context);
    const draft = this.drag?.draft;
    const drawn = draft ? [...bars.filter((bar) => bar !== this.drag.bar), draft] : bars;
    this.shown.forEach((lane, index) => {
      const own = (item) => item.person === lane.person;
      const top = AXIS_HEIGHT + index * LANE_HEIGHT;
      this.drawLane(context, lane, top, drawn.filter(own), this.doubts.filter(own).filter(inView));
    });
    context.fillStyle = "#d64541";
    if (this.time >= this.from) {
      context.fillRect(this.xOf(this.time) - 1, OVERVIEW_HEIGHT, 2, this.canvas.clientHeight);
    }
  }

  drawAxis(context) {
    const overviewX = (time) => NAMES_WIDTH + (time / this.duration) * this.width;
    context.fillStyle = "#e3e7eb";
    context.fillRect(NAMES_WIDTH, 2, this.width, OVERVIEW_HEIGHT - 4);
    context.fillStyle = "#7da7d9";
    const left = overviewX(this.from);
    context.fillRect(left, 0, Math.max(4, overviewX(this.from + this.visibleSpan) - left), OVERVIEW_HEIGHT);
    const step = TICKS_S.find((tick) => (tick / this.visibleSpan) * this.width > 70) || this.visibleSpan;
    context.fillStyle = FAINT;
    for (let n = Math.ceil(this.from / step); n * step <= this.from + this.visibleSpan; n++) {
      context.fillRect(this.xOf(n * step), AXIS_HEIGHT - 16, 1, 14);
      context.fillText(clockText(n * step, step < 1 ? 1 : 0), this.xOf(n * step) + 3, AXIS_HEIGHT - 7);
    }
  }

  drawLane(context, lane, top, bars, doubts) {
    const box = (item) => {
      const left = Math.max(NAMES_WIDTH, this.xOf(item.start));
      return [left, Math.max(2, Math.min(this.xOf(item.end), NAMES_WIDTH + this.width) - left)];
    };
    context.fillStyle = INK;
    context.fillText(lane.person ? `person ${lane.person}` : "everybody", 4, top + 15, NAMES_WIDTH - 8);
    const [laneLeft, laneWidth] = box(lane);
    context.fillStyle = "#f1f4f7";
    context.fillRect(laneLeft, top, laneWidth, LANE_HEIGHT - 3);
    context.fillStyle = "#f0b429";
    for (const doubt of doubts) context.fillRect(box(doubt)[0], top + LANE_HEIGHT - 7, box(doubt)[1], 4);
    for (const bar of bars) this.drawBar(context, bar, ...box(bar), top + 1 + bar.row * (ROW_HEIGHT + 1));
  }

  drawBar(context, bar, left, width, top) {
    const colour = bar.label ? colourOf(bar.label) : FAINT;
    context.globalAlpha = bar.tentative ? 0.22 : 1;
    context.fillStyle = colour;
    context.fillRect(left, top, width, ROW_HEIGHT - 1);
    context.globalAlpha = 1;
    if (bar === this.selected || bar.tentative) {
      context.strokeStyle = bar === this.selected ? "#000" : colour;
      context.lineWidth = bar === this.selected ? 2.5 : 1;
      context.strokeRect(left, top, width, ROW_HEIGHT - 1);
    }
    context.fillStyle = "#000";
    if (bar.wrong) context.fillRect(left, top + ROW_HEIGHT - 3, width, 4);
    if (width < 16) return;
    context.save();
    context.beginPath();
    context.rect(left, top, width, ROW_HEIGHT);
    context.clip();
    context.fillStyle = bar.tentative ? INK : "#fff";
    context.fillText(bar.label + (bar.tentative ? "?" : ""), left + 4, top + 14);
    context.restore();
  }
}

/** Whether two labels are of the same person, or one is of everybody. */
function sharePerson(first, second) {
  return first.person === second.person || !first.person || !second.person;
}
