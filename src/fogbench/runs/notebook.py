"""Lets results show themselves in Jupyter."""

import pkgutil


class ShownInNotebooks:
    def _repr_html_(self) -> str:
        # Found by name when a notebook asks, since the report is built on runs and not the reverse.
        html: str = pkgutil.resolve_name("fogbench.report.notebook:as_html")(self)
        return html
