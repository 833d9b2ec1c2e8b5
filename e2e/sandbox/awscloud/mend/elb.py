"""Load balancers of both kinds hold an interface in each of their subnets."""

from functools import partial
from typing import Any

from moto.ec2.utils import random_public_ip
from moto.elb.models import elb_backends
from moto.elbv2.models import elbv2_backends

from .call import Call, Proceed, Refusal, Reply, around, before
from .clock import later
from .ec2_interfaces import hold, release
from .wire import first


def balancers(call: Call) -> dict[str, Any]:
    return (elb_backends if call.service == "elb" else elbv2_backends)[call.account][call.region].load_balancers


def key_name(call: Call) -> str:
    return "LoadBalancerName" if call.service == "elb" else "LoadBalancerArn"


@before("elb", "CreateLoadBalancer")
def use_default_group(call: Call) -> None:
    """moto would make a group, and never delete it."""
    if subnet_ids := call.values("Subnets.member"):
        vpc_id = call.ec2.get_subnet(subnet_ids[0]).vpc_id
        call.params.setdefault("SecurityGroups.member.1", call.ec2.get_default_security_group(vpc_id).id)


@around("elb", "CreateLoadBalancer")
@around("elbv2", "CreateLoadBalancer")
def take_interfaces(call: Call, proceed: Proceed) -> Reply:
    reply = proceed()
    key = call.params.get("LoadBalancerName") or first(reply, "LoadBalancerArn")
    balancer = balancers(call)[key]
    kind = "network_load_balancer" if call.params.get("Type") == "network" else "interface"
    balancer.held = [call.ec2.create_network_interface(subnet, None) for subnet in balancer.subnets]
    for eni in balancer.held:
        hold(eni, kind, "ELB " + key.rpartition(":loadbalancer/")[2])
        eni._group_set = [call.ec2.get_security_group_from_id(id_) for id_ in call.values("SecurityGroups.member")]
        if call.params.get("Scheme") != "internal":
            eni.public_ip = random_public_ip()
    return reply


@around("elb", "DeleteLoadBalancer")
@around("elbv2", "DeleteLoadBalancer")
def free_interfaces(call: Call, proceed: Proceed) -> Reply:
    key = call.params[key_name(call)]
    if any(key in service.network_load_balancer_arns for service in call.ec2.configurations.values()):
        raise Refusal(
            "ResourceInUse", f"Load balancer '{key}' cannot be deleted because it is currently associated with another service"
        )
    balancer = balancers(call).get(key)
    reply = proceed()
    for eni in balancer.held if balancer else ():
        later(call.behavior.linger, partial(release, eni))
    return reply


@before("elb", "DescribeTags")
@before("elbv2", "DescribeTags")
def limit_tag_lookups(call: Call) -> None:
    if not 0 < len(call.values("LoadBalancerNames.member") + call.values("ResourceArns.member")) <= 20:
        raise Refusal("ValidationError", "The tags of 1 to 20 resources can be described at a time")
