# What the words in a recording's description say about its labels. Values are regular expressions.

# Falls that nobody has timed, and acrobatics that end on the floor.
left_out: 'fall(?!s)|flip|flp|cartwheel|handstand|handspring|somersault|breakdanc|break danc|roll(?!_head)|dive|swim|stroke|free style|salutation|yoga|stumble|^\s*$|unknown'

# Somebody who is low down in these is sitting.
seat: '(\b|_)sit|stool|chair|stand_up'

# The kind of movement, for drawing scenes. The first match counts. The set's name comes first.
kinds:
  seated: '^rocketbox sit_(chair|table)|^cmu (sit on|(high|medium|low) sit|typing)'
  calm: '^rocketbox (idle|gestic|hold|trolley|umbrella|listen|documents_(check|note))'
  exercise: '^ui-prmd'
  travel: '^\S+ \W*(\w+ )?(walk|run|jog)'
  chores: '^rocketbox|wash|clean|sweep|mop|wipe|cook|dough|batter|chop|slic|mix|eat|pour|sew|screw|hammer|saw|paint|wrench|bolt|fish|dig|rak|plant|vacuum|writ|typ|read|convers|explain|talk|story|quarrel|wait|put|open|clos|fold|shav|brush|comb|wear|buy|violin|piano|drum|smok'
  lively: '.'

# These labels are required wherever the geometry shows them.
expected:
  walk: 'walk(?!.*(crouch|sneak|duck|toes))'
  run: '(\b|_)run|jog'
  jump: 'jump(?!.*(jack|rope|kick))'
  kick: kick
  punch: 'punch|boxing'
  throw: '^(football - |catch and )?throw|^baseball pitch'
  bend: 'bend|pick|lift|scoop|bow(\b|ing)|lean over|touch.*toes|putdown'
  wave: '^wave_\d+$'
  clap: '^claphands'

# These labels are never counted as wrong in a recording that matches.
possible:
  wave: 'wav|signal|traffic|hello|cheer'
  beckon: 'signal|traffic|invite'
  clap: 'clap|cheer|applau'
  drink: 'drink|soda'
  phone_call: '(answering|dialing).*phone'
  punch: 'punch|boxing|strike|fight|martial|karate|attack|sword|fists'
  throw: 'throw|pitch|toss|shoot|shot|serve|bowl'
  kick: 'kick|danc|martial|karate|soccer|leg_raise'
  jump run: 'jump|hop|leap|skip|danc|jog|(\b|_)run|basketball'
  walk: 'walk|march|stair|step'

# KARD's and PRECOG's own labels. Those that are missing here are neither clearly ours nor clearly
# not, and are left out.
labels:
  high_arm_wave: wave
  two_hand_wave: wave
  hand_clap: clap
  high_throw: throw
  forward_kick: kick
  side_kick: kick
  bend: bend
  walk: walk
  phone_call: phone_call
  drink: drink
  sit_down: sit_down
  stand_up: stand_up
  catch_cap: idle
  draw_x: idle
  draw_tick: idle
  take_umbrella: idle
  right_punch: punch
  left_punch: punch
  back_fist: punch
  elbow_strike: punch
  left_front_kick: kick
  right_front_kick: kick
  left_side_kick: kick
  right_side_kick: kick

# KARD's actions of the arms: how long after the arm is up they can be told from others.
evident_after_s: {wave: 0.8, clap: 0.7, throw: 0.45, drink: 0.7, phone_call: 1.3}
