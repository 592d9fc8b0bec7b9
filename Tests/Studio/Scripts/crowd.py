"""Opens previews all at once, and prints each answer's status. Then it opens one more alone."""

import socket
import sys
import time
from urllib.parse import urlsplit

ADDRESS = urlsplit(sys.argv[1])
HANDSHAKE = (
    f"GET {ADDRESS.path} HTTP/1.1\r\nHost: {ADDRESS.netloc}\r\nConnection: Upgrade\r\n"
    "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)


def statuses(count):
    connections = [socket.create_connection((ADDRESS.hostname, ADDRESS.port)) for _ in range(count)]
    for connection in connections:
        connection.sendall(HANDSHAKE.encode())
    found = [connection.recv(12, socket.MSG_WAITALL)[9:].decode() for connection in connections]
    for connection in connections:
        connection.close()
    return found


print(*statuses(int(sys.argv[2])))
for _ in range(2_400):
    if statuses(1) == ["101"]:
        sys.exit()
    time.sleep(0.05)
sys.exit("The closed previews still count.")
