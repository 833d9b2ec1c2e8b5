"""Serves the proxy's calls, one line of JSON each, until standard input closes."""

import json
import os
import signal
import sys
import traceback
from base64 import b64decode, b64encode
from typing import Any

from . import inventory  # noqa: F401
from .call import Behavior, Call, Refusal
from .dispatch import handle


def answer(message: dict[str, Any]) -> dict[str, Any]:
    message |= {"body": b64decode(message["body"] or ""), "behavior": Behavior(**message["behavior"])}
    call = Call(**message)
    try:
        reply = handle(call)
    except Refusal as refusal:
        return {"refusal": vars(refusal)}
    except Exception as error:
        # 501, because an SDK would take a 500 for a passing fault and hide it behind retries.
        traceback.print_exc()
        return {"refusal": vars(Refusal("EmulatorFailure", f"{call.service} {call.action}: {error!r}", 501))}
    body = reply.body.encode() if isinstance(reply.body, str) else reply.body
    return {"status": reply.status, "headers": reply.headers, "body": b64encode(body).decode()}


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then closes the pipe
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    replies, sys.stdout = sys.stdout, sys.stderr
    print("{}", file=replies, flush=True)
    for line in sys.stdin.buffer:
        print(json.dumps(answer(json.loads(line))), file=replies, flush=True)
    os._exit(0)  # nothing is worth the time that freeing every model takes


main()
