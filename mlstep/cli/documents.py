"""Writing blocks as a document in the format that a file's ending names."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from urllib.parse import quote

from mlstep.cli.console import warn
from mlstep.cli.output import DOCUMENT_FORMATS, refuse_inputs, write_files
from mlstep.engine.figures import Drawing
from mlstep.errors import Place, ProblemError
from mlstep.render import html, pdf
from mlstep.render.blocks import Block, Picture
from mlstep.render.markdown import Flavour, Markdown
from mlstep.render.svg import svg


def format_of(out: Path) -> str:
    """The format, checked before any long work starts."""
    if out.suffix.lower() not in DOCUMENT_FORMATS:
        raise ProblemError(
            "The ending does not name a format.", "End it with .md, .html or .pdf.", place=Place(str(out))
        )
    if DOCUMENT_FORMATS[out.suffix.lower()] == "pdf":
        pdf.compiler()
    return DOCUMENT_FORMATS[out.suffix.lower()]


def document_files(blocks: Sequence[Block], out: Path, flavour: Flavour, format_: str) -> dict[Path, bytes]:
    """The document, and for Markdown its figures in a folder beside it."""
    if format_ == "html":
        return {out: html.document(blocks).encode()}
    if format_ == "pdf":
        return {out: pdf.document(blocks, lambda text: warn([text]))}
    files: dict[Path, bytes] = {}

    def store(drawing: Drawing, picture: Picture) -> str:
        name = f"{out.stem}-figures/figure-{len(files) + 1}.svg"
        files[out.parent / name] = svg(drawing, picture.style).encode()
        return quote(name)

    text = Markdown(flavour, store).document(blocks)
    return files | {out: text.encode()}


def write_document(blocks: Sequence[Block], out: Path, inputs: Iterable[Path], flavour: Flavour, format_: str) -> None:
    refuse_inputs([out], inputs)
    write_files(document_files(blocks, out, flavour, format_), inputs)
