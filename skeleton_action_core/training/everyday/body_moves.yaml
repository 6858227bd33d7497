# Synthetic movements of the trunk and legs, under a real upper body. They add the ways of sitting
# and lying that motion capture lacks, and actions done on the spot.
#
# A pair of values is a range to draw from. Angles are degrees: the trunk's `lean` and the `thigh`
# go forwards, the `knee` bends, and `roll` tips the whole body on its side. `rise` is metres off
# the floor. `seconds` is the time taken to reach the pose, and `hold` the time spent in it.
poses:
  stand: {hold: [0.5, 1.5]}
  upright: {seconds: [0.4, 0.9]}
  stoop to a seat: {lean: [12, 50], thigh: [45, 70], knee: [55, 85], seconds: [0.4, 1.0]}
  sit: {lean: [-18, 25], thigh: [68, 98], knee: [60, 115], spread: [-5, 25], hold: [1, 4]}
  lounge: {lean: [-48, -10], thigh: [70, 110], knee: [10, 100], spread: [-10, 30], hold: [2, 5], seconds: [0.7, 1.8]}
  hunch: {lean: [15, 55], thigh: [75, 100], knee: [70, 125], spread: [0, 25], hold: [0.3, 4], seconds: [0.6, 1.5]}
  cross the legs: {lean: [-25, 20], thigh: [100, 120], knee: [70, 110], spread: [-18, 0], other_thigh: [80, 92], other_knee: [70, 100], hold: [2, 5]}
  sit on the floor: {lean: [-25, 25], thigh: [90, 135], knee: [0, 100], spread: [0, 40], hold: [0.1, 2.5], seconds: [0.9, 1.7]}
  squat: {lean: [10, 45], thigh: [85, 115], knee: [125, 155], spread: [5, 30], hold: [0.1, 4], seconds: [0.6, 1.4]}
  kneel: {lean: [-5, 35], thigh: [0, 60], knee: [95, 150], other_thigh: [20, 95], other_knee: [110, 140], hold: [0.2, 3], seconds: [0.9, 1.6]}
  recline: {lean: [-60, -40], thigh: [90, 120], knee: [20, 70], seconds: [0.8, 1.7]}
  lie on the back: {lean: [-92, -70], thigh: [88, 125], knee: [0, 65], roll: [0, 60], hold: [2, 5], seconds: [0.7, 1.6]}
  lie with the legs up: {lean: [-95, -72], thigh: [115, 175], knee: [5, 110], spread: [0, 30], roll: [0, 30], hold: [0, 1], seconds: [0.8, 1.6]}
  prop on an elbow: {lean: [-20, 20], thigh: [60, 90], knee: [50, 100], roll: [35, 55], seconds: [0.8, 1.6]}
  lie on the side: {lean: [-10, 25], thigh: [15, 80], knee: [10, 100], roll: [78, 92], hold: [2, 5], seconds: [0.7, 1.6]}
  on all fours: {lean: [75, 95], thigh: [-10, 20], knee: [80, 110], hold: [0.1, 1], seconds: [0.7, 1.4]}
  lie on the front: {lean: [82, 92], thigh: [-90, -80], knee: [0, 25], hold: [2, 5], seconds: [0.9, 1.8]}
  bow: {lean: [40, 120], thigh: [0, 25], knee: [0, 30], hold: [0, 1.0], seconds: [0.35, 1.2]}
  pick up: {lean: [55, 95], thigh: [40, 85], knee: [45, 110], spread: [3, 20], hold: [0, 0.9], seconds: [0.45, 1.3]}
  lean aside: {roll: [5, 16], lean: [-10, 22], spread: [5, 16], hold: [0.2, 2]}
  draw a leg back: {thigh: [-30, 45], knee: [35, 95], other_thigh: [0, 10], other_knee: [5, 20], seconds: [0.2, 0.5]}
  kick out: {lean: [-20, 8], thigh: [38, 90], knee: [0, 18], other_thigh: [-5, 8], other_knee: [0, 18], seconds: [0.14, 0.33]}
  land: {lean: [0, 15], thigh: [5, 20], knee: [8, 30], seconds: [0.22, 0.5]}
  lift a knee: {thigh: [50, 100], knee: [70, 115], other_thigh: [0, 5], other_knee: [0, 8], hold: [0.1, 1.5]}
  lunge: {thigh: [35, 80], knee: [35, 85], other_thigh: [-35, -15], other_knee: [5, 60], hold: [0.2, 1.5]}
  dip: {lean: [8, 40], thigh: [22, 65], knee: [40, 100], seconds: [0.18, 0.5]}
  in the air: {thigh: [0, 25], knee: [0, 45], rise: [0.08, 0.4], seconds: [0.25, 0.4]}
  absorb: {lean: [5, 30], thigh: [18, 55], knee: [30, 85], seconds: [0.25, 0.36]}
  march step: {thigh: [20, 75], knee: [35, 100], other_thigh: [0, 6], other_knee: [0, 12], seconds: [0.26, 0.42]}
  both feet down: {seconds: [0.26, 0.42]}
  jog step: {lean: [0, 14], thigh: [8, 65], knee: [22, 110], other_thigh: [3, 18], other_knee: [10, 35], seconds: [0.1, 0.2]}
  jog flight: {lean: [0, 14], thigh: [8, 22], knee: [20, 40], rise: [0.0, 0.07], seconds: [0.1, 0.2]}

# A move goes through its keys. With `passes`, all but the first and last are repeated, and with
# `alternates` the legs change places each time. `label` is required between the two places `shown`
# among the repeated keys, where 1.5 is half way from the second key to the third, and for `after_s`
# more. Sitting down, lying down and standing up are found by geometry, as in real movement.
moves:
  sit down: {odds: 1.5, seat: true, keys: [stand, stoop to a seat, sit]}
  stand up: {odds: 1.5, seat: true, keys: [sit, stoop to a seat, stand]}
  sit about: {odds: 2.0, seat: true, on_bed: true, keys: [sit, hunch, sit, lounge]}
  lounge about: {odds: 2.0, seat: true, on_bed: true, keys: [lounge, cross the legs, hunch]}
  lie back on a bed: {odds: 0.8, seat: true, on_bed: true, keys: [sit, recline, lie on the back]}
  lie sideways on a bed: {odds: 0.8, seat: true, on_bed: true, keys: [sit, prop on an elbow, lie on the side]}
  lie back on the floor: {odds: 0.6, keys: [stand, squat, sit on the floor, recline, lie on the back]}
  lie back from a squat: {odds: 0.4, keys: [squat, sit on the floor, lie with the legs up, lie on the back]}
  lie forwards on the floor: {odds: 0.4, keys: [stand, kneel, on all fours, lie on the front]}
  turn over: {odds: 0.5, seat: true, on_bed: true, keys: [lie on the back, lie on the side]}
  sit up: {odds: 0.4, seat: true, on_bed: true, keys: [lie on the side, prop on an elbow, sit]}
  get off the floor: {odds: 0.4, keys: [lie on the back, sit on the floor, squat, stand]}
  squat: {odds: 1.0, keys: [stand, squat, stand]}
  kneel: {odds: 0.4, keys: [stand, kneel, stand]}
  lean aside: {odds: 0.4, keys: [stand, lean aside, stand]}
  lift a knee: {odds: 0.5, keys: [stand, lift a knee, stand]}
  lunge: {odds: 0.4, keys: [stand, lunge, stand]}
  march: {odds: 0.3, passes: [6, 12], alternates: true, keys: [stand, march step, both feet down, stand]}
  bow: {odds: 1.7, label: bend, shown: [0.97, 1.55], passes: [1, 3], keys: [stand, bow, upright, stand]}
  pick up: {odds: 0.8, label: bend, shown: [0.97, 1.55], passes: [1, 3], keys: [stand, pick up, upright, stand]}
  kick: {odds: 1.5, label: kick, shown: [2.0, 2.8], after_s: 0.1, passes: [1, 3], keys: [stand, draw a leg back, kick out, land, stand]}
  jump: {odds: 1.3, label: jump, shown: [2.3, 3.0], after_s: 0.35, passes: [1, 3], keys: [stand, dip, in the air, absorb, stand]}
  jog: {odds: 2.2, label: run, shown: [5.0, 8.0], passes: [8, 18], alternates: true, keys: [stand, jog step, jog flight, stand]}
