"""Pages that show side by side what pairs of submissions share."""

from pathlib import Path

from fogbench.course.similarity.pairs import CAUTION, Similarity
from fogbench.report.folder import new_report
from fogbench.report.rendering import write_page


def write_similarity(found: Similarity, folder: Path) -> Path:
    with new_report(folder) as draft:
        write_page(draft, "index.html", "similarity", found=found, caution=CAUTION)
        for number, pair in enumerate(found.pairs, start=1):
            write_page(draft, f"pages/{number}.html", "passages", pair=pair)
    return folder / "index.html"
