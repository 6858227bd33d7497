// A recording's labels. Each change shows at once, and is sent as the labels to remove and to add,
// so that it cannot overwrite what another tab has saved.
"use strict";

const SAVE_RETRY_MS = 1000;

function sameSegment(first, second) {
  return ["start", "end", "label", "person"].every((key) => first[key] === second[key]);
}

function plainSegment({ start, end, label, person, notes }) {
  return { start, end, label, person, notes: notes || [] };
}

class LabelStore {
  /** `onChange` is called whenever `segments` or `trouble` may have changed. */
  constructor(address, onChange, onRefusal) {
    this.address = address;
    this.onChange = onChange;
    this.onRefusal = onRefusal;
    this.saved = [];
    this.pending = []; // changes that the server has not confirmed
    this.history = [];
    this.trouble = ""; // why they are waiting
    this.revision = 0;
  }

  get segments() {
    const apply = (segments, { remove, add }) => [
      ...segments.filter((segment) => !remove.some((other) => sameSegment(segment, other))),
      ...add,
    ];
    return this.pending.reduce(apply, this.saved);
  }

  /** Takes the file's labels, unless something has changed here since they were asked for. */
  adopt(segments, revision) {
    if (revision === this.revision && !this.pending.length) this.saved = segments;
  }

  change(remove, add) {
    const change = { remove: remove.map(plainSegment), add: add.map(plainSegment) };
    this.history.push(change);
    this.enqueue(change);
  }

  undo() {
    const change = this.history.pop();
    if (change) this.enqueue({ remove: change.add, add: change.remove });
    return change;
  }

  enqueue(change) {
    this.revision++;
    this.pending.push(change);
    this.onChange();
    if (this.pending.length === 1) this.send();
  }

  async send() {
    while (this.pending.length) {
      const change = this.pending[0];
      const answer = await this.post(change);
      this.trouble = answer.retry ? answer.error : "";
      if (answer.retry) {
        this.onChange();
        await new Promise((resolve) => setTimeout(resolve, SAVE_RETRY_MS));
        continue;
      }
      this.revision++;
      this.pending.shift();
      if (answer.segments) this.saved = answer.segments;
      if (answer.error) {
        this.history = this.history.filter((other) => other !== change);
        this.onRefusal(answer.error);
      }
      this.onChange();
    }
  }

  post(change) {
    const request = {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(change),
    };
    return fetch(`${this.address}/labels`, request)
      .then((response) => response.json())
      .catch(() => ({ retry: true, error: "the server does not answer" }));
  }
}
