import json

from websockets.sync.client import connect


def open_socket(url, path, cookie, origin=None, **more):
    headers = {"Cookie": cookie}
    return connect(
        f"ws{url[4:]}{path}", origin=origin or url, additional_headers=headers, proxy=None, **more
    )


def frame_where(socket, wanted):
    while not wanted(frame := json.loads(socket.recv(timeout=20))):
        pass
    return frame
