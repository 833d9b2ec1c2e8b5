"""One call from the proxy, and the registry of mends that it passes through."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from moto.ec2.models import ec2_backends
from moto.iam.models import iam_backends
from moto.utilities.utils import get_partition


@dataclass
class Behavior:
    """The account's quotas and the faults that apply to this call."""

    quotas: dict[str, int] = field(default_factory=dict)
    hide_for: int = 0
    lagging: bool = False
    nat_pending: float = 0
    nat_deleting: float = 0
    failing_nats: list[int] | None = None
    linger: float = 0
    page_size: int = 0


@dataclass
class Call:
    account: str
    service: str
    action: str
    region: str
    method: str
    uri: str
    headers: dict[str, str]
    body: bytes
    behavior: Behavior

    @cached_property
    def params(self) -> dict[str, str]:
        """The form or query values. moto sees what a mend changes in a form."""
        if self.service == "servicequotas":
            return json.loads(self.body)
        query = self.body.decode() if self.is_form else urlsplit(self.uri).query
        return dict(parse_qsl(query, keep_blank_values=True))

    @property
    def is_form(self) -> bool:
        return self.service in ("ec2", "elb", "elbv2", "iam", "sts")

    def values(self, name: str) -> list[str]:
        """The list sent as name.1, name.2 and so on."""
        found: list[str] = []
        while (key := f"{name}.{len(found) + 1}") in self.params:
            found.append(self.params[key])
        return found

    @property
    def partition(self) -> str:
        return get_partition(self.region)

    @property
    def ec2(self) -> Any:
        return ec2_backends[self.account][self.region]

    @property
    def iam(self) -> Any:
        return iam_backends[self.account][self.partition]


@dataclass
class Reply:
    body: str | bytes
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    again: Callable[[], Reply] | None = None  # the up-to-date answer to a repeat of the call

    @property
    def text(self) -> str:
        return self.body.decode() if isinstance(self.body, bytes) else self.body


class Refusal(Exception):
    """An AWS error. The proxy puts it in the service's wire format."""

    def __init__(self, code: str, message: str, status: int = 400) -> None:
        super().__init__(message)
        self.code, self.message, self.status = code, message, status


Proceed = Callable[[], Reply]
Mend = Callable[[Call, Proceed], Reply]
Check = Callable[[Call], None]
Answer = Callable[[Call], Reply]

# Those for all actions run first, and each in the order in which they were registered.
MENDS: dict[tuple[str, str], list[Mend]] = defaultdict(list)
ANSWERS: dict[tuple[str, str], Answer] = {}


def around(service: str, *actions: str) -> Callable[[Mend], Mend]:
    """Wraps moto's handling of the actions, or of all the service's if none is named."""

    def register(mend: Mend) -> Mend:
        for action in actions or ("*",):
            MENDS[service, action].append(mend)
        return mend

    return register


def before(service: str, *actions: str) -> Callable[[Check], Check]:
    """Runs ahead of moto, to refuse a call or to prepare for it."""

    def register(check: Check) -> Check:
        def mend(call: Call, proceed: Proceed) -> Reply:
            check(call)
            return proceed()

        around(service, *actions)(mend)
        return check

    return register


def instead(service: str, *actions: str) -> Callable[[Answer], Answer]:
    """Answers in moto's place."""

    def register(answer: Answer) -> Answer:
        ANSWERS.update({(service, action): answer for action in actions})
        return answer

    return register
