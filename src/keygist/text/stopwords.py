"""English function words, which neither begin nor end a phrase."""

from keygist.text.tokens import Case, Kind, Token

STOP_WORDS = frozenset(
    """
    a an the this that these those such some any each every all both either neither no another other
    others
    i me my mine we us our ours you your yours he him his she her hers it its they them their theirs
    myself ourselves yourself himself herself itself themselves something anything nothing
    everything someone anyone everyone who whom whose which what when where why how whether whereas
    there here
    up down out off over about above across after against along among around as at before behind
    below beside besides between beyond by despite during except for from in into of on onto per
    since than through throughout to toward towards under unless until upon versus via vs with
    within without
    and or but nor so yet if because although though while however therefore thus hence then also
    moreover furthermore not only just very too quite rather even still already again ever never
    often more most much several am is are was were be been being have has had having do does did
    done can cannot could may might must shall should will would etc et al e.g. i.e. ok yes
    """.split()
)


def is_content(token: Token) -> bool:
    """Whether a token can carry a phrase. Capitals make an acronym of `IT`, `US` or `WHO`."""
    if token.kind is not Kind.WORD or token.word.endswith("n't"):
        return False
    return token.word not in STOP_WORDS or token.case is Case.MIXED
