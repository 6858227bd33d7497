"""The runtimes that turn windows into logits."""
