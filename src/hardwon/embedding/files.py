"""Finds a model's files: in a folder, in the Hugging Face cache, or by downloading them there once."""

import os
from typing import NamedTuple

from hardwon.home.extras import require_extra
from hardwon.model.errors import ModelMissing

_TOKENIZER = "tokenizer.json"
_WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")


class ModelFiles(NamedTuple):
    """The paths of a model's ONNX weights and its tokenizer."""

    weights: str
    tokenizer: str


_in_use: dict[str, ModelFiles] = {}


def model_in_use(name: str) -> ModelFiles:
    """Return what `find_model` does, without looking again while the files that it last found are there."""
    if name not in _in_use or not all(map(os.path.isfile, _in_use[name])):
        _in_use[name] = find_model(name)
    return _in_use[name]


def find_model(name: str, *, may_download: bool = False) -> ModelFiles:
    """Return the files of the model that `name` stands for: a folder, or a name on Hugging Face.

    Raises ModelMissing, which says what to do. Nothing but a download touches the network.
    """
    require_extra("semantic", ModelMissing)
    if name.startswith(("/", "~", ".")) or os.path.isabs(name):
        return _in_folder(os.path.expanduser(name))
    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    try:
        cached = [try_to_load_from_cache(name, file) for file in (_TOKENIZER, *_WEIGHTS)]
    except HFValidationError as error:
        raise ModelMissing(f"`{name}` is not the name of a model.", "Give owner/name, or a folder's path.") from error
    if isinstance(cached[0], str) and (weights := next((path for path in cached[1:] if isinstance(path, str)), "")):
        return ModelFiles(weights, cached[0])
    if not may_download:
        raise ModelMissing(f"The model {name} has not been downloaded.", "Run `hardwon upkeep` while online.")
    return _download(name)


def _in_folder(folder: str) -> ModelFiles:
    weights = next(filter(os.path.isfile, (os.path.join(folder, name) for name in _WEIGHTS)), "")
    if not weights or not os.path.isfile(tokenizer := os.path.join(folder, _TOKENIZER)):
        raise ModelMissing(f"{folder} holds no model.", f"It needs {_TOKENIZER}, and model.onnx or onnx/model.onnx.")
    return ModelFiles(weights, tokenizer)


def _download(name: str) -> ModelFiles:
    from huggingface_hub import get_session, hf_hub_download, hf_hub_url
    from huggingface_hub.errors import RemoteEntryNotFoundError

    try:
        get_session().head(hf_hub_url(name, _TOKENIZER), timeout=10)  # offline, a download retries for half a minute
        tokenizer = hf_hub_download(name, _TOKENIZER, library_name="hardwon")
        for file in _WEIGHTS:
            try:
                return ModelFiles(hf_hub_download(name, file, library_name="hardwon"), tokenizer)
            except RemoteEntryNotFoundError:
                continue
    except Exception as error:  # the hub, its HTTP client and the disk each have their own
        remedy = "Check the name and the network, or name a folder that holds it under [search]."
        raise ModelMissing(f"The model {name} could not be downloaded ({type(error).__name__}).", remedy) from error
    raise ModelMissing(f"The model {name} has no ONNX file.", "Name one that has onnx/model.onnx.")
