import subprocess
import sys

from support import ROOT, needs


def test_damaged_input_gives_a_clear_error_and_never_a_crash_or_a_hang(tmp_path):
    done = subprocess.run(
        [sys.executable, ROOT / "test/fuzzing.py", tmp_path, "100", "0"],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0 and int(done.stdout) > 2000, done.stderr[-3000:]


def test_a_short_soak_over_dds_ends_every_action_exactly_once():
    needs("rclpy")
    from benchmarks.soak import soak

    outcome = soak(12_000)
    assert outcome.started > 30 and outcome.unpaired == 0 and outcome.exit_status == 0
    assert outcome.frames > 10_000 and outcome.bad_messages > 0
