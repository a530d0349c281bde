from base64 import encodebytes
from email.message import EmailMessage

import pytest

from gatework.sources import collect
from gatework.sources.failures import NotRead
from gatework.sources.formats import parse

FERRY = "The night ferry runs only on Fridays."
PIER = "The new pier opens in the autumn."
HEAD = b"From: news@ferry.example\r\nMIME-Version: 1.0\r\n"


def mail(text="", kind="plain", sender="Harbour News <news@ferry.example>", subject="Ferries"):
    message = EmailMessage()
    message["From"], message["Subject"] = sender, subject
    message["Date"] = "Tue, 14 Apr 2026 23:30:00 -0700"
    message.set_content(text, kind)
    return message


def read(message, hint="eml"):
    return parse(bytes(message), hint)


def refusal(message):
    with pytest.raises(NotRead) as caught:
        read(message)
    return caught.value


def voice(document, words):
    start = document.text.index(words)
    other = document.other_voice(start, start + len(words))
    return other and other.en


def test_subject_sender_and_date_are_title_author_and_date():
    document = read(
        mail(FERRY, sender='"港务局, 新闻组" <a@ferry.example>', subject="渡轮周报" * 12)
    )

    assert (document.title, document.author) == ("渡轮周报" * 12, "港务局, 新闻组")
    assert (document.date, document.media) == ("2026-04-14", "article")
    assert document.text == f"{document.title}\n\n{FERRY}"


def test_a_subject_is_not_given_twice_and_may_be_the_whole_message():
    assert read(mail(f"<h1>Ferries</h1><p>{FERRY}", "html")).text == f"Ferries\n\n{FERRY}"
    assert read(mail(subject="No ferry on 9 May")).text == "No ferry on 9 May"


def test_a_word_in_the_subject_of_a_forwarded_mail_is_kept():
    outer = mail(subject="CANCELLED: Ferries")
    outer.add_attachment(mail(FERRY))

    assert read(outer).text == f"CANCELLED: Ferries\n\nFerries\n\n{FERRY}"


@pytest.mark.parametrize(
    ("subject", "title"),
    [
        (b"=?gb2312?B?1uzpRrv5?=", "朱镕基"),
        (b"=?utf-8?B?5rih6A==?=\r\n =?utf-8?B?va4=?= weekly", "渡轮 weekly"),
        (b"=?ISO-2022-JP?B?GyRCQSUbKEI=?=", "船"),
        (b"Re: =?iso-8859-1?Q?caf=E9_=80?=", "Re: café €"),
        ("渡轮周报".encode("gbk"), "渡轮周报"),
        ("渡轮周报".encode(), "渡轮周报"),
        (b"=?utf-8?B?a?= weekly", "=?utf-8?B?a?= weekly"),
    ],
)
def test_a_header_is_read_however_it_is_encoded(subject, title):
    headers = b"Subject: %b\r\nDate: soon\r\nContent-Type: text/plain; charset=gbk\r\n" % subject

    document = read(HEAD + headers + b"\r\nTea.")

    assert (document.title, document.author, document.date) == (title, "news@ferry.example", "")


@pytest.mark.parametrize(
    ("text", "label", "codec"),
    [
        ("朱镕基坐过这班渡轮。", "gb2312", "gbk"),
        ("夜間航班只在週五運行。", "big5", "big5"),
        ("夜の便は金曜日だけです。", "iso-2022-jp", "iso2022_jp"),
        ("Паром ходит по пятницам.", "koi8-r", "koi8-r"),
        ("夜间航班只在周五运行。", "x-unknown", "utf-8"),
    ],
)
def test_a_body_is_read_in_its_charset(text, label, codec):
    headers = f"Content-Type: text/plain; charset={label}\r\nContent-Transfer-Encoding: Base64 \r\n"

    assert read(HEAD + headers.encode() + b"\r\n" + encodebytes(text.encode(codec))).text == text


def test_html_is_preferred_unless_it_is_only_a_picture():
    rich, pictured = mail("See it on the web."), mail(FERRY)
    rich.add_alternative(f"<p>{FERRY} 10<sup>6</sup> rode.</p>", "html")
    pictured.add_alternative('<img src="cid:a">', "html")

    assert read(rich).text == f"Ferries\n\n{FERRY} 10⁶ rode."
    assert read(pictured).text == f"Ferries\n\n{FERRY}"


@pytest.mark.parametrize(
    ("options", "body", "text"),
    [
        ("", "We met \r\nMei.\r\n\r\n From here on.", "We met Mei.\n\nFrom here on."),
        ("; delsp=yes", "夜间航班 \r\n只在周五运行。", "夜间航班只在周五运行。"),
        ("", "Bye.\r\n-- \r\nMei", "Bye.\n\n--\n\nMei"),
    ],
)
def test_flowed_lines_are_joined(options, body, text):
    part = f"Content-Type: text/plain; charset=utf-8; format=flowed{options}\r\n\r\n{body}"

    document = read(HEAD + part.encode())

    assert document.text.split() == text.split()
    assert document.text.split("\n")[0] == text.split("\n")[0]


@pytest.mark.parametrize(
    ("kind", "body", "speaker"),
    [
        ("plain", f"> {PIER}\n>> Is it?\n\n{FERRY}", "another person"),
        (
            "plain",
            f"{FERRY}\n\n-----Original Message-----\nFrom: Mei <m@a.example>\n\n{PIER}",
            "Mei",
        ),
        ("plain", f'{FERRY}\n\n------ 原始邮件 ------\n发件人: "梅"<m@a.example>;\n\n{PIER}', "梅"),
        ("html", f'<blockquote type="cite">{PIER}</blockquote><p>{FERRY}</p>', "another person"),
        ("html", f'<div class="yahoo_quoted">{PIER}</div><p>{FERRY}</p>', "another person"),
        (
            "html",
            f'<div class="gmail_quote">--- Forwarded message ---<br>{PIER}</div>{FERRY}',
            "another person",
        ),
        ("html", f"{FERRY}<hr><div><b>From:</b> Mei<br><b>Sent:</b> Monday</div><p>{PIER}", "Mei"),
    ],
)
def test_quoted_mail_is_anothers_words(kind, body, speaker):
    document = read(mail(body, kind))

    assert (voice(document, FERRY), voice(document, PIER)) == (None, f"Comment by {speaker}")


def test_a_forwarded_mail_is_its_senders_words_and_alone_it_is_the_source():
    remarked, bare = (mail(words, sender="mei@a.example", subject="Fwd") for words in (PIER, ""))
    for message in remarked, bare:
        message.add_attachment(mail(FERRY))
    encoded = b"Content-Type: message/rfc822\r\nContent-Transfer-Encoding: base64\r\n\r\n"

    document = read(remarked)
    assert (voice(document, PIER), voice(document, FERRY)) == (None, "Comment by Harbour News")
    assert (document.author, document.gaps) == ("mei@a.example", ())
    assert read(bare) == read(HEAD + encoded + encodebytes(bytes(mail(FERRY)))) == read(mail(FERRY))


def test_attachments_are_named_and_inline_pictures_are_not():
    message = mail(f'<p>{FERRY}</p><img src="cid:logo">', "html")
    message.add_related(b"GIF", "image", "gif", cid="<logo>", filename="logo.gif")
    assert read(message).gaps == ()

    message.add_attachment(b"GIF", "image", "gif", filename="signature.gif", disposition="inline")
    message.add_attachment(b"%PDF", "application", "pdf", filename="时刻表.pdf")
    message.add_attachment(PIER, filename="pier.txt")
    message.add_attachment(b"GIF", "image", "gif", filename="scan.gif")
    document = read(message)

    [gap] = document.gaps
    assert document.text == f"Ferries\n\n{FERRY}"
    assert ": 时刻表.pdf, pier.txt, scan.gif." in gap.en and "时刻表.pdf" in gap.zh


def test_a_newsletters_preview_and_layout_leave_only_its_text():
    story = f"{FERRY} {PIER}"
    markup = f"""<style>.preview, .phone {{ display: none }}
    @media (max-width: 600px) {{ .wide {{ display: none }} }}</style>
    <span class="preview">Open me</span><div class="phone">Twice</div>
    <div style="max-height:0; overflow:hidden">Teaser</div><div style="opacity:0">Teaser</div>
    <div>{"&zwnj;&nbsp;&#847; " * 30}</div>
    <table class="wide"><tr><td style="font-size:0; opacity:0.9">
      <table><tr><td><img src="a.png"></td><td>{FERRY}</td></tr></table>
      <table><tr><td>{story}</td><td>{PIER}</td></tr></table>
      <table><tr><td>Adult</td><td>4</td></tr><tr><td>Child</td><td>2</td></tr></table>
      <h3>Next week</h3>
    </td></tr></table>"""

    document = read(mail(markup, "html"))

    assert document.text.split("\n\n")[1:] == [
        FERRY,
        story,
        PIER,
        "Adult | 4\nChild | 2",
        "Next week",
    ]
    assert ([block.kind for block in document.blocks], document.gaps) == (["table"], ())


@pytest.mark.parametrize("hint", ["eml", "mhtml", "plain", ""])
def test_a_related_mail_is_a_mail_and_a_saved_page_is_a_page_under_any_name(hint):
    message = mail(f"<p>{FERRY}</p>", "html")
    message.add_related(b"GIF", "image", "gif")
    relayed = b"Received: from a.example\r\n" + b"X-Spam: %b\r\n" % (b"x" * 900) * 20
    page = bytes(message).replace(b"Harbour News <news@ferry.example>", b"<Saved by Blink>")

    assert read(message, hint).author == "Harbour News"
    assert read(relayed + bytes(message), hint).author == "Harbour News"
    assert read(page, hint).method.startswith("html")


def test_a_text_that_only_begins_like_a_mail_is_kept_whole():
    for head in "From: mei@a.example\nTo: Lu", "Received: 1 May 2020\nAccepted: 2 June 2020":
        assert parse(f"{head}\n\n{FERRY}".encode(), "plain").text.startswith(head[:12])


def test_a_mail_without_readable_text_says_why_and_one_cut_short_has_a_gap():
    attached, whole = mail(""), mail(f"{FERRY}\n\n{PIER}")
    attached.add_attachment(b"%PDF", "application", "pdf", filename="times.pdf")
    whole.make_mixed()
    sealed = b"Content-Type: application/pkcs7-mime; smime-type=enveloped-data\r\n\r\nMIAG"

    assert (refusal(attached).code, "times.pdf" in refusal(attached).reason.zh) == ("empty", True)
    assert refusal(HEAD + sealed).code == "encrypted"
    assert refusal(b"not a mail").code == "broken"
    assert refusal(HEAD + b"Content-Type: message/rfc822\r\n\r\n" * 3000).code == "broken"
    assert "ends in the middle" in read(bytes(whole).partition(b"autumn")[0]).gaps[0].en


def test_a_newsletter_of_links_is_one_source_that_gets_a_note(tmp_path, opened):
    links = "".join(f"https://ferry.example/{number}\n" for number in range(200))
    (folder := tmp_path / "saved").mkdir()
    (folder / "a.eml").write_bytes(bytes(mail(f"{FERRY}\n\n{PIER}\n\n{links}")))
    (folder / "b.txt").write_bytes(bytes(mail(links)))

    assert [(s.title, s.media) for s in collect([str(folder)]).sources] == [
        ("a", "article"),
        ("b", "article"),
    ]
    [note] = opened().notes(folder / "a.eml").outputs["notes"]
    assert (note["title"], note["points"][0]["quote"]) == ("Ferries", FERRY)
