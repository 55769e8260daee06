"""Turns texts into vectors of length one, by the mean of their tokens."""

from collections.abc import Sequence
from concurrent.futures import Executor
from functools import lru_cache

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from hardwon.embedding.files import ModelFiles
from hardwon.model.errors import ModelMissing

Vectors = NDArray[np.float32]
_MOST_TOKENS, _MOST_CHARACTERS = 256, 4000


class Encoder:
    """A loaded embedding model and its tokenizer. Files that do not load as one raise ModelMissing."""

    def __init__(self, files: ModelFiles) -> None:
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        options.intra_op_num_threads = 1  # one short text is too little to share out
        try:
            tokenizer = Tokenizer.from_file(files.tokenizer)
            tokenizer.truncation, tokenizer.padding = Truncation(max_length=_MOST_TOKENS), None
            self._tokenizer = tokenizer.compile()
            self._session = onnxruntime.InferenceSession(files.weights, options, ["CPUExecutionProvider"])
            self.encode(["a trial"])
        except Exception as error:  # neither library has a base class for its errors
            raise ModelMissing(
                f"{files.weights} and its tokenizer do not load as an embedding model.",
                "Delete them so that they are downloaded again, or name another under [search].",
            ) from error

    def encode(self, texts: Sequence[str], pool: Executor | None = None) -> Vectors:
        """Return one unit vector for each text, as the rows of a matrix. A long text is cut short."""
        # One at a time: a quantised model scales a whole batch together, so a vector would depend on its neighbours.
        return np.stack(list(pool.map(self._encode, texts) if pool else map(self._encode, texts)))

    def _encode(self, text: str) -> Vectors:
        text = text[:_MOST_CHARACTERS].encode(errors="replace").decode()
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output = self._session.run(None, {node.name: given[node.name] for node in self._session.get_inputs()})[0][0]
        vector: Vectors = output.mean(axis=0) if output.ndim == 2 else output
        return (vector / (np.linalg.norm(vector) or 1.0)).astype(np.float32)


@lru_cache(maxsize=1)
def encoder_for(files: ModelFiles) -> Encoder:
    """Return the encoder for these files, keeping the last one loaded."""
    return Encoder(files)
