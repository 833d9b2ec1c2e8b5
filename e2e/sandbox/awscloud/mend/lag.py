"""Eventual consistency: new resources that the next few calls cannot see."""

from .call import Call, Proceed, Reply, around
from .wire import first

# Where each create call's reply names what it made.
CREATED = {
    "ec2": {
        "CreateVpc": "vpcId",
        "CreateSubnet": "subnetId",
        "CreateInternetGateway": "internetGatewayId",
        "CreateDhcpOptions": "dhcpOptionsId",
        "AllocateAddress": "allocationId",
        "CreateNatGateway": "natGatewayId",
        "CreateRouteTable": "routeTableId",
        "CreateVpcEndpoint": "vpcEndpointId",
        "CreateSecurityGroup": "groupId",
    },
    "iam": {
        "CreateRole": "RoleName",
        "CreateInstanceProfile": "InstanceProfileName",
        "CreateOpenIDConnectProvider": "OpenIDConnectProviderArn",
    },
}

_unseen: dict[tuple[str, str], int] = {}


def is_hidden(call: Call, name: str) -> bool:
    """Reports whether this call misses the resource, and counts it as a mention."""
    key = call.account, name
    if not call.behavior.lagging or not _unseen.get(key):
        return False
    _unseen[key] -= 1
    return True


@around("ec2", *CREATED["ec2"])
@around("iam", *CREATED["iam"])
def hide_what_is_new(call: Call, proceed: Proceed) -> Reply:
    reply = proceed()
    if call.behavior.hide_for:
        key = call.account, first(reply, CREATED[call.service][call.action])
        if call.service == "iam" or key not in _unseen:  # a known EC2 ID is the answer to a repeated client token
            _unseen[key] = call.behavior.hide_for
    return reply
