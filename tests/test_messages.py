"""Every message has its wording in both languages, and every error is such a message."""

import ast
import pickle
import tomllib
from pathlib import Path
from string import Formatter

import pytest

import svodka
from svodka.messages import Message, translate

SOURCE = Path(svodka.__file__).parent
WORDING = {
    f"{path.stem}.{name}": entry
    for path in (SOURCE / "messages").glob("*.toml")
    for name, entry in tomllib.loads(path.read_text("utf-8")).items()
}
CALLS = [
    (f"{path.relative_to(SOURCE)}:{node.lineno}", node)
    for path in SOURCE.rglob("*.py")
    for node in ast.walk(ast.parse(path.read_text("utf-8")))
    if isinstance(node, ast.Call)
]


def name_of(call):
    return getattr(call.func, "id", None) or getattr(call.func, "attr", "")


def placeholders(text):
    return {name.partition(".")[0] for _, name, _, _ in Formatter().parse(text) if name}


def test_each_message_is_given_the_arguments_that_its_wording_names():
    for place, call in CALLS:
        if name_of(call) == "Message" and isinstance(call.args[0], ast.Constant):
            entry = WORDING[call.args[0].value]
            given = {keyword.arg for keyword in call.keywords}
            named = placeholders(entry["en"]) | placeholders(entry["ru"])
            assert None in given or named == given, place


def test_no_wording_is_unused():
    source = "".join(path.read_text("utf-8") for path in SOURCE.rglob("*.py"))
    # These two areas are not looked up by code; see test_help.py.
    coded = [code for code in WORDING if not code.startswith(("help.", "click."))]
    assert [code for code in coded if f'"{code}"' not in source] == []


def test_no_error_or_warning_is_a_bare_string():
    takers = {"SvodkaError", "InputError", "OutputError", "UsageError", "warn", "skip", "reject"}
    bare = [
        place
        for place, call in CALLS
        if name_of(call) in takers
        and getattr(getattr(call.func, "value", None), "id", "") not in ("click", "warnings")
        and any(isinstance(argument, ast.Constant | ast.JoinedStr) for argument in call.args[:1])
    ]
    assert bare == []


def test_an_error_has_a_code_and_can_be_read_in_russian(tmp_path):
    with pytest.raises(svodka.OutputError) as caught:
        svodka.digest("Текст вымышленной новости.", tmp_path / "missing" / "digest.md")
    error = pickle.loads(pickle.dumps(caught.value))
    assert error.code == "common.cannot_write"
    assert str(error).endswith(f"there is no folder {tmp_path / 'missing'}")
    assert translate(error, "ru").endswith(f"папки {tmp_path / 'missing'} нет")


def test_numbers_follow_the_language():
    message = Message("digest.examples_unused", count=12_000)
    assert message.endswith("12,000")
    assert translate(message, "ru").endswith("12\u00a0000")
