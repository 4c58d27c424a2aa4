"""Where the page listens. The address is remembered, so that an open tab finds a new server."""

import getpass
import hashlib
import os
import secrets
import socket
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from alcs_cdtm.errors import InputError
from alcs_cdtm.files import real

LOOPBACK = "127.0.0.1"
_USUAL_PORT, _FREE_PORT = 8765, 0
_TOKEN_BYTES = 24
_PRIVATE = 0o600


class Address(BaseModel):
    port: int = Field(ge=1, le=65535)
    token: str = Field(pattern=r"^[A-Za-z0-9_-]{32}$")

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK}:{self.port}/{self.token}/"

    @property
    def hosts(self) -> tuple[str, ...]:
        ending = "" if self.port == 80 else f":{self.port}"  # browsers leave that port out
        return f"{LOOPBACK}{ending}", f"localhost{ending}"


def listen(labels: Path, labeller: str | None, port: int | None) -> tuple[socket.socket, Address]:
    """Listen on `port`, or else on a free one: the last that served these labels, if it is."""
    path = _memory_path(labels, labeller)
    earlier = _recall(path)
    wanted = earlier.port if earlier else _USUAL_PORT if port is None else _FREE_PORT
    listener = _bound([port] if port else [wanted, _FREE_PORT])
    token = earlier.token if earlier else secrets.token_urlsafe(_TOKEN_BYTES)
    address = Address(port=listener.getsockname()[1], token=token)
    if address != earlier:
        _remember(path, address)
    return listener, address


def _bound(ports: list[int]) -> socket.socket:
    for port in ports:
        try:
            return socket.create_server((LOOPBACK, port))
        except OSError as error:
            reason = os.strerror(error.errno or 0)
    raise InputError(f"Port {ports[0]} cannot be used: {reason}. Give another `port`, or 0.")


def _memory_path(labels: Path, labeller: str | None) -> Path:
    """People who share a label file each get an address of their own."""
    user = ""
    with suppress(OSError, KeyError):
        user = getpass.getuser()
    person = hashlib.sha256(ascii((user, labeller)).encode()).hexdigest()[:8]
    return real(labels).with_name(f".{real(labels).name}.{person}.page")


def _recall(path: Path) -> Address | None:
    """A token that somebody else could have read or planted is not used again."""
    with suppress(OSError, ValidationError), path.open("rb") as file:
        status = os.fstat(file.fileno())
        if os.name == "nt" or (status.st_uid == os.getuid() and not status.st_mode & 0o077):
            return Address.model_validate_json(file.read())
    return None


def _remember(path: Path, address: Address) -> None:
    with suppress(OSError):  # the page works without it, but gets a new address next time
        path.unlink(missing_ok=True)
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, _PRIVATE), "w") as file:
            file.write(address.model_dump_json())
