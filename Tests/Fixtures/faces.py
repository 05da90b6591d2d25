"""faces.py MODEL: runs one of the face models by its makers' own code.

It reads the pixels of a square RGB picture from standard input, and prints the model's outputs as JSON.
"""
import json
import math
import sys

import numpy

data = numpy.frombuffer(sys.stdin.buffer.read(), numpy.uint8)
side = math.isqrt(len(data) // 3)
picture = data.reshape(side, side, 3).copy()
if sys.argv[1].endswith(".dat"):
    import dlib

    outputs = [list(dlib.face_recognition_model_v1(sys.argv[1]).compute_face_descriptor(picture))]
else:
    from ai_edge_litert.interpreter import Interpreter

    network = Interpreter(sys.argv[1])
    network.allocate_tensors()
    network.set_tensor(network.get_input_details()[0]["index"], picture[None].astype("f4") / 255)
    network.invoke()
    outputs = [network.get_tensor(output["index"]).ravel().tolist() for output in network.get_output_details()]
print(json.dumps({"outputs": outputs}))
