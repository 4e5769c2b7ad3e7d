"""Model-written cases of each kind. `¦` stands at each break."""

import random

import pytest

from latsum.errors import LatsumError
from latsum.text.abbreviations import check_abbreviations
from latsum.text.tokenize import split_sentences

DOC = "The pump failed on Monday.¦ Crews found a cracked seal.¦ Water reached the lower hall."

ENGLISH = {
    "plain": [
        DOC,
        "It opened last month.¦ Crews came from New York.¦ Ames said no.¦ Cole tried hard.",
        "Yahoo! is a firm.¦ Is it?¦ Yes!¦ 20 people say so.¦ Yahoo! Mail is down.",
        '"Is it hot?" she asked.¦ "He said \'yes.\' "¦ Then she left.',
        "“It failed.”¦ Crews came.\xa0¦R&D paid €4,200 (net) for “Model-X”.¦ Nobody minded.",
        "It isn't Ann's.¦ Tom says it can't.¦ Crews left in 1990.¦ 20 came back.",
        "Wait...¦ What was that?¦ It was... well, I think... I forget.",
        "It runs on the JVM.¦ .NET is not needed, nor the .XYZ file, batting .300 or more.",
    ],
    "missing capitals": [
        DOC.lower(),
        "prof. ames and rep. cole met capt. ruiz in the u.s. and left.¦ it rained.",
        "I liked it.¦ it was cheap.¦ was it good?¦ yes.",
        "The build was repeated.¦ npm found no fault in approx. five runs.",
        "Sales fell.¦ iPhones did not, nor did E. coli or Bacillus spp. in the tank.",
    ],
    "titles and initials": [
        "Dr. Vale checked parts (e.g. seals) at 3.5 bar.¦ See Fig. 2 for details.",
        "Prof. Ames and Rep. Cole met Capt. Ruiz.¦ It rained.",
        "Lt. Gen. Ames met Adm. Cole and Pfc. J. R. Ruiz.¦ They spoke.",
        "Assoc. Prof. Hale, Asst. Prof. Dr. Roe and the Rt. Hon. Jo Lane met ex-Gov. Pike.",
        "Emer. Prof. Hale and Prof. Dr. med. Roe met Dep. Dir. Pike.",
        "She is a sales rep.¦ He is not.¦ She has MS.¦ It is mild, says Dr. He.",
        "The U.S. Secretary of State left the U.S.¦ The U.N. General Assembly met.",
        "It was Ames vs. Cole in Boston, Mass. and non-U.S. fans saw No. 1 win.",
        "They live on Elm St.¦ It runs to St. Paul and to Canyon Dr.¦ The bus does not.",
        "DR. VALE LEFT.¦ CREWS CAME.",
    ],
    "footnotes": [
        "It was built in 1931.[4]¦ Floods ended.[5][6]¦ Farms spread.[citation needed]¦ Few left.",
        "The dam was built in 1931.4¦ It held.5,6¦ Farms spread.17–19¦ Few left.",
        "The dam was built in 1931.12¦ Floods ended in 1940.13¦ Nothing broke.",
        "The dam was built in 1931.⁴¦ It “held.”¹²¦ Farms spread.†¦ Few left.",
        "It held. [7]¦ Farms spread.[^b]¦ Few left.[2]: 14¦ All stayed.<sup>3</sup>¦ Good.",
        "It held.¦ [7] shows why.",
        "It held.(3,4)¦ It is in the U.S.5¦ It had 200.6¦ It shut.7, 8¦ Few left.9¦All stay.",
        "Python 3.11 The Easy Way costs 1999.50 Euros at No.1 Mill Lane, see Fig.2 Left.",
    ],
    "no space": [
        "The shop shuts at noon.¦Customers must wait.¦Why?¦Nobody knows!¦It is odd.",
        "It shut in 2019.¦The staff gave up.¦A sale followed.¦I went.",
        'He said "it is shut."¦Customers left on Monday.¦"We waited," one said.',
        "It is shut (for now).¦Customers left.¦“We waited,” one said.",
        "It held up.¦Police came Monday.¦20 youths fled.¦NASA staff left the U.S.¦It ended.",
        "Open the file notes.Draft and model.2 and call user.Save when Jo.Hale@shop.org asks.",
        "Write to help@shop.Org or see shop.Net today, says Dr.Vale of the U.S.Army.",
        "Pass a pd.Series, a torch.Tensor or an app.Config object to io.Reader in v3.Beta builds.",
        "Call Console.WriteLine or client.Close() from Report.Pdf and ASP.NET at a.org/?Id=3 now.",
    ],
    "a letter or a unit": [
        "The diet lacked vitamin D.¦ Bones grew weak.¦ We chose plan B.¦ Costs fell.",
        "She got an A.¦ Her brother did not, and nor did I.¦ Tom passed.",
        "The wall is 3 m.¦ Ivy covers it.¦ It weighs 5 lb.¦ Birds nest in it.",
        "It melts at 933 K.¦ Samples were kept at 4 °C.¦ Tests took 20 ms.¦ Results follow.",
        "Solve for x.¦ Values vary.¦ The values lie in R.¦ Values are real.",
        "Jo B. Hale met J. A. Roe, the author P. Lane and, in 1990, K. Pike.",
    ],
    "an abbreviation at the end": [
        "He left Brill Corp.¦ His pay fell.¦ He joined Hale Ltd.¦ Profits rose.",
        "They met Sam Roe Sr.¦ Nobody spoke.¦ They met Al Roe Jr.¦ Guests cheered.",
        "Bring nails, glue, etc.¦ Tools are provided.¦ We open at 9 a.m.¦ Lunch is free.",
        "Brill Inc. Chairman Jo Hale spoke on King Jr. Day at 5 p.m. Monday, or 6 p.m. ET.",
        "At 5 a.m. Mr. Hale left Brill Co. Ltd. (BRL) for Warner Bros. Studios.",
        "It was shown by Hale et al.¦ We agree with Roe et al. (2011) and Pike et al. [3].",
    ],
    "no": [
        "Voters said no.¦ 300 jobs will go.¦ The answer was no.¦ 12 people left.",
        "She told him no.¦ 5 days passed.¦ Did he go?¦ No.¦ 6 others did.",
        "Take bus no. 12 to No. 10 and read nos. 3 and 4.¦ He was no. 1 for years.",
    ],
    "a quotation inside a sentence": [
        "“Who is there?” Mrs. Hale called.¦ “Run!” Tom Roe shouted, waving.¦ “Why?” I asked.",
        '"Is it far?" Ann asked her brother.¦ "Is it far?"¦ Ann looked away.',
        "She asked, “Is it far?”¦ Tom said it was.¦ “Stop!”¦ Police said he fled.",
        "The pump (why? Nobody knows) failed.¦ (It was old.)¦ Crews came (at last.)¦ All is well.",
    ],
    "citations": [
        "Fed. R. Evid. 702 applies.¦ See Hale v. Roe, 45 F. Supp. 2d 67, 70 (S.D.N.Y. 1999).",
        "See 42 U.S.C. § 1983; Roe v. Pike Co., 130 S. Ct. 876 (2010).¦ Id. at 880.¦ We affirm.",
        "Under Cal. Civ. Proc. Code § 425 and Pub. L. No. 111-148, 124 Stat. 119, it fails.",
        "It is in J. Geophys. Res. 12, pp. 3-9.¦ It cites Proc. Natl. Acad. Sci. USA.",
        "Hale v. Roe, 9 Cal. App. 4th 12, and Tex. Fam. Code Ann. § 6 agree.",
        "See 9 Colum. L. Rev. 2, Hale Atl. Corp. v. Roe, 3 So. 2d 4, and U.S. Const. art. I, § 8.",
        "He blames the Fed.¦ Markets fell, said Ann.¦ Tom agreed.",
    ],
    "markdown": [
        "*The lift is out.*¦ Take the stairs.¦ **Mind the step!**¦ ~~It is wet.~~¦ __Go.__¦ Now.",
        "Read [Pumps. A guide](https://a.org/Pumps.Html?Q=1) first.¦ [It is short.](a.md)¦ Enjoy.",
        "Run `make it. Now` or `go.Build` here.¦ <b>It works.</b>¦ See [Why? Because][why] too.",
    ],
    "a list within a line": [
        "Go to Berlin.¦ 2. Take the train.",
        "Steps: 1. Open the lid.¦ 2. Add water.¦ 3. wait.",
        "Steps: a. Open the lid.¦ b. Add water.¦ (c) Wait.",
        "1. Open the lid¦ 2. Add water¦ 3. Wait",
        "Do this 1. Open the lid.¦ 2. Add water.",
        "You must: 1. open it, 2. fill it, and 3. Wait.",
        "1. Set the dial to 2.¦ Then wait.¦ Step 2. Add water.¦ The score was 1.¦ Nobody won.",
    ],
    "lines": [
        "The pump\nfailed today.",
        "The pump\r\nfailed at St.\r\nMary's today.¦\r\n\r\nCrews came",
        "The count rose to\n45.¦ Then it fell.",
        "Findings¦\n \nThe pump failed¦\n\nCrews came",
        "Steps:¦\n1. Shut the valve¦\n2. Drain the\n   tank¦\n3) Wait",
        "Steps¦\n\n(a) shut the valve¦\n(b) drain the tank",
    ],
    "bylines": [
        "By . Sam Example . PUBLISHED: . 09:00 EST, 1 May 2013 . | .¦ " + DOC,
        "By . Sam Example . and . Jo Sample . PUBLISHED: . 09:00 EST, 1 May 2013 . | . "
        "UPDATED: . 10:00 EST, 2 May 2013 .¦ " + DOC,
        "By\n\nSam Example\n\nPUBLISHED:\n\n09:00 EST, 1 May\n\n|\n\nUPDATED:\n\n10:00 EST¦\n\n"
        + DOC,
        "A caption for plan B .¦ The man, who . lives nearby, . left.¦ Crews came.",
        "dr. vale said `` stop ! ''¦ it rained .¦ a heading¦\nit 's over .",
    ],
}
OTHERS = [
    ("fr", "D'après l'art. 12 et l'al. 2, M. Le Goff habite l'av. Foch.¦ Il paie."),
    ("fr", 'Le port ferme vendredi.¦Les marins protestent.¦"Non", dit-il.¦L\'État cède.'),
    ("fr", "Il manque de vitamine C.¦ Cela se voit.[1]¦ Hale et al. (2011) le disent."),
    ("it", "Ai sensi dell'art. 3, parla l'avv. Neri con l'on. Bruni.¦ Non c'è.¦ Piove."),
    ("ca", "Segons l'art. 7, viu a l'av. Diagonal.¦ Plou."),
    ("es", "Según Hale et al. (2011), sube.¦ —¿Es seguro? —preguntó Ana.¦ Mide 4 m.¦ Oscila."),
    ("de", "Laut Hale et al. (2011) zahlt die Roe GmbH & Co. KG rd. 7 Mrd. Euro.¦ Gut."),
    ("de", "Sie wohnt Bahnhofstr. 3, Hauptstr. Ecke Ring.¦ Es kostet 4 Mio.¦ Das ist viel."),
    (
        "de",
        "Die staatl. Hilfe gilt für Brot, Obst usw.¦ Sie endet.¹¦ Der Mast misst 40 m.¦ Er hält.",
    ),
    ("ru", "В 1990 г. Иванов получил 5 тыс. руб.¦ Он уехал.¦ Hale et al. (2011) согласны."),
    ("uk", "Проф. Коваль живе на вул. Франка.¦ Він пише."),
    ("vi", "GS. Nam sống ở TP. Huế.¦ Ông dạy toán."),
    ("ko", "2020. 5. 3. 펌프가 고장났다.¦ 네.¦ 수리했다.¦“안전합니까?”라고 물었다."),
    ("zh", "阀门漏了。¦怎么办？¦快修！¦他说：“修好了。”¦“真的吗？”她问。¦压力是3.5巴。"),
    ("zh", "阀门漏了.¦怎么办?¦读《谁来修？我来》吧……好。[1]¦iPhone也坏了。¦“走。”¦天黑了。"),
    ("ja", "弁が壊れた。¦「直した。もう安全だ。」と彼は言った。¦本当？¦はい。¦「行こう！」¦雨だ。"),
    ("ja", "圧力は３．５である．¦Yahoo!ニュースが伝えた（詳細は不明。調査中）。¦以上｡¦終わり"),
    ("zh", "步骤：1. 关阀。¦2. 排水。¦真的吗？¦的确。¦12 个人来了。"),
    ("de", "Er sagte: „Nein.“¦Dann zahlte er am 3./4. Mai am Marktpl. 3 2 Mill. Euro."),
    ("en", "The sign said 小心。¦It was wet."),
]


def sentences(text, language="en", **options):
    return [text[start:end] for start, end in split_sentences(text, language, **options)]


def check(marked, language="en", **options):
    found = sentences(marked.replace("¦", ""), language, **options)
    assert found == [part.strip() for part in marked.split("¦")]


@pytest.mark.parametrize(
    "marked", [pytest.param(text, id=kind) for kind, texts in ENGLISH.items() for text in texts]
)
def test_english(marked):
    check(marked)


@pytest.mark.parametrize(("language", "marked"), OTHERS, ids=[code for code, _ in OTHERS])
def test_other_languages(language, marked):
    check(marked, language)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Findings\n\n- cracked seal\n- wet\n  floor\n* late part\n•Cost",
            ["Findings", "cracked seal", "wet\n  floor", "late part", "Cost"],
        ),
        ("# Report\nIt failed\n## Cause\nA seal", ["Report", "It failed", "Cause", "A seal"]),
        ("Report\n======\nIt failed.\n\n* * *\n\nEnd", ["Report", "It failed.", "End"]),
        ("\ufeff# Report\n\n|\n\n  It failed.  \n", ["Report", "It failed."]),
        ("", []),
        (" \n...\n", []),
    ],
)
def test_layout_marks_lie_outside_sentences(text, expected):
    assert sentences(text) == expected


@pytest.mark.parametrize("language", ["en", "de", "uk"])
def test_own_abbreviations(language):
    text = "Ask Kpt. Dr. Roe or Kpt. Hale about Zif. 4 and op. Cit. Nine.¦ Crews came."
    assert len(sentences(text.replace("¦", ""), language)) > 2
    check(text, language, abbreviations=["Kpt", "zif", "op", "cit"])


def test_an_own_abbreviation_can_still_end_a_sentence():
    check("She joined Roe Bhd. Penang.¦ He left Roe Bhd.¦ His pay fell.", abbreviations=["Bhd"])


def test_abbreviations_as_people_type_them():
    assert check_abbreviations(["op. cit.", "Bhd, Sdn.", "Bhd."]) == ["Bhd", "Sdn", "cit", "op"]
    assert check_abbreviations("z.Zt.") == ["z.Zt"]
    for wrong in ([""], ["."], [3], 3, [None]):
        with pytest.raises(LatsumError, match="is no abbreviation"):
            check_abbreviations(wrong)


@pytest.mark.parametrize("language", ["en", "fr", "de", "pl"])
def test_the_quick_yes_changes_no_boundary(language, monkeypatch):
    cases = [*(text for texts in ENGLISH.values() for text in texts), *(text for _, text in OTHERS)]
    words, rng = " ".join(cases).replace("¦", "").split(), random.Random(0)
    texts = [" ".join(rng.choices(words, k=40)) for _ in range(150)]
    found = [split_sentences(text, language) for text in texts]
    monkeypatch.setattr("latsum.text.sentences.is_plain_end", lambda *_: False)
    assert found == [split_sentences(text, language) for text in texts]
