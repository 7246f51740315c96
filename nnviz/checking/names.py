"""What the names in courses stand for. docs/checking.md lists them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from nnviz.core.matrix import Array

Part = Literal["", "weights", "biases"]

GREEK = str.maketrans({"δ": "delta", "Δ": "Delta", "θ": "theta", "Θ": "Theta", "∇": "grad"})
LAMBDA_NAMES = "lam lambda lambda_ lambd lmbda"


class Meaning(NamedTuple):
    """`step` has a {} for the layer. A name of `part` "" may be a whole Θ, or its weights alone."""

    step: str
    part: Part = ""

    @property
    def is_like_theta(self) -> bool:
        return self.step.startswith(("Theta", "Delta", "grad"))


class Spelling(NamedTuple):
    """`style` is a name less its layer. Which of the `meanings` it has is settled once for a file.

    One that `is_vague` may be something else altogether, unless its shape fits.
    """

    style: str
    meanings: tuple[Meaning, ...]
    layer: int | None = None
    is_vague: bool = False
    is_step_name: bool = False

    @property
    def family(self) -> str:
        """Names of one family, such as W1 and b2, have the same meaning throughout a file."""
        are_parameters = all(meaning.is_like_theta for meaning in self.meanings)
        return "/".join(meaning.step for meaning in self.meanings) if are_parameters else self.style


def _table(*rows: tuple[str, tuple[Meaning, ...]]) -> dict[str, tuple[Meaning, ...]]:
    return {word: meanings for words, meanings in rows for word in words.split()}


def _both_parts(words: str, *steps: str) -> list[tuple[str, tuple[Meaning, ...]]]:
    """A ? in these words stands for Θ, w or b."""
    letters: dict[str, Part] = {"theta": "", "w": "", "b": "biases", "thetab": "biases"}
    letters |= {"weights": "", "weight": "", "biases": "biases", "bias": "biases"}
    return [
        (words.replace("?", letter), tuple(Meaning(step, part) for step in steps))
        for letter, part in letters.items()
    ]


_A, _Z, _G, _S = (Meaning(f"{stem}{{}}") for stem in "azGS")
_DELTA, _SUM, _GRADIENT = Meaning("delta{}"), Meaning("Delta{}"), Meaning("grad{}")
_NUMBERED = _table(
    ("a act activation activations h hidden l layer", (_A,)),
    ("abias awithbias aones", (Meaning("a{}_bias"),)),
    ("at", (Meaning("a{}T"),)),
    ("z zs", (_Z,)),
    ("da gbias", (_G,)),
    ("g", (_G, _GRADIENT)),
    ("s sp sigmaprime gprime", (_S,)),
    ("dz del deltas error err", (_DELTA,)),
    ("sigma", (_DELTA, _S)),
    ("delta", (_DELTA, _SUM)),
    ("Delta", (_SUM, _DELTA)),
    ("d", (_DELTA, _GRADIENT, _SUM)),
    ("bigdelta", (_SUM,)),
    ("grad grads gradient gradients", (_GRADIENT,)),
    *_both_parts("d? grad? ?grad ?gradient djd? dld? dcd? fc?grad", "grad{}"),
    *_both_parts("delta? nabla?", "Delta{}", "grad{}"),
    *_both_parts("? ?new new? ?after ?updated updated?", "Theta{}_new"),
    # CS231n keeps each gradient under its parameter's name.
    ("w", (Meaning("Theta{}_new"), _GRADIENT)),
    ("b", (Meaning("Theta{}_new", "biases"), Meaning("grad{}", "biases"))),
)
# Without a number, a {} is the output layer.
_ALONE = _table(
    ("j", (Meaning("J"),)),
    ("cost loss totalcost totalloss etotal jreg", (Meaning("J"), Meaning("costs"))),
    ("costs", (Meaning("costs"),)),
    ("y ymatrix ymat yonehot onehot onehoty yvec yk ytrue targets", (Meaning("Y"),)),
    ("hx htheta hypothesis yhat ypred yprob probs predictions al aout", (_A,)),
    ("out output outputs", (_A, _Z)),
    ("h", (_A, Meaning("a2"))),
    ("hidden hiddenlayer", (Meaning("a2"),)),
    ("zl zout scores logits", (_Z,)),
    ("dzl deltal dscores dlogits outputdelta deltaoutput", (_DELTA,)),
    ("dhidden hiddendelta deltahidden", (Meaning("delta2"), Meaning("G2"))),
    ("grad gradient", (_GRADIENT,)),
    ("nnparams", (Meaning("Theta{}_new"),)),
)
_VAGUE_NUMBERED = {"h", "hidden", "l", "layer", "error", "err", "sigma"}
_SURE_ALONE = {"J", "Y", "grad", "gradient", "AL", "ZL", "dZL", "dscores", "dlogits"}
_KEY_SEPARATOR = re.compile(r"""\[['"]|['"]]|[./]""")
# What the words in a container's name say of its entries.
_GRADIENT_CONTAINER = re.compile(r"grad|nabla|deriv")
_PARAMETER_CONTAINER = re.compile(r"param|weight|theta|model|net|new|update")
_UNRELATED_CONTAINER = re.compile(
    r"\b([mv]|adam|velocit\w+|moment\w*|old|init\w*|best|fd|num|numgrads?|numeric\w*|approx\w*)\b"
)
_STEP_WITH_W_OR_B = re.compile(r"(Delta|grad)\d+_b|Theta\d+(_b)?_new")


def spelling_of(name: str, has_hidden_layer: bool = True) -> Spelling | None:
    """Return what `name` may stand for. In `grads['W1']`, the container qualifies the key."""
    *containers, key = _split_keys(name)
    if not (containers and "[" in name) and (plain := _parse_name(name, has_hidden_layer)):
        return plain  # such as fc1.weight.grad
    words = " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+", " ".join(containers))).lower()
    if _UNRELATED_CONTAINER.search(words):
        return None
    # The layer may be the container's, as in layers[1]['dW'] or layer1['dW'].
    key += "".join(re.findall(r"\[\d+]|(?<=[Ll]ayer)_?\d+", "".join(containers)))
    spelling = _parse_name(key, has_hidden_layer)
    if _GRADIENT_CONTAINER.search(words):
        is_forward = spelling and spelling.meanings[0].step.startswith(("a", "z", "Theta"))
        return _parse_name(f"d{key}", has_hidden_layer) if is_forward else spelling
    if spelling and spelling.meanings[0].is_like_theta and _PARAMETER_CONTAINER.search(words):
        is_parameter = spelling.meanings[0].step.startswith("Theta")
        return spelling._replace(meanings=spelling.meanings[:1]) if is_parameter else spelling
    return spelling


def _split_keys(name: str) -> list[str]:
    """Return the containers in `name`, then its key. An index stays with the key before it."""
    keys: list[str] = []
    for token in filter(None, _KEY_SEPARATOR.split(name)):
        if keys and not re.search(r"[^\W\d]|∇", token):
            keys[-1] += token
        else:
            keys.append(token)
    return keys or [name]


def _parse_name(name: str, has_hidden_layer: bool) -> Spelling | None:
    """Underscores, brackets and most capitals make no difference, nor where the number stands."""
    plain = unicodedata.normalize("NFKC", name).translate(GREEK)
    numbers = re.findall(r"[0-9]{1,3}", plain)
    style = re.sub(r"[\d\W_]", "", plain)
    key = "Delta" if style in ("Delta", "DELTA") else style.lower()
    if not numbers:
        # With several layers, a bare delta or dW is what a loop over them left behind.
        meanings = _ALONE.get(key) or (None if has_hidden_layer else _NUMBERED.get(key))
        meanings = None if style == "y" else meanings  # the labels, as the lesson gives them
        return Spelling(style, meanings, is_vague=style not in _SURE_ALONE) if meanings else None
    if len(numbers) > 1 or not (meanings := _NUMBERED.get(key)):
        return None
    is_step_name = bool(_STEP_WITH_W_OR_B.fullmatch(name))
    return Spelling(style, meanings, int(numbers[0]), key in _VAGUE_NUMBERED, is_step_name)


def get_numbering(spelling: Spelling, meaning: Meaning) -> str:
    """Return the name of the group of names whose layer numbers share one offset."""
    style = spelling.style
    if style in ("A", "Z", "dA", "dZ"):
        return "numbering of A"
    if style in ("zs", "deltas", "h", "H", "hidden"):
        return "numbering of h"
    if not meaning.is_like_theta:
        return "numbering of a"
    if spelling.is_step_name:  # a file may hold both Nielsen's grad_b2 and its step, grad1_b
        return "numbering of steps"
    return f"numbering of {letter_of(style)}"


def list_layer_offsets(spellings: Iterable[Spelling]) -> dict[str, tuple[int, ...]]:
    """Return, for each numbering, the offsets from a file's layer numbers to ours."""
    offsets: dict[str, tuple[int, ...]] = {
        "numbering of A": (1, 0),  # Ng's newer courses call the input A0
        "numbering of h": (1,),  # these start at the first hidden layer
        "numbering of a": (0, 1),
    }
    layers = defaultdict(set)
    for spelling in spellings:
        for meaning in spelling.meanings:
            layers[get_numbering(spelling, meaning)].add(spelling.layer)
    # Parameters count from 0 only in a file that has a 0, and Nielsen's from 2 only without a 1.
    for numbering in layers.keys() - offsets.keys():
        from_zero = (1,) if 0 in layers[numbering] else ()
        from_two = (-1,) if numbering == "numbering of w" and 1 not in layers[numbering] else ()
        offsets[numbering] = (0, *from_two, *from_zero)
    return offsets


def letter_of(style: str) -> str:
    return "w" if re.search("[wb]", style.lower()) else "Θ"


def lambda_in(arrays: Mapping[str, Array]) -> float | None:
    """The one that a workspace holds."""
    own = (arrays[name] for name in LAMBDA_NAMES.split() if name in arrays)
    numbers = (float(each.item()) for each in own if each.size == 1 and each.dtype.kind in "iuf")
    return next((each for each in numbers if 0 <= each < float("inf")), None)
