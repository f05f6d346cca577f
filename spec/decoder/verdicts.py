"""The ways in which a reader refuses input."""


class Refusal(Exception):
    verdict: str


class NotLcz(Refusal):
    verdict = "not lcz"


class Truncated(Refusal):
    verdict = "truncated"


class Unsupported(Refusal):
    verdict = "unsupported"


class Corrupt(Refusal):
    verdict = "corrupt"


class NoBase(Refusal):
    verdict = "no base"


class WrongBase(Refusal):
    verdict = "wrong base"


def require(holds: bool, rule: str, otherwise: type[Refusal] = Corrupt) -> None:
    """One MUST of the specification."""
    if not holds:
        raise otherwise(rule)
