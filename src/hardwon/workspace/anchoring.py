"""Makes anchors, and tells whether some text still is what one was made from."""

import os
import re
from _blake2 import blake2b
from collections.abc import Callable, Iterable

from hardwon.model.errors import BadInput, NotFound
from hardwon.model.memories.memory import Anchor
from hardwon.model.workspace.checkouts import Checkout
from hardwon.model.workspace.languages import language_of
from hardwon.workspace import symbols
from hardwon.workspace.files import inside, read_file
from hardwon.workspace.history import GitHistory
from hardwon.workspace.lockfiles import pinned_version


def split_target(target: str, root: str, start: str) -> tuple[str, str]:
    """Split `PATH[:SYMBOL]` into the path from the top, and the symbol or line."""
    if not root:
        path, _, symbol = target.partition(":")
        return inside(root, path), symbol
    # A file's name may hold a colon too, so the longest that exists wins.
    ends = [len(target), *(at for at in reversed(range(len(target))) if target[at] == ":")]
    end = next((at for at in ends if os.path.lexists(os.path.join(start, target[:at]))), ends[-1])
    path, symbol = target[:end], target[end:]
    is_from_the_top = not os.path.lexists(os.path.join(start, path)) and os.path.lexists(os.path.join(root, path))
    return inside(root, path, root if is_from_the_top else start), symbol.lstrip(":")


def anchor_file(checkout: Checkout, path: str, symbol: str, is_secret: Callable[[str], bool]) -> Anchor:
    """Return an anchor to a file, or to a symbol in it. `symbol` may be a line number, for the symbol around it."""
    if not checkout.root:
        return Anchor("file", path)  # only which file it is about
    anchor = Anchor("file", path, commit=checkout.commit, branch=checkout.branch)
    if not os.path.exists(os.path.join(checkout.root, path)):
        raise NotFound(f"There is no file {path} in this repository.", "Check the path.")
    if is_secret(path) or (text := read_file(checkout.root, path)) is None:
        return anchor  # only that it exists
    salt = os.urandom(8).hex()
    anchor = anchor._replace(salt=salt, file_digest=_file_digest(text, salt))
    if symbol.isdecimal():
        around = symbols.symbols_at(path, text, int(symbol[:9]))
        symbol = ".".join(around[-1].names) if around else ""
    if symbol and symbols.can_parse(path):
        if not (digest := _symbol_digest(path, text, symbol, salt)):
            raise NotFound(f"{path} defines no `{symbol}`.", "Check the name, or anchor to the whole file.")
        return anchor._replace(type="symbol", name=symbol, symbol_digest=digest)
    if symbol not in text:
        raise NotFound(f"{path} does not mention `{symbol}`.", "Check the name, or anchor to the whole file.")
    return anchor


def anchor_symbols(path: str, text: str, commit: str, names: Iterable[str]) -> list[Anchor]:
    """Return an anchor for each of the names that a file's text defines."""
    salt = os.urandom(8).hex()
    base = Anchor("symbol", path, commit=commit, salt=salt, file_digest=_file_digest(text, salt))
    digests = {name: _symbol_digest(path, text, name, salt) for name in names if name in text}
    return [base._replace(name=name, symbol_digest=digest) for name, digest in digests.items() if digest]


def anchor_dependency(checkout: Checkout, name: str, near: str) -> Anchor:
    """Return an anchor to the version of a dependency that the checkout pins, or raise BadInput."""
    if not checkout.root:
        raise BadInput(f"A server cannot see which version of `{name}` you use.", "Save this in a checkout, and sync.")
    if not (version := pinned_version(checkout.root, name, near)):
        raise BadInput(
            f"No lock file or version file here pins `{name}`.", "Use the name that the lock file has for it."
        )
    return Anchor("dependency", name=name, version=version)


def anchor_surroundings(checkout: Checkout, output: str, scripts: Iterable[str], near: str) -> list[Anchor]:
    """Return anchors for a new fix: the package that its error was raised in, and the scripts that its remedy runs."""
    third_party = r"(?:site-packages|node_modules)/(?!\.)((?:@[\w.-]+/)?[\w-]+)"
    # Python prints the innermost frame last, and JavaScript first.
    innermost = re.findall(r'File "(.*)", line', output)[-1:] or re.findall(r"(?m)^ +at (.*)", output)[:1]
    names = [name for frame in innermost for name in re.findall(third_party, frame)[-1:]]
    pinned = {name: pinned_version(checkout.root, name, near) for name in names}
    present = [path for path in scripts if read_file(checkout.root, path) is not None]
    # A script that git ignores is made by some other step, and its absence says nothing.
    listing = ("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", *present)
    kept = GitHistory(checkout, seconds=0.2).ask(*listing).split("\0") if present else []
    return [
        *(Anchor("dependency", name=name, version=version) for name, version in pinned.items() if version),
        *(Anchor("file", path, commit=checkout.commit, branch=checkout.branch) for path in kept if path),
    ]


def holds(anchor: Anchor, text: str | None) -> bool:
    """Return whether a file's text still has the content that the anchor was made from."""
    if text is None or not anchor.file_digest:
        return text is not None
    # Most files have not changed at all, and then need no parser.
    if _file_digest(text, anchor.salt) == anchor.file_digest:
        return True
    return (
        anchor.type == "symbol" and _symbol_digest(anchor.path, text, anchor.name, anchor.salt) == anchor.symbol_digest
    )


def all_hold(anchors: Iterable[Anchor], root: str) -> bool:
    """Return whether some anchors' files still have what they were made from. Git is not asked what became of any."""
    return all(holds(anchor, read_file(root, anchor.path)) for anchor in anchors if anchor.file_digest)


def _file_digest(text: str, salt: str) -> str:
    return _digest("\n".join(filter(None, map(str.rstrip, text.split("\n")))), salt)


def _symbol_digest(path: str, text: str, name: str, salt: str) -> str:
    if not symbols.can_parse(path):
        from hardwon.model.workspace.tokens import tokens_of
        from hardwon.workspace.outline import definition_of

        tokens = tokens_of(definition_of(name, text)) if language_of(path) else []
        return _digest(" ".join(tokens), salt) if tokens else ""
    found = symbols.find_symbols(path, text, name)
    return _digest(symbols.essence(found), salt) if found else ""


def _digest(text: str, salt: str) -> str:
    """Hash a text with the anchor's own salt, not the tenant's secret, so that it can be checked in another store."""
    return blake2b(text.encode(errors="replace"), key=salt.encode()[:64], digest_size=12).hexdigest()
