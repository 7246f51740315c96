"""Converts one sheet of a spreadsheet to tab-separated text, to be read like any other table."""

import csv
import io
import zipfile

lazy import python_calamine as calamine

from nnviz.core.errors import InputError, SettingError, suggestion
from nnviz.files.content import DAMAGED, MAX_BYTES, refuse_unpacked
from nnviz.importing.choices import Choices
from nnviz.importing.table import refuse_too_large
from nnviz.text.numbers import listed

XLS_MAGIC = b"\xd0\xcf\x11\xe0"  # also that of an encrypted .xlsx file, and of a .doc file
WORKBOOK_MEMBERS = ("xl/workbook.xml", "xl/workbook.bin")
ODS_MIME_TYPE = b"application/vnd.oasis.opendocument.spreadsheet"


def is_workbook(content: bytes) -> bool:
    if not content.startswith(b"PK\3\4"):
        return content.startswith(XLS_MAGIC)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = archive.infolist()
    except zipfile.BadZipFile, ValueError, NotImplementedError:
        raise InputError(DAMAGED) from None
    refuse_unpacked(sum(member.file_size for member in members), MAX_BYTES)
    has_workbook = any(member.filename in WORKBOOK_MEMBERS for member in members)
    return has_workbook or ODS_MIME_TYPE in content[:200]


def convert_workbook(name: str, content: bytes, choices: Choices) -> bytes:
    """Return the chosen sheet of the workbook in `content`, with a line for each of its rows."""
    try:
        sheet = _select_sheet(name, calamine.load_workbook(io.BytesIO(content)), choices)
    except calamine.PasswordError:
        raise InputError("has a password. Save a copy without one.") from None
    except calamine.CalamineError as error:
        raise InputError(f"cannot be read as a spreadsheet: {error}.") from None
    refuse_too_large(sheet.height - 1, sheet.width)
    text = io.StringIO()
    text.write("\n" * (sheet.start or (0, 0))[0])  # so that line numbers are the sheet's
    rows = sheet.to_python(preserve_errors=True)
    csv.writer(text, delimiter="\t").writerows(map(_format_cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _select_sheet(
    name: str, workbook: calamine.CalamineWorkbook, choices: Choices
) -> calamine.CalamineSheet:
    sheets = {
        title: sheet
        for title in workbook.sheet_names
        if (sheet := workbook.get_sheet_by_name(title, load_merged_cells=False)).height
    }
    if not (titles := list(sheets)):
        raise InputError("is empty.")
    choices.options["sheet"] = titles
    if len(titles) == 1:
        title = choices.take("sheet", titles[0])
    else:
        title = choices.ask("sheet", f"{name} has the sheets {listed(titles)}. Which has the data?")
    if title not in sheets:
        raise SettingError("sheet", f"{name} has no data in “{title}”. {suggestion(title, titles)}")
    return sheets[title]


def _format_cell(cell: object) -> str:
    if isinstance(cell, calamine.CellError):
        return cell.value
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
