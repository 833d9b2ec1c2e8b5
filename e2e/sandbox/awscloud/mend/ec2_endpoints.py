"""VPC endpoints, their routes, and the services that they connect to."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from moto.ec2.models import ec2_backends
from moto.ec2.responses import EC2Response, vpc_service_configuration
from moto.ec2.utils import generic_filter

from .call import Call, Proceed, Refusal, Reply, around, instead
from .ec2_calls import filters
from .ec2_interfaces import hold, release
from .ec2_routes import different_networks
from .wire import first, result


def check_tables(call: Call, table_ids: list[str], vpc_id: str, service: str, endpoint_id: str = "") -> None:
    for table in (call.ec2.route_tables[id_] for id_ in table_ids):
        if table.vpc_id != vpc_id:
            raise different_networks(table, vpc_id)
        for other in call.ec2.vpc_end_points.values():
            if other.id != endpoint_id and other.service_name == service and table.id in other.route_table_ids:
                raise Refusal("RouteAlreadyExists", f"route table {table.id} already has a route to {service}")


def prefix_list_id(ec2: Any, service: str) -> str | None:
    # China names some services with a prefix, and their lists without.
    return next((p.id for p in ec2.managed_prefix_lists.values() if p.prefix_list_name == service.removeprefix("cn.")), None)


def sync_routes(endpoint: Any) -> None:
    """Leaves a route to the endpoint in each of its tables, and in no other."""
    ec2 = endpoint.ec2_backend
    for table in ec2.route_tables.values():
        table.routes = {id_: route for id_, route in table.routes.items() if route.gateway is not endpoint}
        if table.id in endpoint.route_table_ids:
            ec2.create_route(
                table.id, None, gateway_id=endpoint.id, destination_prefix_list_id=prefix_list_id(ec2, endpoint.service_name)
            )


@around("ec2", "CreateVpcEndpoint")
def create(call: Call, proceed: Proceed) -> Reply:
    service = call.params["ServiceName"]
    if call.params.setdefault("VpcEndpointType", "Gateway") == "Gateway" and not prefix_list_id(call.ec2, service):
        raise Refusal("InvalidServiceName", f"The Vpc Endpoint Service '{service}' does not exist")
    check_tables(call, call.values("RouteTableId"), call.params["VpcId"], service)
    reply = proceed()
    endpoint = call.ec2.vpc_end_points[first(reply, "vpcEndpointId")]
    sync_routes(endpoint)
    for eni in (call.ec2.enis[id_] for id_ in endpoint.network_interface_ids):
        hold(eni, "vpc_endpoint", f"VPC Endpoint Interface {endpoint.id}")
        eni._group_set = [call.ec2.get_security_group_from_id(id_) for id_ in endpoint.security_group_ids] or eni._group_set
    return reply


@around("ec2", "ModifyVpcEndpoint")
def modify(call: Call, proceed: Proceed) -> Reply:
    endpoint = call.ec2.vpc_end_points[call.params["VpcEndpointId"]]
    check_tables(call, call.values("AddRouteTableId"), endpoint.vpc_id, endpoint.service_name, endpoint.id)
    reply = proceed()
    sync_routes(endpoint)
    return reply


def for_each(call: Call, parameter: str, act: Callable[[str], None]) -> Reply:
    """These calls succeed as a whole, and list the IDs that failed."""
    failed = []
    for id_ in call.values(parameter):
        try:
            act(id_)
        except Refusal as refusal:
            failed.append({"resourceId": id_, "error": {"code": refusal.code, "message": refusal.message}})
    return result(call, {"unsuccessful": {"item": failed}})


def no_endpoint(id_: str) -> Refusal:
    return Refusal("InvalidVpcEndpoint.NotFound", f"The Vpc Endpoint Id '{id_}' does not exist")


@instead("ec2", "DeleteVpcEndpoints")
def delete(call: Call) -> Reply:
    def delete_one(id_: str) -> None:
        endpoint = call.ec2.vpc_end_points.pop(id_, None)
        if not endpoint:
            raise no_endpoint(id_)
        endpoint.route_table_ids = []
        sync_routes(endpoint)
        for eni_id in endpoint.network_interface_ids:
            release(call.ec2.enis[eni_id])
        call.ec2.tags.pop(id_, None)

    return for_each(call, "VpcEndpointId", delete_one)


def connections(call: Call, service: Any) -> list[Any]:
    """The endpoints on a service, from any account."""
    backends = [account[call.region] for account in ec2_backends.values() if call.region in account.keys()]
    return [e for ec2 in backends for e in ec2.vpc_end_points.values() if e.service_name == service.service_name]


def service_of(call: Call, id_: str) -> Any:
    if id_ not in call.ec2.configurations:
        raise Refusal("InvalidVpcEndpointService.NotFound", f"The VpcEndpointService Id '{id_}' does not exist")
    return call.ec2.configurations[id_]


@instead("ec2", "DescribeVpcEndpointConnections")
def list_connections(call: Call) -> Reply:
    wanted = filters(call)
    services = generic_filter({"service-id": wanted.pop("service-id", ["*"])}, list(call.ec2.configurations.values()))
    items = [
        {"serviceId": service.id, "vpcEndpointId": e.id, "vpcEndpointOwner": e.owner_id, "vpcEndpointState": e.state}
        for service in services
        for e in generic_filter(wanted, connections(call, service))
    ]
    return result(call, {"vpcEndpointConnectionSet": {"item": items}})


@instead("ec2", "RejectVpcEndpointConnections")
def reject(call: Call) -> Reply:
    endpoints = {endpoint.id: endpoint for endpoint in connections(call, service_of(call, call.params["ServiceId"]))}

    def reject_one(id_: str) -> None:
        if id_ not in endpoints:
            raise no_endpoint(id_)
        endpoints[id_].state = "rejected"

    return for_each(call, "VpcEndpointId", reject_one)


@instead("ec2", "DeleteVpcEndpointServiceConfigurations")
def delete_services(call: Call) -> Reply:
    def delete_one(id_: str) -> None:
        if any(endpoint.state != "rejected" for endpoint in connections(call, service_of(call, id_))):
            raise Refusal("ExistingVpcEndpointConnections", "Service has existing active VPC Endpoint connections")
        del call.ec2.configurations[id_]
        call.ec2.tags.pop(id_, None)

    return for_each(call, "ServiceId", delete_one)


@instead("ec2", "DescribeVpcEndpointServiceConfigurations")
def list_services(call: Call) -> Reply:
    services = [service_of(call, id_) for id_ in call.values("ServiceId") or call.ec2.configurations]
    template = EC2Response().response_template(vpc_service_configuration.DESCRIBE_VPC_ENDPOINT_SERVICE_CONFIGURATION)
    return Reply(template.render(configs=generic_filter(filters(call), services)))
