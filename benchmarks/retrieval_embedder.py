"""Serves all-MiniLM-L6-v2 on loopback as an OpenAI-compatible embeddings endpoint, for `retrieval.py --embeddings`.

pip install onnxruntime 'tokenizers<1' huggingface_hub numpy
python benchmarks/retrieval_embedder.py [PORT]
"""

import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer

MODEL = "Xenova/all-MiniLM-L6-v2"


def load():
    import numpy
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(256)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"), options)

    def embed(text):
        ids = numpy.array([tokenizer.encode(text).ids], dtype=numpy.int64)
        inputs = {"input_ids": ids, "attention_mask": numpy.ones_like(ids), "token_type_ids": numpy.zeros_like(ids)}
        return session.run(None, inputs)[0][0].mean(axis=0).tolist()

    return embed


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        data = [{"index": at, "embedding": self.server.embed(text)} for at, text in enumerate(texts)]
        body = json.dumps({"object": "list", "model": MODEL, "data": data}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


if __name__ == "__main__":
    server = HTTPServer(("127.0.0.1", int(sys.argv[1]) if sys.argv[1:] else 0), Handler)
    server.embed = load()
    print(f"WIKIC_EMBEDDINGS_URL=http://127.0.0.1:{server.server_port}/v1", flush=True)
    server.serve_forever()
