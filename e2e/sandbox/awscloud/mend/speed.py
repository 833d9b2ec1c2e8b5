"""Removes work that moto repeats for every call, so that benchmarks measure Berth and not the emulator."""

from functools import cache
from urllib.parse import urlencode

from moto.core import responses

from .call import Behavior, Call
from .dispatch import handle

responses.method_names_from_class = cache(responses.method_names_from_class)
responses.camelcase_to_underscores = cache(responses.camelcase_to_underscores)


def warm_up() -> None:
    """Loads the service models, which the first call would otherwise wait for."""
    for service, action in (
        ("ec2", "DescribeVpcs"),
        ("iam", "ListRoles"),
        ("elb", "DescribeLoadBalancers"),
        ("elbv2", "DescribeLoadBalancers"),
    ):
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        handle(
            Call(
                "000000000000",
                service,
                action,
                "us-east-1",
                "POST",
                "/",
                headers,
                urlencode({"Action": action}).encode(),
                Behavior(),
            )
        )
