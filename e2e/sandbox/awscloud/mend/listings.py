"""Pages moto's listings, and leaves out of them what is not yet visible."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar
from xml.etree import ElementTree

from .call import Call, Proceed, Refusal, Reply, around
from .lag import is_hidden
from .wire import parse

T = TypeVar("T")


@dataclass
class Paging:
    """A service's names for the page size and token in a call, and for the token in a reply."""

    size: str
    token: str
    next_token: str
    default_size: int = 0


PAGING = {
    "ec2": Paging("MaxResults", "NextToken", "nextToken"),
    "iam": Paging("MaxItems", "Marker", "Marker", 100),
    "elb": Paging("PageSize", "Marker", "NextMarker", 400),
    "elbv2": Paging("PageSize", "Marker", "NextMarker", 400),
}

# The element that holds each listing, and the one that names an item. Without one, its whole text does.
LISTINGS = {
    "DescribeVpcs": ("vpcSet", "vpcId"),
    "DescribeSubnets": ("subnetSet", "subnetId"),
    "DescribeInternetGateways": ("internetGatewaySet", "internetGatewayId"),
    "DescribeDhcpOptions": ("dhcpOptionsSet", "dhcpOptionsId"),
    "DescribeAddresses": ("addressesSet", "allocationId"),
    "DescribeNatGateways": ("natGatewaySet", "natGatewayId"),
    "DescribeRouteTables": ("routeTableSet", "routeTableId"),
    "DescribeVpcEndpoints": ("vpcEndpointSet", "vpcEndpointId"),
    "DescribeVpcEndpointConnections": ("vpcEndpointConnectionSet", "vpcEndpointId"),
    "DescribeVpcEndpointServiceConfigurations": ("serviceConfigurationSet", "serviceId"),
    "DescribeSecurityGroups": ("securityGroupInfo", "groupId"),
    "DescribeNetworkInterfaces": ("networkInterfaceSet", "networkInterfaceId"),
    "DescribeInstances": ("reservationSet", "reservationId"),
    "DescribeInstanceTypeOfferings": ("instanceTypeOfferingSet", ""),
    "DescribeVolumes": ("volumeSet", "volumeId"),
    "DescribeSnapshots": ("snapshotSet", "snapshotId"),
    "DescribeTags": ("tagSet", ""),
    "DescribeLoadBalancers": ("LoadBalancers", "LoadBalancerName"),
    "DescribeTargetGroups": ("TargetGroups", "TargetGroupName"),
    "ListRoles": ("Roles", "RoleName"),
    "ListRolePolicies": ("PolicyNames", ""),
    "ListAttachedRolePolicies": ("AttachedPolicies", "PolicyArn"),
    "ListInstanceProfiles": ("InstanceProfiles", "InstanceProfileName"),
    "ListInstanceProfilesForRole": ("InstanceProfiles", "InstanceProfileName"),
    "ListOpenIDConnectProviders": ("OpenIDConnectProviderList", "Arn"),
}
UNPAGED = ("DescribeAddresses", "ListOpenIDConnectProviders")


def page(call: Call, items: list[T], key: Callable[[T], str], start: str, size: int) -> tuple[list[T], T | None]:
    """The page that begins at a key, and the first item of the next. Keys, unlike offsets, survive deletes."""
    size = min(size or len(items), call.behavior.page_size or len(items))
    rest = sorted((item for item in items if key(item) >= start), key=key)
    return rest[:size], rest[size] if len(rest) > size else None


@around("ec2", *(action for action in LISTINGS if action.startswith("Describe")))
@around("elb", "DescribeLoadBalancers")
@around("elbv2", "DescribeLoadBalancers", "DescribeTargetGroups")
@around("iam", *(action for action in LISTINGS if action.startswith("List")))
def trim_listing(call: Call, proceed: Proceed) -> Reply:
    paging = PAGING[call.service]
    size, start = int(call.params.pop(paging.size, paging.default_size)), call.params.pop(paging.token, "")
    if call.service == "ec2":
        check_page_size(call, size)
    else:
        call.params[paging.size] = "100000"
    reply = proceed()
    if not (size or start or call.behavior.page_size or call.behavior.lagging):
        return reply

    holder, name = ("LoadBalancerDescriptions", "LoadBalancerName") if call.service == "elb" else LISTINGS[call.action]
    root = parse(reply)
    parent = root if call.service == "ec2" else root.find(f"{call.action}Result")
    listing = None if parent is None else parent.find(holder)
    if parent is None or listing is None:
        return reply

    def key(item: ElementTree.Element) -> str:
        return item.findtext(name, "") if name else "".join(item.itertext())

    items, following = list(listing), None
    if call.action not in UNPAGED:
        items, following = page(call, items, key, start, size)
    listing[:] = [item for item in items if not is_hidden(call, key(item))]
    if following is not None:
        set_text(parent, paging.next_token, key(following))
        if call.service == "iam":
            set_text(parent, "IsTruncated", "true")
    return Reply(ElementTree.tostring(root, "unicode"), reply.status, reply.headers)


def check_page_size(call: Call, size: int) -> None:
    if size and any(name.endswith("Id.1") for name in call.params):
        raise Refusal("InvalidParameterCombination", "A list of IDs cannot be used with the parameter MaxResults")
    if 0 < size < 5:
        raise Refusal(
            "InvalidParameterValue", f"Value ( {size} ) for parameter maxResults is invalid. Expecting a value greater than 5."
        )


def set_text(parent: ElementTree.Element, name: str, text: str) -> None:
    element = parent.find(name)
    (ElementTree.SubElement(parent, name) if element is None else element).text = text
