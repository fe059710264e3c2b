"""The workbook in which markers type a paper exam's answers and marks."""

from openpyxl import Workbook
from openpyxl.styles import Alignment, Border, Side
from openpyxl.worksheet.datavalidation import DataValidation

from course_lm.coursework.collect.entries import answer_columns, mark_column
from course_lm.coursework.results.sheet_writer import TO_FILL_IN, WRAPPED
from course_lm.coursework.spreadsheets import BOLD, CENTRED, as_bytes, put_row
from course_lm.coursework.store.key import Key

HOW_TO = (
    "One row for each paper. Type its version, and each final answer as the student wrote it, or a "
    "dash where there is none. To give a mark of your own, type it in the shaded column: it counts "
    "in place of the answer. An empty cell means not typed yet, and is never taken as 0."
)
HEADER_ROW = 3
WIDTHS = {"student_id": 16, "name": 24, "version": 10, "comment": 40}
EDGE = Border(right=Side("thin", "888888"))


def entry_sheet(key: Key) -> bytes:
    book = Workbook()
    sheet = book.active
    sheet.title, sheet.freeze_panes = "Entry", f"D{HEADER_ROW + 1}"
    header, titles, marks = ["student_id", "name", "version"], {}, {}
    for number, question in enumerate(key.questions, start=1):
        first = len(header) + 1
        header += [*answer_columns(number, question), mark_column(number, question)]
        titles[first, len(header)], marks[len(header)] = (
            f"{number}. {question.title}",
            question.points,
        )
    put_row(sheet, 1, [f"{key.title}. {HOW_TO}"])[0].alignment = WRAPPED
    sheet.merge_cells("A1:C2")
    sheet.row_dimensions[1].height, sheet.row_dimensions[2].height = 45, 48
    for (first, last), title in titles.items():
        cell = put_row(sheet, 2, [*[""] * (first - 1), title])[-1]
        cell.alignment = Alignment(wrap_text=True, vertical="bottom", horizontal="center")
        sheet.merge_cells(start_row=2, end_row=2, start_column=first, end_column=last)
    for cell in put_row(sheet, HEADER_ROW, [*header, "comment"]):
        column = sheet.column_dimensions[cell.column_letter]
        column.width = WIDTHS.get(cell.value, 11)
        cell.font, cell.alignment = BOLD, Alignment("center", "top", wrap_text=True)
        cells = f"{cell.column_letter}{HEADER_ROW + 1}:{cell.column_letter}1048576"
        if cell.value in WIDTHS:
            column.number_format = "@"  # which keeps an id's leading zeros
        else:
            column.alignment = CENTRED
        if cell.column in marks:
            column.fill = cell.fill = TO_FILL_IN
            column.border = cell.border = EDGE
        if cell.value == "version" and len(codes := ",".join(key.versions)) < 250:
            sheet.add_data_validation(DataValidation("list", f'"{codes}"', sqref=cells))
    sheet.row_dimensions[HEADER_ROW].height = 32
    for number, (student, entry) in enumerate(key.students.items(), start=HEADER_ROW + 1):
        put_row(sheet, number, [student, entry.details["name"]])
    return as_bytes(book)
