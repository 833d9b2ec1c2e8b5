"""What all EC2 calls share: dry runs, the IDs that they name, client tokens and filters."""

from __future__ import annotations

import re
from collections.abc import Callable, Container
from fnmatch import fnmatchcase
from typing import Any

from moto.ec2 import utils
from moto.ec2.exceptions import FilterNotImplementedError, MotoNotImplementedError
from moto.ec2.models.security_groups import SecurityGroup

from .call import Call, Proceed, Refusal, Reply, around, before
from .lag import is_hidden

# For each ID prefix: the error for a missing one, and the IDs that exist.
KINDS: dict[str, tuple[str, Callable[[Any], Container[str]]]] = {
    "vpc": ("InvalidVpcID.NotFound", lambda ec2: ec2.vpcs),
    "subnet": ("InvalidSubnetID.NotFound", lambda ec2: [id_ for zone in ec2.subnets.values() for id_ in zone]),
    "igw": ("InvalidInternetGatewayID.NotFound", lambda ec2: ec2.internet_gateways),
    "dopt": ("InvalidDhcpOptionID.NotFound", lambda ec2: ec2.dhcp_options_sets),
    "eipalloc": ("InvalidAllocationID.NotFound", lambda ec2: [address.id for address in ec2.addresses]),
    "nat": ("InvalidNatGatewayID.NotFound", lambda ec2: ec2.nat_gateways),
    "rtb": ("InvalidRouteTableID.NotFound", lambda ec2: ec2.route_tables),
    "vpce": ("InvalidVpcEndpointId.NotFound", lambda ec2: ec2.vpc_end_points),
    "sg": ("InvalidGroup.NotFound", lambda ec2: [id_ for vpc in ec2.groups.values() for id_ in vpc]),
    "eni": ("InvalidNetworkInterfaceID.NotFound", lambda ec2: ec2.enis),
}
OTHER_CODES = {
    ("DescribeNatGateways", "nat"): "NatGatewayNotFound",
    ("DeleteNatGateway", "nat"): "NatGatewayNotFound",
    ("CreateNatGateway", "subnet"): "InvalidSubnet",
    ("CreateNatGateway", "eipalloc"): "InvalidElasticIpID.NotFound",
    ("CreateRoute", "igw"): "InvalidGatewayID.NotFound",
    ("ReplaceRoute", "igw"): "InvalidGatewayID.NotFound",
}
REPORTS_EACH_ID = ("DeleteVpcEndpoints", "RejectVpcEndpointConnections")
ID_PARAMETER = re.compile(r"Id(\.\d+)?$")


def named_ids(call: Call) -> list[str]:
    return [value for name, value in call.params.items() if ID_PARAMETER.search(name)]


@before("ec2")
def check_call(call: Call) -> None:
    if call.params.get("DryRun") == "true":
        raise Refusal("DryRunOperation", "Request would have succeeded, but DryRun flag is set.", 412)
    missing = []
    for id_ in named_ids(call):
        if not id_:
            raise Refusal("MissingParameter", "The request contains an empty ID.")
        prefix = id_.rpartition("-")[0]
        if prefix in KINDS and call.action not in REPORTS_EACH_ID:
            code, existing = KINDS[prefix]
            if id_ not in existing(call.ec2) or is_hidden(call, id_):
                missing.append(Refusal(OTHER_CODES.get((call.action, prefix), code), f"The ID '{id_}' does not exist"))
    if missing:
        raise missing[0]


@around("ec2")
def refuse_unknown_filters(call: Call, proceed: Proceed) -> Reply:
    try:
        return proceed()
    except (FilterNotImplementedError, MotoNotImplementedError) as error:
        raise Refusal("InvalidParameterValue", f"Invalid, or unknown to the emulator: {error}") from error


_tokens: dict[tuple[str, ...], tuple[dict[str, str], Reply]] = {}


@around("ec2", "CreateNatGateway", "CreateRouteTable", "CreateVpcEndpoint", "CreateVolume", "RunInstances")
def honor_client_token(call: Call, proceed: Proceed) -> Reply:
    token = call.params.get("ClientToken")
    if not token:
        return proceed()
    if len(token) > 64 or not token.isascii():
        raise Refusal("InvalidParameterValue", "A client token is at most 64 ASCII characters.")
    key, params = (call.account, call.region, call.action, token), dict(call.params)
    if key not in _tokens:
        _tokens[key] = params, proceed()
    first_params, reply = _tokens[key]
    if params != first_params:
        raise Refusal("IdempotentParameterMismatch", f"The client token {token} was used with other parameters.")
    return reply.again() if reply.again else reply


def filters(call: Call) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name, value in call.params.items():
        if match := re.fullmatch(r"(Filter\.\d+)\.Name", name):
            found[value] = call.values(f"{match[1]}.Value")
    return found


def any_matches(actual: Any, patterns: str | list[str]) -> bool:
    """A filter holds if any of its values, in which * and ? are wildcards, fits any of the resource's."""
    if actual is None:
        return False
    values = [str(actual).lower()] if isinstance(actual, int) else [actual] if isinstance(actual, str) else actual
    globs = [
        pattern.replace("[", "[[]") for pattern in ([patterns] if isinstance(patterns, str) else patterns) if pattern is not None
    ]
    return any(fnmatchcase(value, glob) for value in values if value is not None for glob in globs)


def is_filter_matching(resource: Any, name: str, patterns: Any) -> bool:
    if name in ("nat-gateway-id", "vpc-endpoint-id", "service-id") and resource.id.startswith(("nat-", "vpce-")):
        return any_matches(resource.id, patterns)
    return patterns is not None and any_matches(resource.get_filter_value(name), patterns)


utils.is_filter_matching = is_filter_matching

_group_matches = SecurityGroup.matches_filter


def group_matches(group: Any, name: str, patterns: Any) -> bool:
    return _group_matches(group, name, patterns) if name in group.filters else is_filter_matching(group, name, patterns)


SecurityGroup.matches_filter = group_matches
