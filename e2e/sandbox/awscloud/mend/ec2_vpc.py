"""What blocks deleting the parts of a VPC, and what outlives it."""

from typing import Any

from .call import Call, Refusal, before


def in_use(kind: str, id_: str) -> Refusal:
    return Refusal("DependencyViolation", f"The {kind} '{id_}' has dependencies and cannot be deleted.")


def subnets(ec2: Any) -> list[Any]:
    return [subnet for zone in ec2.subnets.values() for subnet in zone.values()]


def gateway_of(ec2: Any, vpc_id: str) -> Any:
    return next((gateway for gateway in ec2.internet_gateways.values() if gateway.vpc and gateway.vpc.id == vpc_id), None)


@before("ec2", "DeleteVpc")
def check_vpc_is_empty(call: Call) -> None:
    ec2 = call.ec2
    vpc = ec2.vpcs[call.params["VpcId"]]
    parts = [
        *subnets(ec2),
        *ec2.vpc_end_points.values(),
        *(table for table in ec2.route_tables.values() if not table.main_association_id),
        *(group for group in ec2.groups[vpc.id].values() if group.name != "default"),
    ]
    if gateway_of(ec2, vpc.id) or any(part.vpc_id == vpc.id for part in parts):
        raise in_use("vpc", vpc.id)
    vpc.dhcp_options = None  # or moto deletes them too
    for table in ec2.route_tables.values():
        if table.vpc_id == vpc.id:
            ec2.tags.pop(table.id, None)


@before("ec2", "DeleteDhcpOptions")
def check_options_are_unused(call: Call) -> None:
    options = call.ec2.dhcp_options_sets[call.params["DhcpOptionsId"]]
    if any(vpc.dhcp_options is options for vpc in call.ec2.vpcs.values()):
        raise in_use("dhcpOptions", options.id)
    options.vpc = None  # moto remembers only the last VPC that used them


@before("ec2", "DeleteSubnet")
def check_subnet_is_empty(call: Call) -> None:
    id_ = call.params["SubnetId"]
    if any(eni.subnet.id == id_ for eni in call.ec2.enis.values()):
        raise in_use("subnet", id_)
    for table in call.ec2.route_tables.values():
        table.associations = {name: subnet for name, subnet in table.associations.items() if subnet != id_}


@before("ec2", "DeleteSecurityGroup")
def check_group_is_unused(call: Call) -> None:
    group = call.ec2.get_security_group_from_id(call.params.get("GroupId"))
    if not group:
        return
    if group.name == "default":
        raise Refusal("CannotDelete", f'the specified group: "{group.id}" name: "default" cannot be deleted by a user')
    others = [other for other in call.ec2.describe_security_groups() if other is not group]
    named = any(
        rule.source_group.get("GroupId") == group.id for other in others for rule in other.ingress_rules + other.egress_rules
    )
    if named or any(group in eni.group_set for eni in call.ec2.enis.values()):
        raise Refusal("DependencyViolation", f"resource {group.id} has a dependent object")


@before("ec2", "AttachInternetGateway")
def allow_one_gateway(call: Call) -> None:
    attached = gateway_of(call.ec2, call.params["VpcId"])
    if attached and attached.id != call.params["InternetGatewayId"]:
        raise Refusal("InvalidParameterValue", f"Network {attached.vpc.id} already has an internet gateway attached")


@before("ec2", "DetachInternetGateway")
def check_no_address_is_mapped(call: Call) -> None:
    vpc_id = call.params["VpcId"]
    if any(eni.public_ip and eni.vpc_id == vpc_id for eni in call.ec2.enis.values()):
        raise Refusal(
            "DependencyViolation",
            f"Network {vpc_id} has some mapped public address(es). Please unmap those public address(es) before detaching the gateway.",
        )


@before("ec2", "ReleaseAddress")
def check_address_is_free(call: Call) -> None:
    if any(address.id == call.params.get("AllocationId") and address.association_id for address in call.ec2.addresses):
        raise Refusal("InvalidIPAddress.InUse", f"Address {call.params['AllocationId']} is in use.")


@before("ec2", "DisassociateAddress")
def protect_managed_addresses(call: Call) -> None:
    for address in call.ec2.addresses:
        if address.eni and address.eni.requester_managed and address.association_id == call.params.get("AssociationId"):
            raise Refusal("AuthFailure", "You do not have permission to access the specified resource.")
