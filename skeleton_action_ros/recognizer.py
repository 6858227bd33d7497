"""The `recognizer` node."""

import gc
import os
import re
import time
from functools import partial

os.environ.setdefault(
    "OPENBLAS_NUM_THREADS", "1"
)  # before numpy loads: its pool would spin for nothing

from rcl_interfaces.msg import SetParametersResult
from rclpy.clock import Clock, ClockType
from rclpy.lifecycle import LifecycleNode, LifecycleState, TransitionCallbackReturn
from rclpy.parameter import Parameter

from skeleton_action_core.errors import UserError
from skeleton_action_core.live.health import Status
from skeleton_action_core.live.session import LiveSession
from skeleton_action_core.messages.types import header, serialize
from skeleton_action_core.settings import RecognizerSettings
from skeleton_action_core.tracking.problems import Severity

from .definitions import installed_definitions, message_class
from .parameters import SETTINGS, declare_settings, read_settings
from .runtime import ros_process
from .transport import Publishers, Subscriptions

DIAGNOSTICS = "diagnostic_msgs/msg/DiagnosticArray"
TICK_S = 0.1
REPORT_S = 1.0
SUCCESS = TransitionCallbackReturn.SUCCESS
FAILURE = TransitionCallbackReturn.FAILURE


class RecognizerNode(LifecycleNode):
    def __init__(self) -> None:
        super().__init__("recognizer")
        declare_settings(self)
        self.add_on_set_parameters_callback(self._on_parameters)
        self.failure = ""  # why the last transition failed
        self._session: LiveSession | None = None
        self._is_active = False
        self._reported = 0.0
        self._logged = ""
        self._input = Subscriptions(self, self._receive)
        self._outputs = Publishers(self)
        self._diagnostics = self.create_publisher(message_class(DIAGNOSTICS), "/diagnostics", 10)
        self._simulated = False
        # Steady, as the watchdog must also run while simulated time stands still.
        self.create_timer(TICK_S, self._tick, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def on_configure(self, state: LifecycleState) -> TransitionCallbackReturn:
        try:
            self._session = self._open(read_settings(self))
            self.failure = ""
        except UserError as error:
            self.failure = str(error)
        return FAILURE if self.failure else SUCCESS

    def on_activate(self, state: LifecycleState) -> TransitionCallbackReturn:
        self._is_active = True
        if self._session:
            self._session.greet(self._time_ns())
        return SUCCESS

    def on_deactivate(self, state: LifecycleState | None) -> TransitionCallbackReturn:
        self._is_active = False
        self._input.follow(None)
        if self._session:
            self._session.finish(time.monotonic())
        return SUCCESS

    def on_cleanup(self, state: LifecycleState | None) -> TransitionCallbackReturn:
        self.on_deactivate(state)
        self._session = None
        return SUCCESS

    on_shutdown = on_error = on_cleanup

    def leave(self) -> None:
        """Ends open actions, and gives their messages time to arrive."""
        self.on_cleanup(None)
        self._outputs.wait_for_last_messages()

    def _open(self, settings: RecognizerSettings) -> LiveSession:
        return LiveSession(settings, self._outputs.publish, time.monotonic(), installed_definitions)

    def _on_parameters(self, changes: list[Parameter]) -> SetParametersResult:
        """A new threshold applies at once. Any other change starts recognition afresh."""
        names = SETTINGS.keys() & {parameter.name for parameter in changes}
        try:
            settings = read_settings(self, changes) if names else None
            if settings and self._session and names == {"threshold"}:
                self._session.set_threshold(settings.threshold, self._time_ns())
            elif settings and self._session:
                fresh = self._open(settings)
                self._session.finish(time.monotonic())
                self._session = fresh
                self._input.follow(None)
                self._session.greet(self._time_ns())
        except UserError as error:
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)

    def _receive(self, topic: str, messages: list[bytes]) -> None:
        session = self._session
        if session and self._is_active:
            now = time.monotonic()
            session.receive(topic, messages, self._time_ns(), now)
            session.health.timed(time.monotonic() - now)
            self._input.follow(session.input)

    def _tick(self) -> None:
        now = time.monotonic()
        self._simulated = self.get_parameter("use_sim_time").value
        session = self._session
        if session and self._is_active:
            session.listened_to = self._outputs.listened_to()
            graph = partial(self._input.graph, session.settings.input_topic)
            session.tick(graph, now, self._time_ns() if self._simulated else None)
            self._input.follow(session.input)
        if now - self._reported >= REPORT_S - TICK_S / 2:
            self._reported = now
            self._outputs.remove_departed()
            self._report(self._status(now))

    def _status(self, now: float) -> Status:
        if self.failure:
            return Status(Severity.ERROR, self.failure, {})
        if not self._session or not self._is_active:
            return Status(Severity.WARNING, "not active", {})
        status = self._session.status(now)
        if self._input.problem and status.level == Severity.WARNING:
            return Status(Severity.ERROR, self._input.problem, status.values)
        return status

    def _report(self, status: Status) -> None:
        problem = status.message if status.level else ""
        gist = re.sub(r"[\d.]+", "", problem)  # a count that grows is no news
        if problem and gist != self._logged:
            self.get_logger().warning(problem)
        self._logged = gist
        name = f"{self.get_namespace().rstrip('/')}/{self.get_name()}"
        fields = {
            "level": int(status.level),
            "name": name,
            "message": status.message,
            "hardware_id": "skeleton_action",
            "values": list(status.values.items()),
        }
        message = {"header": header(self._time_ns(), ""), "status": [fields]}
        self._diagnostics.publish(serialize(DIAGNOSTICS, message))

    def _time_ns(self) -> int:
        return self.get_clock().now().nanoseconds if self._simulated else time.time_ns()


def main() -> None:
    with ros_process() as process:
        node = RecognizerNode()
        if node.get_parameter("autostart").value:
            if node.trigger_configure() != SUCCESS:
                raise UserError(node.failure or "the node could not be configured")
            node.trigger_activate()
        gc.freeze()  # so that a collection never walks the libraries' objects while a frame waits
        process.spin(node)
        node.leave()


if __name__ == "__main__":
    main()
