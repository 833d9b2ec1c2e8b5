"""The records and the tags of hosted zones."""

import re
from typing import Any

from .call import Call, Refusal, Reply, instead
from .listings import page
from .route53_zones import Record, Zone, canonical, change_info, max_items, record_key, request, sort_key, zone_of
from .wire import result


def invalid_batch(problem: str) -> Refusal:
    return Refusal("InvalidChangeBatch", f"[{problem}]")


def values(record: Record) -> list[str]:
    return sorted(item["Value"] for item in (record.get("ResourceRecords") or {}).get("ResourceRecord", []))


def normalized(zone: Zone, record: Record) -> Record:
    record = record | {"Name": canonical(record["Name"])}
    if not f".{record['Name']}".endswith(f".{zone.name}"):
        raise invalid_batch(f"RRSet with DNS name {record['Name']} is not permitted in zone {zone.name}")
    if ("AliasTarget" in record) == bool("TTL" in record and values(record)):
        raise Refusal("InvalidInput", "Expected exactly one of [AliasTarget, all of [TTL, and ResourceRecords]]")
    if record["Type"] == "SOA" and [len(value.split()) for value in values(record)] != [7]:
        raise invalid_batch("An SOA record has one value of seven fields")
    if alias := record.get("AliasTarget"):
        record["AliasTarget"] = alias | {"DNSName": canonical(alias["DNSName"])}
    return record


def apply(zone: Zone, records: dict[str, Record], action: str, record: Record) -> None:
    key, label = record_key(record), f"resource record set [name='{record['Name']}', type='{record['Type']}']"
    existing = records.get(key)
    if action == "CREATE" and existing:
        raise invalid_batch(f"Tried to create {label} but it already exists")
    if action != "DELETE":
        records[key] = record
    elif not existing:
        raise invalid_batch(f"Tried to delete {label} but it was not found")
    elif existing | {"ResourceRecords": values(existing)} != record | {"ResourceRecords": values(record)}:
        raise invalid_batch(f"Tried to delete {label} but the values provided do not match the current values")
    else:
        del records[key]


@instead("route53", "ChangeResourceRecordSets")
def change(call: Call) -> Reply:
    zone, changes = zone_of(call), (request(call)["ChangeBatch"]["Changes"] or {}).get("Change")
    if not changes:
        raise Refusal("InvalidInput", "A change batch needs at least one change.")
    if sum(max(len(values(c["ResourceRecordSet"])), 1) * (2 if c["Action"] == "UPSERT" else 1) for c in changes) > 1000:
        raise invalid_batch("Number of records limit of 1000 exceeded.")
    records = dict(zone.records)  # a batch applies whole or not at all
    for item in changes:
        apply(zone, records, item["Action"], normalized(zone, item["ResourceRecordSet"]))
    if sum(map(zone.is_own, records.values())) != 2:
        raise invalid_batch("A HostedZone must contain one SOA record and at least one NS record for the zone itself.")
    zone.records = records
    return result(call, change_info())


@instead("route53", "ListResourceRecordSets")
def list_records(call: Call) -> Reply:
    name, kind, size = call.params.get("name"), call.params.get("type", ""), max_items(call, 300)
    if kind and not name:
        raise Refusal("InvalidInput", "A start type needs a start name.")
    start = sort_key(name, kind, call.params.get("identifier", "")) if name else ""
    records, following = page(call, list(zone_of(call).records.values()), record_key, start, size)
    cursor = {
        f"NextRecord{field.removeprefix('Set')}": (following or {}).get(field) for field in ("Name", "Type", "SetIdentifier")
    }
    return result(
        call, {"ResourceRecordSets": {"ResourceRecordSet": records}, "IsTruncated": bool(following), "MaxItems": size} | cursor
    )


def tag_set(zone: Zone) -> dict[str, Any]:
    return {
        "ResourceType": "hostedzone",
        "ResourceId": zone.id,
        "Tags": {"Tag": [{"Key": k, "Value": v} for k, v in zone.tags.items()]},
    }


@instead("route53", "ListTagsForResource")
def list_tags(call: Call) -> Reply:
    return result(call, {"ResourceTagSet": tag_set(zone_of(call))})


@instead("route53", "ListTagsForResources")
def list_tags_of_many(call: Call) -> Reply:
    ids = (request(call)["ResourceIds"] or {}).get("ResourceId", [])
    if not 0 < len(ids) <= 10:
        raise Refusal("InvalidInput", "The tags of 1 to 10 resources can be listed at a time.")
    return result(call, {"ResourceTagSets": {"ResourceTagSet": [tag_set(zone_of(call, id_)) for id_ in ids]}})


@instead("route53", "ChangeTagsForResource")
def change_tags(call: Call) -> Reply:
    zone, asked = zone_of(call), request(call) or {}
    added = {tag["Key"] or "": tag.get("Value") or "" for tag in (asked.get("AddTags") or {}).get("Tag", [])}
    removed = (asked.get("RemoveTagKeys") or {}).get("Key", [])
    if not 0 < max(len(added), len(removed)) <= 10:
        raise Refusal("InvalidInput", "A call adds or removes 1 to 10 tags.")
    tags = {key: value for key, value in zone.tags.items() if key not in removed} | added
    if len(tags) > 50 or not all(re.fullmatch(r"(?!aws:).{1,128}", key) and len(value) <= 256 for key, value in added.items()):
        raise Refusal(
            "InvalidInput", "A zone has at most 50 tags, with keys of 1 to 128 characters outside aws: and values of at most 256."
        )
    zone.tags = tags
    return result(call, {})
