// Fetches a recording's poses and pictures a few seconds at a time, as they are needed.
"use strict";

const CHUNK_S = 10;
const CHUNKS_KEPT = 40;
const RETRY_MS = 500;

class FrameCache {
  constructor(address, onArrival) {
    this.address = address;
    this.onArrival = onArrival;
    this.chunks = new Map(); // by number: {frames, final, fetched}
    this.loading = false;
  }

  /** Null until they have come. The next chunk is fetched ahead. */
  framesAt(time) {
    const number = Math.floor(time / CHUNK_S);
    const wanted = [number, number + 1].find((n) => this.isWanted(n));
    if (wanted !== undefined) this.load(wanted);
    return this.chunks.get(number)?.frames || null;
  }

  /** Until the model has passed a chunk, its people may still get other names. */
  isWanted(number) {
    const chunk = this.chunks.get(number);
    const wait = chunk?.frames ? 6 * RETRY_MS : RETRY_MS;
    return !chunk || (!chunk.final && performance.now() - chunk.fetched > wait);
  }

  /** One at a time, so that scrubbing only ever waits for the newest place. */
  async load(number) {
    if (this.loading) return;
    this.loading = true;
    const range = `start=${number * CHUNK_S - 1}&end=${(number + 1) * CHUNK_S}`;
    const chunk = await fetch(`${this.address}/frames?${range}`)
      .then((response) => response.json())
      .catch(() => ({ frames: null, final: false }));
    this.chunks.delete(number);
    this.chunks.set(number, { ...chunk, fetched: performance.now() });
    if (this.chunks.size > CHUNKS_KEPT) this.chunks.delete(this.chunks.keys().next().value);
    this.loading = false;
    this.onArrival();
  }
}

class PictureFollower {
  constructor(image, address) {
    this.image = image;
    this.address = address;
    this.wanted = this.requested = null;
    this.loading = false;
    image.onload = image.onerror = (event) => {
      this.loading = false;
      image.style.visibility = event.type === "load" ? "" : "hidden";
      if (event.type === "error") setTimeout(() => (this.requested = null), RETRY_MS);
      this.request();
    };
  }

  show(time) {
    this.wanted = time.toFixed(1);
    this.image.hidden = false;
    this.request();
  }

  request() {
    if (this.loading || this.wanted === this.requested) return;
    this.loading = true;
    this.requested = this.wanted;
    this.image.src = `${this.address}/picture?time=${this.wanted}`;
  }
}
