"""Short runs on small synthetic sets.

How well the recipe does on real ones is for the benchmarks.
"""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from support import (
    actions,
    at,
    evaluated,
    held,
    joints,
    labels,
    moved,
    needs,
    real,
    refused,
    run,
    scene,
)

from skeleton_action_core import Recognizer
from skeleton_action_core.datasets.dataset import Example
from skeleton_action_core.datasets.folder import own_dataset
from skeleton_action_core.errors import InputError
from skeleton_action_core.labels import Segment
from skeleton_action_core.model.folder import load_model
from skeleton_action_core.model.spec import ModelSpec
from skeleton_action_core.outputs.csv_writer import write_csv
from skeleton_action_core.skeleton.anatomy import opposite
from skeleton_action_core.sources.options import InputOptions
from skeleton_action_core.streaming.observations import Observation, Scored, TrackedPerson
from skeleton_action_core.streaming.observer import Observer
from skeleton_action_core.tracking.clock import Moment

torch = needs("torch")

from skeleton_action_core.training import loop
from skeleton_action_core.training.config import make_config
from skeleton_action_core.training.folds import folds
from skeleton_action_core.training.preparation import prepare
from skeleton_action_core.training.sampling import Sampler
from skeleton_action_core.training.tuning import HeldOut, _Stream
from skeleton_action_core.training.workflow import Trainer

NAMES = scene()[0].layout.joints


def noisy(frames, seed):
    rng = np.random.default_rng(seed)
    return moved(
        frames,
        lambda points, _: points * rng.normal(1, 0.0005) + rng.normal(0, 0.004, points.shape),
    )


def write_clips(folder, takes=3):
    """Two of the labels are each other's mirror image, and their names do not say so."""
    wave = scene(0)[40:160]
    other_hand = moved(
        wave,
        lambda points, _: points[:, [NAMES.index(opposite(name)) for name in NAMES]] * [-1, 1, 1],
    )
    for label, frames in {"one": wave, "two": other_hand, "<b>hi": scene(0)[195:310]}.items():
        for take in range(takes):
            write_csv(folder / label / f"{take}.csv", noisy(frames, take))
    return folder


@pytest.fixture
def clips(tmp_path):
    return write_clips(tmp_path / "clips")


def trainer(folder, out=None, **changes):
    config = make_config(**{"epochs": 10, "batch_size": 8} | changes)
    return Trainer(prepare(own_dataset([folder], InputOptions()), config), config, out=out)


def weights(network):
    return torch.cat([value.flatten() for value in network.state_dict().values()])


def test_a_model_of_clips_tells_left_from_right_streams_and_is_quiet_when_still(clips, tmp_path):
    (tmp_path / "recipe.yaml").write_text("batch_size: 32\n")
    said = run(
        "train",
        clips,
        "--out",
        tmp_path / "model",
        "--epochs",
        800,
        "--config",
        tmp_path / "recipe.yaml",
    ).stdout
    assert "held-out recordings, 100.0% of the clips" in said and "learnt from all 9" in said
    left = {path.name for path in tmp_path.iterdir()} - {"cache"}  # torch's own, on a GPU
    assert left == {"clips", "model", "recipe.yaml"}
    model = str(tmp_path / "model")
    figures = evaluated(clips, "--model", model, "--report", tmp_path / "report.html")
    assert figures["accuracy"] == 1 and len(figures["seen_in_training"]) == 9
    assert "<b>hi" not in (page := (tmp_path / "report.html").read_text()) and "&lt;b&gt;hi" in page
    assert (
        labels(actions(scene(0)[:330], model)) == ["one", "<b>hi"]
        and actions(held(scene(0)[0], 10), model) == []
    )
    assert "already exists" in refused("train", clips, "--out", model)


def falling(seed, lie_s=4.0):
    def topple(points, seconds):
        angle = np.pi / 2 * np.clip((seconds - 3) / 0.7, 0, 1) ** 2
        feet = points[:, joints("ankle")].mean(1)
        return (points - feet) @ [
            [np.cos(angle), -np.sin(angle), 0],
            [np.sin(angle), np.cos(angle), 0],
            [0, 0, 1],
        ] + feet

    return moved(held(scene(0)[0], 3.7 + lie_s, seed=seed), topple)


def test_a_taught_fall_is_exactly_one_event_whether_the_person_stays_or_is_lost(tmp_path):
    for take in range(2):
        write_csv(tmp_path / f"falls/{take}.csv", falling(take))
        (tmp_path / f"falls/{take}.labels.csv").write_text("start,end,label\n3.1,3.9,fall\n")
    said = run(
        "train",
        tmp_path / "falls",
        "--out",
        tmp_path / "model",
        "--from",
        "everyday-3d",
        "--epochs",
        300,
        "--cross-validate",
    )
    assert "On 2 held-out recordings, event F1 was 1.00" in said.stdout
    assert load_model(tmp_path / "model").spec.labels == ("idle", "fall")
    for frames in (falling(7, 30), falling(8, 0.1), falling(9)[::6]):
        assert labels(actions(frames, str(tmp_path / "model"))) == ["fall"]


def test_a_streams_action_is_learnt_from_after_its_onset_until_after_its_end_in_two_views(tmp_path):
    write_csv(tmp_path / "0.csv", scene(0)[:240])
    (tmp_path / "0.labels.csv").write_text("start,end,label\n5,6,ignore\n1,3,wave\n4,5,clap\n")
    run_ = trainer(tmp_path, onset=0.25, overrun_s=0.5)
    corpus, spec = run_.data.corpus, run_.data.spec
    names = [
        (*spec.labels, "ignore")[corpus.targets[round(30 * time)]]
        for time in (1.4, 1.6, 3.4, 3.6, 4.9, 5.1, 6.1)
    ]
    assert names == ["idle", "wave", "wave", "idle", "clap", "ignore", "idle"]
    drawn = Sampler(corpus, np.ones(1, bool), spec, run_.config.augmentation).draw(
        64, np.random.default_rng(0), views=2
    )
    first, second = np.split(drawn.rows, 2)
    assert np.allclose(first[:, :, -1], second[:, :, -1], atol=1e-4) and not np.allclose(
        first, second, atol=1e-2
    )


@pytest.mark.parametrize(("faint", "lowered"), [(2, False), (12, True)])
def test_the_threshold_only_moves_for_more_than_chance(faint, lowered):
    """Of 20 actions in made-up scores, some never reach the usual threshold."""
    spec = ModelSpec(
        labels=("idle", "wave"), joints={"a": None, "b": "a"}, dimensions=3, window_s=2
    )
    scored, segments = [], [Segment(3 * number + 1, 3 * number + 2, "wave") for number in range(20)]
    body = Recognizer().update(scene(0)[0]).people[0].body
    for step in range(600):
        chance = 0.01 if step // 10 % 3 != 1 else 0.58 if step // 30 < faint else 0.99
        moment = Moment(step / 10, step * 10**8, step * 10**8)
        person = TrackedPerson(1, "1", moment.time, body, "", True, True)
        logits = np.log([1 - chance, chance]).tolist()
        scored.append(Scored(Observation(moment, None, [person]), [logits]))
    held_out = HeldOut(spec)
    held_out._streams = [_Stream(Example(None, segments=tuple(segments)), scored)]
    assert (held_out.tune().threshold < 0.7) == lowered


def test_a_seed_repeats_and_an_interrupted_run_resumes_exactly(clips, tmp_path, monkeypatch):
    everything = np.ones(9, bool)
    expected = weights(trainer(clips).learn(everything))
    assert not torch.equal(weights(trainer(clips, seed=1).learn(everything)), expected)
    steps, rate_factor = [], loop.rate_factor

    def interrupting(progress):
        steps.append(progress)
        if progress == 0.5 and steps.count(0.5) == 1:
            raise KeyboardInterrupt
        return rate_factor(progress)

    monkeypatch.setattr(loop, "rate_factor", interrupting)
    monkeypatch.setattr(loop, "CHECKPOINT_S", 0)
    with pytest.raises(KeyboardInterrupt):
        trainer(clips, tmp_path / "model").learn(everything)
    assert not (tmp_path / "model").exists()
    done = len(steps)
    assert torch.equal(weights(trainer(clips, tmp_path / "model").learn(everything)), expected)
    assert min(steps[done:]) == 0.5


def test_two_processes_under_torchrun_make_one_model(clips, tmp_path, monkeypatch):
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    torchrun = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--standalone",
        "--local-addr=127.0.0.1",
    ]
    arguments = [
        "-m",
        "skeleton_action_core.cli.main",
        "train",
        clips,
        "--out",
        tmp_path / "model",
        "--epochs",
        "40",
    ]
    done = subprocess.run([*torchrun, *arguments], capture_output=True, text=True)
    assert done.returncode == 0 and done.stdout.count("Saved") == 1, done.stderr[-2000:]
    assert len(load_model(tmp_path / "model").spec.labels) == 4


def test_more_processes_than_gpus_are_refused(clips, tmp_path, monkeypatch):
    monkeypatch.setenv("WORLD_SIZE", "2")
    monkeypatch.setenv("LOCAL_WORLD_SIZE", "2")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    assert "--nproc-per-node 1" in refused("train", clips, "--out", tmp_path / "model")


def test_self_paced_training_starts_on_confident_poses(tmp_path):
    for label, score in (("sure", 0.9), ("doubtful", 0.3)):
        write_csv(
            tmp_path / label / "0.csv",
            [replace(frame, scores=np.full((1, 13), score)) for frame in scene(0)[:60]],
        )
    run_ = trainer(tmp_path, self_paced=True)
    spec = run_.data.spec
    sampler = Sampler(run_.data.corpus, np.ones(2, bool), spec, run_.config.augmentation)
    early, late = (
        sampler.draw(200, np.random.default_rng(0), loop.pace_threshold(0.5, progress)).targets
        for progress in (0, 0.5)
    )
    doubtful = spec.labels.index("doubtful")
    assert np.mean(early == doubtful) < 0.02 and np.mean(late == doubtful) > 0.3
    assert weights(run_.learn(np.ones(2, bool))).isfinite().all()


def test_pairs_are_two_samples_and_the_partner_is_the_nearest_person_live_too(tmp_path):
    write_csv(tmp_path / "pairs/meet/0.csv", scene()[150:200])
    assert trainer(tmp_path / "pairs", partner=False).data.corpus.rows.shape[:2] == (100, 1)
    data = trainer(tmp_path / "pairs").data
    assert data.corpus.rows.shape[:2] == (100, 2) and np.array_equal(
        data.corpus.rows[:50, 1], data.corpus.rows[50:, 0]
    )
    observer, frame = Observer(data.spec, mirrored=False), scene()[150]
    points = frame.points[[0, 0, 1]] + [[[0]], [[9]], [[0]]]
    first, _, second = observer.observe(
        replace(frame, ids=("1", "far", "2"), points=points)
    ).windows
    assert np.array_equal(first[1], second[0])
    assert not observer.observe(at(scene(0)[0], 6)).windows[0][1].any()


def test_folds_keep_subjects_apart_and_every_label_in_training(clips):
    (clips / "subjects.csv").write_text("recording,subject\n0,a\n1,a\n2,b\n")
    data = own_dataset([clips], InputOptions())
    held_out = [
        {example.subject for example, chosen in zip(data.examples, mask) if chosen}
        for mask in folds(data, 0)
    ]
    assert sorted(map(sorted, held_out)) == [["a"], ["b"]]
    assert folds(replace(data, examples=data.examples[::3]), 0) == []


def test_bad_data_and_bad_recipes_are_refused_before_training(clips, tmp_path):
    (tmp_path / "recipe.yaml").write_text("epoch: 3\n")
    assert "unknown field `epoch`" in refused(
        "train", clips, "--out", tmp_path / "m", "--config", tmp_path / "recipe.yaml"
    )
    write_csv(
        tmp_path / "z-up/wave/0.csv", moved(scene(0)[:60], lambda points, _: points[..., [2, 0, 1]])
    )
    assert "--up" in refused("train", tmp_path / "z-up", "--out", tmp_path / "m")
    write_csv(clips / "ghost/0.csv", moved(scene(0)[:9], lambda points, _: 0 * points))
    with pytest.raises(InputError, match="nobody is seen in any example of ghost"):
        trainer(clips)


def test_an_attention_network_trains_and_its_masks_are_drawn(clips, tmp_path):
    needs("matplotlib")
    run("train", clips, "--out", tmp_path / "model", "--network", "glan_ssan", "--epochs", 8)
    run("picture", clips / "one/0.csv", tmp_path / "masks.png", "--model", tmp_path / "model")
    run("picture", clips / "one/0.csv", tmp_path / "image.png")
    from matplotlib.image import imread

    assert len(imread(tmp_path / "masks.png")) == len(imread(tmp_path / "image.png")) + 4 * 112


def test_tuning_a_base_keeps_its_way_of_waving_and_claims_nothing_of_one_class(tmp_path):
    def both_hands(points, _):
        for name in ("elbow", "wrist"):
            right = points[:, joints(f"right_{name}")]
            points[:, joints(f"left_{name}")] = right * [-1, 1, 1] + [-1.6, 0, 0]

    for take in range(2):
        write_csv(
            tmp_path / f"clips/wave/{take}.csv", noisy(moved(scene(0)[40:160], both_hands), take)
        )
    model = tmp_path / "model"
    said = run(
        "train", tmp_path / "clips", "--out", model, "--from", "auto", "--epochs", 300
    ).stdout
    assert "100" not in said and labels(actions(scene(0)[:180], model)) == ["wave"]
    assert load_model(model).spec.decision.pause_s["wave"] == 1


def test_the_shipped_recipe_makes_a_model_that_opens(tmp_path):
    data = real("kard").parent
    real("cmu")
    recipe = [sys.executable, "-m", "skeleton_action_core.training.everyday"]
    subprocess.run(
        [*recipe, data, tmp_path / "model", "--streams", "60", "--steps", "3"], check=True
    )
    made = load_model(tmp_path / "model").spec
    shipped = load_model("everyday-3d").spec
    assert (made.labels, made.decision, made.network) == (
        shipped.labels,
        shipped.decision,
        shipped.network,
    )


def test_a_long_clip_is_mostly_learnt_in_pieces_and_a_usual_one_whole(tmp_path):
    write_csv(tmp_path / "short/0.csv", scene(0)[:45])
    write_csv(tmp_path / "long/0.csv", scene(0)[:300])
    run_ = trainer(tmp_path, window_s=1.5)
    spec = run_.data.spec
    corpus = run_.data.corpus
    spans = {}

    def cut(takes, wanted):
        for take in (0, 1):
            length = corpus.last[take] - corpus.first[take]
            spans[round(length)] = np.median(np.ptp(wanted[takes == take], axis=1))
        return wanted

    corpus.cut = cut
    sampler = Sampler(corpus, np.ones(2, bool), spec, run_.config.augmentation)
    sampler.draw(400, np.random.default_rng(0))
    assert list(spans.values()) == pytest.approx([1.5, 1.5], abs=0.3) and max(spans) == 10


def test_clip_scaling_is_trained_from_the_cameras_own_side(tmp_path):
    write_csv(tmp_path / "wave/0.csv", scene(2)[:60])
    facing_one_way = {}
    for scaling in ("body", "clip"):
        (tmp_path / "c.yaml").write_text(f"network: {{name: resnet, scaling: {scaling}}}")
        run_ = trainer(tmp_path, path=tmp_path / "c.yaml")
        spec = run_.data.spec
        sampler = Sampler(run_.data.corpus, np.ones(1, bool), spec, run_.config.augmentation)
        poses = run_._sample(sampler, 200).joints[:, 0, 0]
        left, right = map(spec.layout.joints.index, ("left_shoulder", "right_shoulder"))
        facing_one_way[scaling] = abs(np.sign(poses[:, left, 0] - poses[:, right, 0]).mean())
    assert facing_one_way["clip"] > 0.9 and facing_one_way["body"] < 0.3
