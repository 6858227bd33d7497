"""`label`."""

import webbrowser
from threading import Thread

import click

from ..settings import RecognizerSettings
from ..sources.files.opening import open_recording
from .options import input_options, recording_paths


@click.command(help="Serves a page on which recordings are watched and labelled.")
@click.argument("inputs", nargs=-1, required=True)
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@click.option("--port", default=0, type=click.IntRange(0, 65535), help="Default: any free one.")
@input_options(RecognizerSettings)
def label(
    inputs: tuple[str, ...], no_browser: bool, port: int, settings: RecognizerSettings
) -> None:
    from ..labelling.server import LabelServer

    settings = settings.for_input()
    recordings = [open_recording(name, settings) for name in recording_paths(inputs)]
    server = LabelServer(recordings, settings, port)
    click.echo(server.address)
    click.echo("Labels are saved as you work. Ctrl-C stops the server.", err=True)
    if not no_browser:  # a text browser would not return
        Thread(target=webbrowser.open, args=(server.address,), daemon=True).start()
    server.serve()
