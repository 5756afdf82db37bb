"""The command groups that the other modules add their commands to."""

import click


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="svodka", message="svodka %(version)s")
def app() -> None:
    """Turn a flood of news into a digest worth reading.

    INPUT is any number of files, folders or URLs, or - for standard input. To begin:

    \b
      svodka digest news.xlsx -o digest.docx
    """


@app.group()
def evaluate() -> None:
    """Score a stage against your own labels."""


@app.group()
def train() -> None:
    """Make a model file from your own labels."""
