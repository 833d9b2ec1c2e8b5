"""Routes that need a live target, and route tables that need care."""

from typing import Any

from moto.ec2.models.route_tables import Route
from moto.ec2.responses import route_tables

from .call import Call, Proceed, Refusal, Reply, around, before
from .ec2_nat import GONE
from .ec2_vpc import gateway_of, in_use


def state(route: Any) -> str:
    if route.nat_gateway and route.nat_gateway.state in GONE:
        return "blackhole"
    if route.gateway and route.gateway.id.startswith("igw-"):
        return "active" if route.gateway.vpc and route.gateway.vpc.id == route.route_table.vpc_id else "blackhole"
    return "active"


Route.state = property(state)
route_tables.DESCRIBE_ROUTE_TABLES_RESPONSE = route_tables.DESCRIBE_ROUTE_TABLES_RESPONSE.replace(
    "<state>active</state>", "<state>{{ route.state }}</state>"
)


def table_of(call: Call) -> Any:
    return call.ec2.route_tables[call.params["RouteTableId"]]


def different_networks(table: Any, other: str) -> Refusal:
    return Refusal("InvalidParameterValue", f"route table {table.id} and {other} belong to different networks")


@before("ec2", "CreateRoute", "ReplaceRoute")
def check_target(call: Call) -> None:
    table, gateway_id = table_of(call), call.params.get("GatewayId", "")
    if gateway_id.startswith("igw-") and gateway_of(call.ec2, table.vpc_id) is not call.ec2.internet_gateways[gateway_id]:
        raise different_networks(table, gateway_id)
    if nat := call.ec2.nat_gateways.get(call.params.get("NatGatewayId")):
        if nat.state in GONE:
            raise Refusal("InvalidNatGatewayID.NotFound", f"The natGateway ID '{nat.id}' does not exist")
        if nat.vpc_id != table.vpc_id:
            raise different_networks(table, nat.id)


@before("ec2", "DeleteRoute")
def protect_managed_routes(call: Call) -> None:
    cidr, prefix_list = call.params.get("DestinationCidrBlock"), call.params.get("DestinationPrefixListId")
    for route in table_of(call).routes.values():
        if route.local and route.destination_cidr_block == cidr:
            raise Refusal("InvalidParameterValue", f"cannot remove local route {cidr}")
        if (
            route.destination_prefix_list
            and route.destination_prefix_list.id == prefix_list
            and route.gateway.id.startswith("vpce-")
        ):
            raise Refusal("InvalidParameterValue", f"cannot remove VPC endpoint route {prefix_list}")


@before("ec2", "AssociateRouteTable")
def allow_one_table(call: Call) -> None:
    table, subnet_id = table_of(call), call.params.get("SubnetId")
    if subnet_id and call.ec2.get_subnet(subnet_id).vpc_id != table.vpc_id:
        raise different_networks(table, subnet_id)
    if any(subnet_id in other.associations.values() for other in call.ec2.route_tables.values() if other is not table):
        raise Refusal(
            "Resource.AlreadyAssociated",
            f"the specified association for route table {table.id} conflicts with an existing association",
        )


@before("ec2", "DisassociateRouteTable")
def keep_main_association(call: Call) -> None:
    if any(table.main_association_id == call.params["AssociationId"] for table in call.ec2.route_tables.values()):
        raise Refusal(
            "InvalidParameterValue", f"cannot disassociate the main route table association {call.params['AssociationId']}"
        )


@around("ec2", "DeleteRouteTable")
def delete_table(call: Call, proceed: Proceed) -> Reply:
    table = table_of(call)
    if table.main_association_id:
        raise in_use("routeTable", table.id)
    reply = proceed()
    for endpoint in call.ec2.vpc_end_points.values():
        endpoint.route_table_ids = [id_ for id_ in endpoint.route_table_ids if id_ != table.id]
    return reply
