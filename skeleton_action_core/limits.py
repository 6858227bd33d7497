"""Bounds on input, set above real use. Anything beyond them is refused."""

PEOPLE = 100
JOINTS = 256
LABELS = 1000
MESSAGE_BYTES = 8 << 20
RATE_HZ = 500
TIME_S = 9e9  # a time beyond this is not in seconds
WINDOW_S = 60.0
STEPS = 512
YAML_BYTES = 1 << 20
YAML_ALIASES = 16
NESTING = 16
LINE_CHARACTERS = 100_000
JSON_BYTES = 256 << 20
ARRAY_BYTES = 1 << 30
BAG_RECORD_BYTES = 512 << 20
