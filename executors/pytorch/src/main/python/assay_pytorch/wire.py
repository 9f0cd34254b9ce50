"""Messages as bytes: the header's length, the header in JSON, and the tensors that it lists."""

import json
from collections.abc import Iterable
from io import BufferedReader
from typing import Any, BinaryIO

Header = dict[str, Any]


class Channel:
    def __init__(self, incoming: BufferedReader, outgoing: BinaryIO) -> None:
        self._incoming = incoming
        self._outgoing = outgoing

    def receive_header(self) -> Header:
        length = int.from_bytes(self._read(4), "little")
        header: Header = json.loads(self._read(length))
        return header

    def receive_into(self, memory: memoryview) -> None:
        if self._incoming.readinto(memory) != memory.nbytes:
            raise EOFError

    def send(self, header: Header, payload: Iterable[memoryview] = ()) -> None:
        text = json.dumps(header).encode()
        self._outgoing.write(len(text).to_bytes(4, "little") + text)
        for memory in payload:
            self._outgoing.write(memory)
        self._outgoing.flush()

    def _read(self, length: int) -> bytes:
        data = self._incoming.read(length)
        if len(data) != length:
            raise EOFError
        return data
