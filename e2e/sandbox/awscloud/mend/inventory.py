"""Answers the questions about an account that no AWS call does."""

import json
from collections.abc import Iterator
from typing import Any

from moto.ec2.models import ec2_backends
from moto.elb.models import elb_backends
from moto.elbv2.models import elbv2_backends
from moto.iam.models import iam_backends
from moto.s3.models import s3_backends

from .call import Call, Refusal, Reply, instead
from .ec2_nat import GONE
from .ec2_vpc import subnets
from .route53_zones import ZONES


@instead("sandbox", "HasRole")
def has_role(call: Call) -> Reply:
    if not any(role.arn == call.body.decode() for role in call.iam.roles.values()):
        raise Refusal("NoSuchEntity", "The role cannot be found.", 404)
    return Reply("")


@instead("sandbox", "Inventory")
def inventory(call: Call) -> Reply:
    regions = call.body.decode().split()
    lines = list(route53_lines(call.account))
    for backends, describe in ((ec2_backends, ec2_lines), (elb_backends, elb_lines), (elbv2_backends, elbv2_lines)):
        for region, backend in backends[call.account].items():
            if not regions or region in regions:
                lines += describe(backend)
    for backends, describe in ((iam_backends, iam_lines), (s3_backends, s3_lines)):
        for backend in backends[call.account].values():
            lines += describe(backend)
    return Reply(json.dumps(lines))


def ec2_lines(ec2: Any) -> Iterator[str]:
    kinds = {
        "vpc": [v for v in ec2.vpcs.values() if not v.is_default],
        "subnet": [s for s in subnets(ec2) if not s.default_for_az],
        "internet-gateway": ec2.internet_gateways.values(),
        "dhcp-options": ec2.dhcp_options_sets.values(),
        "nat-gateway": [n for n in ec2.nat_gateways.values() if n.state not in GONE],
        "route-table": [t for t in ec2.route_tables.values() if not t.main_association_id],
        "vpc-endpoint": ec2.vpc_end_points.values(),
        "endpoint-service": ec2.configurations.values(),
        "security-group": [g for g in ec2.describe_security_groups() if g.name != "default"],
        "network-interface": ec2.enis.values(),
        "instance": [i for i in ec2.all_instances() if i.state != "terminated"],
        "volume": ec2.volumes.values(),
        "snapshot": ec2.snapshots.values(),
    }
    for kind, resources in kinds.items():
        yield from (f"{kind} {resource.id}" for resource in resources)
    yield from (f"address {address.allocation_id}" for address in ec2.addresses)


def elb_lines(elb: Any) -> Iterator[str]:
    yield from (f"classic-load-balancer {name}" for name in elb.load_balancers)


def elbv2_lines(elbv2: Any) -> Iterator[str]:
    yield from (f"load-balancer {arn}" for arn in elbv2.load_balancers)
    yield from (f"target-group {arn}" for arn in elbv2.target_groups)


def iam_lines(iam: Any) -> Iterator[str]:
    yield from (f"role {role.name}" for role in iam.roles.values())
    yield from (f"policy {arn}" for arn in iam.managed_policies if ":aws:policy/" not in arn)
    yield from (f"instance-profile {profile.name}" for profile in iam.instance_profiles.values())
    yield from (f"oidc-provider {arn}" for arn in iam.open_id_providers)


def route53_lines(account: str) -> Iterator[str]:
    for zone in ZONES[account].values():
        yield f"hosted-zone {zone.id} {zone.name}"
        for record in zone.records.values():
            if not zone.is_own(record):
                yield f"record {record['Name']} {record['Type']} in {zone.id}"


def s3_lines(s3: Any) -> Iterator[str]:
    yield from (f"bucket {name}" for name in s3.buckets)
