"""Writing files so that a failure loses nothing."""

import os
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from mlstep.errors import Place, ProblemError

DOCUMENT_FORMATS = {".md": "md", ".markdown": "md", ".html": "html", ".htm": "html", ".pdf": "pdf"}


def refuse_inputs(targets: Iterable[Path], inputs: Iterable[Path]) -> None:
    sources = list(inputs)
    for target in targets:
        if os.path.isdir(target):
            raise ProblemError("This is a folder.", "Give the name of a file.", place=Place(str(target)))
        if os.path.exists(target) and any(os.path.samefile(target, source) for source in sources):
            raise ProblemError(
                "This is an input, and would be overwritten.", "Choose another name.", place=Place(str(target))
            )


def write_files(files: Mapping[Path, bytes], inputs: Iterable[Path] = ()) -> None:
    """Every file is written in full beside its target before any target is replaced."""
    refuse_inputs(files, inputs)
    drafts: dict[Path, Path] = {}
    try:
        for path, content in files.items():
            if path.exists() and not path.is_file():  # a device or a pipe cannot be replaced
                path.write_bytes(content)
                continue
            target = path.resolve()
            target.parent.mkdir(parents=True, exist_ok=True)
            drafts[target] = Path(tempfile.mkdtemp(dir=target.parent, prefix=".mlstep-")) / "draft"
            drafts[target].write_bytes(content)
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise ProblemError(
            f"Cannot write this file: {error.strerror}.", "Choose another place.", place=Place(str(path))
        ) from None
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
            draft.parent.rmdir()
