import csv
import gzip
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from discerna.files import read_table

CLEAN = """\
city,size,count,when,sold,code
Köln,1.5,3,2024-01-15,true,007
São Paulo,2.25,1500,2024-02-03,false,012
"Paris, TX",-0.5,?,2024-03-28,true,103
"""
VALUES = {
    "city": ["Köln", "São Paulo", "Paris, TX"],
    "size": [1.5, 2.25, -0.5],
    "count": [3, 1500, None],
    "when": np.array(["2024-01-15", "2024-02-03", "2024-03-28"], "M8[D]").tolist(),
    "sold": [True, False, True],
    "code": ["007", "012", "103"],
}
SEMICOLONS = CLEAN.replace(",", ";").replace("; TX", ", TX")


def values(table):
    return {name: [v if v == v else None for v in table[name].tolist()] for name in table}


def dated(*days):
    text = CLEAN
    for iso, day in zip(VALUES["when"], days, strict=True):
        text = text.replace(str(iso), day)
    return text


SPELLINGS = {
    "clean": CLEAN,
    "gzip": gzip.compress(CLEAN.encode()),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "split accents": CLEAN.replace("ö", "o\u0308"),
    "tabs": SEMICOLONS.replace(";", "\t"),
    "decimal commas": SEMICOLONS.replace(".", ","),
    "thousands points": SEMICOLONS.replace(".", ",").replace("1500", "1.500"),
    "thousands commas": CLEAN.replace("1500", '"1,500"'),
    "padded": "  " + SEMICOLONS.replace(";", " , ").replace("\n", " \n  "),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n  \n,,,,,\n"),
    "empty columns": "Sales\n" + CLEAN.replace("\n", ",,,,,,,,\n"),
    "title": "Sales, by city\n\n" + CLEAN,
    "filled title": "Sales;;;;;\nExported;2024;;;;\n" + SEMICOLONS,
    "comments": "# made on Monday, by hand, for a, b, c, d\n# second line\n" + CLEAN,
    "aligned": (
        "city         size   count  when        sold   code\n"
        "Köln          1.5       3  2024-01-15  true    007\n"
        '"São Paulo"  2.25    1500  2024-02-03  false   012  \n'
        ' "Paris, TX"\t-0.5       ?  2024-03-28  true    103\n'
    ),
    "percentages": CLEAN.replace(".5,", ".5%,").replace("2.25", "2.25 %"),
    "dollars": CLEAN.replace(",3,", ",$3,").replace("1500", '"$1,500"').replace("-0.5", "($0.5)"),
    "euros": SEMICOLONS.replace(".", ",").replace(";3;", ";3 €;").replace("1500", "1.500\u00a0€"),
    "separator line": "sep=;\n" + SEMICOLONS,
    "capitals": CLEAN.replace("true", "TRUE").replace("false", "False"),
    "typographic minus": CLEAN.replace("-0.5", "\u22120.5"),
    "day first": dated("15/01/2024", "03/02/2024", "28/03/2024"),
    "month first": dated("1/15/2024", "2/3/2024", "3/28/2024"),
    "dotted dates": dated("15.01.2024", "03.02.2024", "28.03.2024"),
    "month names": dated("15 Jan 2024", "3 Feb 2024", "28 Mar 2024"),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_every_spelling_gives_the_clean_table(read, name):
    assert values(read(SPELLINGS[name])) == VALUES


@pytest.mark.parametrize("word", ["Рупи Мабети", "墩很荤隘", "맸밌묶", "53 µm ✅", "Zoë", "°C"])
def test_utf8_in_any_script(read, word):
    assert read(f"a,b\n{word},1\n")["a"].tolist() == [word]


@pytest.mark.parametrize(
    ("text", "message", "options", "expected"),
    [
        ("a;b\n1.234;x\n", "'a' holds '1.234'.*decimal=", {"decimal": ","}, [1234]),
        ("a;b\n1,234;x\n", "'a' holds '1,234'.*decimal=", {"decimal": ","}, [1.234]),
        ('a,b\n"1,234",x\n', "'a' holds '1,234'.*decimal=", {"decimal": "."}, [1234]),
        ("a;b\n1,5;2.5\n", "'a' holds '1,5'.*text=", {"text": "a"}, ["1,5"]),
        ("a;b\n1,5;x\n2.5;y\n", "'a' holds '1,5'.*text=", {"nominal": "a"}, ["1,5", "2.5"]),
        ("a\n1\n2\n3\n4\n-\n", "row 5.*missing='-'", {"missing": "-"}, [1, 2, 3, 4, None]),
        ("a\n#REF!\n1.5\n2\n", "'#REF!'", {"missing": "#REF!"}, [None, 1.5, 2]),
        ("a\n12%\n0.07\n", "'a' holds '12%'", {"text": "a"}, ["12%", "0.07"]),
        ("a\n$12\n€7\n", "'a' holds '.12'.*one symbol", {"text": "a"}, ["$12", "€7"]),
        ("a\n$1\n$2\nfree\n", "missing='free'", {"missing": "free"}, [1, 2, None]),
        ("# all, weekly\na,b\nx,y\n", "skip=1 if it is a comment", {"skip": 1}, ["x"]),
        ("a,7\nx,1\n", "header=None.*skip=0", {"skip": 0}, ["x"]),
        ("a\n1.5 kg\n7 kg\n", "'1.5 kg'.*unit", {"text": "a"}, ["1.5 kg", "7 kg"]),
        ("a\n1e999\n", "cannot hold", {"text": "a"}, ["1e999"]),
        ("a\n9007199254740993\n.5\n", "cannot hold", {"text": "a"}, ["9007199254740993", ".5"]),
        ("b,a\nx,1\nTotal,1\n", "skip_footer=1", {"skip_footer": 1}, [1]),
        ("b,a\nx,1\ny,2\nend\n", "line 4 .'end'.*skip_footer=", {"skip_footer": 1}, [1, 2]),
        ("u,,v\na,b,c\n1,2,3\n", "column 2 has no name.*skip=1", {"skip": 1}, [1]),
        ("a\n1,5\n2,5\n", "line 2.*separator=", {"separator": ";"}, [1.5, 2.5]),
    ],
)
def test_doubt_is_an_error_that_an_option_settles(read, text, message, options, expected):
    with pytest.raises(ValueError, match=message):
        read(text)
    assert values(read(text, **options))["a"] == expected


@pytest.mark.parametrize(
    ("written", "date_format"), [("01/02/2024", "%d/%m/%Y"), ("2/1/24", "%m/%d/%y")]
)
def test_doubtful_dates_need_a_format(read, written, date_format):
    with pytest.raises(ValueError, match=f"'a' holds '{written}'.*date_format="):
        read(f"a\n{written}\n")
    assert read(f"a\n{written}\n", date_format=date_format)["a"][0] == np.datetime64("2024-02-01")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("a,a\n1,2\n", "named 'a'"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "line 3"),
        ("a,b\nx,1,2\ny,3,4\n", "line 2"),
        ('a,b\n1,"x\n2,y\n', "line 2 opens a quote"),
        ("a,b\nx,y\na,b\n", "row 2 repeats the header"),
        ("1.5,2\n3,4\n", "header=None"),
        ("7.1,?,oak\n6.5,2,elm\n", "header=None"),
        ("T1,4,4\nT2,9,2\n", "header=None"),
        ("p,x,s,n\ne,x,s,y\np,b,f,w\n", "header=None"),
        ("p,x,x\ne,b,s\n", "header=None"),
        ('a,b\n"big pin,x\nrod,y\n2" pin,z\n', "line 2 opens a quote"),
        ('a\tb\nrod\ty\n"big pin\tx\npin 2"\tz\n', "line 3 opens a quote"),
        ("a,b\nжизнь,1\n".encode("cp1251"), "line 2.*encoding="),
        ("a\nGenève\n".encode() + "Genève\n".encode("cp1252"), "line 2.*mixes two"),
        ("a\n2024-01-31\n2024-02-31\n", "'2024-02-31'"),
        (gzip.compress(CLEAN.encode())[:-9], "gzip file is damaged"),
        (b"PAR1\0\0", "Parquet file is damaged"),
        (b"PK\x03\x04", "workbook"),
        (CLEAN.encode("utf-16-le"), "encoding="),
    ],
)
def test_a_broken_file_names_the_cause(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1"] * 50_000 + ["1.5"], [1] * 50_000 + [1.5]),
        ([str(2**63 - 1), "?"], [2**63 - 1, None]),
        ([str(2**64 - 1), "+1"], [2**64 - 1, 1]),
        ([str(2**64 + 1), "1"], [str(2**64 + 1), "1"]),
        (["1.234", "2.000"], [1.234, 2]),
        (["inf", "-Infinity", "1e3", ".5", "5."], [np.inf, -np.inf, 1000, 0.5, 5]),
        (["none", "None", "missing", "NA", ""], ["none", "None", "missing", None, None]),
        (["2", "3", "4", "5more"], ["2", "3", "4", "5more"]),
        (["1.2.10", "1.3.11"], ["1.2.10", "1.3.11"]),
        (['"x, ""y""\nz"', '5" nail'], ['x, "y"\nz', '5" nail']),
        (["?", "?"], [None, None]),
        ([], []),
    ],
)
def test_values_stay_exact(read, cells, expected):
    assert values(read("a,b\n" + "".join(f"{cell},x\n" for cell in cells)))["a"] == expected


@pytest.mark.parametrize(
    "time", ["T12:30:00+02:00", " 10:30:00 UTC", " 10:30:00 GMT", " 12:30:00 +0200"]
)
def test_zoned_times_become_utc(read, time):
    assert read(f"a\n2024-01-01{time}\n")["a"][0] == np.datetime64("2024-01-01T10:30")


@pytest.mark.parametrize("word", ["café", "Zoë", "53 µm", "€ 12 each", "Straße", "Väinö Määttä"])
def test_windows_1252_with_a_single_accented_word(read, word):
    assert read(f"a,b\n{word},1\n".encode("cp1252"))["a"].tolist() == [word]


def test_a_charset_named_in_a_cell_is_only_text(read):
    assert read("a,b\ncharset=windows-1252,Gießen\n")["b"].tolist() == ["Gießen"]


def test_text_beside_missing_markers_is_whole(read):
    cells = ["NA" if at % 7 == 3 else f"label number {at}" for at in range(500)]
    table = read("a,b\n" + "".join(f"{cell},1\n" for cell in cells))
    assert values(table)["a"] == [None if cell == "NA" else cell for cell in cells]


@pytest.mark.parametrize("marker", [-999, "-999.0"])
def test_a_numeric_marker_in_any_spelling(read, marker):
    table = read("a;b;c\n-999;-999,00;-999\n-999,0;2,5;7\n", missing=marker)
    assert values(table) == {"a": [None, None], "b": [None, 2.5], "c": [None, 7]}


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("land,2019,2020\nNO,1,2\n", ["land", "2019", "2020"]),
        ("item,1,2\nq,5,4\n", ["item", "1", "2"]),
        ("age,42\n5,4\n", ["age", "42"]),
        ("smoker,sex\nsmoker,f\nnever,m\n", ["smoker", "sex"]),
        ("# a,b\n1,2\n", ["# a", "b"]),
        ("#,name\n1,x\n", ["#", "name"]),
        ("#tag,name\n#red,x\nblue,y\n", ["#tag", "name"]),
        ("loan term\n36 months\n60 months\n", ["loan term"]),
        ("date of birth\n15 Jan 2024\n", ["date of birth"]),
        ("a b\n1 2\n", ["a", "b"]),
    ],
)
def test_headers_that_look_like_something_else(read, text, names):
    assert list(read(text).columns) == names


def test_options(read):
    table = read("NA,1.1,2\nDE,1.10,3\n", header=None, not_missing="NA", nominal="x1", weights="x2")
    assert values(table) == {"x0": ["NA", "DE"], "x1": ["1.1", "1.10"]}
    assert table.weights.tolist() == [2, 3]
    assert read("a\nжизнь\n".encode("cp1251"), encoding="cp1251")["a"].tolist() == ["жизнь"]
    with pytest.raises(ValueError, match="did you mean 'city'"):
        read(CLEAN, text="cty")


def test_files_that_pandas_wrote(read):
    frame = pd.DataFrame({"a": [1.5, None, 3], "b": ["?", "x", "y"]}, index=[7, 3, 4])
    assert values(read(frame.to_parquet())) == {"a": [1.5, None, 3], "b": ["?", "x", "y"]}
    assert read(frame.rename_axis("__null_dask_index__").to_parquet()).columns == ("a", "b")
    table = read(frame.to_csv())
    assert (table.columns, table.roles.ignored) == (("index", "a", "b"), ("index",))


def test_reference_files_agree_with_a_plain_reader(shared):
    paths = sorted(shared("data").rglob("*.csv"))
    assert paths
    for path in paths:
        with path.open(newline="") as file:
            names, *rows = ([cell.strip() for cell in row] for row in csv.reader(file) if row)
        expected = {name: [_plain(row[at]) for row in rows] for at, name in enumerate(names)}
        assert values(read_table(path)) == expected, path.name
        assert values(read_table(path, header="goals")) == expected, path.name


def _plain(cell):
    try:
        return float(cell)
    except ValueError:
        return {"?": None, "TRUE": True, "FALSE": False}.get(cell, cell)


def test_importing_loads_no_reader():
    code = "import discerna.files, sys; print({'pyarrow', 'chardet'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("seed", range(60))
def test_plain_numbers_read_as_they_would_by_the_long_way(read, monkeypatch, seed):
    rng = np.random.default_rng(seed)
    usual = ["1", "-20", "0", "0.5", "1.250", "12.3456", "-0", "3e5", "1.5E-07", "", "NA"]
    odd = ["007", "00.5", "1,5", "1,250", "+2", "1e999", "9007199254740993", "inf", "x", "5."]
    pools = [[*rng.choice(usual, 3), *rng.choice(odd, rng.integers(2))] for _ in range(2)]
    rows = [";".join(map(rng.choice, pools)) for _ in range(rng.choice([3, 50]))]

    def outcome():
        try:
            table = read("\n".join(["a;b", *rows]))
        except ValueError as error:
            return str(error)
        return repr(table), [table[name].dtype for name in table], values(table)

    short = outcome()
    monkeypatch.setattr("discerna.files.inference.plain_numbers", lambda _: None)
    assert short == outcome()
