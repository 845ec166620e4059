"""Results as JUnit XML. A fault is a failure, and what was not measured is an error."""

from collections.abc import Sequence
from xml.etree import ElementTree

from pinecall_tui.core.text import clean, one_line
from pinecall_tui.models.results import Result, by_suite


def junit_text(results: Sequence[Result]) -> str:
    root = ElementTree.Element("testsuites", _totals("pinecall-tui", results))
    for name, own in by_suite(results).items():
        # Jenkins's xUnit schema allows `skipped` on a suite, but not on the root.
        suite = ElementTree.SubElement(root, "testsuite", _totals(name, own), skipped="0")
        suite.extend(map(_testcase, own))
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _totals(name: str, results: Sequence[Result]) -> dict[str, str]:
    failures = sum(result.has_broken for result in results)
    return {
        "name": one_line(name),
        "tests": str(len(results)),
        "failures": str(failures),
        "errors": str(sum(not result.has_held for result in results) - failures),
        "time": f"{sum(result.seconds for result in results):.3f}",
    }


def _testcase(result: Result) -> ElementTree.Element:
    named = {"classname": one_line(result.suite), "name": one_line(result.name)}
    case = ElementTree.Element("testcase", named, time=f"{result.seconds:.3f}")
    if not result.has_held:
        message = one_line(": ".join(filter(None, [result.label, result.message])))
        tag = "failure" if result.has_broken else "error"
        said = ElementTree.SubElement(case, tag, type=result.label, message=message)
        said.text = clean(result.detail or result.message)
    elif result.detail:
        ElementTree.SubElement(case, "system-out").text = clean(result.detail)
    return case
