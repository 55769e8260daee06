"""Follows the links of the pages, as a thorough reader would."""

import html
import re
from collections import Counter, deque
from urllib.parse import parse_qs, urldefrag, urljoin, urlsplit

DEAD_ENDS = ("No memory matches", "No session matches", "cannot be shown. Retention", "The list ends before")


def crawl(client, start, most_alike=None):
    """Returns how many pages of each shape were opened, and each fault with the page that led to it.

    Addresses that differ only in their ids and values have one shape. `most_alike` limits how many of each are opened.
    """
    waiting, seen, shapes, faults = deque([(start, "")]), {start}, Counter(), []
    while waiting:
        address, origin = waiting.popleft()
        answer = client.get(address)
        faults += [(fault, address, origin) for fault in _faults(address, answer)]
        for link in re.findall(r'(?:href|src)="([^"#][^"]*)"', answer.text):
            target = urldefrag(urljoin(str(answer.url), html.unescape(link))).url
            is_ours = urlsplit(target).netloc == urlsplit(start).netloc
            if is_ours and target not in seen and shapes[_shape(target)] != most_alike:
                seen.add(target)
                shapes[_shape(target)] += 1
                waiting.append((target, address))
    return shapes, faults


def _faults(address, answer):
    if answer.status_code != 200:
        yield answer.status_code
    # The same words may be in a session's own text.
    notices = " ".join(re.findall(r'class="(?:empty|notice)">(.*?)</p>', answer.text, re.S))
    yield from (words for words in DEAD_ENDS if words in notices)
    for event in parse_qs(urlsplit(address).query).get("at", ()):
        if "/sessions/" in address and not re.search(rf'id="{event}" class="[^"]*marked', answer.text):
            yield "not marked"


def _shape(address):
    parts = urlsplit(address)
    path = re.sub(r"\b([a-z])_[0-9a-f]+", r"\1", re.sub(r"^.*?/r/[^/]+/", "", parts.path))
    return "?".join(filter(None, (path, "&".join(sorted(parse_qs(parts.query))))))
