"""The trained weights that ship in the wheel. MODEL_CARD.md describes them."""

from importlib.resources import files

from ..errors import OpinionError


def bundled_name(kind: str, lang: str) -> str:
    return f"{lang}_{kind}.weights"


def is_bundled(kind: str, lang: str) -> bool:
    return (files(__package__) / bundled_name(kind, lang)).is_file()


def read_bundled(kind: str, lang: str) -> bytes:
    folder = files(__package__)
    if not is_bundled(kind, lang):
        ending = bundled_name(kind, "")
        names = (file.name for file in folder.iterdir())
        known = sorted(name.removesuffix(ending) for name in names if name.endswith(ending))
        raise OpinionError(
            f"The bundled {kind} weights are for {', '.join(map(repr, known))}, and this "
            f"pipeline's language is {lang!r}. Train weights for it with `spacy train`."
        )
    return (folder / bundled_name(kind, lang)).read_bytes()
