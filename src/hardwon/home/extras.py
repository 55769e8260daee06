"""Lists the optional parts of the package, and checks whether this installation has them."""

import sys
from importlib.util import find_spec

from hardwon.home import system
from hardwon.model.errors import HardwonError

_PAGES = ("fastapi", "jinja2", "python_multipart", "uvicorn")
# What each extra in pyproject.toml gives, and the modules that it brings.
EXTRAS = {
    "langgraph": ("The LangGraph saver", ("langgraph",)),
    "mcp": ("The MCP server", ("mcp",)),
    "semantic": ("Semantic search", ("numpy", "onnxruntime", "tokenizers", "huggingface_hub")),
    "server": (
        "The team server",
        (*_PAGES, "mcp", "botocore", "cryptography", "jwt", "prometheus_client", "psycopg", "psycopg_pool"),
    ),
    "ui": ("The web interface", _PAGES),
}


def has_extra(name: str) -> bool:
    return all(map(find_spec, EXTRAS[name][1]))


def require_extra(name: str, error: type[HardwonError] = HardwonError) -> None:
    """Raise `error`, saying how to install the extra, unless it is installed."""
    if has_extra(name):
        return
    if name == "semantic" and _has_no_onnxruntime_wheel():
        cause = "Semantic search needs onnxruntime, which has no wheel for this version of Python on this Mac."
        raise error(cause, "Search goes by words. For more, install `hardwon[semantic]` with Python 3.13.")
    remedy = f"Install Hardwon again with the extra `hardwon[{name}]`, which in a clone is `.[{name}]`."
    raise error(f"{EXTRAS[name][0]} is not installed.", remedy)


def _has_no_onnxruntime_wheel() -> bool:
    """Return whether the marker in pyproject.toml leaves it out here. Darwin 22 is macOS 13."""
    import platform

    is_an_older_mac = system.name() == "darwin" and (platform.machine() != "arm64" or "22." in platform.release())
    return is_an_older_mac and sys.version_info >= (3, 14)
