"""A thin link between two network namespaces: thin_link.py MBIT_PER_SECOND ROUND_TRIP_MS DEVICE DEVICE.

It makes two TUN devices, says "ready", and passes packets between them until its input ends. Not every kernel has
netem, which would do the same.
"""

import fcntl
import os
import select
import struct
import sys
import time
from collections import deque

TUNSETIFF = 0x400454CA
TUN_WITHOUT_HEADER = 0x1001


class Direction:
    """One way of the link, with a queue of one round trip, as a router has."""

    def __init__(self, target: int, bytes_per_second: float, round_trip: float) -> None:
        self.target = target
        self.bytes_per_second = bytes_per_second
        self.round_trip = round_trip
        self.free_at = 0.0
        self.on_the_way: deque[tuple[float, bytes]] = deque()

    def send(self, packet: bytes, now: float) -> None:
        if self.free_at - now <= self.round_trip:
            self.free_at = max(now, self.free_at) + len(packet) / self.bytes_per_second
            self.on_the_way.append((self.free_at + self.round_trip / 2, packet))

    def deliver(self, now: float) -> float:
        """Returns the seconds until the next packet is due."""
        while self.on_the_way and self.on_the_way[0][0] <= now:
            os.write(self.target, self.on_the_way.popleft()[1])
        return self.on_the_way[0][0] - now if self.on_the_way else 1.0


def device(name: str) -> int:
    handle = os.open("/dev/net/tun", os.O_RDWR)
    fcntl.ioctl(handle, TUNSETIFF, struct.pack("16sH", name.encode(), TUN_WITHOUT_HEADER))
    return handle


def main(megabits: float, millis: float, names: list[str]) -> None:
    one, other = (device(name) for name in names)
    ways = {
        source: Direction(target, megabits * 1e6 / 8, millis / 1e3) for source, target in ((one, other), (other, one))
    }
    print("ready", flush=True)
    while True:
        wait = min(way.deliver(time.monotonic()) for way in ways.values())
        for source in select.select([one, other, sys.stdin.fileno()], [], [], max(wait, 0.001))[0]:
            if source not in ways:
                return
            ways[source].send(os.read(source, 65536), time.monotonic())


if __name__ == "__main__":
    main(float(sys.argv[1]), float(sys.argv[2]), sys.argv[3:5])
