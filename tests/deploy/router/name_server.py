"""A DNS server on loopback, whose records a test can change."""

import socket
import socketserver
import struct
import threading

A = 1


class Question(socketserver.BaseRequestHandler):
    def handle(self):
        query, connection = self.request
        labels, end = [], 12
        while length := query[end]:
            labels.append(query[end + 1:end + 1 + length].decode())
            end += 1 + length
        address = self.server.records.get(".".join(labels))
        answer = b""
        if address and struct.unpack_from(">H", query, end + 1) == (A,):
            answer = struct.pack(">HHHIH", 0xC00C, A, 1, 1, 4) + socket.inet_aton(address)
        header = struct.pack(">5H", 0x8180 if address else 0x8183, 1, bool(answer), 0, 0)
        connection.sendto(query[:2] + header + query[12:end + 5] + answer, self.client_address)


def start_name_server(endings, records):
    """Returns its address."""
    server = endings.enter_context(socketserver.UDPServer(("127.0.0.1", 0), Question))
    server.records = records
    threading.Thread(target=server.serve_forever, args=(0.05,)).start()
    endings.callback(server.shutdown)
    return "%s:%d" % server.server_address
