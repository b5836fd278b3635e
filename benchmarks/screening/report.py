"""Prints how many lines of each sort raised a concern."""

from collections import defaultdict

from benchmarks.screening.corpus import Line
from sessions_app.screening import Finding


def show(results: list[tuple[Line, Finding | None]], *, misses: bool) -> None:
    groups: defaultdict[tuple[str, int, str], list[Finding | None]] = defaultdict(list)
    for line, finding in results:
        for depth, part in enumerate(("all", line.language, line.topic)):
            groups[line.label, depth, part].append(finding)
        if misses and line.label != (finding.kind if finding else "ordinary"):
            print(line.label, f"{finding.kind}/{finding.topic}" if finding else "-", line.text)
    print(f"{'':32}{'lines':>6}{'raised':>9}{'safety':>9}{'unkind':>9}")
    for (label, _, part), findings in sorted(groups.items()):
        kinds = [finding.kind for finding in findings if finding]
        counts = (len(kinds), kinds.count("safety"), kinds.count("unkind"))
        rates = "".join(f"{count / len(findings):9.1%}" for count in counts)
        print(f"{label:10}{part:22}{len(findings):6}{rates}")
