"""An SPI bus with an ST7789 on the end, which paints what it is sent."""

import struct

import numpy as np


class FakePanel:
    """Plays `spidev.SpiDev`. `wire` holds each command with the data that followed it."""

    def __init__(self, data_command_pin, size):
        self.pin = data_command_pin
        self.wire = []
        self.memory = np.full(size[::-1], 0x1234, np.uint16)
        self.window = {}
        self.fail_pixels = None
        self.closed = False

    def open(self, bus, device):
        self.address = bus, device

    def writebytes2(self, data):
        assert not self.closed
        if not self.pin.state:
            self.wire += [(command, b"") for command in data]
            return
        command, earlier = self.wire[-1]
        if command == 0x2C and self.fail_pixels:
            self.memory[:] = 0x1234
            raise self.fail_pixels
        self.wire[-1] = command, earlier + bytes(data)
        if command in (0x2A, 0x2B):
            first, last = struct.unpack(">HH", data)
            self.window[command] = slice(first, last + 1)
        elif command == 0x2C:
            window = self.memory[self.window[0x2B], self.window[0x2A]]
            window[:] = np.frombuffer(data, ">u2").reshape(window.shape)

    def close(self):
        self.closed = True
