"""relay.py FOLDER DELAY RATE: the network between a test and its sshd.

It listens on a loopback port, which it writes to FOLDER/port, and gives each connection to an sshd of its own. Each way,
bytes wait DELAY seconds and pass at RATE a second, or freely if that is 0. FOLDER/bytes counts those of both ways.

SIGUSR1 cuts every connection. While FOLDER/down exists no new one is taken, and while FOLDER/frozen does nothing passes.
"""
import asyncio
import os
import signal
import socket
import subprocess
import sys
import time

folder, delay, rate = sys.argv[1], float(sys.argv[2]), float(sys.argv[3])
counter = os.open(f"{folder}/bytes", os.O_CREAT | os.O_WRONLY)
carried = 0
free_at = {"up": 0.0, "down": 0.0}
writers = set()


async def carry(reader, writer, way):
    queue = asyncio.Queue()

    async def take():
        try:
            while data := await reader.read(16384):
                free_at[way] = max(free_at[way], time.monotonic()) + (len(data) / rate if rate else 0)
                queue.put_nowait((free_at[way] + delay, data))
                # A router holds only so much.
                await asyncio.sleep(max(0, free_at[way] - time.monotonic() - 0.02))
        except OSError:
            pass
        queue.put_nowait((0, b""))

    global carried
    taking = asyncio.create_task(take())
    try:
        while (piece := await queue.get())[1]:
            await asyncio.sleep(max(0, piece[0] - time.monotonic()))
            while os.path.exists(f"{folder}/frozen") and not writer.is_closing():
                await asyncio.sleep(0.02)
            carried += len(piece[1])
            os.pwrite(counter, b"%20d" % carried, 0)
            writer.write(piece[1])
            await writer.drain()
    except OSError:
        pass
    taking.cancel()
    writer.close()


async def serve(reader, writer):
    if os.path.exists(f"{folder}/down"):
        return writer.close()
    ours, theirs = socket.socketpair()
    command = ["/usr/sbin/sshd", "-i", "-f", f"{folder}/sshd_config", "-E", f"{folder}/log"]
    subprocess.Popen(command, stdin=theirs, stdout=theirs)
    theirs.close()
    far_reader, far_writer = await asyncio.open_connection(sock=ours)
    writers.update([writer, far_writer])
    await asyncio.gather(carry(reader, far_writer, "up"), carry(far_reader, writer, "down"))
    writers.difference_update([writer, far_writer])


def cut():
    for writer in writers:
        writer.transport.abort()


async def main():
    asyncio.get_running_loop().add_signal_handler(signal.SIGUSR1, cut)
    server = await asyncio.start_server(serve, "127.0.0.1", 0)
    with open(f"{folder}/port", "w") as file:
        print(server.sockets[0].getsockname()[1], file=file)
    await server.serve_forever()


asyncio.run(main())
