// Plays skeletons. A frame is {time, people: [{name, points}]}, with points in centimetres, y up.
"use strict";

const FRAME_SHOWN_S = 0.5;
const LEAST_VIEW_CM = 230;
const VIEW_AROUND_S = 4;

class Player {
  /** `framesAt(time)` gives frames around that time, in order, or null while there are none. */
  constructor(canvas, framesAt, onTime) {
    this.canvas = canvas;
    this.framesAt = framesAt;
    this.onTime = onTime;
    this.bones = [];
    this.duration = 0;
    this.time = 0;
    this.speed = 1;
    this.playing = false;
    this.stopAt = Infinity;
    this.highlighted = "";
    this.absentText = "Loading…";
    this.captionOf = (name) => name;
    this.yaw = 0;
    this.pitch = 0.12;
    this.view = null;
    canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
    canvas.addEventListener("pointermove", (event) => this.turn(event));
    new ResizeObserver(() => this.draw()).observe(canvas);
  }

  seek(time) {
    this.time = clamp(time, 0, this.duration);
    this.draw();
    this.onTime(this.time);
  }

  play(stopAt = Infinity) {
    this.stopAt = stopAt;
    if (this.playing) return;
    if (this.time >= this.duration) this.time = 0;
    this.playing = true;
    const run = (this.run = Symbol());
    let before = performance.now();
    const step = () => {
      if (!this.playing || this.run !== run) return;
      const now = performance.now();
      const time = this.time + (this.speed * (now - before)) / 1000;
      before = now;
      this.playing = time < Math.min(this.stopAt, this.duration);
      this.seek(time);
      requestAnimationFrame(step);
    };
    requestAnimationFrame(step);
  }

  pause() {
    this.playing = false;
    this.onTime(this.time);
  }

  toggle() {
    if (this.playing) this.pause();
    else this.play();
  }

  turn(event) {
    if (!event.buttons) return;
    this.yaw += event.movementX / 120;
    this.pitch = clamp(this.pitch + event.movementY / 160, -1.5, 1.5);
    this.view = null;
    this.draw();
  }

  /** As the camera saw it, until the view is dragged round. */
  project([x, y, z]) {
    if (z === undefined) return [x, y];
    const across = -x * Math.cos(this.yaw) - z * Math.sin(this.yaw);
    const depth = z * Math.cos(this.yaw) - x * Math.sin(this.yaw);
    return [across, y * Math.cos(this.pitch) + depth * Math.sin(this.pitch)];
  }

  /** The view holds still for as long as everybody is well inside it. */
  fitView(frames, people) {
    const box = (points) => {
      const xs = points.map((point) => point[0]);
      const ys = points.map((point) => point[1]);
      const bounds = (values) => [
        values.reduce((a, b) => Math.min(a, b)),
        values.reduce((a, b) => Math.max(a, b)),
      ];
      const [[left, right], [bottom, top]] = [bounds(xs), bounds(ys)];
      return { x: (left + right) / 2, y: (bottom + top) / 2, width: right - left, height: top - bottom };
    };
    const projected = (someone) =>
      someone.flatMap((person) => person.points.filter(Boolean).map((point) => this.project(point)));
    const now = box(projected(people));
    const view = this.view;
    const fits =
      view &&
      Math.abs(view.time - this.time) < 4 * VIEW_AROUND_S &&
      Math.abs(now.x - view.x) + now.width / 2 < view.width / 2 &&
      Math.abs(now.y - view.y) + now.height / 2 < view.height / 2;
    if (fits) {
      view.time = this.time;
      return;
    }
    const near = frames.filter((frame, i) => i % 4 === 0 && Math.abs(frame.time - this.time) < VIEW_AROUND_S);
    const all = box(projected([...people, ...near.flatMap((frame) => frame.people)]));
    const padded = (size) => Math.max(LEAST_VIEW_CM, 1.15 * size + 50);
    this.view = { ...all, width: padded(all.width), height: padded(all.height), time: this.time };
  }

  draw() {
    const context = freshContext(this.canvas);
    const frames = this.framesAt(this.time);
    const people = frames ? this.peopleNow(frames) : [];
    this.canvas.dataset.people = people.length;
    context.fillStyle = FAINT;
    context.textAlign = "left";
    if (!people.length) {
      context.fillText(frames ? "Nobody is in view." : this.absentText, 12, 22);
      return;
    }
    if (people[0].points.find(Boolean).length === 3) context.fillText("Drag to turn.", 12, 22);
    this.fitView(frames, people);
    for (const person of people) this.drawPerson(context, person);
  }

  /** Each person's newest pose: a tracker may send everybody in a frame of their own. */
  peopleNow(frames) {
    const last = frames.findLastIndex((frame) => frame.time <= this.time + 1e-3);
    if (last < 0 || this.time - frames[last].time > FRAME_SHOWN_S) return [];
    const people = [...frames[last].people];
    for (let i = last - 1; i >= 0 && frames[last].time - frames[i].time < 0.025; i--) {
      const others = frames[i].people.filter((one) => !people.some((two) => two.name === one.name));
      people.push(...others);
    }
    return people;
  }

  drawPerson(context, person) {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const scale = Math.min(width / this.view.width, height / this.view.height);
    const points = person.points.map((point) => {
      if (!point) return null;
      const [x, y] = this.project(point);
      return [width / 2 + scale * (x - this.view.x), height / 2 + 8 - scale * (y - this.view.y)];
    });
    const colour = person.name === this.highlighted ? "#1565c0" : INK;
    Object.assign(context, { strokeStyle: colour, fillStyle: colour, lineWidth: 2.5, lineCap: "round" });
    context.beginPath();
    for (const [upper, lower] of this.bones) {
      if (!points[upper] || !points[lower]) continue;
      context.moveTo(...points[upper]);
      context.lineTo(...points[lower]);
    }
    context.stroke();
    const seen = points.filter(Boolean);
    for (const [x, y] of seen) context.fillRect(x - 2.5, y - 2.5, 5, 5);
    const top = Math.min(...seen.map((point) => point[1]));
    const middle = seen.reduce((sum, point) => sum + point[0], 0) / seen.length;
    context.textAlign = "center";
    context.fillText(this.captionOf(person.name), middle, Math.max(12, top - 12));
  }
}
