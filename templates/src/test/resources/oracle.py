"""Renders templates with Jinja2, under the rules in which Belfry differs from it.

The first line of the input holds the params as JSON, and each further line a template as a JSON
string. Each line of the output is a JSON list: the text and null, or null and the error.
"""

import datetime
import json
import sys

import jinja2
from jinja2.filters import do_default, do_float, do_int

UNREADABLE = object()

# Jinja lets a missing value pass through some filters. In Belfry only a default or a test excuses it.
unexcused = set()


class Missing(jinja2.StrictUndefined):
    """One default covers a whole path."""

    def __init__(self, *args, **named):
        super().__init__(*args, **named)
        unexcused.add(id(self))

    def __getattr__(self, name):
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __getitem__(self, key):
        return self


def default(value, *args):
    unexcused.discard(id(value))
    return do_default(value, *args)


def is_defined(value):
    unexcused.discard(id(value))
    return not isinstance(value, jinja2.Undefined)


@jinja2.pass_context
def spell(_context, value):
    if value is None:
        return ""
    if isinstance(value, (bool, list, tuple, dict)):
        return json.dumps(value, separators=(",", ":"), ensure_ascii=False)
    return value


def strict(convert):
    def read(value, default=UNREADABLE, **options):
        result = convert(value, default, **options)
        if result is UNREADABLE:
            raise ValueError(f"cannot read {value!r}")
        return result

    return read


def main():
    jinja = jinja2.Environment(undefined=Missing, finalize=spell, keep_trailing_newline=True, optimized=False)
    jinja.filters.update(int=strict(do_int), float=strict(do_float), fromjson=json.loads, default=default)
    jinja.tests.update(defined=is_defined)
    context = {
        "params": json.loads(sys.stdin.readline()),
        "logical_date": datetime.datetime(2026, 3, 8, 23, 30, tzinfo=datetime.timezone.utc),
        "macros": {"timedelta": datetime.timedelta},
    }
    for line in sys.stdin:
        unexcused.clear()
        try:
            text = jinja.from_string(json.loads(line)).render(context)
            answer = [None, "a value is missing"] if unexcused else [text, None]
        except Exception as error:  # noqa: BLE001
            answer = [None, repr(error)]
        print(json.dumps(answer))


main()
