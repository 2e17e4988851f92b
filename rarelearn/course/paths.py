"""The paths of the course's lessons and exercises, in an installed package or in a checkout."""

from pathlib import Path

PACKAGE_DIRECTORY = Path(__file__).resolve().parents[1]
INSTALLED_CONTENT_DIRECTORY = PACKAGE_DIRECTORY / "course" / "content"  # exists only in the wheel
CONTENT_DIRECTORY = (
    INSTALLED_CONTENT_DIRECTORY
    if INSTALLED_CONTENT_DIRECTORY.is_dir()
    else PACKAGE_DIRECTORY.parent
)
BANK_DIRECTORY = CONTENT_DIRECTORY / "exercises" / "src"
