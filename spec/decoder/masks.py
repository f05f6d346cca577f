"""The kinds of mask, which sections and pages share."""

NO_MASK, FILL, REPEAT, MATCH = range(4)
