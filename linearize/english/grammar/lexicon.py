"""The classes of English words that its grammar treats specially."""


def listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


# A personal pronoun's forms as subject, object, possessive determiner, independent possessive and reflexive.
SUBJECT, OBJECT, POSSESSIVE, INDEPENDENT, REFLEXIVE = range(5)
PRONOUNS = {
    "i": ("I", "me", "my", "mine", "myself"),
    "you": ("you", "you", "your", "yours", "yourself"),
    "he": ("he", "him", "his", "his", "himself"),
    "she": ("she", "her", "her", "hers", "herself"),
    "it": ("it", "it", "its", "its", "itself"),
    "we": ("we", "us", "our", "ours", "ourselves"),
    "they": ("they", "them", "their", "theirs", "themselves"),
}
PRONOUN_OF = {form.lower(): name for name, forms in PRONOUNS.items() for form in forms} | {"yourselves": "you"}
PERSONS = {"i": 1, "we": 1, "you": 2}
PLURAL_PRONOUNS = {"i": "we", "he": "they", "she": "they", "it": "they"}
OTHER_PRONOUNS = listed("""who whom what which that this these those there someone somebody something anyone anybody
    anything everyone everybody everything nobody nothing none""")
RELATIVE_WORDS = listed("who whom whose which that where when why")

# Quantity. The first go only with plurals, and the second with plurals or with mass nouns.
PLURAL_QUANTIFIERS = listed("these those both many few fewer several various numerous multiple countless")
MASS_OR_PLURAL_QUANTIFIERS = listed("all most more enough")
DISTRIBUTIVES = listed("each every either neither another")
DETERMINERS = PLURAL_QUANTIFIERS | DISTRIBUTIVES | listed("a an the this that all some any no")
PLURAL_DEMONSTRATIVES = {"this": "these", "that": "those"}
ONE = listed("1 one a an -1 half single")
NUMBER_WORDS = listed("""zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety""")
MULTIPLIERS = listed("dozen hundred thousand million billion trillion")
# With `of`, these agree as the noun after it does.
PARTITIVES = listed("% percent lot lots plenty half third quarter majority rest remainder all some most none any more")
# Symbols and abbreviations of units, which have no plural form.
UNITS = listed("""percent km m cm mm kg g mg lb oz ml l mph kph km/h m/s ft hr min sec ms kw mw gw kwh hz khz mhz ghz kb
    mb gb tb hpa psi rpm bn pct am pm a.m. p.m. yen yuan baht rand hertz celsius fahrenheit""")
MEASURES = UNITS - listed("m bn am pm a.m. p.m.")  # These stand apart from their number, unlike those of $5m and 9am.
ALWAYS_PLURAL = listed("""people police cattle clothes trousers jeans scissors goods earnings savings proceeds
    surroundings outskirts belongings premises thanks odds personnel""")
# These have neither a plural nor an indefinite article.
UNCOUNTABLE = listed("""advice information furniture equipment luggage baggage news research evidence homework housework
    knowledge music traffic weather money cash progress software hardware machinery scenery jewellery jewelry clothing
    rubbish garbage trash litter feedback fun luck courage patience health wealth poverty safety violence chaos
    harm help leisure mail merchandise permission pollution publicity transport wildlife electricity oxygen
    sunshine thunder lightning hail sleet drizzle humidity visibility inflation unemployment employment funding spending
    mathematics physics economics politics athletics tennis golf rugby""")
# These are mass nouns unless they are counted or plural.
USUALLY_MASS = listed("""water milk bread butter cheese rice pasta flour sugar salt meat beef pork food soup tea wine
    oil petrol gasoline gas coal gold silver steel wood sand mud dust air smoke ice snow rain fog mist frost rainfall
    snowfall work damage revenue growth demand energy heat love happiness peace grass soap paint blood cotton""")
TIME_ADVERBS = listed("yesterday today tomorrow tonight overnight home here there abroad")
TIME_NOUNS = listed("""second minute hour day night morning afternoon evening week weekend month quarter year season
    spring summer autumn winter time monday tuesday wednesday thursday friday saturday sunday""")
MONTHS = listed("january february march april may june july august september october november december")
# Adjectives that stand before a numeral, and make a noun of time an adverbial.
SEQUENCING = listed("first second third last next past previous final top other remaining same only")

# Comparison.
IRREGULAR_DEGREES = {
    "good": ("better", "best"),
    "well": ("better", "best"),
    "bad": ("worse", "worst"),
    "badly": ("worse", "worst"),
    "far": ("further", "furthest"),
    "many": ("more", "most"),
    "much": ("more", "most"),
    "little": ("less", "least"),
}
DEGREE_WORDS = listed("more most less least")
INTENSIFIERS = DEGREE_WORDS | listed("very too so quite rather fairly pretty extremely highly much far slightly how as")
NEVER_INFLECTED = listed("real right wrong fun like worth ill just prone apt chic due loath")
ALSO_INFLECTED = listed(
    "early quiet clever narrow shallow mellow hollow yellow simple gentle humble noble subtle feeble"
)

# Verbs.
MODALS = listed("will would can could may might shall should must ought need")
PAST_MODALS = {"will": "would", "can": "could", "may": "might", "shall": "should"}
# The lemma of each form of an auxiliary, and its tag. Which verb `'s` and `'d` are depends on the next.
AUXILIARY_FORMS = {
    **{"be": ("be", "VB"), "being": ("be", "VBG"), "been": ("be", "VBN")},
    **dict.fromkeys(["am", "are", "'m", "'re", "ai"], ("be", "VBP")),
    **dict.fromkeys(["is", "'s"], ("be", "VBZ")),
    **dict.fromkeys(["was", "were"], ("be", "VBD")),
    **dict.fromkeys(["have", "'ve"], ("have", "VBP")),
    **{"has": ("have", "VBZ"), "had": ("have", "VBD"), "having": ("have", "VBG")},
    **{"do": ("do", "VBP"), "does": ("do", "VBZ"), "did": ("do", "VBD")},
    **{"wo": ("will", "MD"), "'ll": ("will", "MD"), "ca": ("can", "MD"), "sha": ("shall", "MD"), "'d": ("would", "MD")},
    **{modal: (modal, "MD") for modal in sorted(MODALS)},
}
CONTRACTED = {
    "'m": ["am"],
    "'re": ["are"],
    "'s": ["is", "has"],
    "'ve": ["have"],
    "'d": ["had", "would"],
    "'ll": ["will"],
}
BEFORE_NEGATIVE_CLITIC = {"will": "wo", "can": "ca", "shall": "sha"}
NEGATORS = listed("not n't n’t nt")
TAKE_BARE_INFINITIVE = listed("see hear feel watch notice observe overhear let make have")
TAKE_GERUND = listed("""admit appreciate avoid consider delay deny dislike enjoy escape finish imagine involve keep
    mention mind miss postpone practise practice quit recall recommend regret resist risk stop suggest""")
BRIDGE_VERBS = listed("say think know believe hope feel suppose guess tell expect reckon wish bet assume imagine sure")
ASKING_VERBS = listed("ask wonder know remember forget understand explain tell decide see")
SEPARABLE_PARTICLES = listed("up down off out away back")
PREPOSITIONAL_MARKERS = listed("after before by without of for in on from about despite while when since with upon")
NEVER_STRANDED = listed("during since despite until throughout beyond")
# Common nouns for people, which take `who`. `that` will do for any noun.
PEOPLE = listed("""person people child boy girl baby adult friend neighbour neighbor mother father parent sister brother
    son daughter wife husband aunt uncle teacher student doctor nurse patient player coach captain manager worker
    employee customer client driver owner leader officer member author writer lawyer guest fan resident those
    cousin kid chef boss judge pilot host expert colleague coworker architect pupil victim witness athlete champion cook
    king queen prince lady guy nephew niece chief guard poet critic hero mechanic vet priest soldier""")
DOER_ENDINGS = "er", "or", "ist", "ian", "ant", "ent", "ee", "ess", "ive", "ary"
# Nouns that tell which pronoun stands for them.
GENDERED = {
    **dict.fromkeys(listed("man boy father son brother husband uncle nephew grandfather king prince gentleman"), "he"),
    **dict.fromkeys(listed("woman girl mother daughter sister wife aunt niece grandmother queen princess lady"), "she"),
}
# A verb comes before its subject in a clause that opens with one of these, or with a phrase of the second kind.
INVERTING = listed("so nor neither here there little such")
INVERTING_PHRASES = listed("only not no never rarely seldom hardly scarcely barely nowhere")
# Adverbs that stand after the first auxiliary or `be`, and before any other verb.
MID_ADVERBS = listed("never always often usually rarely seldom hardly barely also still just ever nearly almost")
