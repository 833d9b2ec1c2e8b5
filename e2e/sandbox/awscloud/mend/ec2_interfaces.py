"""Network interfaces: who holds them, and when they are let go."""

from typing import Any

from moto.ec2.models.instances import Instance

from .call import Call, Proceed, Refusal, Reply, around, before


def hold(eni: Any, kind: str, description: str) -> None:
    """Marks an interface as one that an AWS service manages."""
    eni.interface_type, eni.description, eni.status, eni.requester_managed = kind, description, "in-use", True


def release(eni: Any) -> None:
    ec2 = eni.ec2_backend
    for address in ec2.addresses:
        if address.eni is eni:
            address.eni = address.instance = address.association_id = None
    ec2.enis.pop(eni.id, None)
    ec2.tags.pop(eni.id, None)


@before("ec2", "DeleteNetworkInterface")
def refuse_interface_in_use(call: Call) -> None:
    eni = call.ec2.get_network_interface(call.params["NetworkInterfaceId"])
    if eni.status == "in-use":
        raise Refusal("InvalidNetworkInterface.InUse", f"Interface: [{eni.id}] in use.")
    if any(address.eni is eni for address in call.ec2.addresses):
        call.ec2.disassociate_address(address=eni.public_ip)


@around("ec2", "RunInstances")
def tie_interfaces_to_instances(call: Call, proceed: Proceed) -> Reply:
    existing = set(call.ec2.enis)
    reply = proceed()
    for id_ in call.ec2.enis.keys() - existing:
        eni = call.ec2.enis[id_]
        eni.delete_on_termination = call.params.get(f"NetworkInterface.{eni.device_index + 1}.DeleteOnTermination") != "false"
    return reply


_terminate = Instance.terminate


def terminate(instance: Any) -> Any:
    if instance.state == "terminated":
        return instance._state
    previous = _terminate(instance)
    for eni in instance.nics.values():
        if eni.delete_on_termination:
            release(eni)
        else:
            eni.instance, eni.attachment_id, eni.status = None, None, "available"
    return previous


Instance.terminate = terminate
