"""English abbreviations, in lower case and without their full stop."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# A name follows these, so they end no sentence.
TITLES = _words("""
    mr mrs ms mx messrs mme mlle dr drs prof profs rev fr msgr hon
    sen sens rep reps gov govs pres amb atty supt det insp
    gen lt col maj capt cmdr cdr adm brig sgt cpl pfc pvt spc mt
""")

# These end no sentence before a number: `No. 1`, `Fig. 2`, `Mar. 3`.
BEFORE_NUMBERS = _words("""
    no nos fig figs eq eqs eqn sec sect ch chap vol vols p pp art para tab ref refs ver rte apt prop
    ca approx est ext tel jan feb mar apr jun jul aug sep sept oct nov dec
""")

# Punkt judges these by the word that follows. None is also a common word.
OTHERS = _words("""
    jr sr esq st ste ft ave blvd rd hwy inc corp co cos ltd bros dept univ assn dir
    etc vs cf al viz approx incl resp misc fig figs eq eqs vol vols pp
    oz fl pt lb lbs sq tsp tbsp hr hrs jan feb apr aug sep sept oct nov dec tues thurs fri
    ala ariz calif colo conn fla kan ky mich minn neb nev okla tenn vt wis wyo
""")

# After initials such as `U.S.`, only these words show that a new sentence has begun.
SENTENCE_OPENERS = _words("""
    A An The This That These Those There I He She It We You They His Her Its Our My Their
    But And Or So Yet However Meanwhile Still Then Now Also If When While Although Though Because
    As At In On For From By With After Before Since Despite According
    What Why How Who Where Some Many Most All Both One Not No Mr Mrs Ms Dr
""")
