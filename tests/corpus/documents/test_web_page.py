import socket

import pytest

from latsum.corpus.documents import web_page
from latsum.corpus.documents.files import read_document
from latsum.errors import LatsumError
from tests.corpus.documents.made_up import SENTENCES, blocks_of, prose_of

TEXT = " ".join(SENTENCES[:6])
STORY = "".join(f"<p>{sentence}</p>" for sentence in SENTENCES[:6])
OTHER = "<p>This sentence is long enough to pass for prose, but it is no part of the story.</p>"
MENU = "<ul><li><a href=/>Home</a><li><a href=/news>News</a><li><a href=/sport>Sport</a></ul>"


@pytest.fixture
def page(tmp_path):
    def save(content, encoding="utf-8"):
        (tmp_path / "page.HTM").write_bytes(content.encode(encoding))
        return tmp_path / "page.HTM"

    return save


@pytest.mark.parametrize(
    "layout",
    [
        "<nav>{other}</nav><main><article>{story}</article><aside>{other}</aside></main>"
        "<footer>{other}</footer>",
        "<header>{other}</header>{story}<script>alert('This is code. It is no text.')</script>",
        "<div class=cookieBanner>{other}</div><div>{story}</div><div id=comments>{many}</div>",
        "<article>{story}<section class=comment-list><article>{many}</article></section></article>",
        "<div>{story}<h3>12 Comments</h3><div>{many}</div></div>",
        "<div>{story}<h3>Comments</h3><div class=c>{other}</div><div class=c>{other}</div></div>",
        "<div class=a>{menu}{other}</div><div class=b>{story}</div><div class=c>{menu}</div>",
        "<table><tr><td>{menu}</td><td>{story}</td></tr></table>",
        "<form><div class='sidebar menu-open'>{story}<div class=share>{other}</div></div></form>",
        "<div aria-hidden=true>{story}<div hidden>{other}</div></div><!-- {other} -->",
        "<article class='post tag-comments category-ads'>{story}</article><div>{other}</div>",
        "<main><article><h1>Pumps</h1>{story}</article><article>{other}{other}</article></main>",
        "<html><body>{menu}</body></html>{story}",
        "<article>{story}</article><div class=related>{many}</div>",
        "<div>{story}</div><aside>{many}</aside>",
        "<div class='main comments-open'><div class=post-body>{story}</div></div>",
        "<font>" * 400 + "{story}",
    ],
    ids=range(17),
)
def test_only_the_article_is_read(page, layout):
    assert (
        prose_of(page(layout.format(story=STORY, other=OTHER, many=OTHER * 20, menu=MENU))) == TEXT
    )


def test_a_manual_keeps_a_short_section_and_one_about_comments(page):
    sections = [("comments", "Comments", SENTENCES[:1]), ("pumps", "Pumps", SENTENCES[1:11])]
    sections.append(("menus-and-related-things", "Menüs", SENTENCES[11:]))
    path = page(
        "".join(
            f"<section id={id}><h2>{title}</h2><p>{' '.join(text)}</p></section>"
            for id, title, text in sections
        )
    )
    assert prose_of(path) == " ".join(SENTENCES)


def test_each_kind_of_block(page):
    path = page(f"""<title>The Valley Post</title><h1>Pump fails<a href="#top">¶</a></h1>
        <p class=byline>Ann Vale reports</p><div class=toc><ul><li><a href=#c>Causes</a></ul></div>
        <p>The <b>ﬁrst</b> pump<sup><a href=#n1>[1]</a></sup> moves 10<sup>3</sup>
        li&shy;tres, <a href=/x>they say</a>.<figure><img src=a.png><figcaption>The seal.</figure>
        <h2 id=c>Causes</h2><ul><li>an old seal<li><p>a stuck gate</ul>{SENTENCES[0]}<br><br>
        水泵周一\n 坏了。<pre>pump --stop\n  --now</pre>
        <table><tr><th>Part<th>Cost<tr><td>Seal<td>40</table>
        <ol class=footnotes><li id=n1>It dates from 1920.</ol>
        <ol class=references><li>Vale, Seals that last.</ol>""")
    assert blocks_of(path) == [
        ("heading", "Pump fails"),
        ("metadata", "Ann Vale reports"),
        ("contents", "Causes"),
        ("paragraph", "The first pump moves 10³ litres, they say."),
        ("caption", "The seal."),
        ("heading", "Causes"),
        ("list item", "an old seal"),
        ("list item", "a stuck gate"),
        ("paragraph", SENTENCES[0]),
        ("paragraph", "水泵周一坏了。"),
        ("code", "pump --stop\n  --now"),
        ("table", "Part\tCost\nSeal\t40"),
        ("footnote", "It dates from 1920."),
        ("reference", "Vale, Seals that last."),
    ]


@pytest.mark.parametrize(
    ("declaration", "encoding", "text"),
    [
        ("", "utf-8", "Le café a fermé."),
        ("<meta charset=ISO-8859-1>", "cp1252", "Le “café” coûte 4 €."),
        ("<meta http-equiv=Content-Type content='text/html; charset=gb2312'>", "gbk", "水泵壞了。"),
        ("<meta charset='Shift_JIS'>", "cp932", "ポンプ①が壊れた。"),
        ("<?xml version='1.0' encoding='koi8-r'?>", "koi8-r", "Насос сломался."),
        ("<meta charset=utf-8>", "utf-16", "Le café a fermé."),
        ("<meta charset=latin1>", "utf-8-sig", "Le café a fermé."),
        ("<meta charset=utf-16>", "utf-8", "Le café a fermé."),
        (f"<style>{' ' * 9000}</style><meta charset=windows-1250>", "cp1250", "Čerpadlo stojí."),
    ],
    ids=range(9),
)
def test_a_pages_own_encoding(page, declaration, encoding, text):
    assert prose_of(page(f"{declaration}<p>{text}</p>", encoding)) == text


def test_an_encoding_is_never_guessed(page):
    path = page("<p>Le café a fermé.</p>", "cp1252")
    with pytest.raises(LatsumError, match="--encoding"):
        read_document(path)
    assert read_document(path, "cp1252").text == "Le café a fermé."


def test_nothing_is_fetched(page, tmp_path):
    (tmp_path / "secret.txt").write_text("The code is 1234.")
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a"
        path = page(
            f"<!DOCTYPE html SYSTEM '{address}' [<!ENTITY s SYSTEM 'secret.txt'>]>"
            f"<link rel=stylesheet href={address}><meta http-equiv=refresh content='0;{address}'>"
            f"{STORY}<p>&s;<img src={address}><iframe src=secret.txt></iframe>"
        )
        assert "1234" not in read_document(path).text
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_what_cannot_be_read_says_why(page, monkeypatch):
    for empty in (
        "",
        "<div id=app></div><script>start()</script>"
        "<noscript>Turn on JavaScript to use this site, and then load it again.</noscript>",
    ):
        with pytest.raises(LatsumError, match=r"holds no text. If a script fills the page"):
            read_document(page(empty))
    with pytest.raises(LatsumError, match="is damaged"):
        read_document(page("<div>" * 3000 + STORY))
    monkeypatch.setattr(web_page, "MAX_MARKUP_BYTES", 100)
    with pytest.raises(LatsumError, match="larger than the limit"):
        read_document(page(STORY))
