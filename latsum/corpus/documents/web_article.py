"""Find the article in a web page's tree, among its menus, banners and comments."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from latsum.structure.cues import section_depth

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")

_NEVER_TEXT = (
    *("head", "script", "style", "template", "svg", "canvas", "iframe", "object", "video", "audio"),
    *("select", "textarea", "del", "rt", "rp", "annotation", "annotation-xml", "title", "map"),
)
_BESIDE = {"nav", "aside", "footer", "form", "dialog", "menu", "button", "noscript"}
_ROLES_BESIDE = {
    *("navigation", "banner", "contentinfo", "complementary", "search", "menu", "menubar"),
    *("dialog", "alertdialog", "toolbar", "tooltip"),
}
_CONTAINERS = {"div", "section", "article", "ul", "ol", "li", "table", "td", "p", "header", "dl"}
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_UNSEEN_CLASSES = {
    *("sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "noprint"),
    *("headerlink", "mw-editsection", "mw-cite-backlink", "copiable-anchor", "copiable-link"),
}
_COMMENTS = re.compile(
    r"\b(?:comments?|comment(?:list|aires?|box|s?area)|kommentare?|comentarios?|disqus|respond"
    r"|replies|responses)\b"
)
_BOILERPLATE = re.compile(
    r"\b(?:nav|navbar|navigation|navheader|navfooter|navbox|menu|breadcrumbs?|sidebar|footer"
    r"|masthead|banner|cookies?|consent|gdpr|newsletter|subscribe|subscription|signup"
    r"|promo|ads?|advert|advertisement|sponsored|share|sharing|sharedaddy|social|related"
    r"|relatedposts|recommended|recommendations|trending|popular|teasers?|outbrain|taboola|popup"
    r"|modal|pagination|pager|toolbar|widget area|tags|catlinks|hatnote|skip|login|cta|bio"
    r"|author box|copyright|most read|read more)\b"
)
# Such a class tells of the page's state or subject, and not of what the element is.
_ABOUT_THE_PAGE = re.compile(r"(?:has|with|no|is|tag|category|topic)[-_]")
_THREAD_TITLE = re.compile(
    r"(?:\d+ (?:comments?|responses?|replies|thoughts? on)\b|comments \(\d+\)"
    r"|leave a (?:reply|comment)|(?:readers?'?|user) comments)",
    re.IGNORECASE,
)
_SECTION = re.compile(r"(?:sub)*section|sect\d|chapter")
_STORY = re.compile(r"\b(?:article|entry|post|story)[-_]*(?:body|content)\b", re.IGNORECASE)
_SHORTEST_PROSE, _SHORTEST_ARTICLE = 40, 300  # in bytes, so that a Chinese character counts more


def names_of(element: Any) -> str:
    """The words of its classes and its id."""
    names = element.get("class", "").split()
    if (own := element.get("id")) and not _is_named_after_its_heading(element):
        names.append(own)
    names = [name for name in names if not _ABOUT_THE_PAGE.match(name)]
    return re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", " ".join(names)).lower()


def article_parts(page: Any) -> list[Any]:
    """The article's elements in order. This removes from the tree what is no part of it."""
    _drop(page.iter(*_NEVER_TEXT))
    # A forum may keep its whole text there. A short one only asks for scripts.
    _drop(each for each in page.iter("noscript") if len(_text(each)) < 500)
    landmarks = page.xpath("//main | //*[@role='main' or @itemprop='articleBody']")
    titles = [title for title in page.iter("h1") if _text(title)]
    landmarks += [
        each for each in page.iter("div", "section") if _STORY.search(each.get("class", ""))
    ][:1]
    kept = {outer for inner in landmarks + titles[:1] for outer in [inner, *inner.iterancestors()]}
    _drop(e for e in page.iter(*_CONTAINERS) if e not in kept and _COMMENTS.search(names_of(e)))
    for heading in list(page.iter(*HEADINGS[1:])):
        if _heads_a_thread(heading):
            _drop([heading, *heading.itersiblings()])

    prose = _prose(page)
    kept = {outer for inner in landmarks for outer in inner.iterancestors()}
    articles = [each for each in [*landmarks, *page.iter("article")] if prose[each]]

    def is_wrapper(element: Any) -> bool:
        """It holds most of the prose, whatever it is called, and no article stands beside it."""
        share = 0.95 if element.tag in ("nav", "aside", "footer") else 0.6
        if prose[element] <= max(share * prose[page], _SHORTEST_ARTICLE):
            return False
        lineage = {element, *element.iterancestors()}
        return not articles or any(
            each in lineage or element in each.iterancestors() for each in articles
        )

    _drop(e for e in page.iter() if e not in kept and _is_beside(e) and not is_wrapper(e))

    prose = _prose(page)
    root = _narrowed(_landmark(page, prose), prose)
    notes = [each for each in root.itersiblings() if "footnote" in names_of(each)]
    return [*_opening(root, page, prose), root, *notes]


def _drop(elements: Iterable[Any]) -> None:
    for element in list(elements):
        if element.getparent() is not None:
            element.drop_tree()


def _text(element: Any) -> str:
    return " ".join(element.text_content().split())


def _heads_a_thread(heading: Any) -> bool:
    """A manual's section may have the same title, but it goes on in paragraphs."""
    if _THREAD_TITLE.match(title := _text(heading)):
        return True
    if not _COMMENTS.fullmatch(title.lower()):
        return False
    return {each.tag for each in heading.itersiblings()} <= {
        "div",
        "article",
        "ol",
        "ul",
        "form",
        "hr",
    }


def _is_named_after_its_heading(element: Any) -> bool:
    """As a manual's sections are, of which one may be about comments or menus."""

    def is_so(section: Any) -> bool:
        heading = next(section.iterchildren(*HEADINGS), None)
        own = re.sub("[^a-z]", "", section.get("id", "").lower())
        title = "" if heading is None else re.sub("[^a-z]", "", _text(heading).lower())
        return bool(own) and title.endswith(own[:8] if len(title) < 9 else own[-8:])

    heading = next(element.iterchildren(*HEADINGS), None)
    if heading is not None:  # a translation keeps the ids of the original
        is_phrase = element.get("id").count("-") > 1
        is_section = _SECTION.fullmatch(element.get("class", "")) is not None
        if is_phrase or is_section or section_depth(_text(heading)) > 1:
            return True
    others = (element.getprevious(), element.getnext(), element.getparent())
    return is_so(element) and any(other is not None and is_so(other) for other in others)


def _is_beside(element: Any) -> bool:
    tag, role, classes = element.tag, element.get("role"), element.get("class", "")
    if tag in ("html", "body"):
        return False
    if tag in _BESIDE or role in _ROLES_BESIDE:
        return "footnote" not in f"{classes} {role}" and element.find(".//h1") is None
    if element.get("hidden") in ("", "hidden") or element.get("aria-hidden") == "true":
        return True
    if _HIDDEN.search(element.get("style", "")) or not _UNSEEN_CLASSES.isdisjoint(classes.split()):
        return True
    if tag not in _CONTAINERS:
        return False
    if tag == "p" and any(link.get("rel") in ("next", "prev", "up") for link in element):
        return True
    is_site_header = tag == "header" and element.getparent().tag == "body"
    if is_site_header or _BOILERPLATE.search(names_of(element)):
        return element.find(".//h1") is None
    return False


def _prose(page: Any) -> Counter[Any]:
    """For each element, the characters within it that are neither links nor short labels."""
    own = Counter[Any]()
    for element in reversed(list(page.iter())):  # children before their parents
        if element.tag != "a" or element.get("href") is None:
            texts = [element.text, *(child.tail for child in element)]
            length = sum(len(" ".join(text.split()).encode()) for text in texts if text)
            own[element] += length if length >= _SHORTEST_PROSE else 0
            own[element.getparent()] += own[element]
    return own


def _landmark(page: Any, prose: Counter[Any]) -> Any:
    """What the page itself calls its main part, and within that its article."""
    root = page
    for path, share in ((".//main | .//*[@role='main']", 0.2), (".//article", 0.5)):
        found = root.xpath(path)
        titled = [each for each in found if each.find(".//h1") is not None]
        best = max(found, key=prose.__getitem__, default=None)
        if len(titled) == 1 and prose[titled[0]] > 0.2 * prose[root]:
            root = titled[0]
        elif best is not None and prose[best] > share * prose[root] and not _has_peers(best, prose):
            root = best
    return root


def _narrowed(root: Any, prose: Counter[Any]) -> Any:
    """Go down for as long as one box holds nearly all of the prose."""
    while len(root) and root.tag != "article":
        best = max(root, key=prose.__getitem__)
        is_box = best.tag not in ("p", "ul", "ol", "dl", "pre", "blockquote", *HEADINGS)
        loose = prose[root] - sum(prose[each] for each in root if each.tag not in ("p", "ul", "ol"))
        if not is_box or loose or prose[best] <= 0.7 * prose[root] or _has_peers(best, prose):
            break
        root = best
    return root


def _has_peers(element: Any, prose: Counter[Any]) -> bool:
    """Whether it is one section or one slice of the text, beside others."""

    def shape(each: Any) -> tuple[str, object]:
        if next(each.iterchildren(*HEADINGS), None) is not None and each.tag == "section":
            return each.tag, "titled"
        return each.tag, each.get("class") or (each.get("id") if each.tag != "section" else None)

    others = (each for each in element.getparent() if each is not element and prose[each])
    return element.tag != "td" and any(shape(each) == shape(element) for each in others)


def _opening(root: Any, page: Any, prose: Counter[Any]) -> list[Any]:
    """The title and the lead paragraph, where they stand above the box of the text."""
    if root is page or root.find(".//h1") is not None:
        return []
    between: list[Any] = []
    for outer in [root, *root.iterancestors()]:
        for before in outer.itersiblings(preceding=True):
            if (title := next(before.iter("h1"), None)) is not None:
                following = [title, *title.itersiblings()] if title is not before else [title]
                return [*following, *reversed(between)]
            between.append(before)
            if sum(prose[each] for each in between) > 1000:
                return []
    return []
