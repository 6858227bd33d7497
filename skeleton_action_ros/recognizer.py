"""The `recognizer` node."""

import gc
import os
import time
from contextlib import suppress

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # before numpy loads: its pool would spin for nothing

from rcl_interfaces.msg import ParameterDescriptor, SetParametersResult
from rclpy.clock import Clock, ClockType
from rclpy.duration import Duration
from rclpy.lifecycle import LifecycleNode, LifecycleState, TransitionCallbackReturn
from rclpy.parameter import Parameter

from skeleton_action_core.errors import UserError
from skeleton_action_core.messages.types import header, serialize
from skeleton_action_core.streaming import topics
from skeleton_action_core.streaming.health import ERROR, OK, WARN
from skeleton_action_core.streaming.live import LiveSession
from skeleton_action_core.streaming.settings import RecognizerSettings

from .parameters import SETTINGS, declare_settings, read_settings
from .runtime import ros_process
from .transport import LATCHED, Subscriptions, message_class

DIAGNOSTICS = "diagnostic_msgs/msg/DiagnosticArray"
TICK_S, REPORT_S = 0.1, 1.0
SUCCESS, FAILURE = TransitionCallbackReturn.SUCCESS, TransitionCallbackReturn.FAILURE


class RecognizerNode(LifecycleNode):
    def __init__(self) -> None:
        super().__init__("recognizer")
        declare_settings(self)
        self.declare_parameter("autostart", True, ParameterDescriptor(description="Configure and activate at once"))
        self.add_on_set_parameters_callback(self._on_parameters)
        self.failure = ""  # why the last transition failed
        self._session: LiveSession | None = None
        self._is_active = False
        self._reported, self._said = 0.0, ""
        self._input = Subscriptions(self, self._receive)
        self._outputs = {
            topic: self.create_publisher(message_class(typename), topic, LATCHED if topic in topics.LATCHED else 100)
            for topic, typename in topics.TYPES.items()
        }
        self._diagnostics = self.create_publisher(message_class(DIAGNOSTICS), "/diagnostics", 10)
        self._simulated = False
        # Steady, as the watchdog must also run while simulated time stands still.
        self.create_timer(TICK_S, self._tick, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def on_configure(self, state: LifecycleState) -> TransitionCallbackReturn:
        try:
            self._session, self.failure = self._open(read_settings(self)), ""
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
        for topic in (topics.ENDED, topics.ACTION):
            with suppress(NotImplementedError):  # not every middleware can tell
                self._outputs[topic].wait_for_all_acked(Duration(seconds=0.3))

    def _open(self, settings: RecognizerSettings) -> LiveSession:
        return LiveSession(settings, lambda topic, data: self._outputs[topic].publish(data), time.monotonic())

    def _on_parameters(self, changes: list[Parameter]) -> SetParametersResult:
        """A new threshold applies at once. Any other change starts recognition afresh."""
        names = SETTINGS.keys() & {parameter.name for parameter in changes}
        try:
            settings = read_settings(self, changes) if names else None
            if settings and self._session and names == {"threshold"}:
                self._session.set_threshold(settings.threshold, self._time_ns())
            elif settings and self._session:
                old, self._session = self._session, self._open(settings)
                old.finish(time.monotonic())
                self._input.follow(None)
                self._session.greet(self._time_ns())
        except UserError as error:
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)

    def _receive(self, topic: str, messages: list[bytes]) -> None:
        if (session := self._session) and self._is_active:
            now = time.monotonic()
            session.receive(topic, messages, self._time_ns(), now)
            session.health.timed(time.monotonic() - now)
            self._input.follow(session.intake)

    def _tick(self) -> None:
        now, self._simulated = time.monotonic(), self.get_parameter("use_sim_time").value
        if (session := self._session) and self._is_active:
            session.wants_markers = self._outputs[topics.MARKERS].get_subscription_count() > 0
            session.tick(lambda: self._input.graph(session.settings.input_topic), now)
            self._input.follow(session.intake)
        if now - self._reported >= REPORT_S - TICK_S / 2:
            self._reported = now
            self._report(now)

    def _report(self, now: float) -> None:
        level, message, values = (ERROR, self.failure, dict[str, str]()) if self.failure else (WARN, "not active", {})
        if self._session and self._is_active:
            level, message, values = self._session.status(now)
            if self._input.problem and level == WARN:
                level, message = ERROR, self._input.problem
        if (problem := "" if level == OK else message) != self._said:
            self._said = problem
            if problem:
                self.get_logger().warning(problem)
        name = f"{self.get_namespace().rstrip('/')}/{self.get_name()}"
        status = {
            "level": level,
            "name": name,
            "message": message,
            "hardware_id": "skeleton_action",
            "values": list(values.items()),
        }
        self._diagnostics.publish(serialize(DIAGNOSTICS, {"header": header(self._time_ns(), ""), "status": [status]}))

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
