"""Words that say nothing of a story's topic, written as `terms` gives them: without case or accents."""

_BY_LANGUAGE = {
    "English": """a about after again all also am an and any are aren as at be because been before being
        between both but by can could d did didn do does doesn doing don down during each even ever every few
        for from get gets got had has have he her here him his how i if in into is isn it its just like ll m
        made make makes many may me might more most much must my need new no not now of off on one only or
        other our out over own re really s same says she should so some still such t than that the their them
        then there these they thing things this those through to too under until up us use using ve very via
        vs want was way ways we were what when where which while who why will with without won would you
        your""",
    "German": """aber als auch auf aus bei bis das dass dem den der des die diese durch ein eine einem einen
        einer es fur hat ich ihr ihre im ist kann mehr mit nach neue nicht noch nur oder sich sie sind uber um
        und vom von vor warum wenn werden wie wir wird zu zum zur""",
    "French": """au aux avec ce ces cette comment dans de du elle en est et il ils je l la le les leur mais ne
        nous ou par pas plus pour pourquoi qu que qui sa se ses sont sur un une vos votre vous""",
    "Spanish and Portuguese": """al ao com como con da del dos e el em esta este las lo los mais mas na nao
        nas nos o para pela pelo pero por seu sin sobre sua su sus tu uma una y""",
    "Italian": "alla che dal dei della delle di gli nel nella non per perche piu si sono sul",
    "Dutch": "aan bij dat deze dit een het hoe maar met naar niet om ook op te uit van voor wat zijn",
    "Nordic": "af att av det ett har ikke inte med och og pa som til till",
    "Polish": "czy dla jak jest nie od po sie w z za",
    "Russian": "в для за и из к как на не о от по с у что это",
}

STOP_WORDS = frozenset(word for words in _BY_LANGUAGE.values() for word in words.split())
