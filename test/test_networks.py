import math

import numpy as np
import pytest
from support import needs, yaw

from skeleton_action_core.backends.probes import probe_windows
from skeleton_action_core.model.spec import ModelSpec, NetworkSettings
from skeleton_action_core.skeleton.layout import load_layout

torch = needs("torch")

from skeleton_action_core.networks.attention import BaseAttention, GlanBlock, Hourglass, Mask
from skeleton_action_core.networks.features import EdgeMotion
from skeleton_action_core.networks.network import ActionNetwork
from skeleton_action_core.networks.ssan import StateAttention, subsequences
from skeleton_action_core.training.config import make_config, with_defaults
from skeleton_action_core.training.losses import consistency_loss, ranking_loss

FIVE = ["resnet", "attention", "glan", "ssan", "glan_ssan"]
PAPER = {"preset": "paper", "steps": 224, "edge_motion": False, "scaling": "clip"}


def build(layout="body", dimensions=3, **settings):
    joints = load_layout(layout).tree
    spec = ModelSpec(
        labels=("idle", "a", "b"),
        joints=joints,
        dimensions=dimensions,
        window_s=2,
        network=NetworkSettings(**settings),
    )
    torch.manual_seed(0)
    return ActionNetwork(spec).eval(), spec


def windows(spec, batch=2):
    return tuple(map(torch.from_numpy, probe_windows(spec, batch)))


def mask_shapes(network, spec, kind):
    shapes = []
    for module in network.modules():
        if isinstance(module, kind):
            module.register_forward_hook(lambda _, __, mask: shapes.append(tuple(mask.shape[1:])))
    with torch.no_grad():
        network(*windows(spec, 1))
    return shapes


@pytest.mark.parametrize(("image", "columns"), [("tssi", 49), ("chain", 25)])
def test_the_papers_image_runs_from_0_to_255(image, columns):
    network, spec = build("kinect_v2", name="resnet", image=image, **PAPER)
    picture = network.features(*windows(spec))
    assert picture.shape == (2, 4, 224, columns) and (picture.min(), picture.max()) == (
        0,
        pytest.approx(255, abs=0.5),
    )


def test_the_image_ignores_unit_place_heading_and_whatever_a_missing_joint_holds():
    network, spec = build(bodies=2)
    joints, weights = windows(spec)
    other = (joints @ torch.tensor(yaw(2.0), dtype=torch.float32) + 3) * 1000
    other[weights == 0] = 777
    assert torch.allclose(
        network.features(other, weights), network.features(joints, weights), atol=2e-3
    )
    assert network(0 * joints, 0 * weights).isfinite().all()


def test_scores_reach_the_network_only_when_asked_for():
    for scores in (False, True):
        network, spec = build(dimensions=2, scores=scores)
        joints, weights = windows(spec)
        assert torch.equal(network(joints, weights), network(joints, weights / 2)) != scores


def test_edge_motion_matches_hand_computed_angles_and_distances():
    edges = torch.tensor([[1.0, 0], [0, 2], [1, 1], [0, 0], [-1, 0]]).T.reshape(1, 1, 2, 5, 1)
    angle, distance, moved = EdgeMotion(5)(
        edges, torch.ones(1, 1, 1, 5, 1), edges, edges.norm(dim=2, keepdim=True)
    )
    assert angle.flatten().tolist() == pytest.approx([0, math.pi / 2, math.pi / 4, 0, 0], abs=1e-4)
    assert distance.flatten().tolist() == pytest.approx([0, 5**0.5, 2**0.5, 2**0.5, 1])
    assert moved[0, 0, :, 1, 0].tolist() == [-1, 2]


def test_a_prefixs_score_does_not_see_later_rows():
    network, spec = build()
    image = network.features(*windows(spec))
    changed = torch.cat([image[:, :, :16], image[:, :, 16:] + 1], 2)
    before, after = network.classifier.prefixes(image), network.classifier.prefixes(changed)
    assert torch.equal(before[:, :4], after[:, :4]) and not torch.allclose(
        before[:, 4], after[:, 4]
    )
    assert torch.allclose(before[:, -1], network.classifier(image), atol=1e-5)


def test_the_ranking_loss_punishes_only_a_falling_confidence():
    def loss(*true):
        logits = torch.tensor([[[p, 1 - p] for p in true]]).log()
        return ranking_loss(logits, torch.tensor([0]), torch.ones(1, len(true) - 1)).item()

    assert loss(0.2, 0.5, 0.9) == 0 and loss(0.2, 0.9, 0.6) == pytest.approx(0.3)


def test_the_consistency_loss_compares_the_two_halves_of_a_batch():
    views = torch.tensor([[0.9, 0.1], [0.2, 0.8]]).log()
    assert consistency_loss(views.repeat(2, 1)) == 0
    assert consistency_loss(views) == pytest.approx(0.7 * math.log(36) / 2)


def test_base_attention_sits_where_the_paper_puts_it():
    network, spec = build(name="attention", **PAPER)
    assert mask_shapes(network, spec, BaseAttention) == [
        (64, 112, 112),
        (512, 28, 28),
        (2048, 7, 7),
    ]
    assert mask_shapes(network, spec, Mask) == [(1, 112, 112), (1, 28, 28), (1, 7, 7)]
    assert torch.allclose(Mask("softmax")(torch.randn(2, 3, 4, 5)).sum((2, 3)), torch.ones(2, 3))


def test_glans_hourglasses_go_down_to_7_by_7_with_2_1_and_0_links():
    network, spec = build(name="glan", **PAPER)
    blocks = [module for module in network.modules() if isinstance(module, GlanBlock)]
    assert mask_shapes(network, spec, Mask) == [(256, 56, 56), (512, 28, 28), (1024, 14, 14)]
    assert [block.hourglass.depth for block in blocks] == [3, 2, 1]
    assert [
        sum(hasattr(part, "link") for part in block.modules() if isinstance(part, Hourglass))
        for block in blocks
    ] == [2, 1, 0]
    assert sum(weight.numel() for weight in network.parameters()) == pytest.approx(27e6, rel=0.05)


@pytest.mark.parametrize(
    ("count", "overlap", "length"),
    [(3, 0, 3), (5, 0.5, 3), (9, 0.75, 3), (5, 0, 5), (5, 0.25, 4), (5, 0.75, 2)],
)
def test_equation_7_gives_the_papers_table(count, overlap, length):
    spans = subsequences(count, overlap)
    assert (
        spans[0] == pytest.approx((0, 1 / length))
        and spans[-1][1] == pytest.approx(1)
        and len(spans) == count
    )


def test_ssans_masks_follow_equations_4_and_5():
    assert mask_shapes(*build(name="ssan", **PAPER), StateAttention) == [(1, 49)] * 5
    assert (
        mask_shapes(*build(name="ssan", ssan_attention="channel"), StateAttention) == [(128, 2)] * 5
    )
    assert torch.allclose(
        StateAttention(8, 4, 49, "spatial")(torch.randn(3, 8)).sum(2), torch.ones(3, 1)
    )


@pytest.mark.parametrize("name", FIVE)
def test_a_paper_preset_learns_a_small_batch(name):
    network, spec = build(name=name, subsequences=2, **PAPER)
    optimizer, batch, losses = (
        torch.optim.AdamW(network.train().parameters(), 3e-4, fused=True),
        windows(spec),
        [math.inf],
    )
    while losses[-1] > 0.3 and len(losses) < 12:
        loss = torch.nn.functional.cross_entropy(network(*batch), torch.tensor([1, 2]))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
    assert losses[-1] <= 0.3 < losses[1]


def test_imagenet_weights_fill_the_resnet():
    from huggingface_hub import hf_hub_download
    from safetensors.numpy import load_file

    try:
        weights = load_file(hf_hub_download("timm/resnet50.a1_in1k", "model.safetensors"))
    except OSError as error:
        pytest.skip(f"the ImageNet weights cannot be downloaded: {error}")
    network, _ = build(name="resnet", **PAPER)
    network.classifier.load_imagenet()
    own = network.classifier.cnn.state_dict()
    assert all(
        np.array_equal(own[name][:, :3] if name == "conv1.weight" else own[name], weights[name])
        for name in own
    )


def test_a_preset_in_a_file_brings_its_own_defaults(tmp_path):
    (tmp_path / "c.yaml").write_text("network: {preset: paper}\nlearning_rate: 1e-3\n")
    config = make_config(tmp_path / "c.yaml", "glan")
    assert (config.network.steps, config.optimizer, config.learning_rate) == (224, "adamw", 0.001)


@pytest.mark.parametrize(
    ("recipe", "hidden"),
    [
        ({"network": {"preset": "paper"}}, True),
        ({"network": {"preset": "paper"}, "partner": True}, False),
        ({"network": {"preset": "paper", "scaling": "body"}}, False),
        ({"network": {"scaling": "clip"}}, False),
    ],
)
def test_a_paper_preset_takes_one_person_a_sample_unless_a_partner_is_asked_for(recipe, hidden):
    assert with_defaults(recipe, "glan").network.hide_partner == hidden


def test_a_hidden_partner_sets_the_range_and_is_not_drawn():
    settings = {"name": "resnet", "scaling": "clip", "edge_motion": False}
    alone, _ = build(**settings)
    network, spec = build(**settings, bodies=2, hide_partner=True)
    joints, weights = windows(spec, 1)
    weights = torch.ones_like(weights)
    joints[:, 1] = joints[:, 0] + 20 * joints.std()
    image = network.features(joints, weights)
    assert image.shape[1] == 4 and image[0, 0].min() == 0 and image[0, 0].max() < 128

    weights[:, 1] = 0
    by_oneself = alone.features(joints[:, :1], weights[:, :1])
    assert torch.allclose(network.features(joints, weights), by_oneself, atol=1e-2)


def test_the_papers_scaling_keeps_where_a_person_goes_and_shows_a_seen_joint_as_seen():
    network, spec = build(name="resnet", scaling="clip", edge_motion=False)
    joints, weights = windows(spec, 1)
    weights = torch.ones_like(weights)
    joints = joints + torch.linspace(0, 50, 32)[:, None, None] * joints.std()
    whole = network.features(joints, weights)
    weights[0, 0, 5, 3] = 0
    assert (whole[0, 3] == 255).all() and network.features(joints, weights)[0, 3].median() == 255
    assert whole[0, 0, 0].max() < 40 and whole[0, 0, -1].min() > 215
    assert build(name="glan_ssan", fine_map=True)[0].classifier.places == 32
