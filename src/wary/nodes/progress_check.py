"""Keeps Nav2's progress check from taking a hold for a robot that is stuck."""

import time
from collections.abc import Callable
from typing import Any

from rcl_interfaces.msg import Parameter, ParameterType, ParameterValue
from rcl_interfaces.srv import GetParameters, ListParameters, SetParameters

# Humble has one checker and Jazzy a list of them, under any names.
_SUFFIX = ".movement_time_allowance"
# A wary that was killed leaves the first behind, and the second is Nav2's default.
_PATIENT_S, _USUAL_S = 86_400.0, 10.0
_CHECK_S = 2.0


class ProgressCheck:
    """Raises the controller's time allowance while `is_patient`, and puts it back after.

    `usual_s` has the allowances that the team has set, once they have been read.
    """

    def __init__(self, ros: Any, controller: str) -> None:
        kinds = {"list": ListParameters, "get": GetParameters, "set": SetParameters}
        self._clients = {
            verb: ros.create_client(kind, f"{controller}/{verb}_parameters")
            for verb, kind in kinds.items()
        }
        self.is_patient, self.usual_s = False, dict[str, float]()
        self._is_raised, self._due_s = False, 0.0
        self._pending: tuple[Any, Any] | None = None

    def tend(self) -> None:
        """It reads before it sets, since the team may have changed them or restarted Nav2."""
        is_changed = self.is_patient != self._is_raised and bool(self.usual_s) and not self._pending
        is_busy = self.is_patient or self._is_raised or not self.usual_s
        if is_changed or (is_busy and time.monotonic() > self._due_s):
            self._ask("list", ListParameters.Request(), self._on_names)

    def put_back(self) -> None:
        """At once, for a node that is about to end."""
        self.is_patient = False
        if self._is_raised:
            self._set(self.usual_s)

    def _ask(self, verb: str, request: Any, then: Callable[[Any], None]) -> None:
        def on_reply(done: Any) -> None:
            self._pending = None
            then(done.result())

        if self._pending:
            self._pending[0].remove_pending_request(self._pending[1])
        client, self._pending = self._clients[verb], None
        if client.service_is_ready():
            self._due_s = time.monotonic() + _CHECK_S
            self._pending = client, client.call_async(request)
            self._pending[1].add_done_callback(on_reply)

    def _on_names(self, reply: Any) -> None:
        names = [name for name in reply.result.names if name.endswith(_SUFFIX)]

        def on_values(read: Any) -> None:
            values_s = {n: own.double_value for n, own in zip(names, read.values, strict=False)}
            self._is_raised = set(values_s.values()) == {_PATIENT_S}
            self.usual_s = {
                name: self.usual_s.get(name, _USUAL_S) if own_s == _PATIENT_S else own_s
                for name, own_s in values_s.items()
            }
            if self.usual_s and self.is_patient != self._is_raised:
                self._set(self.usual_s)

        self._ask("get", GetParameters.Request(names=names), on_values)

    def _set(self, usual_s: dict[str, float]) -> None:
        self._is_raised, kind = self.is_patient, ParameterType.PARAMETER_DOUBLE
        values = {
            name: ParameterValue(type=kind, double_value=_PATIENT_S if self.is_patient else own_s)
            for name, own_s in usual_s.items()
        }
        parameters = [Parameter(name=name, value=value) for name, value in values.items()]
        self._ask("set", SetParameters.Request(parameters=parameters), lambda _: None)
