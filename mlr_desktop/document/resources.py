"""The files that ship with the program."""

from pathlib import Path


def resource(name: str) -> Path:
    """An installed package holds the resources. In a checkout they stand beside it."""
    package = Path(__file__).parent.parent
    packaged = package / "resources"
    return (packaged if packaged.is_dir() else package.parent / "resources") / name


def guide_page(name: str) -> Path:
    """A page of the manual, which is shipped in the same way."""
    return resource("").parent / "docs" / name
