from inbound.library.triage.interests import Interests, write_interests
from inbound.library.triage.stories import join, split
from inbound.library.write.muting import set_muted
from tests.support.library import link

STORIES = {
    "dotnet": ("What is new in .Net Core", "a.example"),
    "asp": ("Routing in ASP.NET", "a.example"),
    "fishing": ("Mending a net, by elixirweekly.net", "a.example"),
    "elixir": ("Pattern matching", "elixirweekly.net"),
    "country": ("Tariffs in the US", "a.example"),
    "pronoun": ("Tell us about USB", "us.shop.co.uk"),
    "zoom": ("Meetings", "zoom.us"),
    "cpp": ("Modules in C++20", "a.example"),
    "c": ("Pointers in C", "ann.substack.com"),
    "tokens": ("Selling NFTs on Disney+", "a.example"),
    "park": ("A day at Disney", "disney.com"),
}
HIDDEN = {
    ".NET": ["asp", "dotnet"],
    ".net": ["asp", "dotnet"],
    "net": ["asp", "dotnet", "fishing"],
    "US": ["country"],
    "us": ["country", "pronoun"],
    "C++": ["cpp"],
    "NFT": ["tokens"],
    "Disney+": ["tokens"],
    "ZOOM": ["zoom"],
    "elixirweekly.net": ["elixir", "fishing"],
    "shop": ["pronoun"],
    "shop.co.uk": ["pronoun"],
    "co.uk": [],
    "com": [],
    "ann": ["c"],
    "substack.com": ["c"],
}


async def test_a_phrase_keeps_its_signs_and_capitals_and_is_no_suffix_of_a_site(library):
    await library.receive(*[link(name, title)._replace(site=site) for name, (title, site) in STORIES.items()])
    hidden = {}
    for phrase in HIDDEN:
        await library.call(write_interests, Interests([], [], [phrase]))
        hidden[phrase] = sorted(await library.names(blocked=True))
    assert hidden == HIDDEN


async def test_blocked_links_take_no_places_from_the_rest_of_their_publication(library):
    coins = [link(f"coin{n}", f"Crypto coin {n}") for n in range(20)]
    await library.receive(*coins, link("garden", "A garden"), sender="a@one.example", name="One")
    await library.receive(link("old", "Old news"), sender="b@two.example", name="Two", days_ago=20)
    await library.call(write_interests, Interests([], [], ["crypto"]))
    await library.rescore()
    assert await library.names() == ["garden", "old"]


async def test_a_blocked_story_does_not_return_by_its_other_link(library):
    await library.receive(link("direct", "Crypto winter"), link("tracked", "A cold season"), link("other"))
    ids = {name: found.id for name, found in (await library.links()).items()}
    await library.call(join, {ids["tracked"]: ids["direct"]})
    await library.call(write_interests, Interests([], [], ["crypto"]))
    assert await library.names() == ["other"]

    await library.call(split, ids["tracked"])
    await library.rescore()
    assert sorted(await library.names()) == ["other", "tracked"]


async def test_a_muted_senders_words_block_no_story(library):
    await library.receive(link("good", "A cold season"), sender="a@one.example", name="One")
    await library.receive(link("muted", "Crypto winter"), sender="b@two.example", name="Two")
    await library.call(join, {2: 1})
    await library.call(set_muted, 2, True)
    await library.call(write_interests, Interests([], [], ["crypto"]))
    assert await library.names() == ["good"]
