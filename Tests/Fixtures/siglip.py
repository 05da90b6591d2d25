"""The reference for SigLIP: transformers and PyTorch, on one thread.

siglip.py FOLDER reads a request in JSON, and prints the tokens and vectors of its `texts`, the vectors of its
`pictures`, which are paths, and the seconds that each picture's pass took.
"""
import json
import os
import sys
import time

import torch
from PIL import Image, ImageOps
from safetensors.torch import load_file
from transformers import SiglipConfig, SiglipImageProcessor, SiglipModel, SiglipTokenizer

torch.set_num_threads(1)
torch.set_grad_enabled(False)
folder = sys.argv[1]
request = json.load(sys.stdin)
model = SiglipModel(SiglipConfig()).eval()
model.load_state_dict(load_file(os.path.join(folder, "model.safetensors")))
tokenizer = SiglipTokenizer(os.path.join(folder, "spiece.model"))
answer = {"tokens": [], "texts": [], "pictures": [], "seconds": []}

for text in request.get("texts", []):
    ids = tokenizer(text, padding="max_length", max_length=64, truncation=True, return_tensors="pt").input_ids
    answer["tokens"].append(tokenizer(text, add_special_tokens=False).input_ids)
    answer["texts"].append(model.text_model(input_ids=ids).pooler_output[0].tolist())

for path in request.get("pictures", []):
    picture = ImageOps.exif_transpose(Image.open(path)).convert("RGB")
    pixels = SiglipImageProcessor()(picture, return_tensors="pt").pixel_values
    start = time.perf_counter()
    vector = model.vision_model(pixel_values=pixels).pooler_output[0]
    answer["seconds"].append(time.perf_counter() - start)
    answer["pictures"].append(vector.tolist())

print(json.dumps(answer))
