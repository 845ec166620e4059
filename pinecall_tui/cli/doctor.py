"""`doctor`: one line for each check."""

import argparse
from dataclasses import asdict

from pinecall_tui.actions import doctor
from pinecall_tui.cli import output
from pinecall_tui.cli.connect import environment_of
from pinecall_tui.views.lines import Line, Span, line

_MARKS: dict[str, Span] = {
    doctor.OK: ("✓ ", "good"),
    doctor.WARNING: ("! ", "warn"),
    doctor.BROKEN: ("✗ ", "bad"),
    doctor.BLOCKED: ("✗ ", "bad"),
    doctor.SKIPPED: ("· ", "muted"),
}
_EXIT_CODES = {doctor.BROKEN: 1, doctor.BLOCKED: 2}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(works_offline=True)
    parser.epilog = "Exit 1: a check found a problem. Exit 2: no key, no network, or a bad file."


def run(args: argparse.Namespace) -> int:
    findings = []
    for finding in doctor.examine(environment_of(args), offline=args.offline):
        findings.append(finding)
        if not args.json:
            output.print_lines([_finding_line(finding)])
        output.progress("Checking")
    code = max(_EXIT_CODES.get(finding.state, 0) for finding in findings)
    if args.json:
        output.print_json({"ok": code == 0, "checks": [asdict(finding) for finding in findings]})
    return code


def _finding_line(finding: doctor.Finding) -> Line:
    width = max(len(name) for name, _ in doctor.CHECKS) + 2
    detail: Span = (finding.detail, "muted" if finding.state == doctor.SKIPPED else "plain")
    return line(detail, gutter=[_MARKS[finding.state], (finding.check.ljust(width), "strong")])
