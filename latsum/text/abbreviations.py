"""The words that show whether a full stop ends a sentence, for each language. Model-written.

An entry in lower case stands for any case, and one with a capital only for itself. Initials and
dotted forms, such as `z. B.` and `bl.a.`, need no entry.
"""

from collections.abc import Iterable
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from latsum.errors import LatsumError
from latsum.text.characters import normalise_letters


class Kind(Enum):
    LEADING = "ends no sentence: `Prof. Vale`"
    INNER = "ends one only before an opener: `Main St. The`, but `St. Louis`"
    TRAILING = "ends one before most words with a capital: `Acme Inc. Profits`"


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_TITLES = """
    Mr Mrs Ms Mx Messrs Mme Mlle Dr Drs Prof Profs Rev Revd Fr Msgr Hon Rt Sen Sens Rep Reps Gov
    Govs Pres Amb Atty Supt Det Insp Gen Lt Lieut Col Maj Capt Cmdr Cdr Adm Brig Sgt Cpl Pfc Pvt
    Spc Ens Cllr Asst Adj Comr Ofc Emer Lect Supv Mt
"""
_EVERY_LANGUAGE = {
    Kind.LEADING: "dr prof Mr Mrs vs cf",
    Kind.INNER: "St co assoc univ",
    Kind.TRAILING: "al etc inc ltd corp jr",
}
_LEADING = {
    "bg": "проф доц акад инж ул бул гр св напр вж",
    "ca": "excm excma sr sra srs dra av pl ex núm pàg aprox",
    "cs": "např tj tzv tzn resp popř mj ing mgr bc doc mudr judr phdr rndr sv ul nám str č gen r",
    "da": "hr fr frk skt jf pga mht inkl ekskl evt hhv dvs ifm iflg vha kgl lign f.eks bl.a",
    "de": """
        hr fr hl bzw ca vgl sog bspw bzgl ggf evtl inkl exkl einschl insb insbes zzgl gem lt geb
        gest hrsg dipl ing med phil jur rer nat Mag fa gebr sen dt engl frz lat ital griech altgr
        russ poln niederl arab hebr kath ev eigtl ehem urspr ugs rd apl hc a d n s u ü v z z.b d.h
    """,
    "el": "κ κα κκ δρ καθ αγ βλ σελ αρ δηλ",
    "en": f"{_TITLES} v e.g i.e eg ie viz",
    "es": "sr sra srta sres dra dña lic ing gral sto sta av avda ej núm pág aprox EE",
    "et": "hr pr nt vt nn sh lk vrd",
    "eu": "adib ik esk",
    "fi": "esim mm ns ks vrt ts mrd milj tri n",
    "fr": "M MM mme mmes mlle Me mgr pr ste av apr bd env ex éd chap coll",
    "ga": "Uas lch",
    "hi": "डॉ डा प्रो पं स्व मो रु सं श्री",
    "hr": "npr tzv tj mr sc doc ing sv ul br",
    "hu": "id ifj özv pl kb ill ún vö ld szt",
    "hy": "պրն տկն պրոֆ",
    "id": "ir drs dra bpk sdr hj jl tn ny rp yth kab kec",
    "it": "sig sigg dott avv ing arch geom rag on sen mons gen es cfr pag ss",
    "lt": "pvz doc gerb šv žr plg gen",
    "ne": "डा प्रा रु नं स्व",
    "nl": "dhr mevr mw mr ir ing drs ds bijv bv ca resp zgn incl excl evt vnl blz",
    "no": "hr fr frk jf jfr pga mht inkl ekskl evt hhv dvs iflg kgl f.eks bl.a",
    "pl": "np tzw tj tzn mgr inż hab doc ks św gen płk im ul al pl woj ok ur zm ang łac niem",
    "pt": "sr sra srta srs dra eng profa exmo exma sto sta av gen dep pág",
    "ro": "dl dna dra ing conf lect sf str bd jud ex pag",
    "ru": "проф акад доц ул просп пл св см ср напр англ нем фр лат греч тов ген оз г д о п р с",
    "sk": "napr tj tzv resp ing mgr bc doc mudr judr phdr sv ul nám str č",
    "sl": "npr tj oz mag doc ga sv ul str št",
    "sr": "npr tzv tj mr inž sv ul br др проф нпр тзв тј мр инж св ул бр",
    "sv": "hr jfr resp inkl exkl ev dvs pga kap t.ex bl.a",
    "ta": "திரு திருமதி ரூ",
    "tr": "doç yrd Av op uzm sn hz bkz örn alb gen org cad sok mah",
    "uk": "проф акад доц вул просп пл св див напр англ нім лат ім м с р о п",
    "vi": "TP Tp TS ThS GS PGS BS TT",
}
_INNER = {
    "de": """
        mio mill mia mrd tsd chr jh jhd usw abs aufl bd tel std min sek pers mwst ff anm abt allg
        gegr verh zt syn gr germ kelt altengl ahd mhd nhd
    """,
    # In lower case or in capitals, a title may be a word: `a sales rep.`, `She has MS.`
    "en": f"""
        {_TITLES.lower()} st ste ft sr bros dept assn dir mgr secy govt natl intl approx incl excl
        esp resp misc avg ca abbr abbrev equiv fig figs eq eqs vol vols pp eds suppl spp subsp
        Civ Crim Evid Bankr Cir Supp Ct Dist Div Stat Reg Regs Cong Sess Const Prac Rem Proc Fam
        Ins Mfg Mut Exch Envtl Acad Soc Inst Conf Symp Res Lett Phys Chem Biol Biochem Mol Appl
        Comput Econ Psychol Clin Exp Commun Dep Exec Mot Summ Compl Def Pl Br Aff Decl Mem Opp Tr
    """,
    "es": "ud uds dpto cía",
    "it": "all ecc",
    "ru": "тыс млн млрд руб коп гг вв др пр им ум",
    "uk": "тис млн млрд грн рр ст обл ін",
}
_TRAILING = {
    "en": """
        esq cos plc pty ave blvd rd hwy a.m p.m b.c ph.d oz fl pt lb lbs sq tsp tbsp hr hrs yr yrs
        jan feb Mar apr Jun Jul aug sep sept oct nov dec Mon Tue tues Wed Thu thur thurs fri
        Ala Ariz Ark calif colo conn Del fla Ga Ill Ind kan Ky La Mass Md mich minn Miss Mo Mont
        neb nev okla Ore Pa tenn Tex Va vt Wash wis wyo
        Fed Cal App Super Pub Amend Ann Admin Comm Comp Jud Op Id ibid Sec Am Sci Int Trans Med Nat
        Eng Ed Bus
    """,
}
# These end no sentence before a number: `No. 1`, `Fig. 2`, `kl. 8`.
BEFORE_NUMBERS = _words("""
    no nos nr nro n art arts artt fig figs abb tab kap bd vol vols p pp s str abs ca kl klo tel max
    min jan feb mar apr jun jul aug sep sept oct okt nov dec dez janv févr avr juil déc ene abr dic
    eq eqs eqn sec secs sect ch chap cap para paras par ref refs ver rte apt prop approx est ext
    amend cl cmt pt ann ord n° nº op rs pag pág pg lit ziff alin éq réf núm стр ст рис табл ок
""")
# These write an ordinal number with a full stop: `3. mai`, `II. Rákóczi`.
DOTTED_ORDINALS = _words("bs cs da de et eu fi hr hu is ko lv no pl sk sl sr tr")

# Words that often open a sentence, and that are seldom part of a name.
_OPENERS = {
    "ca": "El La Els Les Un Una Aquest Aquesta Això Però En Per Amb Quan També Després Hi No",
    "cs": "To Ten Ta Tento Tato Je Jeho Její Ale Na Po Pak Podle Když Proto Také",
    "da": "Den Det De En Et Han Hun Vi Jeg Der Men Og Da Så På Efter Hvis Derfor",
    "de": """
        Der Die Das Den Dem Des Ein Eine Einer Einen Einem Eines Er Sie Es Wir Ich Du Ihr Ihre Man
        Sein Seine Dies Diese Dieser Dieses Diesen Diesem Dessen Deren Alle Viele Einige Beide Kein
        Keine Im In Am An Auf Aus Bei Beim Bis Durch Für Gegen Mit Nach Neben Ohne Seit Über Um
        Unter Von Vom Vor Während Wegen Zu Zum Zur Zwischen Ab Trotz Als Aber Auch Und Oder Doch
        Denn Wenn Weil Obwohl Nachdem Da Dann Danach Dabei Daher Damit Damals Daneben Darauf
        Daraufhin Darin Davon Dazu Dadurch Deshalb Dort Hier Heute Jetzt Nun Noch Nur Nicht So Schon
        Bereits Erst Später Zuvor Zudem Außerdem Jedoch Allerdings Insgesamt Wer Was Wie Wo Warum
        Nichts Niemand Alles Jeder Jede Manche Andere Dafür Trotzdem Meist Oft Laut Inzwischen
    """,
    "en": """
        A An The This That These Those There Here I He She It We You They His Her Its Our My Your
        Their But And Or So Yet Nor However Meanwhile Still Then Now Also Thus Hence Therefore
        Instead Otherwise Moreover Furthermore Nevertheless Nonetheless Indeed Perhaps Maybe Later
        Earlier Today Yesterday Tomorrow Once Soon Again Even Only Just Often Sometimes Never Always
        Almost Nearly Together Overall Finally Similarly Unfortunately Eventually Previously
        Recently Currently Initially Additionally Consequently Usually Typically Specifically
        If When Whenever While Although Though Because Unless Until Whether Whereas As At In On For
        From By With Without Within After Afterwards Before Since Despite According During Among
        Between Under Over Through Throughout About Around Across Against Along Besides Beyond Of To
        Unlike Like Upon What Why How Who Where Which Whose Some Many Most More Much Few Several All
        Both Each Every Either Neither Any Another Other Others Such One Two Three Four Five Not No
        None Nothing Nobody Everything Everyone Everybody Something Someone Anyone Anything Yes
        Is Are Was Were Do Does Did Has Have Had Can Could Would Should Let Please See Note Consider
        Suppose Assume Use Using Given Based Mr Mrs Ms Dr
    """,
    "es": """
        El La Los Las Un Una Este Esta Estos Estas Esto Eso Ese Esa Él Ella Ellos Su Sus Se Lo No En
        Por Para Con Sin Pero Si Cuando Según Además También Después Luego Así Desde Hay Es Nada
    """,
    "fr": """
        Le La Les L Un Une Des Ce C Cet Cette Ces Cela Il Ils Elle Elles On Nous Vous Je Son Sa Ses
        Leur Leurs En Dans Pour Par Sur Avec Sans Selon Après Avant Depuis Mais Et Si Quand Puis
        Ensuite Alors Ainsi Cependant Au Aux Tout Tous Rien A À D J N S Qu M Mme
    """,
    "it": """
        Il Lo La Gli Le L Un Una Uno Questo Questa Questi Lui Lei Loro Si Non In Nel Nella Per Con
        Ma Se Quando Dopo Poi Anche Inoltre Secondo Tuttavia Era
    """,
    "nl": "De Het Een Dit Dat Deze Die Hij Zij Ze We Wij Ik Er In Op Na Met Voor Maar Als Ook Toen",
    "no": "Den Det De En Et Han Hun Vi Jeg Dette Men Og Da Så På Etter Hvis Derfor",
    "pl": "To Ten Ta Te On Ona Oni Jego Jej Ale Na Po Nie Jest Gdy Potem Według Jednak",
    "pt": "O Os As Um Uma Este Esta Isso Ele Ela Eles Seu Sua Em No Na Por Para Com Mas Se Não",
    "ru": """
        Он Она Оно Они Мы Это Эта Эти Его Её Их А В На По Но Не При Для Если Затем После Так
    """,
    "sv": "Den Det De En Ett Han Hon Vi Jag Detta Men Och Då Så På Efter Om Därför",
    "tr": "Bu Şu O Bunun Bunlar Ben Biz Onlar Bir Her Ama Ancak Fakat Ve Ayrıca Sonra Daha Böylece",
    "uk": "Він Вона Воно Вони Ми Це Цей Ця Ці Його Її Їх У В На Але Не Для Якщо Потім Після",
}

# These carry a name or a time on: `Acme Inc. Chairman`, `King Jr. Day`, `5 p.m. Monday`.
NAME_PARTS = _words("""
    Chairman Chairwoman Chair Chief President Vice Executive Director Senior Managing General
    Holdings Group Day Boulevard Avenue Street Drive Way Park Center Memorial Library High School
    Middle Elementary National International Federal Award Foundation Building Eastern Central
    Program Thesis Candidate Student Mountain Pacific Local Monday Tuesday Wednesday Thursday Friday
    Saturday Sunday January February March April May June July August September October November
    December
""")
# The letter or number after these is a label, and no initial: `vitamin C`, `Step 2`.
LABELS = _words("""
    vitamin vitamine vitamina витамин hepatitis plan option type group class grade category level
    phase stage step version part section chapter article clause appendix annex exhibit schedule
    figure fig table panel theorem lemma example model series block building gate terminal platform
    room ward zone point line row column size letter factor protein complex generation war degrees
    anhang anlage gruppe typ abbildung tabelle schritt annexe groupe anexo grupo tipo
""")
SPEECH_VERBS = _words("""
    asked asks said says replied replies answered cried shouted yelled called screamed exclaimed
    demanded inquired enquired queried wondered whispered muttered murmured snapped gasped growled
    roared added continued repeated insisted protested retorted responded wrote writes tweeted
    thought joked quipped recalled told wanted barked hissed sighed stammered pleaded begged urged
    warned ventured pressed echoed bellowed sobbed moaned groaned laughed blurted explained
""")
LOWER_CASE_OPENERS = _words("i it he she we they you this there the my")
TWO_LETTER_WORDS = _words("be by do go in is it me no of on so to up us")
NAME_PARTICLES = _words("De El La Le Lo")
BEFORE_NO = SPEECH_VERBS | _words("""
    say saying vote votes voted voting or him her them me us firm flat clear simple plain definite
    resounding emphatic
""")
BEFORE_TIMES = _words("At By About After Around Before")
BEFORE_VALUES = _words("to at of by is was are and or then than on in from x")
BEFORE_YEARS = NAME_PARTS | _words("in since until by around before after during")

# A dot after these, with no space, leads to a name in code: `torch.Tensor`.
MODULES = _words("""
    torch numpy pandas scipy sklearn keras pathlib typing collections threading datetime decimal
    asyncio logging argparse unittest enum models http fmt sync context java javax react system
    self this window
""")
BEFORE_NAMES_IN_CODE = _words("""
    call calls use import visit file class method function field property variable package
""")
AFTER_NAMES_IN_CODE = _words("""
    object objects class type instance method function struct interface module for to as or instead
    when if here
""")
# These follow the dot of an address or a file's name, in any case.
SUFFIXES = _words("com org net edu gov info biz io co uk js py txt pdf doc docx exe html json csv")


class SentenceRules(NamedTuple):
    language: str
    abbreviations: dict[str, Kind]
    openers: frozenset[str]

    def kind_of(self, word: str) -> Kind | None:
        return self.abbreviations.get(word) or self.abbreviations.get(word.lower())


@lru_cache
def sentence_rules(language: str, own_abbreviations: tuple[str, ...] = ()) -> SentenceRules:
    lists = {Kind.TRAILING: _TRAILING, Kind.INNER: _INNER, Kind.LEADING: _LEADING}
    kinds = {word: kind for kind, words in _EVERY_LANGUAGE.items() for word in words.split()}
    kinds |= {word: kind for kind in lists for word in lists[kind].get(language, "").split()}
    for word in check_abbreviations(own_abbreviations):
        if kinds.get(word) is not Kind.LEADING:
            kinds[word] = Kind.INNER
    return SentenceRules(language, kinds, _words(_OPENERS.get(language, "")))


def check_abbreviations(given: str | Iterable[str]) -> list[str]:
    """A user's abbreviations, each once and without its last stop. `op. cit.` is two."""
    entries = [given] if isinstance(given, str) or not isinstance(given, Iterable) else list(given)
    words = []
    for entry in entries:
        parts = normalise_letters(entry).replace(",", " ").split() if isinstance(entry, str) else []
        if not parts or not all(any(map(str.isalpha, part)) for part in parts):
            raise LatsumError(f"{entry!r} is no abbreviation. Give a word, such as 'Bhd.'")
        words += [part.rstrip(".") for part in parts]
    return sorted(set(words))
