"""NAT gateways, which take time, can fail, and hold an address only while they live."""

from __future__ import annotations

from typing import Any

from moto.ec2.utils import generic_filter

from .call import Call, Refusal, Reply, instead
from .clock import later
from .ec2_calls import filters
from .ec2_interfaces import hold, release
from .ec2_tags import new_tags
from .ec2_vpc import gateway_of
from .wire import result

GONE = ("deleted", "failed")


@instead("ec2", "CreateNatGateway")
def create(call: Call) -> Reply:
    ec2, connectivity = call.ec2, call.params.get("ConnectivityType", "public")
    if connectivity == "public" and "AllocationId" not in call.params:
        raise Refusal("MissingParameter", "AllocationId is required for a public NAT gateway")
    address = next((a for a in ec2.addresses if a.id == call.params.get("AllocationId")), None)
    nat = ec2.create_nat_gateway(call.params["SubnetId"], None, new_tags(call), connectivity)
    hold(nat._eni, "nat_gateway", f"Interface for NAT Gateway {nat.id}")
    nat._eni._group_set = []
    nat.state, nat.failure, nat.watched = "pending", None, bool(call.behavior.failing_nats)
    failure = failure_of(call, nat, address)
    if address:
        nat.address_set[0]["allocationId"] = address.id
    if address and not failure:
        ec2.associate_address(eni=nat._eni, allocation_id=address.id)
        nat.address_set[0] |= {"publicIp": address.public_ip, "associationId": address.association_id}

    def settle() -> None:
        if nat.state == "pending":
            nat.state, nat.failure = "failed" if failure else "available", failure
            if failure:
                release(nat._eni)

    def render() -> Reply:
        return result(call, {"clientToken": call.params.get("ClientToken"), "natGateway": describe(nat)})

    later(call.behavior.nat_pending, settle)
    reply = render()
    reply.again = render
    return reply


def failure_of(call: Call, nat: Any, address: Any) -> tuple[str, str] | None:
    if address and address.association_id:
        return "Resource.AlreadyAssociated", f"Elastic IP address [{address.id}] is already associated"
    if address and not gateway_of(call.ec2, nat.vpc_id):
        return "Gateway.NotAttached", f"Network {nat.vpc_id} has no Internet gateway attached"
    if sum(other.watched for other in call.ec2.nat_gateways.values()) in (call.behavior.failing_nats or ()):
        return (
            "InternalError",
            "Network interface created and used internally by this NAT gateway is in an invalid state. Please try again.",
        )
    return None


@instead("ec2", "DeleteNatGateway")
def delete(call: Call) -> Reply:
    nat = call.ec2.nat_gateways[call.params["NatGatewayId"]]
    if nat.state == "deleted":
        raise Refusal("NatGatewayNotFound", f"The Nat Gateway {nat.id} was not found")

    def finish() -> None:
        nat.state = "deleted"
        release(nat._eni)

    nat.state = "deleting"
    later(call.behavior.nat_deleting, finish)
    return result(call, {"natGatewayId": nat.id})


@instead("ec2", "DescribeNatGateways")
def list_gateways(call: Call) -> Reply:
    ids = call.values("NatGatewayId")
    nats = generic_filter(filters(call), [nat for nat in call.ec2.nat_gateways.values() if not ids or nat.id in ids])
    return result(call, {"natGatewaySet": {"item": [describe(nat) for nat in nats]}})


def describe(nat: Any) -> dict[str, Any]:
    code, message = nat.failure or (None, None)
    return {
        "natGatewayId": nat.id,
        "subnetId": nat.subnet_id,
        "vpcId": nat.vpc_id,
        "state": nat.state,
        "failureCode": code,
        "failureMessage": message,
        "connectivityType": nat.connectivity_type,
        "createTime": nat.create_time,
        "natGatewayAddressSet": {"item": nat.address_set},
        "tagSet": {"item": [{"key": tag["key"], "value": tag["value"]} for tag in nat.get_tags()]},
    }
