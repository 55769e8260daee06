"""Sentence embeddings from a local ONNX model. They need the `semantic` extra, and no hook imports this."""
