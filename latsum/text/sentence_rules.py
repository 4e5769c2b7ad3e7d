"""What a full stop means in each language but English. Words are given without their stop."""

from typing import NamedTuple


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# These end no sentence. Initials and dotted forms, such as `z. B.` and `bl.a.`, need no entry, nor
# does a word before a lower-case one. An entry in lower case also stands for its capitalised form.
_EVERYWHERE = "dr prof Mr Mrs St vs cf"
_ABBREVIATIONS = {
    "ca": "sr sra srs dra av pl ex núm pàg aprox",
    "cs": "např tj tzv tzn resp popř mj ing mgr bc doc mudr judr phdr rndr sv ul nám str č gen r",
    "da": "hr fr frk skt jf pga mht inkl ekskl evt hhv dvs ifm iflg vha kgl lign",
    "de": """
        hr fr hl bzw ca vgl sog bspw bzgl ggf evtl inkl exkl einschl insb insbes zzgl gem lt geb
        gest hrsg dipl ing med phil jur rer nat Mag fa gebr sen mio mrd tsd dt engl frz
        lat ital griech altgr russ poln niederl arab hebr kath ev eigtl ehem urspr ugs a d n s
        u ü v z
    """,
    "el": "κ κα κκ δρ καθ αγ βλ σελ αρ δηλ",
    "es": "sr sra srta sres dra dña lic ing gral sto sta av avda ej núm pág aprox EE",
    "et": "hr pr nt vt nn sh lk vrd",
    "eu": "adib ik esk",
    "fi": "esim mm ns ks vrt ts mrd milj tri n",
    "fr": "MM mme mlle Me mgr pr ste av apr bd env ex éd chap coll",
    "ga": "Uas lch",
    "hi": "डॉ डा प्रो पं स्व मो रु सं श्री",
    "hu": "id ifj özv pl kb ill ún vö ld szt",
    "hy": "պրն տկն պրոֆ",
    "id": "ir drs dra bpk sdr hj jl tn ny rp yth kab kec",
    "it": "sig sigg dott avv ing arch geom rag on sen mons gen es cfr pag ss",
    "lt": "pvz doc gerb šv žr plg gen",
    "ne": "डा प्रा रु नं स्व",
    "nl": "dhr mevr mw mr ir ing drs ds bijv bv ca resp zgn incl excl evt vnl blz",
    "no": "hr fr frk jf jfr pga mht inkl ekskl evt hhv dvs iflg kgl",
    "pl": "np tzw tj tzn mgr inż hab doc ks św gen płk im ul al pl woj ok ur zm ang łac niem",
    "pt": "sr sra srta srs dra eng profa exmo exma sto sta av gen dep pág",
    "ro": "dl dna dra ing conf lect sf str bd jud ex pag",
    "ru": "проф акад доц ул просп пл св см ср напр англ нем фр лат греч тов ген оз г д о п р с",
    "sr": "npr tzv tj mr inž sv ul br др проф нпр тзв тј мр инж св ул бр",
    "sv": "hr jfr resp inkl exkl ev dvs pga kap",
    "ta": "திரு திருமதி ரூ",
    "tr": "doç yrd Av op uzm sn hz bkz örn alb gen org cad sok mah",
}

# These end no sentence before a number: `Nr. 5`, `kl. 8`.
BEFORE_NUMBERS = _words("""
    no nr n art fig abb tab kap bd vol p pp s str abs ca kl klo tel max min jan feb apr aug sep sept
    okt nov dez dec janv févr oct déc стр ст рис табл ок
""")

# These write an ordinal number with a full stop: `3. mai`, `II. Rákóczi`.
_DOTTED_ORDINALS = _words("cs da de et eu fi hu no pl sr tr")

# Where a capital may follow an ordinal (`3. Mai`), only these words show that a sentence has begun.
_OPENERS = {
    "de": """
        Der Die Das Den Dem Des Ein Eine Einer Einen Einem Eines Er Sie Es Wir Ich Du Ihr Ihre Man
        Sein Seine Dies Diese Dieser Dieses Diesen Diesem Dessen Deren Alle Viele Einige Beide Kein
        Keine Im In Am An Auf Aus Bei Beim Bis Durch Für Gegen Mit Nach Neben Ohne Seit Über Um
        Unter Von Vom Vor Während Wegen Zu Zum Zur Zwischen Ab Trotz Als Aber Auch Und Oder Doch
        Denn Wenn Weil Obwohl Nachdem Da Dann Danach Dabei Daher Damit Damals Daneben Darauf
        Daraufhin Darin Davon Dazu Dadurch Deshalb Dort Hier Heute Jetzt Nun Noch Nur Nicht So Schon
        Bereits Erst Später Zuvor Zudem Außerdem Jedoch Allerdings Insgesamt Wer Was Wie Wo Warum
    """,
    "tr": "Bu Şu O Bunun Bunlar Ben Biz Onlar Bir Her Ama Ancak Fakat Ve Ayrıca Sonra Daha Böylece",
}

_EXTRA_END_MARKS = {"el": ";\u037e", "hy": ":"}  # Greek's question mark; Armenian's stop, as typed


class SentenceRules(NamedTuple):
    abbreviations: frozenset[str]
    dotted_ordinals: bool
    openers: frozenset[str]
    end_marks: str


def sentence_rules(language: str) -> SentenceRules:
    return SentenceRules(
        _words(f"{_EVERYWHERE} {_ABBREVIATIONS.get(language, '')}"),
        language in _DOTTED_ORDINALS,
        _words(_OPENERS.get(language, "")),
        ".!?…।॥؟۔։" + _EXTRA_END_MARKS.get(language, ""),
    )
