"""The labelling page's server. It listens on loopback, and answers only to its own address."""

import logging
import secrets
from pathlib import Path
from threading import Lock

import msgspec
from flask import Blueprint, Flask, Response, abort, request, send_from_directory
from werkzeug.serving import make_server

from ..datasets.label_files import labels_path
from ..errors import InputError
from ..evaluation import playback
from ..labels import IDLE, IGNORE, Segment
from ..settings import RecognizerSettings
from ..sources.files.bag import Bag
from ..sources.recording import Recording
from .pictures import Pictures, camera_topic
from .reading import Reading
from .saving import Change, apply_change, stored_labels

HOST = "127.0.0.1"
PAGE = Path(__file__).parent / "page"
OPEN_AT_ONCE = 3  # recordings that are kept in memory
MAX_REQUEST_BYTES = 1 << 20
MAX_CHUNK_S = 60
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


class NotYet(InputError):
    """It may be right, but too little of the recording has been looked at to tell."""


class OpenRecording:
    def __init__(self, recording: Recording, settings: RecognizerSettings) -> None:
        self.labels = labels_path(recording.path)
        self.reading = Reading(recording, settings)
        bag = Bag(recording.path) if recording.topic else None
        topic = camera_topic(bag) if bag else ""
        self.pictures = Pictures(bag, topic) if bag and topic else None

    def close(self) -> None:
        self.reading.stop()
        if self.pictures:
            self.pictures.stop()

    def state(self) -> playback.Plain:
        state = self.reading.state()
        state |= {"file": self.labels.name, "has_pictures": bool(self.pictures)}
        try:
            return state | {"segments": self.segments(), "problem": self.reading.problem}
        except InputError as error:
            return state | {
                "segments": [],
                "problem": f"Nothing can be saved until this is mended: {error}",
            }

    def segments(self) -> list[playback.Plain]:
        return [vars(segment) for segment in stored_labels(self.labels)]

    def check_new(self, segments: list[Segment]) -> None:
        """By the rules of `evaluate`."""
        done = self.reading.done
        waiting = NotYet("the people in the recording are still being followed")
        if not done and any(not s.person and s.label not in (IDLE, IGNORE) for s in segments):
            raise waiting
        try:
            self.reading.presence.fitted(segments)
        except (InputError, RuntimeError):  # the latter if it has grown meanwhile
            if done:
                raise
            raise waiting from None


class LabelServer:
    def __init__(
        self, recordings: list[Recording], settings: RecognizerSettings, port: int = 0
    ) -> None:
        self._recordings = recordings
        self._settings = settings
        self._open: dict[int, OpenRecording] = {}  # the most recently used last
        self._lock = Lock()
        self._token = secrets.token_urlsafe(18)
        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        self._server = make_server(HOST, port, self._app(), threaded=True)
        self._host = f"{HOST}:{self._server.port}"
        self.address = f"http://{self._host}/{self._token}/"

    def serve(self) -> None:
        """Until Ctrl-C."""
        self._opened(0)
        try:
            self._server.serve_forever()
        finally:
            for recording in self._open.values():
                recording.close()

    def _app(self) -> Flask:
        pages = Blueprint("pages", __name__, url_prefix=f"/{self._token}")
        pages.add_url_rule("/", "index", lambda: send_from_directory(PAGE, "index.html"))
        pages.add_url_rule("/page/<file>", "page", lambda file: send_from_directory(PAGE, file))
        pages.add_url_rule(
            "/viewer/<file>", "viewer", lambda file: send_from_directory(playback.PAGE, file)
        )
        pages.get("/recordings")(self._names)
        pages.get("/recordings/<int:number>")(self._state)
        pages.get("/recordings/<int:number>/frames")(self._frames)
        pages.get("/recordings/<int:number>/picture")(self._picture)
        pages.post("/recordings/<int:number>/labels")(self._save)
        app = Flask(__name__, static_folder=None)
        app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
        app.register_blueprint(pages)
        app.before_request(self._check_address)
        app.after_request(_with_headers)
        return app

    def _check_address(self) -> None:
        """Another site can point its own name at this machine, and then sends that as the host."""
        token = request.path.split("/")[1].encode()
        own_origin = request.headers.get("Origin") in (None, f"http://{self._host}")
        own_host = request.headers.get("Host") == self._host
        if not (own_host and own_origin and secrets.compare_digest(token, self._token.encode())):
            abort(403)

    def _opened(self, number: int) -> OpenRecording:
        if number >= len(self._recordings):
            abort(404)
        with self._lock:
            opened = self._open.pop(number, None)
            self._open[number] = opened or OpenRecording(self._recordings[number], self._settings)
            if len(self._open) > OPEN_AT_ONCE:
                self._open.pop(next(iter(self._open))).close()
            return self._open[number]

    def _names(self) -> Response:
        return _json(
            [
                str(recording.path).encode(errors="replace").decode()
                for recording in self._recordings
            ]
        )

    def _state(self, number: int) -> Response:
        return _json(self._opened(number).state())

    def _frames(self, number: int) -> Response:
        start = request.args.get("start", 0.0, float)
        end = min(request.args.get("end", 0.0, float), start + MAX_CHUNK_S)
        return _json(self._opened(number).reading.frames(start, end))

    def _picture(self, number: int) -> Response:
        pictures = self._opened(number).pictures
        picture = pictures.at(request.args.get("time", 0.0, float)) if pictures else None
        if picture is None:
            abort(404)
        data, media_type = picture
        return Response(data, mimetype=media_type)

    def _save(self, number: int) -> Response:
        """The page sends again what has `retry`, and takes back any other change that fails."""
        opened = self._opened(number)
        try:
            change = msgspec.json.decode(request.get_data(), type=Change)
            apply_change(opened.labels, change, opened.check_new)
            return _json({"segments": opened.segments()})
        except (NotYet, OSError) as error:
            return _json({"error": str(error), "retry": True}, 503)
        except (InputError, msgspec.DecodeError) as error:
            return _json({"error": str(error), "segments": opened.state()["segments"]}, 422)


def _json(values: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(values), status, mimetype="application/json")


def _with_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    return response
