"""The same line in NumPy and in Octave."""

from typing import NamedTuple


class Code(NamedTuple):
    numpy: str
    octave: str

    @classmethod
    def alike(cls, text: str) -> Code:
        return cls(text, text)

    def format(self, *places: Code, **named: Code) -> Code:
        """As `str.format`, in each language."""
        numpy, octave = (
            text.format(
                *(place[language] for place in places),
                **{key: place[language] for key, place in named.items()},
            )
            for language, text in enumerate(self)
        )
        return Code(numpy, octave)


TRANSPOSED = Code("{}.T", "{}'")


def axis_of(along_rows: bool) -> Code:
    """The last argument of a sum down each column, or along each row."""
    return Code("axis=1, keepdims=True", "2") if along_rows else Code("axis=0", "1")
