# Synthetic movements of the arms, which are put on real bodies. There is little or no real
# movement of these kinds that the shipped weights may use.
#
# A pair of values is a range to draw from. Places are metres from the shoulder: out, up, forwards.
#   keys      where the wrist goes, and in how many seconds. `reach` rescales the place to a length
#   passes    how often the keys are gone through. With `varies`, they are drawn anew each time
#   hold      seconds at the last key, during which the wrist may `swing` to and fro along `way`.
#             The elbow follows by the share `elbow`
#   both      the chance that both arms do it: together, or else `in_turn`
#   twist     degrees that the shoulders turn after a hand that goes forwards
#   label     is required from `evident_after_s` into the hold, and after one full swing
# The movements without a label are near misses.

wave with the forearm:
  {odds: 4.5, label: wave, both: 0.1, hold: [0.7, 3.5],
   keys: [{wrist: [[-0.04, -0.1, 0.1], [0.3, 0.36, 0.43]], seconds: [0.22, 0.8]}],
   swing: {way: [[0.9, -0.15, -0.35], [1, 0.15, 0.35]], size: [0.04, 0.25], hertz: [1.2, 3.8]}}
wave with the arm:
  {odds: 1.2, label: wave, both: 0.45, hold: [1.6, 4.0], elbow: [[0.6, -0.6, -0.2], [1, 0, 0.4]],
   keys: [{wrist: [[0.1, 0.25, 0.0], [0.4, 0.5, 0.25]], reach: [0.4, 0.54]}],
   swing: {way: [[0.9, -0.5, -0.2], [1, 0, 0.2]], size: [0.12, 0.5], hertz: [0.6, 1.8], elbow: [0.2, 0.5]}}
wave overhead:
  {odds: 1.2, label: wave, both: 0.8, passes: [3, 5], evident_after_s: 0.7, elbow: [[0.6, -0.6, -0.2], [1, 0, 0.4]],
   keys: [{wrist: [[0.4, -0.1, 0.0], [0.54, 0.25, 0.2]], seconds: [0.3, 0.7]},
          {wrist: [[-0.15, 0.35, 0.0], [0.1, 0.54, 0.2]], seconds: [0.3, 0.7]}]}
raise a hand:
  {odds: 1.8, label: raise_hand, both: 0.15, hold: [0.6, 3.5], evident_after_s: 0.45,
   elbow: [[0.5, -0.6, 0], [1, 0, 0.8]],
   keys: [{wrist: [[-0.05, 0.4, -0.03], [0.28, 0.55, 0.38]], reach: [0.4, 0.54]}]}
raise a straight arm:
  {odds: 1.3, label: raise_hand, both: 0.12, hold: [0.6, 3.5], evident_after_s: 0.4,
   keys: [{wrist: [[-0.08, 0.4, -0.05], [0.25, 0.55, 0.35]], seconds: [0.25, 0.9], reach: [0.52, 0.54]}]}
raise a hand beside the head:
  {odds: 1.0, label: raise_hand, both: 0.12, hold: [0.8, 3.5], evident_after_s: 0.6,
   keys: [{wrist: [[0.1, 0.16, 0.03], [0.32, 0.34, 0.26]]}]}
point ahead:
  {odds: 3.0, label: point, twist: [0, 25], hold: [0.5, 2.5], evident_after_s: 0.4,
   keys: [{wrist: [[-0.2, -0.22, 0.4], [0.25, 0.17, 0.5]], reach: [0.47, 0.56]}]}
point aside:
  {odds: 1.3, label: point, hold: [0.7, 3.0], evident_after_s: 0.5,
   keys: [{wrist: [[0.25, -0.33, -0.05], [0.5, 0.15, 0.45]], reach: [0.51, 0.54]}]}
point at the floor:
  {odds: 0.4, label: point, hold: [1.0, 3.0], evident_after_s: 0.7,
   keys: [{wrist: [[-0.05, -0.38, 0.36], [0.3, -0.25, 0.45]], reach: [0.53, 0.54]}]}
beckon:
  {odds: 2.4, label: beckon, both: 0.08, hold: [1.1, 3.5], elbow: [[0, -1, 0], [0.7, -0.6, 0.6]],
   keys: [{wrist: [[-0.1, -0.14, 0.2], [0.18, 0.12, 0.38]]}],
   swing: {way: [[-0.5, 0.2, -1], [0.1, 0.9, -0.8]], size: [0.06, 0.3], hertz: [0.8, 2.4], elbow: [0, 0.35]}}
clap:
  {odds: 1.8, label: clap, both: 1, hold: [0.7, 3.0],
   keys: [{wrist: [[-0.13, -0.28, 0.18], [-0.08, 0.12, 0.4]], seconds: [0.22, 0.7]}],
   swing: {way: [[0.9, -0.2, -0.3], [1, 0.2, 0.1]], size: [0.04, 0.33], hertz: [0.9, 3.2], elbow: [0, 0.45]}}
applaud:
  {odds: 1.6, label: clap, both: 1, hold: [1.5, 5.0], evident_after_s: 0.4,
   keys: [{wrist: [[-0.14, -0.24, 0.18], [-0.08, 0.04, 0.36]], seconds: [0.3, 0.7]}],
   swing: {way: [[0.7, -0.5, -0.3], [1, 0.5, 0.3]], size: [0.012, 0.05], hertz: [2.0, 4.2]}}
throw:
  {odds: 1.6, label: throw, twist: [0, 35], evident_after_s: -0.2, elbow: [[0.3, -1, 0], [1, -0.1, 0.8]],
   keys: [{wrist: [[0, 0.03, -0.25], [0.3, 0.35, 0.12]], seconds: [0.4, 1.1]},
          {wrist: [[-0.08, 0.0, 0.33], [0.2, 0.35, 0.52]], seconds: [0.15, 0.4]},
          {wrist: [[-0.25, -0.45, 0.15], [0.12, -0.03, 0.5]], seconds: [0.13, 0.4]}]}
throw hard:
  {odds: 1.4, label: throw, twist: [20, 60], evident_after_s: -0.2, elbow: [[0.3, -1, -0.5], [1, -0.1, 0.3]],
   keys: [{wrist: [[0.1, -0.15, -0.45], [0.45, 0.3, -0.05]], seconds: [0.4, 1.3]},
          {wrist: [[0.05, 0.12, -0.25], [0.35, 0.45, 0.05]], seconds: [0.12, 0.45]},
          {wrist: [[-0.08, 0.05, 0.25], [0.25, 0.45, 0.5]], seconds: [0.1, 0.25]},
          {wrist: [[-0.35, -0.5, 0.05], [0.1, -0.15, 0.45]], seconds: [0.13, 0.35]}]}
punch:
  {odds: 1.3, label: punch, twist: [0, 35], passes: [1, 4], evident_after_s: -0.18,
   keys: [{wrist: [[-0.1, -0.28, 0.0], [0.08, 0.03, 0.22]], seconds: [0.15, 0.6]},
          {wrist: [[-0.2, -0.12, 0.5], [0.04, 0.12, 0.6]], seconds: [0.11, 0.28]},
          {wrist: [[-0.1, -0.25, 0.08], [0.06, 0.03, 0.25]], seconds: [0.18, 0.45]}]}
box:
  {odds: 0.9, label: punch, twist: [0, 30], both: 1, in_turn: true, passes: [1, 4], evident_after_s: -0.18,
   keys: [{wrist: [[-0.1, -0.15, 0.12], [0.06, 0.1, 0.28]], seconds: [0.15, 0.4]},
          {wrist: [[-0.2, -0.08, 0.48], [0.04, 0.22, 0.6]], seconds: [0.12, 0.3]},
          {wrist: [[-0.1, -0.15, 0.12], [0.06, 0.1, 0.28]], seconds: [0.15, 0.35]}]}
drink:
  {odds: 0.4, label: drink, hold: [0.7, 2.5], evident_after_s: 0.3, elbow: [[0.3, -0.8, 0.3], [1, -0.3, 0.9]],
   keys: [{wrist: [[-0.12, 0.0, 0.17], [-0.05, 0.08, 0.25]], seconds: [0.6, 1.2]},
          {wrist: [[-0.13, 0.16, 0.16], [-0.05, 0.25, 0.24]], seconds: [0.4, 0.9]}]}
phone:
  {odds: 0.5, label: phone_call, hold: [2.0, 6.0], evident_after_s: 1.3, elbow: [[0, -1, 0.3], [0.8, -0.6, 1]],
   keys: [{wrist: [[-0.05, 0.06, 0.0], [0.03, 0.16, 0.1]], seconds: [0.5, 1.2]}]}

lift an arm and drop it:
  {odds: 1.2, both: 0.3, keys: [{wrist: [[-0.1, -0.1, 0], [0.5, 0.55, 0.5]], seconds: [0.4, 1.3]}]}
reach or press a button:
  {odds: 1.7, both: 0.15, twist: [0, 25], passes: [1, 2],
   keys: [{wrist: [[-0.1, -0.25, 0.15], [0.12, 0.08, 0.34]]},
          {wrist: [[-0.15, -0.25, 0.38], [0.15, 0.12, 0.54]], seconds: [0.35, 0.9]},
          {wrist: [[-0.1, -0.25, 0.15], [0.12, 0.08, 0.36]]}]}
draw in the air:
  {odds: 5.0, both: 0.1, twist: [0, 25], passes: [2, 7], varies: true,
   keys: [{wrist: [[-0.3, -0.28, 0.28], [0.35, 0.45, 0.52]], seconds: [0.28, 0.9]}]}
swipe:
  {odds: 1.0, twist: [0, 30], keys: [{wrist: [[0.15, -0.2, 0.2], [0.5, 0.2, 0.45]]}, {wrist: [[-0.42, -0.2, 0.2], [-0.15, 0.2, 0.45]]}]}
swipe back:
  {odds: 1.0, twist: [0, 30], keys: [{wrist: [[-0.42, -0.2, 0.2], [-0.15, 0.2, 0.45]]}, {wrist: [[0.15, -0.2, 0.2], [0.5, 0.2, 0.45]]}]}
any sign:
  {odds: 2.0, both: 0.55, passes: [1, 3], varies: true, hold: [0, 1.0],
   keys: [{wrist: [[-0.3, -0.45, -0.05], [0.55, 0.45, 0.5]], seconds: [0.4, 1.1]}]}
any sign, repeated:
  {odds: 2.0, both: 0.75, passes: [2, 4],
   keys: [{wrist: [[-0.2, -0.5, -0.1], [0.55, 0.0, 0.5]], seconds: [0.35, 1.0]},
          {wrist: [[-0.2, -0.3, 0.1], [0.55, 0.45, 0.55]], seconds: [0.35, 1.0]}]}
strokes:
  {odds: 1.3, both: 0.7, twist: [0, 30], passes: [2, 4],
   keys: [{wrist: [[-0.1, -0.35, -0.1], [0.15, 0.0, 0.2]], seconds: [0.3, 0.7]},
          {wrist: [[-0.15, -0.05, 0.35], [0.1, 0.45, 0.55]], seconds: [0.35, 0.7]},
          {wrist: [[0.05, -0.35, 0.1], [0.5, 0.05, 0.45]], seconds: [0.3, 0.7]}]}
spread both arms:
  {odds: 0.8, both: 1, hold: [0.5, 4.0], keys: [{wrist: [[0.4, -0.25, -0.1], [0.55, 0.08, 0.15]], reach: [0.5, 0.54]}],
   swing: {way: [[0, 1, -0.2], [0, 1, 0.2]], size: [0.005, 0.35], hertz: [0.3, 1.5], elbow: [0.4, 0.5]}}
hold both arms out:
  {odds: 0.3, both: 1, hold: [0.5, 3.0], keys: [{wrist: [[-0.1, -0.3, 0.4], [0.1, 0.05, 0.54]]}]}
hands on the hips:
  {odds: 0.6, both: 0.85, hold: [1.5, 5.0], elbow: [[1, 0, -0.6], [1, 0.2, 0]],
   keys: [{wrist: [[-0.02, -0.44, -0.03], [0.08, -0.33, 0.1]]}]}
fold the arms:
  {odds: 0.6, both: 1, hold: [0.5, 5.0], keys: [{wrist: [[-0.32, -0.28, 0.1], [-0.2, 0.0, 0.22]]}]}
hands together:
  {odds: 1.2, both: 1, hold: [1.0, 5.0], keys: [{wrist: [[-0.15, -0.42, 0.14], [-0.06, 0.0, 0.4]]}]}
work with the hands:
  {odds: 2.0, both: 0.3, hold: [2.0, 6.0], keys: [{wrist: [[-0.15, -0.42, 0.2], [0.1, -0.22, 0.42]]}],
   swing: {way: [[-1, -1, -1], [1, 1, 1]], size: [0.008, 0.08], hertz: [0.6, 3.0], elbow: [0, 0.8]}}
talk with the hands:
  {odds: 1.0, both: 0.5, passes: [3, 8], varies: true,
   keys: [{wrist: [[-0.12, -0.38, 0.15], [0.2, -0.08, 0.38]], seconds: [0.3, 0.8]}]}
write on a board:
  {odds: 0.7, hold: [2.0, 6.0], keys: [{wrist: [[-0.15, -0.12, 0.26], [0.12, 0.16, 0.4]]}],
   swing: {way: [[-1, -1, 0], [1, 1, 0.1]], size: [0.004, 0.022], hertz: [0.3, 2.5], elbow: [0.3, 0.8]}}
brush the teeth or rub the face:
  {odds: 1.5, both: 0.25, hold: [1.0, 6.0], elbow: [[0, -1, 0], [1, -0.2, 0.7]],
   keys: [{wrist: [[-0.18, -0.06, 0.1], [0.0, 0.14, 0.22]]}],
   swing: {way: [[-1, -0.6, -0.5], [1, 0.6, 0.5]], size: [0.002, 0.028], hertz: [1.0, 4.0], elbow: [0.2, 0.8]}}
touch the head:
  {odds: 0.8, both: 0.25, hold: [0.1, 2.0], elbow: [[0.5, -0.5, 0], [1, 0, 0.8]],
   keys: [{wrist: [[-0.16, 0.2, -0.08], [-0.03, 0.33, 0.12]]}]}
