"""tap.py ORDER... -- COMMAND: runs picksel's far end, and meddles with its frames.

cut N PID FILE   After the Nth message in either direction, passes no more, makes FILE and has the relay PID cut the link.
swap OLD NEW     Replaces bytes in what the far end sends. Both are in hexadecimal, and of one length.
"""
import os
import signal
import struct
import subprocess
import sys
import threading
import zlib

order = sys.argv[1 : sys.argv.index("--")]
far = subprocess.Popen(sys.argv[len(order) + 2 :], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
lock = threading.Lock()
passed = 0


def carry(source, target, is_from_far):
    global passed
    unpacker = zlib.decompressobj()
    if is_from_far:
        target.write(source.readline())
        target.flush()
    while len(head := source.read(8)) == 8:
        length, unpacked = struct.unpack("<II", head)
        body = source.read(length)
        if length and unpacked:
            body = unpacker.decompress(body)
        if is_from_far and order[0] == "swap":
            body = body.replace(bytes.fromhex(order[1]), bytes.fromhex(order[2]))
        with lock:
            if order[0] == "cut" and passed >= int(order[1]):
                continue
            passed += 1 if length else 0
            is_last = order[0] == "cut" and passed == int(order[1])
        target.write(struct.pack("<II", len(body), 0) + body if length else head)
        target.flush()
        if is_last:
            open(order[3], "w").close()
            # The message must have time to arrive, and to be acted on.
            threading.Timer(0.05, os.kill, [int(order[2]), signal.SIGUSR1]).start()
    target.close()


threading.Thread(target=carry, args=(far.stdout, open(1, "wb"), True), daemon=True).start()
carry(open(0, "rb"), far.stdin, False)
os._exit(far.wait())
