"""IAM's limits on names and policies, and the calls that moto lacks."""

import json
import re
from typing import Any

from moto.iam.models import AWSManagedPolicy
from moto.iam.policy_validation import IAMTrustPolicyDocumentValidator

from .call import Call, Refusal, Reply, before, instead
from .ec2_tags import tag_list
from .lag import is_hidden
from .wire import result

NAME_LENGTHS = {"RoleName": 64, "InstanceProfileName": 128, "PolicyName": 128}


def no_such(name: str) -> Refusal:
    return Refusal("NoSuchEntity", f"The entity {name} cannot be found.", 404)


@before("iam")
def check_names(call: Call) -> None:
    for parameter, limit in NAME_LENGTHS.items():
        if parameter in call.params and not re.fullmatch(rf"[\w+=,.@-]{{1,{limit}}}", call.params[parameter], re.ASCII):
            raise Refusal("ValidationError", f"{parameter} must have 1 to {limit} letters, digits or any of _+=,.@-")
    existing = {
        "RoleName": [role.name for role in call.iam.roles.values()],
        "InstanceProfileName": call.iam.instance_profiles,
        "OpenIDConnectProviderArn": call.iam.open_id_providers,
    }
    for parameter in existing.keys() & call.params.keys():
        # IAM ignores case, so give moto the spelling that it knows.
        asked = call.params[parameter]
        name = next((name for name in existing[parameter] if name.lower() == asked.lower()), None)
        call.params[parameter] = name or asked
        if not call.action.startswith("Create") and (not name or is_hidden(call, name)):
            raise no_such(asked)


@before("iam")
def check_tags(call: Call) -> None:
    for key, value in tag_list(call, "Tags.member"):
        if key.lower().startswith("aws:"):
            raise Refusal("InvalidInput", "Tag keys beginning with aws: are reserved for system use.")
        if not re.fullmatch(r"[\w .:/=+@-]{0,256}", value):
            raise Refusal("ValidationError", f"The value of the tag {key} is too long or has a character that is not allowed.")


@before("iam", "CreateRole", "PutRolePermissionsBoundary", "AttachRolePolicy", "GetPolicy")
def find_managed_policy(call: Call) -> None:
    arn = call.params.get("PermissionsBoundary") or call.params.get("PolicyArn")
    if not arn or arn in call.iam.managed_policies:
        return
    path, _, name = arn.removeprefix(f"arn:{call.partition}:iam::aws:policy").rpartition("/")
    if path.startswith("arn:"):
        raise no_such(arn)
    # Loading AWS's own policies takes seconds for each account, so any that is named exists.
    call.iam.managed_policies[arn] = AWSManagedPolicy(name, call.account, call.region, path=f"{path}/", document="{}")


def size(document: str) -> int:
    return len(re.sub(r"\s", "", document))


def statements(document: str) -> list[dict[str, Any]]:
    try:
        found = json.loads(document)["Statement"]
    except (ValueError, KeyError, TypeError) as error:
        raise Refusal("MalformedPolicyDocument", "Syntax errors in policy.") from error
    return found if isinstance(found, list) else [found]


def check_partition(call: Call, part: Any) -> None:
    for partition in re.findall(r'"arn:([^:"*]+):', json.dumps(part)):
        if partition != call.partition:
            raise Refusal("MalformedPolicyDocument", f'Partition "{partition}" is not valid in this account.')


@before("iam", "CreateRole", "UpdateAssumeRolePolicy")
def check_trust_policy(call: Call) -> None:
    document = call.params.get("AssumeRolePolicyDocument") or call.params.get("PolicyDocument", "")
    for statement in statements(document):
        if "Principal" not in statement:
            raise Refusal("MalformedPolicyDocument", "Missing required field Principal")
        check_partition(call, statement["Principal"])
    IAMTrustPolicyDocumentValidator(document).validate()
    if size(document) > 2048:
        raise Refusal("LimitExceeded", "Cannot exceed quota for ACLSizePerRole: 2048", 409)


@before("iam", "PutRolePolicy")
def check_inline_policy(call: Call) -> None:
    role, document = call.iam.get_role(call.params["RoleName"]), call.params["PolicyDocument"]
    check_partition(call, [statement.get("Resource") for statement in statements(document)])
    if sum(map(size, (role.policies | {call.params["PolicyName"]: document}).values())) > 10240:
        raise Refusal("LimitExceeded", f"Maximum policy size of 10240 bytes exceeded for role {role.name}", 409)


@before("iam", "RemoveRoleFromInstanceProfile")
def check_role_is_in_profile(call: Call) -> None:
    if all(role.name != call.params["RoleName"] for role in profile_of(call).roles):
        raise no_such(call.params["RoleName"])


def profile_of(call: Call) -> Any:
    return call.iam.instance_profiles[call.params["InstanceProfileName"]]


@instead("iam", "ListInstanceProfileTags")
def list_profile_tags(call: Call) -> Reply:
    return result(call, {"Tags": {"member": [dict(tag) for tag in profile_of(call).tags]}, "IsTruncated": False})


@instead("iam", "AddClientIDToOpenIDConnectProvider", "RemoveClientIDFromOpenIDConnectProvider")
def change_client_ids(call: Call) -> Reply:
    provider, client = call.iam.open_id_providers[call.params["OpenIDConnectProviderArn"]], call.params["ClientID"]
    others = [id_ for id_ in provider.client_id_list if id_ != client]
    provider.client_id_list = [*others, client] if call.action.startswith("Add") else others
    return result(call, {})
