"""Quotas, which are enforced just as they are reported."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass

from .call import Call, Proceed, Refusal, Reply, around, before, instead
from .ec2_nat import GONE
from .route53_zones import ZONES
from .wire import result


@dataclass
class Quota:
    field: str  # of Behavior.quotas
    service: str  # the service, code, name and default are those of Service Quotas
    code: str
    name: str
    default: int
    error: str
    used: Callable[[Call], int]


def nats_in_zone(call: Call) -> int:
    zone = call.ec2.get_subnet(call.params["SubnetId"]).availability_zone
    return sum(nat.state not in GONE and nat._eni.availability_zone == zone for nat in call.ec2.nat_gateways.values())


QUOTAS = {
    "CreateVpc": Quota("vpcs", "vpc", "L-F678F1CE", "VPCs per Region", 5, "VpcLimitExceeded", lambda c: len(c.ec2.vpcs)),
    "AllocateAddress": Quota(
        "addresses", "ec2", "L-0263D0A3", "EC2-VPC Elastic IPs", 5, "AddressLimitExceeded", lambda c: len(c.ec2.addresses)
    ),
    "CreateInternetGateway": Quota(
        "internet_gateways",
        "vpc",
        "L-A4707A72",
        "Internet gateways per Region",
        5,
        "InternetGatewayLimitExceeded",
        lambda c: len(c.ec2.internet_gateways),
    ),
    "CreateNatGateway": Quota(
        "nats_per_zone", "vpc", "L-FE5A380F", "NAT gateways per Availability Zone", 5, "NatGatewayLimitExceeded", nats_in_zone
    ),
    "CreateOpenIDConnectProvider": Quota(
        "oidc_providers",
        "iam",
        "L-858F3967",
        "OpenId connect providers per account",
        100,
        "LimitExceeded",
        lambda c: len(c.iam.open_id_providers),
    ),
    "CreateRole": Quota("roles", "iam", "L-FE177D64", "Roles per account", 1000, "LimitExceeded", lambda c: len(c.iam.roles)),
    "CreateHostedZone": Quota(
        "hosted_zones", "route53", "L-4EA4796A", "Hosted zones", 500, "TooManyHostedZones", lambda c: len(ZONES[c.account])
    ),
}


@before("ec2", "CreateVpc", "AllocateAddress", "CreateInternetGateway", "CreateNatGateway")
@before("iam", "CreateOpenIDConnectProvider", "CreateRole")
@before("route53", "CreateHostedZone")
def enforce(call: Call) -> None:
    quota = QUOTAS[call.action]
    limit = call.behavior.quotas[quota.field]
    if quota.used(call) >= limit:
        raise Refusal(
            quota.error, f"The maximum number has been reached ({quota.name}: {limit}).", 409 if call.service == "iam" else 400
        )


@instead("servicequotas", "GetServiceQuota", "GetAWSDefaultServiceQuota", "ListServiceQuotas", "ListAWSDefaultServiceQuotas")
def report(call: Call) -> Reply:
    found = [
        {
            "ServiceCode": q.service,
            "QuotaCode": q.code,
            "QuotaName": q.name,
            "Value": q.default if "Default" in call.action else call.behavior.quotas[q.field],
        }
        for q in QUOTAS.values()
        if q.service == call.params["ServiceCode"] and q.code == call.params.get("QuotaCode", q.code)
    ]
    if not found:
        raise Refusal("NoSuchResourceException", "The request failed because the specified quota does not exist.")
    content = {"Quotas": found} if call.action.startswith("List") else {"Quota": found[0]}
    return Reply(json.dumps(content), headers={"Content-Type": "application/x-amz-json-1.1"})


@instead("ec2", "DescribeAccountAttributes")
def report_attributes(call: Call) -> Reply:
    addresses, default_vpc = call.behavior.quotas["addresses"], call.ec2.get_default_vpc()
    attributes = {
        "supported-platforms": "VPC",
        "default-vpc": default_vpc.id if default_vpc else "none",
        "max-elastic-ips": addresses,
        "vpc-max-elastic-ips": addresses,
    }
    asked = call.values("AttributeName") or attributes
    items = [
        {"attributeName": name, "attributeValueSet": {"item": {"attributeValue": value}}}
        for name, value in attributes.items()
        if name in asked
    ]
    return result(call, {"accountAttributeSet": {"item": items}})


@around("iam", "GetAccountSummary")
def report_roles(call: Call, proceed: Proceed) -> Reply:
    return Reply(re.sub(r"(?<=<key>RolesQuota</key><value>)\d+", str(call.behavior.quotas["roles"]), proceed().text))


@instead("route53", "GetAccountLimit")
def report_zones(call: Call) -> Reply:
    if not call.uri.endswith("/MAX_HOSTED_ZONES_BY_OWNER"):
        raise NotImplementedError(call.uri)
    return result(
        call,
        {
            "Limit": {"Type": "MAX_HOSTED_ZONES_BY_OWNER", "Value": call.behavior.quotas["hosted_zones"]},
            "Count": len(ZONES[call.account]),
        },
    )
