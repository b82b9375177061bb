"""Where the server listens, what it is called, and which names it answers to."""

import socket
from dataclasses import dataclass
from functools import cached_property
from ipaddress import ip_address
from urllib.parse import SplitResult, urlsplit

LOOPBACK, EVERYWHERE = "127.0.0.1", "0.0.0.0"
VIRTUAL = ("br-", "bridge", "docker", "tailscale", "tun", "utun", "vbox", "veth", "virbr", "vm")


@dataclass(frozen=True)
class Site:
    port: int
    listen: str = LOOPBACK
    public_url: str | None = None  # what visitors type, where a proxy or a name is in between
    share: bool = False  # a class is to be told the address

    def __post_init__(self) -> None:
        url = self.public
        if self.public_url and (url.scheme not in ("http", "https") or not url.hostname):
            raise ValueError(
                f"The public URL must be like https://example.edu/aplab/, not {self.public_url!r}."
            )

    @cached_property
    def public(self) -> SplitResult:
        return urlsplit(self.public_url or "")

    @property
    def is_private(self) -> bool:
        return self.listen == LOOPBACK and not (self.share or self.public_url)

    @property
    def prefix(self) -> str:
        return self.public.path.rstrip("/")

    @property
    def public_origin(self) -> str | None:
        if not self.public_url:
            return None
        usual_port = ":443" if self.public.scheme == "https" else ":80"
        return f"{self.public.scheme}://{self.public.netloc.lower().removesuffix(usual_port)}"

    @property
    def local_address(self) -> str:
        host = "localhost" if self.listen in (LOOPBACK, EVERYWHERE, "::") else self.listen
        return f"http://{f'[{host}]' if ':' in host else host}:{self.port}/"

    def class_addresses(self) -> list[str]:
        """What students can type, the likeliest first."""
        if self.public_url:
            return [f"{self.public_origin}{self.prefix}/"]
        return [f"http://{host}:{self.port}/" for host in network_addresses()]

    def answers_to(self, host: str) -> bool:
        """A stranger can point a name of theirs at this machine, but cannot do so with a number."""
        try:
            ip_address(host.strip("[]"))
        except ValueError:
            return host in self._names
        return True

    @cached_property
    def _names(self) -> set[str | None]:
        machine = socket.gethostname().lower()
        own = () if self.listen == LOOPBACK else (machine, f"{machine.partition('.')[0]}.local")
        return {"localhost", self.public.hostname, *own}


def network_addresses() -> list[str]:
    """This machine's IPv4 addresses, read from its interfaces, with real networks first."""
    import psutil

    states = psutil.net_if_stats()
    found = [
        (name.lower().startswith(VIRTUAL), ip_address(entry.address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET and (name not in states or states[name].isup)
    ]
    found.sort(key=lambda pair: (pair[0], pair[1].is_link_local))
    return [str(address) for _, address in found if not address.is_loopback]
