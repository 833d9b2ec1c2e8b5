"""Route53's hosted zones. moto's differ from AWS in nearly every call, so these take their place."""

from __future__ import annotations

import re
import secrets
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timezone
from typing import Any
from urllib.parse import unquote, urlsplit

import xmltodict
from moto.ec2.models import ec2_backends

from .call import Call, Refusal, Reply, instead
from .lag import is_hidden
from .listings import page
from .wire import result

Record = dict[str, Any]


@dataclass
class Zone:
    name: str
    reference: str
    comment: str | None
    vpcs: list[dict[str, str]]
    id: str = field(default_factory=lambda: "Z" + secrets.token_hex(10).upper())
    records: dict[str, Record] = field(default_factory=dict)
    tags: dict[str, str] = field(default_factory=dict)

    @property
    def name_servers(self) -> list[str]:
        n = int(self.id[1:], 16) % 500
        return [f"ns-{n + 512 * i}.awsdns-{n % 64:02}.{tld}" for i, tld in enumerate(("com", "net", "org", "co.uk"))]

    def is_own(self, record: Record) -> bool:
        """Reports whether Route53 made the record with the zone."""
        return record["Name"] == self.name and record["Type"] in ("NS", "SOA")


ZONES: dict[str, dict[str, Zone]] = defaultdict(dict)
_references: set[tuple[str, str]] = set()


def canonical(name: str) -> str:
    return name.lower().replace("*", r"\052").rstrip(".") + "."


def sort_key(name: str, *rest: str) -> str:
    """Route53 sorts by name with the labels reversed."""
    labels = canonical(name).replace(r"\052", "*").split(".")[:-1]
    return "\0".join((".".join(reversed(labels)) + ".", *rest))


def record_key(record: Record) -> str:
    return sort_key(record["Name"], record["Type"], record.get("SetIdentifier", ""))


def request(call: Call) -> dict[str, Any]:
    lists = ("Change", "ResourceRecord", "Tag", "ResourceId")
    return xmltodict.parse(
        call.body, force_list=lambda path, key, _: key in lists or bool(path and path[-1][0] == "RemoveTagKeys")
    )[f"{call.action}Request"]


def zone_of(call: Call, id_: str = "") -> Zone:
    id_ = id_ or unquote(urlsplit(call.uri).path.partition("/hostedzone/")[2].partition("/")[0])
    if id_ not in ZONES[call.account]:
        raise Refusal("NoSuchHostedZone", f"No hosted zone found with ID: {id_}", 404)
    return ZONES[call.account][id_]


def change_info(status: str = "PENDING") -> dict[str, Any]:
    at = datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")
    return {"ChangeInfo": {"Id": "/change/C" + secrets.token_hex(10).upper(), "Status": status, "SubmittedAt": at}}


def summary(zone: Zone) -> dict[str, Any]:
    return {
        "Id": f"/hostedzone/{zone.id}",
        "Name": zone.name,
        "CallerReference": zone.reference,
        "Config": {"Comment": zone.comment, "PrivateZone": bool(zone.vpcs)},
        "ResourceRecordSetCount": len(zone.records),
    }


def delegation(zone: Zone) -> dict[str, Any] | None:
    return None if zone.vpcs else {"NameServers": {"NameServer": zone.name_servers}}


def check_vpc(call: Call, vpc: dict[str, str], name: str) -> None:
    id_, region, account = vpc.get("VPCId") or "", vpc.get("VPCRegion"), ec2_backends[call.account]
    if region not in account or id_ not in account[region].vpcs or is_hidden(call, id_):
        raise Refusal(
            "InvalidVPCId", f"The VPC: {id_} in region {region} that you provided is not authorized to make the association."
        )
    for other in ZONES[call.account].values():
        if other.name == name and vpc in other.vpcs:
            raise Refusal(
                "ConflictingDomainExists",
                f"The VPC {id_} in region {region} has already been associated with the hosted zone {other.id} with the same domain name.",
            )


@instead("route53", "CreateHostedZone")
def create(call: Call) -> Reply:
    asked = request(call)
    name, reference, vpc = canonical(asked["Name"] or ""), asked["CallerReference"] or "", asked.get("VPC")
    config = asked.get("HostedZoneConfig") or {}
    if len(name) > 255 or not re.fullmatch(r"([^.\s]{1,63}\.)+", name):
        raise Refusal("InvalidDomainName", f"{name} is not a valid DNS name.")
    if not 0 < len(reference) <= 128 or len(config.get("Comment") or "") > 256:
        raise Refusal("InvalidInput", "A caller reference has 1 to 128 characters, and a comment at most 256.")
    if (call.account, reference) in _references:
        raise Refusal(
            "HostedZoneAlreadyExists", "A hosted zone has already been created with the specified caller reference.", 409
        )
    if vpc:
        check_vpc(call, vpc, name)
    elif config.get("PrivateZone") == "true":
        raise Refusal("InvalidInput", "When you're creating a private hosted zone, you must specify a VPC.")
    zone = Zone(name, reference, config.get("Comment"), [vpc] if vpc else [])
    servers = [server + "." for server in zone.name_servers]
    for kind, ttl, values in (
        ("NS", "172800", servers),
        ("SOA", "900", [f"{servers[0]} awsdns-hostmaster.amazon.com. 1 7200 900 1209600 86400"]),
    ):
        record = {"Name": name, "Type": kind, "TTL": ttl, "ResourceRecords": {"ResourceRecord": [{"Value": v} for v in values]}}
        zone.records[record_key(record)] = record
    ZONES[call.account][zone.id] = zone
    _references.add((call.account, reference))
    reply = result(call, {"HostedZone": summary(zone), "DelegationSet": delegation(zone), "VPC": vpc} | change_info(), 201)
    reply.headers["Location"] = f"/2013-04-01/hostedzone/{zone.id}"
    return reply


@instead("route53", "GetHostedZone")
def get(call: Call) -> Reply:
    zone = zone_of(call)
    return result(
        call, {"HostedZone": summary(zone), "DelegationSet": delegation(zone), "VPCs": {"VPC": zone.vpcs} if zone.vpcs else None}
    )


@instead("route53", "UpdateHostedZoneComment")
def update_comment(call: Call) -> Reply:
    zone = zone_of(call)
    zone.comment = request(call).get("Comment")
    return result(call, {"HostedZone": summary(zone)})


@instead("route53", "DeleteHostedZone")
def delete(call: Call) -> Reply:
    zone = zone_of(call)
    if not all(map(zone.is_own, zone.records.values())):
        raise Refusal(
            "HostedZoneNotEmpty", "The specified hosted zone contains non-required resource record sets and so cannot be deleted."
        )
    del ZONES[call.account][zone.id]
    return result(call, change_info())


@instead("route53", "AssociateVPCWithHostedZone")
def associate(call: Call) -> Reply:
    zone, vpc = zone_of(call), request(call)["VPC"]
    if not zone.vpcs:
        raise Refusal("PublicZoneVPCAssociation", "A VPC cannot be associated with a public hosted zone.")
    check_vpc(call, vpc, zone.name)
    zone.vpcs.append(vpc)
    return result(call, change_info())


@instead("route53", "DisassociateVPCFromHostedZone")
def disassociate(call: Call) -> Reply:
    zone, vpc = zone_of(call), request(call)["VPC"]
    if vpc not in zone.vpcs:
        raise Refusal("VPCAssociationNotFound", "The VPC is not associated with the hosted zone.", 404)
    if len(zone.vpcs) == 1:
        raise Refusal("LastVPCAssociation", "The last VPC cannot be disassociated from a private hosted zone.")
    zone.vpcs.remove(vpc)
    return result(call, change_info())


@instead("route53", "GetChange")
def get_change(call: Call) -> Reply:
    return result(call, change_info("INSYNC"))


@instead("route53", "GetHostedZoneCount")
def count(call: Call) -> Reply:
    return result(call, {"HostedZoneCount": len(ZONES[call.account])})


def max_items(call: Call, limit: int = 100) -> int:
    return min(int(call.params.get("maxitems", limit)), limit)


def zone_page(call: Call, zones: list[Zone], following: Zone | None) -> dict[str, Any]:
    return {"HostedZones": {"HostedZone": list(map(summary, zones))}, "IsTruncated": bool(following), "MaxItems": max_items(call)}


@instead("route53", "ListHostedZones")
def list_all(call: Call) -> Reply:
    zones, following = page(
        call, list(ZONES[call.account].values()), lambda z: z.id, call.params.get("marker", ""), max_items(call)
    )
    return result(call, zone_page(call, zones, following) | {"NextMarker": following and following.id})


@instead("route53", "ListHostedZonesByName")
def list_by_name(call: Call) -> Reply:
    name = call.params.get("dnsname")
    start = sort_key(name, call.params.get("hostedzoneid", "")) if name else ""
    zones, following = page(call, list(ZONES[call.account].values()), lambda z: sort_key(z.name, z.id), start, max_items(call))
    cursor = {"DNSName": name, "NextDNSName": following and following.name, "NextHostedZoneId": following and following.id}
    return result(call, zone_page(call, zones, following) | cursor)


@instead("route53", "ListHostedZonesByVPC")
def list_by_vpc(call: Call) -> Reply:
    vpc = {"VPCId": call.params.get("vpcid"), "VPCRegion": call.params.get("vpcregion")}
    if not all(vpc.values()):
        raise Refusal("InvalidInput", "A VPC ID and its region are required.")
    associated = [zone for zone in ZONES[call.account].values() if vpc in zone.vpcs]
    zones, following = page(call, associated, lambda z: z.id, call.params.get("nexttoken", ""), max_items(call))
    items = [{"HostedZoneId": zone.id, "Name": zone.name, "Owner": {"OwningAccount": call.account}} for zone in zones]
    return result(
        call,
        {
            "HostedZoneSummaries": {"HostedZoneSummary": items},
            "MaxItems": max_items(call),
            "NextToken": following and following.id,
        },
    )
