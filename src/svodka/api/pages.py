"""The verb `extract`."""

from collections.abc import Sequence
from functools import partial
from typing import Unpack

from svodka.options import Inputs, Options
from svodka.pages import Method
from svodka.pages.extraction import check_method
from svodka.pipeline.extraction import (
    ExtractedPage,
    ModelFile,
    extract_all,
    extract_page,
    load_page_model,
    saved_pages,
)
from svodka.results import Rows
from svodka.scale.inputs import Folder, LargeRun
from svodka.scale.sizes import page_weight


def extract(
    inputs: Inputs,
    *,
    method: Method = "learned",
    whole_page: bool = False,
    model: ModelFile = None,
    cluster: str | None = None,
    work_dir: Folder = None,
    **options: Unpack[Options],
) -> Rows[ExtractedPage]:
    """Detect whether each page is an article or navigation, and extract its text and metadata.

    Args:
        inputs: HTML files, folders, archives or WARC files, or strings or bytes of markup.
        method: how the kind is detected: "learned", or another in docs/methods/pages.md.
        whole_page: let a published method read menus and advertising too.
        model: a file made by `train("pages", ...)`.
        cluster: a Dask scheduler's address, for a very large input.
        work_dir: where a very large input is spooled, so that an interrupted run can resume.
        **options: `timezone`, `columns`, `strict`, `jobs` and `progress`, as for `read`.

    Returns:
        A row for each page.
    """
    check_method(method, whole_page)
    site = LargeRun(options, cluster, work_dir)
    reading = site.reading
    function = partial(extract_page, method, whole_page, load_page_model(model))
    pages, is_large = site.size_up(
        saved_pages(inputs, reading), lambda found: page_weight(found[1].data)
    )
    rows: Sequence[ExtractedPage]
    if is_large:
        from svodka.scale.extraction import sharded_extract

        rows = sharded_extract(site, pages, function)
    else:
        rows = extract_all(pages, reading, function)
    reading.report.read, reading.report.unit = len(rows), "page"
    reading.close()
    return Rows(rows, reading.report)
