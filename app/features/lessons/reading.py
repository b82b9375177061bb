"""From a YAML file to a lesson, or to a message that says where the mistake is."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

import yaml
from pydantic import ValidationError

from .format import FORMAT, Lesson

# The base loaders build only lists, mappings and strings: no objects, and "No" stays a word.
LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
MOST_VALUES = 50_000
PROSE = ("title", "summary", "text", "prompt", "hint", "then", "meter")
CUT_OFF = re.compile(r" #|\s+#\S")  # in prose, a comment is set off by two spaces and “# ”


class Unreadable(ValueError):
    pass


def lesson_files(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise ValueError(f"{folder} is not a folder.")
    files = [file for file in folder.iterdir() if file.suffix.lower() in (".yaml", ".yml")]
    if not (files := [file for file in files if not file.name.startswith(".")]):
        raise ValueError(f"There is no .yaml file in {folder}.")
    return sorted(files)


def read_lesson(file: Path) -> Lesson:
    try:
        raw = file.read_bytes()
        text = raw.decode(json.detect_encoding(raw))
        root = yaml.compose(text, LOADER)
        content = root and _plain(root, text.splitlines(), iter(range(MOST_VALUES)))
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        advice = "Check the indentation, and put quotes around text with a colon or a brace."
        raise ValueError(f"{file.name}{line}: {error.problem}. {advice}") from None
    except Unreadable as error:
        raise ValueError(f"{file.name}, {error}") from None
    except RecursionError:
        raise ValueError(f"{file.name}, it is nested too deeply, or contains itself.") from None
    except (yaml.YAMLError, UnicodeError):
        raise ValueError(f"{file.name}: This is not text. Save it as UTF-8.") from None
    if not isinstance(content, dict) or content.get("format") != str(FORMAT):
        raise ValueError(f"{file.name}: This version reads lessons that say “format: {FORMAT}”.")
    try:
        return Lesson.model_validate(content)
    except ValidationError as error:
        raise ValueError(f"{file.name}{_first_mistake(error)}") from None


def _plain(node: yaml.Node, lines: list[str], room: Iterator[int], key: str = "") -> object:
    """Lists, mappings and strings, with none of the text that YAML would silently drop."""
    if next(room, None) is None:
        raise Unreadable(f"it holds over {MOST_VALUES:,} values, counting each alias in full.")
    if isinstance(node, yaml.SequenceNode):
        return [_plain(item, lines, room) for item in node.value]
    if isinstance(node, yaml.MappingNode):
        mapping: dict[str, object] = {}
        for name, value in node.value:
            if not isinstance(name, yaml.ScalarNode) or name.value in mapping:
                fault = (
                    f"“{name.value}” is there twice"
                    if isinstance(name.value, str)
                    else "a key must be a word"
                )
                raise Unreadable(f"line {name.start_mark.line + 1}: {fault}.")
            mapping[name.value] = _plain(value, lines, room, name.value)
        return mapping
    rest = "".join(lines[node.end_mark.line : node.end_mark.line + 1])[node.end_mark.column :]
    is_cut = key in PROSE and not getattr(node, "style", None) and CUT_OFF.match(rest)
    return (node.value + rest).strip() if is_cut else node.value


def _first_mistake(error: ValidationError) -> str:
    # A misspelt key also makes the right one go missing; the misspelling is the better clue.
    mistake = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    path, card = list(mistake["loc"]), ""
    if path[0] == "cards" and len(path) > 1:
        card, path = f", card {int(path[1]) + 1}", path[2:]
    if path[:1] == ["ask"]:
        del path[1:2]  # pydantic adds the question's kind
    # Likewise, it names the branch of a union that it tried.
    keys = [key for key in path if isinstance(key, str) and not {"[", "-"} & set(key)]
    if mistake["type"] == "extra_forbidden":
        return f"{card}: There is no key “{path[-1]}” here."
    message = mistake["msg"].removeprefix("Value error, ").rstrip(".")
    return f"{card}: {': '.join([*keys, message])}."
