"""Action servers whose goals are worked on elsewhere, so that no callback blocks."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from rclpy.action import ActionServer, CancelResponse
from rclpy.task import Future

from wary.nodes.node import WaryNode


class GoalCancelledError(Exception):
    """Raised on a worker thread to drop its work."""


class Goal:
    def __init__(self, action: Any, handle: Any) -> None:
        self._action, self._handle = action, handle
        self.request = handle.request
        self.result = Future()
        self._dropped = threading.Event()

    @property
    def cancelled(self) -> bool:
        return bool(self._handle.is_cancel_requested)

    def drop(self) -> None:
        self._dropped.set()

    def checkpoint(self) -> None:
        """For a worker thread."""
        if self._dropped.is_set():
            raise GoalCancelledError

    def report(self, **feedback: Any) -> None:
        self._handle.publish_feedback(self._action.Feedback(**feedback))

    def finish(self, succeeded: bool, **result: Any) -> None:
        """Only the first call counts. Call it on the spinning thread."""
        if not self.result.done():
            self.drop()
            self.result.set_result((succeeded, self._action.Result(**result)))


def serve(
    node: WaryNode,
    action: Any,
    name: str,
    start: Callable[[Goal], None],
    cancel: Callable[[Goal], None],
) -> None:
    goals: dict[bytes, Goal] = {}

    async def execute(handle: Any) -> Any:
        key = bytes(handle.goal_id.uuid)
        goal = goals[key] = Goal(action, handle)
        (cancel if goal.cancelled else start)(goal)
        succeeded, result = await goal.result
        del goals[key]
        (handle.canceled if goal.cancelled else handle.succeed if succeeded else handle.abort)()
        return result

    def on_cancel(handle: Any) -> Any:
        # Later, since the goal counts as cancelled only once this has returned.
        if goal := goals.get(bytes(handle.goal_id.uuid)):
            node.call_soon(lambda: cancel(goal))
        return CancelResponse.ACCEPT

    # A result is kept only briefly: it may hold a whole frame.
    ActionServer(node.ros, action, name, execute, cancel_callback=on_cancel, result_timeout=10)


class Worker:
    """One thread for a model. What the work returns or raises comes back on the spinning thread."""

    def __init__(self, node: WaryNode, niceness: int = 0) -> None:
        # On Linux this lowers the priority of that thread alone, and of those that it starts.
        self._node, self._thread = node, ThreadPoolExecutor(1, "", os.nice, (niceness,))

    def run(
        self, work: Callable[[], Any], done: Callable[[Any], None], failed: Callable[[str], None]
    ) -> None:
        def guarded() -> None:
            try:
                result = work()
            except Exception as error:  # Whatever a model does, the caller has to hear of it.
                reason = " ".join(str(error).split())[:300] or type(error).__name__
                self._node.call_soon(lambda: failed(reason))
            else:
                self._node.call_soon(lambda: done(result))

        self._thread.submit(guarded)
