"""A file as people save it gives the clean file's table, or an error that names the cause."""

import datetime
import re
import shutil
import subprocess
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import course_lm as clm
from course_lm.reading import cells, source, workbook

ROWS = [["site", "dose", "mass"], ["Liège", 0.5, 12], ["Köln", 1.25, 14], ["Oslo", 2.5, 19]]
TABLE = {name: [row[i] for row in ROWS[1:]] for i, name in enumerate(ROWS[0])}
CLEAN = "site,dose,mass\nLiège,0.5,12\nKöln,1.25,14\nOslo,2.5,19\n"
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
MANY = "".join(f"{i},{i}.5\n" for i in range(1, 1000))  # more than the reader looks at first


@pytest.fixture(params=["as a short file", "as a long file"])
def read(tmp_path, request, monkeypatch):
    monkeypatch.setattr(cells, "LONG_FILE", 10**9 if "short" in request.param else 0)

    def read(content, **options):
        path = tmp_path / "my data.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return as_lists(clm.read_data(path, **options))

    return read


def as_lists(table):
    return {name: [None if pd.isna(v) else v for v in column] for name, column in table.items()}


SAME_TABLE = {
    "clean": CLEAN,
    "semicolons and decimal commas": EUROPEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "aligned": CLEAN.replace(",", "   ").replace("\n", " \n  "),
    "spaces and decimal commas": EUROPEAN.replace(";", " "),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows": EUROPEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "separate accents": CLEAN.replace("è", "e\u0300"),
    "no final newline": CLEAN.strip(),
    "title": "Field trial\n\n" + CLEAN,
    "title with a comma": "Field trial, year one\n" + CLEAN,
    "padded title": "Field trial,,\n,,\n" + CLEAN,
    "title over two lines": '"Field\ntrial"\n' + CLEAN,
    "export details": "Exported,2025-01-31\nRows,3\n\n" + CLEAN,
    "comments": "# one, two, three\n" + CLEAN.replace("Oslo", "# moved\nOslo"),
    "sep line": "sep=;\n" + EUROPEAN,
    "empty rows": CLEAN.replace("Köln", ",,\n\n  \nKöln") + ",,\n\n",
    "empty columns": "".join(f",{line.replace(',', ',,', 1)},,\n" for line in CLEAN.splitlines()),
    "trailing separators": CLEAN.replace("\n", ",\n").replace("mass,", "mass"),
    "stray spaces": CLEAN.replace(",", " , ").replace("Oslo", "Oslo\u00a0"),
    "quotes": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
    "tabs under a title": "Lab data for you\n" + CLEAN.replace(",", "\t"),
    "write.table from R": 'site dose mass\n"1" Liège 0.5 12\n"2" Köln 1.25 14\n"3" Oslo 2.5 19',
    "row numbers from R": '"",site,dose,mass\n"1",Liège,0.5,12\n"2",Köln,1.25,14\n"3",Oslo,2.5,19',
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_an_untidy_file_gives_the_clean_table(read, form):
    assert read(SAME_TABLE[form]) == TABLE


@pytest.mark.parametrize("gap", ["", "NA", "n/a", "#N/A", "NaN", "NULL", ".", "-", "?", "None"])
def test_the_usual_spellings_of_missing(read, gap):
    assert read(CLEAN.replace("1.25", gap))["dose"] == [0.5, None, 2.5]
    assert read(EUROPEAN.replace("1,25", gap))["dose"] == [0.5, None, 2.5]


def day(*parts):
    return pd.Timestamp(*parts)


@pytest.mark.parametrize(
    ("content", "options", "column"),
    [
        ("x,y\nNone,1\nlow,2\n", {}, ["None", "low"]),
        ("x,y\n#2,1\n#3,2\n", {}, ["#2", "#3"]),
        ("x,y\n+,1\n-,2\n", {}, ["+", "-"]),
        ("x,y\n007,1\n12,2\n", {}, ["007", "12"]),
        ("x,y\n12345678901234567,1\n,2\n", {}, ["12345678901234567", None]),
        ("x,y\n1.500,1\n2.250,2\n", {}, [1.5, 2.25]),
        ("x;y\n1,500;1\n2,25;2\n", {}, [1.5, 2.25]),
        ('x,y\n"1,019.75",1\n"2,000",2\n', {}, [1019.75, 2000]),
        ("x;y\n1 019,75;1\n−2,5;2\n", {}, [1019.75, -2.5]),
        ("x;y\n1.500;0,5\n2;1\n", {"decimal": ","}, [1500, 2]),
        ("x\n12,25\n14,5\n3\n", {}, [12.25, 14.5, 3]),
        ("x\n1\nNA\n3\n", {}, [1, None, 3]),
        ("x\nSite 1\nSite 2\n", {}, ["Site 1", "Site 2"]),
        ("x\nTRUE\n\nTRUE\nFALSE\nTRUE\n", {}, [True, True, False, True]),
        ("x\nAnn Lee\nBo Wu\n", {}, ["Ann Lee", "Bo Wu"]),
        ("y,z,x\n1,2,3\n4,5\n6,7,8\n", {}, [3, None, 8]),
        ("#,x\n1,5\n2,6\n", {}, [5, 6]),
        ('x,y\n"two\nlines",1\nb,2\n', {}, ["two\nlines", "b"]),
        ("x,y\nTRUE,1\nfalse,2\n,3\n", {}, [True, False, None]),
        ("x,y\n03/04/2025,1\n13/04/2025,2\n", {}, [day(2025, 4, 3), day(2025, 4, 13)]),
        ("x,y\n03/04/2025,1\n03/14/25,2\n", {}, [day(2025, 3, 4), day(2025, 3, 14)]),
        ("x,y\n03/04/2025,1\n", {"dayfirst": True}, [day(2025, 4, 3)]),
        ("x,y\n2025-04-03 08:30,1\n3 Apr 2025,2\n", {}, [day(2025, 4, 3, 8, 30), day(2025, 4, 3)]),
        ("x,y\n1.2.10,1\n1.3.11,2\n", {}, ["1.2.10", "1.3.11"]),
        ("x,y\nTotal knee,1\nPartial knee,2\nHip,3\n", {}, ["Total knee", "Partial knee", "Hip"]),
        ("x;y\n-99,9;1\n-;2\n4,5;3\n", {"missing": [-99.9]}, [None, None, 4.5]),
        ("Author,Ann\n\nx,y\n1,2\n3,4\n", {}, [1, 3]),
        ("# of eggs,x\n1,a\n2,b\n", {}, ["a", "b"]),
        ("dose, mg;x\n1,5;2\n3,5\n2,5;1\n4,5;7\n", {}, [2, None, 1, 7]),
        ("x,y\n15-Mar-55,1\n16/04/55,2\n", {}, [day(1955, 3, 15), day(1955, 4, 16)]),
        ("x,y\ntotal,1\nnone,2\nnone,4\ntotal,3\n", {}, ["total", "none", "none", "total"]),
        ('y,x\nAnn,"a,b\nc,d"\n', {"text": ["x"]}, ["a,b\nc,d"]),
        ('x,y\n"$1,200.50",1\n-$5,2\n($2.25),7\n', {}, [1200.5, -5, -2.25]),
        ("x;y\n12,5 %;1\n7%;2\n", {}, [0.125, 0.07]),
        ("x;y\n1.200,50 €;1\n2.000 €;2\n", {}, [1200.5, 2000]),
        ('x,y\n"1,270",2.5\n980,3\n', {}, [1270, 980]),
        ("x,2019,2020\nChile,1.5,2\n", {}, ["Chile"]),
        ("x,2020\nChile,1.5\n", {}, ["Chile"]),
        ('"Source","WDI",\n\n"Updated","2026",\n\nx,code,2019,\na,b,1,\nc,d,,\n', {}, ["a", "c"]),
        ('x,y\nAge?,Why?\n"{""ImportId"":""1""}","{""ImportId"":""2""}"\n4,a\n', {}, [4]),
        ("x,y\n2026/06/15 3:20:00 PM GMT+2,1\n", {}, [day(2026, 6, 15, 13, 20)]),
        ("x,y\n6/15/2026 12:05 AM,1\n", {}, [day(2026, 6, 15, 0, 5)]),
        ("x,y\n23/01/05,1\n", {"yearfirst": True}, [day(2023, 1, 5)]),
        ("x,y\n1 Jan 29,1\n1 Jan 31,2\n", {}, [day(2029, 1, 1), day(2031, 1, 1)]),
        ("x,y\n1 Jan 99,1\n1 Jan 01,2\n", {}, [day(1999, 1, 1), day(2001, 1, 1)]),
        ("x,y\nND,4\nNE,9\nOH,5\nSD,7\n", {}, ["ND", "NE", "OH", "SD"]),
        ("x,y\nAnn,4\nBo,9\nCy,5\nMax,7\n", {}, ["Ann", "Bo", "Cy", "Max"]),
        ("x,y\nM,1\nNA,2\nF,4\n", {}, ["M", None, "F"]),
        ("x,y\nNA,NA\n1,2\n", {}, [None, 1]),
        ("x,y\nmg,kg\n1,2\n3,4\n", {"skip_lines": [2]}, [1, 3]),
        ("x,y\n-999,1\n5,2\n", {"missing": [-999]}, [None, 5]),
        ("x,y\nNA,1\nEU,2\n", {"missing": []}, ["NA", "EU"]),
        ("x,y\n1,1\n2,2\n3a,3\n", {"text": ["x"]}, ["1", "2", "3a"]),
        ("1,2\n3,4\n", {"names": ["x", "y"]}, [1, 3]),
        ("# x y\n1 2\n3 4\n", {"header": 1}, [1, 3]),
        ("x,y\nŁódź,1\n".encode("cp1250"), {"encoding": "cp1250"}, ["Łódź"]),
    ],
)
def test_a_column_is_read_as_it_was_meant(read, content, options, column):
    assert read(content, **options)["x"] == column


def test_what_comes_late_in_a_long_file_counts_too(read):
    assert read(f"x,y\n{MANY}007,1\n")["x"][-2:] == ["999", "007"]
    assert read(f"x,y\n{MANY}7,1,,\n")["y"][-1] == 1
    assert read("x,y\n" + "NA,1\n,2\n" * 200 + "007,1\n")["x"][-1] == "007"
    with pytest.raises(clm.CourseError, match="line 599402: 'l4'"):  # pandas reads it in pieces
        read(f"x,y\n{MANY * 600}7,l4\n")
    with pytest.raises(clm.CourseError, match="line 1001: the value 2"):
        read(f"x,y\n{MANY}7,1,2\n")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("x;y\n0,5;2\n1,5;1.500\n", r"(?s)line 3: '1.500'.*decimal="),
        ('x,y\n"1,500",2\n', r"(?s)line 2: '1,500'.*decimal="),
        ("x;y\n0,5;2\n1.25;3\n", r"line 3: '1.25'.*decimal mark"),
        ("x,y\n03/04/2025,1\n05/06/2025,2\n", r"line 2: '03/04/2025'.*dayfirst"),
        ("x,y\n13/04/2025,1\n14/04/2025,1\n04/15/2025,2\n", r"line 4: '04/15/2025'.*not a date"),
        (CLEAN.replace("Liège", ",mg,kg\nLiège"), r"(?s)line 2: .*units.*skip_lines=\[2\]"),
        (CLEAN.replace("Liège", ",-,-\nLiège"), r"line 2: .*units"),
        (CLEAN + "Total,4.25,45\n", r"(?s)line 5: .*totals.*skip_lines=\[5\]"),
        (CLEAN + ",4.25,45\n", r"line 5: .*totals"),
        (CLEAN + "Mean,1.42,15\n", r"line 5: .*means"),
        ("x,y\n1,2\n2,5\n3,1\n4,4\n10,12\n", r"line 6: .*totals"),
        (CLEAN + "Source: our survey\n", r"line 5: .*note"),
        ("Title\n\n" + CLEAN.replace("14", "l4"), r"line 5: 'l4' in the column 'mass'"),
        (CLEAN + CLEAN, r"line 5: .*header again"),
        ("x,y\n5%,1\n7,2\n", r"line 3: '7'.*not in %"),
        ("x,y\n$5,1\n€7,2\n", r"line 3: '€7'.*not in \$"),
        ("rent;rooms\n1.250;3\n980;2\n", r"line 2: '1.250'.*thousands"),
        ("rent\trooms\n1.253\t3\n980\t2\n", r"line 2: '1.253'.*thousands"),
        ("region,y\nEU,1\nNA,2\nAS,4\n", r"line 3: 'NA'.*code"),
        ("d,y\n23/01/05,1\n23/06/20,2\n24/03/15,4\n", "yearfirst"),
        ("d,y\n" + "".join(f"3 Apr {y:02},1\n" for y in range(5, 99, 10)), "century"),
        ("d,y\n2026/06/15 3:20 PM EST,1\n", "time zone"),
        (CLEAN + "Median,1.3,14\nMin,0.5,12\nMax,2.5,19\n", r"line 5: .*totals"),
        ("g,y\na,20\na,30\na Total,50\n" + "b,4\n" * 20, r"line 4: .*totals"),
        ("year,y\n2001,20\n2002,35\n2003,50\n,105\n", r"line 5: .*totals"),
        ("g,y\na,1\nb,2\nc,5\n\nSource: FAO, 2024\n", r"line 6: .*note"),
        ("a,b\nx,y\na,b\nz,w\n", r"line 3: .*header again"),
        ("student,group,\nAnn,a,x\nBob,b,y\nCy,c,z\n", "line 2: .*no name"),
        ("Annual income\n12 500\n31 000\n45 250\n", "sep="),
        ('"x,y"\n"1,2"\n"3,4"\n"5,7"\n', "whole line"),
        ("a\tb\tc\n1\t2\t3\n4\t\t6\t7\n8\t9\t1\n", "line 3: the value 7"),
        ('a, b, c\n1, "x, 2\n\n2, y, 3\n3, z", 4\n', "line 2: a quote"),
        ("d,y\n25/01/13,1\n25/01/14,2\n25/01/15,4\n", "dayfirst"),
        (f'x,y\n{MANY}7,"1,5"\n', "line 1001: '1,5'"),
        ("x,x\n1,2\n", "line 1: .*duplicate"),
        (CLEAN.replace("Köln", '"Köln'), "line 3: a quote"),
        (CLEAN.replace("Liège", '"Liège').replace("Oslo", '"Oslo'), "line 2: a quote"),
        (CLEAN.replace("1.25", "1,25"), "line 3: the value 14"),
        ("a b c\n1 2 3\n4 5\n6 7 8\n", "line 3: there are 2 values"),
        ("1,2\n3,4\n", r"line 1: .*names="),
        ('x,"y\n1,2\n3,4\n', "line 1: a quote"),
        ("x,y\n", "no rows"),
        ("", "empty"),
        ("\n , \n", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        (b"PK\x03\x04 cut short", "damaged"),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_doubt_or_damage_is_an_error_with_its_line(read, content, message):
    with pytest.raises(clm.CourseError, match=message):
        read(content)


PLANTS = pd.DataFrame(
    {"plant": list("abcdef"), "x": [2, 4, 6, 8, 10, 13], "y": [5.5, 9, 11, 15, 18, 27]}
)
SUMMARIES = {"SD": "std", "Min": "min", "Max": "max", "n": "count", "Class average": "mean"}
SUMMARIES |= {"Std. Error": "sem", "Variance": "var", "Median": "median", "Sum": "sum"}


def summary_line(label, rows):
    return ",".join([label, *map(str, rows[["x", "y"]].agg(SUMMARIES[label]).round(2))]) + "\n"


@pytest.mark.parametrize("label", SUMMARIES)
def test_a_summary_is_found_at_the_end_and_under_each_group(read, label):
    with pytest.raises(clm.CourseError, match=r"skip_lines=\[8\]"):
        read(PLANTS.to_csv(index=False) + summary_line(label, PLANTS))
    groups = [PLANTS[:3], PLANTS[3:]] * 4
    text = "".join(g.to_csv(index=False, header=False) + summary_line(label, g) for g in groups)
    with pytest.raises(clm.CourseError, match=r"skip_lines=\[9, 5, 13, 17, 21, 25, 29, 33\]"):
        read("plant,x,y\n" + text, skip_lines=[9])


def test_all_doubts_are_said_at_once_with_a_call_that_settles_them(tmp_path):
    path = tmp_path / "rents.csv"
    path.write_text(
        "area;rent;since;rooms\n;EUR;;n\nEU;1.250;03/04/2025;3\nNA;980;04/04/2025;lost\n"
        "AS;1.400;05/06/2025;4\nTotal;3.630;;7\n"
    )
    with pytest.raises(clm.CourseError) as refusal:
        clm.read_data(path)
    said = str(refusal.value)
    assert re.findall(r"line (\d)", said) == ["2", "3", "3", "4", "4", "6"]
    table = eval(re.search(r"clm\.read_data.*", said)[0])
    assert as_lists(table[["area", "rent", "rooms"]]) == {
        "area": ["EU", "NA", "AS"],
        "rent": [1250, 980, 1400],
        "rooms": [3, None, 4],
    }


@pytest.mark.parametrize("options", [{}, {"sep": "\t", "index_label": False}])
@pytest.mark.parametrize("labels", [list("uvwxyz"), [3, 4, 9, 10, 11, 20]])
def test_row_names_become_the_index(options, labels):
    table = PLANTS.set_axis(labels)
    table.to_csv("named.csv", **options)
    pd.testing.assert_frame_equal(clm.read_data("named.csv"), table)


def save_book(*sheets, change=lambda sheet: None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"S{number}")
        for row in rows:
            sheet.append(row)
        change(sheet)
    book.save("book.xlsx")
    return "book.xlsx"


def test_a_table_away_from_a1_under_a_title():
    rows = [[], [None, "Field trial"], [], *([None, None, *row] for row in ROWS)]
    assert as_lists(clm.read_data(save_book([], rows))) == TABLE


def test_a_workbook_keeps_what_its_cells_show():
    def change(sheet):
        sheet.merge_cells("C2:C3")

    date = datetime.date(2025, 4, 3)
    rows = [["id", "day", "group"], [7, date, "a"], ["012", date, None]]
    expected = {"id": ["7", "012"], "day": [day(2025, 4, 3)] * 2, "group": ["a", "a"]}
    assert as_lists(clm.read_data(save_book(rows, change=change))) == expected


def test_a_header_merged_over_two_rows_is_one_header():
    def change(sheet):
        for cells_merged in ("A1:A2", "B1:C1", "E1:Z1"):
            sheet.merge_cells(cells_merged)
        sheet["B3"].number_format = "00"

    rows = [["plot", "mass"], [None, "before", "after"], ["a_x000D_", 5, 6], ["b", 7, 9]]
    expected = {"plot": ["a", "b"], "mass before": [5, 7], "mass after": [6, 9]}
    assert as_lists(clm.read_data(save_book(rows, change=change))) == expected


def rewrite_sheet(path, old, new):
    with zipfile.ZipFile(path) as before, zipfile.ZipFile("changed.xlsx", "w") as after:
        for name in before.namelist():
            after.writestr(name, re.sub(old, new, before.read(name)))
    return "changed.xlsx"


def test_a_huge_merged_range_costs_nothing():
    merged = b'</sheetData><mergeCells><mergeCell ref="E1:Z1048576"/></mergeCells>'
    assert as_lists(clm.read_data(rewrite_sheet(save_book(ROWS), b"</sheetData>", merged))) == TABLE


def test_a_zero_stored_in_place_of_a_result_is_refused():
    path = rewrite_sheet(save_book([["x", "y"], [1, "=A2*2"]]), rb"<v ?/>|<v></v>", b"<v>0</v>")
    with pytest.raises(clm.CourseError, match="cell B2"):
        clm.read_data(path)


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
@pytest.mark.parametrize("kind", ["xls", "ods"])
def test_what_libreoffice_saves_is_read(kind, tmp_path):
    profile = f"-env:UserInstallation={tmp_path.as_uri()}/profile"
    subprocess.run(["soffice", profile, "--convert-to", kind, save_book(ROWS)], check=True)
    assert as_lists(clm.read_data(f"book.{kind}")) == TABLE


def test_a_decimal_comma_does_not_rescale_a_workbooks_real_numbers():
    path = save_book([["x", "y"], [1.125, "2,5"], [2.375, "3,5"]])
    assert as_lists(clm.read_data(path, decimal=",")) == {"x": [1.125, 2.375], "y": [2.5, 3.5]}


def test_several_sheets_need_a_choice():
    path = save_book([["x"], [1]], ROWS)
    with pytest.raises(clm.CourseError, match="several sheets.*'S0', 'S1'"):
        clm.read_data(path)
    assert as_lists(clm.read_data(path, sheet="S1")) == TABLE


def test_a_formula_without_a_stored_result_is_not_read_as_missing():
    with pytest.raises(clm.CourseError, match="cell B2"):
        clm.read_data(save_book([["x", "y"], [1, "=A2*2"]]))


def test_files_past_the_limits_are_refused():
    with open("large.csv", "wb") as file:  # noqa: PTH123
        file.truncate(source.MAX_BYTES + 1)
    with zipfile.ZipFile("large.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("sheet.xml", b" " * (workbook.MAX_UNPACKED_BYTES + 1))
    far_corner = save_book(ROWS, change=lambda sheet: sheet.cell(1_000_000, 1_000, "x"))
    for path in ("large.csv", "large.xlsx", far_corner):
        with pytest.raises(clm.CourseError, match="limit"):
            clm.read_data(path)


NAMES = ["body_fat", "engel", "lakes", "larches", "longley", "nile", "penguins", "streamflow"]


@pytest.mark.parametrize("name", NAMES)
def test_the_course_data_survives_a_spreadsheet(name):
    table = clm.load_data(name)
    table.to_csv("a.csv", sep=";", decimal=",", index=False, encoding="utf-16", na_rep="NA")
    table.to_excel("b.xlsx", index=False, startrow=2, startcol=1)
    for path in ("a.csv", "b.xlsx"):
        pd.testing.assert_frame_equal(clm.read_data(path), table, check_dtype=False, rtol=1e-14)


@settings(max_examples=60)
@given(st.integers(0, 10**6), st.sampled_from([",.", ";,", "\t.", "\t,", " .", ";."]))
def test_random_measurements_come_back(tmp_path_factory, seed, marks):
    rng, path = np.random.default_rng(seed), tmp_path_factory.getbasetemp() / "random.csv"
    table = pd.DataFrame(rng.normal(0, 1000, (8, 3)).round(2), columns=["a", "b", "c"])
    table.iloc[rng.integers(8), rng.integers(3)] = np.nan
    table.to_csv(path, sep=marks[0], decimal=marks[1], index=False, na_rep="NA")
    pd.testing.assert_frame_equal(clm.read_data(path), table)


@settings(max_examples=300)
@given(st.text('ab10.,;\t "\n#-/é', max_size=40))
def test_any_text_gives_a_table_or_a_course_error(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(text.encode())
    try:
        assert len(clm.read_data(path)) > 0
    except clm.CourseError as error:
        assert "any.csv" in str(error)


def test_an_odd_row_deep_in_a_file_reads_as_it_would_at_the_top(read):
    def with_row(row):
        lines = [f"{i},a\n" for i in range(100, 900)]
        return "x,g\n" + "".join([*lines[:400], row, *lines[400:]])

    for row, word in [("555,b,,,\n", "b"), ('555,"b\nc"\n', "b\nc"), ("\n555,b\n", "b")]:
        table = read(with_row(row))
        assert table["x"] == [*range(100, 500), 555, *range(500, 900)]
        assert table["g"][400] == word
    with pytest.raises(clm.CourseError, match="line 402: the value lost"):
        read(with_row("555,b,,lost\n"))
