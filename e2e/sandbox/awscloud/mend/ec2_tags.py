"""EC2 tags: what is refused, and that they come and go with their resource."""

import re
from typing import Any

from moto.ec2.models.core import TaggedEC2Resource
from moto.ec2.responses import EC2Response, dhcp_options
from moto.ec2.utils import EC2_PREFIX_TO_RESOURCE

from .call import Call, Proceed, Refusal, Reply, around, before
from .ec2_calls import named_ids
from .wire import first

RESOURCE_TYPES = {
    "CreateVpc": ["vpc"],
    "CreateSubnet": ["subnet"],
    "CreateInternetGateway": ["internet-gateway"],
    "CreateDhcpOptions": ["dhcp-options"],
    "AllocateAddress": ["elastic-ip"],
    "CreateNatGateway": ["natgateway"],
    "CreateRouteTable": ["route-table"],
    "CreateVpcEndpoint": ["vpc-endpoint"],
    "CreateVpcEndpointServiceConfiguration": ["vpc-endpoint-service"],
    "CreateSecurityGroup": ["security-group"],
    "CreateNetworkInterface": ["network-interface"],
    "CreateVolume": ["volume"],
    "CreateSnapshot": ["snapshot"],
    "RunInstances": ["instance", "volume", "network-interface"],
}

EC2_PREFIX_TO_RESOURCE.update({"nat": "natgateway", "eipalloc": "elastic-ip"})


def tag_list(call: Call, prefix: str) -> list[tuple[str, str]]:
    stems = [name.removesuffix(".Key") for name in call.params if re.fullmatch(rf"{re.escape(prefix)}\.\d+\.Key", name)]
    return [(call.params[f"{stem}.Key"], call.params.get(f"{stem}.Value", "")) for stem in stems]


def new_tags(call: Call) -> dict[str, str]:
    return dict(tag_list(call, "TagSpecification.1.Tag"))


def check_tags(tags: list[tuple[str, str]]) -> None:
    if len(tags) > 50:
        raise Refusal("TagLimitExceeded", "The maximum number of Tags for a resource has been reached.")
    if len(dict(tags)) < len(tags):
        raise Refusal("InvalidParameterValue", "Duplicate tag key specified.")
    for key, value in tags:
        if key.lower().startswith("aws:"):
            raise Refusal("InvalidParameterValue", "Tag keys starting with 'aws:' are reserved for internal use")
        if not 0 < len(key) <= 128 or len(value) > 256:
            raise Refusal("InvalidParameterValue", "A tag key has 1 to 128 characters, and a value at most 256")


@before("ec2", "CreateTags")
def check_added_tags(call: Call) -> None:
    check_tags(tag_list(call, "Tag"))


@before("ec2", *RESOURCE_TYPES)
def check_tag_specifications(call: Call) -> None:
    for name, kind in call.params.items():
        if match := re.fullmatch(r"(TagSpecification\.\d+)\.ResourceType", name):
            if kind not in RESOURCE_TYPES[call.action]:
                raise Refusal("InvalidParameterValue", f"'{kind}' is not a valid taggable resource type for this operation.")
            check_tags(tag_list(call, f"{match[1]}.Tag"))


@around("ec2", "CreateDhcpOptions")
def tag_dhcp_options(call: Call, proceed: Proceed) -> Reply:
    options = call.ec2.dhcp_options_sets[first(proceed(), "dhcpOptionsId")]
    options.add_tags(new_tags(call))
    return Reply(EC2Response().response_template(dhcp_options.CREATE_DHCP_OPTIONS_RESPONSE).render(dhcp_options_set=options))


@around(
    "ec2", "DeleteVpc", "DeleteSubnet", "DeleteInternetGateway", "DeleteDhcpOptions", "ReleaseAddress", "DeleteRouteTable",
    "DeleteSecurityGroup", "DeleteNetworkInterface", "DeleteVolume", "DeleteSnapshot",
)  # fmt: skip
def drop_tags(call: Call, proceed: Proceed) -> Reply:
    reply = proceed()
    for id_ in named_ids(call):
        call.ec2.tags.pop(id_, None)
    return reply


def get_tags(resource: Any) -> list[dict[str, str]]:
    """moto's own scans every tag of the region, with a regular expression, for each resource."""
    tags = resource.ec2_backend.tags.get(resource.id, {})
    kind = EC2_PREFIX_TO_RESOURCE.get(resource.id.rpartition("-")[0], "") if tags else ""
    return [{"resource_id": resource.id, "resource_type": kind, "key": key, "value": value} for key, value in tags.items()]


TaggedEC2Resource.get_tags = get_tags
