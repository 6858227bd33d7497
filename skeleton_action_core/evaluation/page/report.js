// The report's list of mistakes, each of which plays when it is clicked.
"use strict";

const LEAD_IN_S = 1;
const report = JSON.parse(document.getElementById("report").textContent);
const chooser = document.getElementById("recording");
const filter = document.getElementById("filter");
let recording = null;

const player = new Player(document.getElementById("player"), framesAt, (time) => {
  document.getElementById("clock").textContent = `${clockText(time)} of ${clockText(player.duration)}`;
  document.getElementById("play").textContent = player.playing ? "Pause" : "Play";
  timeline.follow(time);
});
const timeline = new Timeline(document.getElementById("timeline"), {
  onSeek: (time) => player.seek(time),
  onSelect: () => {},
});
player.absentText = "To keep this file small, it only holds the poses around each mistake.";

function framesAt(time) {
  return recording?.stretches.find((stretch) => stretch.start <= time && time <= stretch.end)?.frames;
}

function show(index) {
  recording = report.recordings[index];
  chooser.value = index;
  Object.assign(player, { bones: recording.bones, duration: recording.duration, view: null });
  Object.assign(timeline, { duration: recording.duration, lanes: recording.lanes, bars: recording.bars });
  player.seek(0);
}

function playMistake(mistake) {
  show(mistake.recording);
  player.highlighted = mistake.person;
  timeline.span = 20;
  timeline.scrollTo(mistake.start - 5);
  player.seek(mistake.start - LEAD_IN_S);
  player.play(mistake.end + LEAD_IN_S);
}

function listMistakes() {
  const shown = report.mistakes.filter((mistake) => !filter.value || mistake.labels.includes(filter.value));
  const items = shown.map((mistake) => {
    const button = element("button", mistake.text, { onclick: () => playMistake(mistake) });
    button.append(element("small", ` ${report.recordings[mistake.recording].name}`));
    const item = element("li", "");
    item.append(button);
    return item;
  });
  document.getElementById("mistakes").replaceChildren(...items);
}

report.recordings.forEach(({ name }, index) => chooser.append(element("option", name, { value: index })));
for (const label of [...new Set(report.mistakes.flatMap((mistake) => mistake.labels))].sort()) {
  const count = report.mistakes.filter((mistake) => mistake.labels.includes(label)).length;
  filter.append(element("option", `${label} (${count})`, { value: label }));
}
chooser.onchange = () => show(Number(chooser.value));
filter.onchange = listMistakes;
document.getElementById("play").onclick = () => player.toggle();
listMistakes();
if (report.recordings.length) show(0);
