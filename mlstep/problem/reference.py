"""A problem model's keys, described for help, templates and the manual."""

from dataclasses import dataclass

from mlstep.problem.keys import BaseProblem, Keys, SupervisedProblem


@dataclass(frozen=True)
class KeyHelp:
    name: str
    doc: str
    default: str
    choices: tuple[str, ...]
    common: bool  # shared by all problems, or by all with a table


def _default_text(value: object) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_default_text, value))}]"
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def describe_keys(model: type[Keys]) -> list[KeyHelp]:
    """The solver's own keys first."""
    shared = SupervisedProblem.model_fields
    keys = [
        KeyHelp(
            name,
            field.description or "",
            "" if field.is_required() else _default_text(field.default),
            model.choices(name),
            name in shared and shared[name].description == field.description,
        )
        for name, field in model.model_fields.items()
    ]
    return sorted(keys, key=lambda key: (key.common, key.name in BaseProblem.model_fields))
