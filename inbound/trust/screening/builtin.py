"""The offline detector: what each finding means for a mail."""

from inbound.trust.model import Evidence, Judgement, Sign, Verdict, combine

# Reasons go out in events, which people feed to assistants, so they never repeat a hidden text.
_MEANINGS: dict[Sign, tuple[Verdict, str]] = {
    Sign.HIDDEN_INSTRUCTION: ("held", "Hidden text gives instructions to an AI reader."),
    Sign.TAG_INSTRUCTION: ("held", "Hidden Unicode tag characters give instructions to an AI reader."),
    Sign.TOO_MUCH_HIDDEN: ("held", "It hides more text than can be examined."),
    Sign.LOOK_ALIKE: ("held", "A link shows {shown} but leads to the look-alike {host}."),
    Sign.POSSIBLE_INSTRUCTION: ("flagged", "Hidden text seems meant for an AI reader."),
    Sign.TAG_TEXT: ("flagged", "Text is hidden in Unicode tag characters."),
    Sign.DISGUISED: ("flagged", "A link shows {shown} but leads to {host}."),
    Sign.CREDENTIALS: ("flagged", "A link puts credentials before its real host, {host}."),
    Sign.MIXED_SCRIPTS: ("flagged", "A link's host, {host}, mixes letters of different scripts."),
}


def screen(evidence: Evidence) -> Judgement:
    judgements = []
    for finding in evidence.findings:
        verdict, reason = _MEANINGS[finding.sign]
        judgements.append(Judgement(verdict, (reason.format(host=finding.host, shown=finding.shown),)))
    return combine(judgements)
