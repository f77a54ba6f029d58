"""Pictures of a floor, drawn here so that they share no geometry with the nodes."""

import math
import struct
import zlib

import numpy as np
from sensor_msgs.msg import CameraInfo, CompressedImage, Image

# The data cells of the official tag36h11 images in reading order, with 1 for white.
CODES = {
    0: 0xD5D628584,
    1: 0xD97F18B49,
    2: 0xDD280910E,
    3: 0xE479E9C98,
    10: 0x34FE91B86,
    11: 0x3FF962CD5,
}
WIDTH, HEIGHT, FOCAL = 800, 600, 640.0
TILE, TAG_SIZE, TAG_HEIGHT = 0.5, 0.16, 0.2
FLOOR = {0: (-0.5, -0.5, 0.3), 1: (2.0, -0.5, 2.0), 2: (2.0, 2.0, -1.0), 3: (-0.5, 2.0, 0.0)}
# Each pixel is the mean of this many points, squared.
FINE = 2


class Camera:
    """3.5 m from the middle of a 4x4 board, with a plumb_bob lens."""

    def __init__(self, tilt=0.3, shift=0.0, distortion=(0.0,) * 5, centre=(399.5, 299.5)):
        self.distortion, self.centre = distortion, centre
        right = np.array([1.0, 0.0, 0.0])
        ahead = np.array([0.0, math.sin(tilt), -math.cos(tilt)])
        self.position = np.array([0.75 + shift, 0.65, 0.0]) - 3.5 * ahead
        v, u = (np.mgrid[: HEIGHT * FINE, : WIDTH * FINE].astype(np.float32) + 0.5) / FINE - 0.5
        x, y = seen_x, seen_y = (u - centre[0]) / FOCAL, (v - centre[1]) / FOCAL
        k1, k2, p1, p2, k3 = distortion
        for _ in range(12 if any(distortion) else 0):
            r2 = x * x + y * y
            scale = 1 + r2 * (k1 + r2 * (k2 + r2 * k3))
            x, y = (
                (seen_x - 2 * p1 * x * y - p2 * (r2 + 2 * x * x)) / scale,
                (seen_y - p1 * (r2 + 2 * y * y) - 2 * p2 * x * y) / scale,
            )
        axes = zip(right, np.cross(ahead, right), ahead, strict=True)
        east, north, up = (float(a) * x + float(b) * y + float(c) for a, b, c in axes)
        self.slopes = east / -up, north / -up

    def picture(self, robots, floor=FLOOR):
        """`robots` and `floor` give each tag's x, y and yaw."""
        greys = np.full(self.slopes[0].shape, 130, np.uint8)
        for tags, height in [(floor, 0.0), (robots, TAG_HEIGHT)]:
            drop = float(self.position[2] - height)
            east, north = (float(self.position[i]) + drop * self.slopes[i] for i in (0, 1))
            for tag, (x, y, yaw) in tags.items():
                near = np.nonzero((abs(east - x) < TAG_SIZE) & (abs(north - y) < TAG_SIZE))
                dx, dy = (east[near] - x) * 8 / TAG_SIZE, (north[near] - y) * 8 / TAG_SIZE
                row = np.floor(5 - dx * math.cos(yaw) - dy * math.sin(yaw)).astype(int)
                column = np.floor(5 + dx * math.sin(yaw) - dy * math.cos(yaw)).astype(int)
                data = np.array([int(bit) for bit in f"{CODES[tag]:036b}"]).reshape(6, 6)
                cells = np.pad(np.pad(data, 1), 1, constant_values=1) * 200 + 30
                cells = np.pad(cells, 10, constant_values=130)
                greys[near] = cells[row + 10, column + 10]
        return greys.reshape(HEIGHT, FINE, WIDTH, FINE).mean(axis=(1, 3)).astype(np.uint8)

    def info(self):
        matrix = [FOCAL, 0.0, self.centre[0], 0.0, FOCAL, self.centre[1], 0.0, 0.0, 1.0]
        info = CameraInfo(width=WIDTH, height=HEIGHT, k=matrix, d=list(self.distortion))
        info.distortion_model = "plumb_bob"
        return info


def image(greys, encoding="mono8"):
    channels = {"bgr8": 3, "yuv422_yuy2": 2}.get(encoding, 1)
    message = Image(width=WIDTH, height=HEIGHT, encoding=encoding, step=WIDTH * channels)
    message.data.frombytes(np.repeat(greys, channels, axis=1).tobytes())
    return message


def compressed(greys):
    def chunk(name, data):
        checksum = struct.pack(">I", zlib.crc32(name + data))
        return struct.pack(">I", len(data)) + name + data + checksum

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", WIDTH, HEIGHT, 8, 0, 0, 0, 0))
    rows = chunk(b"IDAT", zlib.compress(np.pad(greys, ((0, 0), (1, 0))).tobytes()))
    message = CompressedImage(format="mono8; png compressed mono8")
    message.data.frombytes(b"\x89PNG\r\n\x1a\n" + header + rows + chunk(b"IEND", b""))
    return message
