"""Cuts the container off from all but its own loopback, with routing rules of its network namespace.

The rules hold for every process, and for connections that are already open. The kernel looks up local
addresses before it reads them.
"""

import ctypes
import os
import socket
import struct
from pathlib import Path

from link import Channel, Reply, Request

CAP_NET_ADMIN, PR_CAPBSET_DROP = 12, 24

# From linux/rtnetlink.h, linux/netlink.h and linux/fib_rules.h.
RTM_NEWRULE, RTM_DELRULE, RTM_GETRULE = 32, 33, 34
NLM_F_REQUEST, NLM_F_ACK, NLM_F_DUMP, NLM_F_EXCL, NLM_F_CREATE = 0x1, 0x4, 0x300, 0x200, 0x400
FRA_PRIORITY, FRA_IP_PROTO, FRA_SPORT_RANGE = 6, 22, 23
FR_ACT_TO_TBL, FR_ACT_UNREACHABLE, RT_TABLE_MAIN = 1, 7, 254

# A rule for all protocols at once would also stop the answers to ARP, and with them the published port.
PROTOCOLS = (socket.IPPROTO_TCP, socket.IPPROTO_UDP, socket.IPPROTO_SCTP, socket.IPPROTO_ICMP, socket.IPPROTO_ICMPV6)
ALLOWING, REFUSING = 101, 102


def keep_capability_from_children() -> None:
    ctypes.CDLL(None).prctl(PR_CAPBSET_DROP, CAP_NET_ADMIN, 0, 0, 0)


def cut(_channel: Channel, request: Request, _body: bytes) -> Reply:
    """Answers from `port` still get out. Returns the kernel's objection, if it has one."""
    if _is_cut():
        return None, b""
    answers = _protocol(socket.IPPROTO_TCP) + _attribute(FRA_SPORT_RANGE, "=HH", request["port"], request["port"])
    try:
        for family in _families():
            _add(family, RT_TABLE_MAIN, FR_ACT_TO_TBL, _priority(ALLOWING) + answers)
            for protocol in PROTOCOLS:
                _add(family, 0, FR_ACT_UNREACHABLE, _priority(REFUSING) + _protocol(protocol))
    except OSError as error:
        _remove_rules()
        return str(error), b""
    return None, b""


def is_cut(_channel: Channel, _request: Request, _body: bytes) -> Reply:
    return _is_cut(), b""


def reconnect(_channel: Channel, _request: Request, _body: bytes) -> Reply:
    _remove_rules()
    return not _is_cut(), b""


def has_unsent_data(_channel: Channel, request: Request, _body: bytes) -> Reply:
    """TCP keeps what was written during the cut and sends it afterwards, even for a socket that is closed."""
    tables = (path.read_text() for path in Path("/proc/net").glob("tcp*"))
    for _, local, remote, _, queues, *_ in (row.split() for table in tables for row in table.splitlines()[1:]):
        (address, port), unsent = local.split(":"), int(queues.split(":")[0], 16)
        # The closing of a connection counts as one byte.
        if unsent > 1 and int(port, 16) != request["port"] and not remote.startswith(address):
            return True, b""
    return False, b""


def _families() -> list[int]:
    return [socket.AF_INET, *([socket.AF_INET6] if os.path.exists("/proc/net/if_inet6") else [])]


def _is_cut() -> bool:
    return _priority(REFUSING) in _ask(RTM_GETRULE, NLM_F_DUMP, _rule(socket.AF_INET))


def _add(family: int, table: int, action: int, attributes: bytes) -> None:
    # A kernel that is too old to tell protocols apart takes the rules for duplicates, and so refuses them.
    if code := _change(RTM_NEWRULE, NLM_F_CREATE | NLM_F_EXCL, _rule(family, table, action) + attributes):
        raise OSError(code, os.strerror(code))


def _remove_rules() -> None:
    for family in _families():
        for priority in REFUSING, ALLOWING:
            while not _change(RTM_DELRULE, 0, _rule(family) + _priority(priority)):
                pass


def _change(kind: int, flags: int, message: bytes) -> int:
    """Returns the error number, or 0."""
    return int(-struct.unpack_from("=i", _ask(kind, flags | NLM_F_ACK, message), 16)[0])


def _ask(kind: int, flags: int, message: bytes) -> bytes:
    with socket.socket(socket.AF_NETLINK, socket.SOCK_RAW, socket.NETLINK_ROUTE) as kernel:
        kernel.send(struct.pack("=IHHII", 16 + len(message), kind, NLM_F_REQUEST | flags, 1, 0) + message)
        return kernel.recv(64 << 10)


def _rule(family: int, table: int = 0, action: int = 0) -> bytes:
    return struct.pack("=B3xB2xB4x", family, table, action)


def _priority(number: int) -> bytes:
    return _attribute(FRA_PRIORITY, "=I", number)


def _protocol(number: int) -> bytes:
    return _attribute(FRA_IP_PROTO, "=B", number)


def _attribute(kind: int, layout: str, *values: int) -> bytes:
    value = struct.pack(layout, *values)
    return struct.pack("=HH", 4 + len(value), kind) + value.ljust(4, b"\0")
