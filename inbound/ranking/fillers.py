"""English words that a search or an interest may need, but that are no reason to like a story."""

_BY_KIND = {
    "amount": """another bit couple either else enough entire five four full half least less little lot lots
        multiple none once others plenty several single ten three twice two various whole""",
    "praise and size": """amazing awesome bad best better big bigger biggest cool different easier easy
        excellent fantastic favorite favourite fine fun good great handy hard high important interesting large
        long low neat nice popular possible pretty quick real right short simple small sure top true useful
        worse worst worth wrong""",
    "time": """ago already always currently day days earlier early first last later latest month months never
        next often recent recently since sometimes soon time times today tomorrow week weeks year years
        yesterday yet""",
    "manner": """actually almost basically certainly especially exactly far finally fully however instead
        likely maybe mostly nearly particularly perhaps probably quite rather simply though together truly
        usually well""",
    "place": """above across against along although among around away back behind below beyond despite
        including inside per throughout toward towards unless upon whether within""",
    "pronouns": """anyone anything everybody everyone everything herself himself itself myself nobody nothing
        ones someone something themselves whatever whose yourself""",
    "verbs": """able based became become becomes becoming bring brings called came cannot check come comes
        coming couldn done feel feels find finds found gave getting give given gives goes going gone hasn
        haven help helps keep keeps knew know knows let lets look looked looking looks making mean means
        needed needs put puts read said saw say saying see seem seems seen shouldn show shows take taken takes
        taking tell tells think thought told took tried try trying turn turns used uses wanted wants wasn went
        wouldn due meet meets offer offers provide provides providing set sets showing""",
}

FILLERS = frozenset(word for words in _BY_KIND.values() for word in words.split())
