"""Writes the example workbooks. Every figure in them is made up, from a fixed seed."""

from datetime import date, timedelta
from pathlib import Path

import numpy as np
from openpyxl import Workbook
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter

FOLDER = Path(__file__).parent / "examples"
DOLLARS = '"$"#,##0'

Columns = dict[str, tuple[list[object], str]]


def house_prices(random: np.random.Generator) -> Columns:
    count = 120
    area = random.normal(1850, 430, count).clip(750).round(-1)
    bedrooms = (area / 620 + random.normal(0.3, 0.6, count)).round().clip(1, 6)
    age = random.integers(0, 61, count)
    miles = random.gamma(3.2, 1.9, count).round(1)
    district = random.choice(["Hillside", "Lakeview", "Old Town"], count)
    premium = np.select([district == "Lakeview", district == "Old Town"], [46_000, 19_000], 0)
    price = 128_000 + 142 * area + 6_500 * bedrooms - 880 * age - 4_300 * miles + premium
    return {
        "Price": ((price + random.normal(0, 21_000, count)).round(-2).tolist(), DOLLARS),
        "Floor area": (area.tolist(), '#,##0 "sq ft"'),
        "Bedrooms": (bedrooms.tolist(), "0"),
        "Age in years": (age.tolist(), "0"),
        "Miles to centre": (miles.tolist(), "0.0"),
        "District": (district.tolist(), "General"),
    }


def marketing_mix(random: np.random.Generator) -> Columns:
    count = 104
    tv = random.gamma(5, 3_600, count).round(-2)
    search = random.normal(9_000, 2_300, count).round(-1)
    social = random.gamma(6, 750, count).round(-1)
    price = random.choice([17.99, 18.99, 19.99, 20.99], count)
    promotion = random.choice(["No", "Yes"], count, p=[0.75, 0.25])
    sales = 305_000 + 1.9 * tv + 4.2 * search + 1.1 * social - 8_400 * price + 21_000 * (promotion == "Yes")
    return {
        "Week": ([date(2024, 1, 1) + timedelta(weeks=week) for week in range(count)], "d mmm yyyy"),
        "Sales": ((sales + random.normal(0, 8_500, count)).round().tolist(), DOLLARS),
        "TV": (tv.tolist(), DOLLARS),
        "Search ads": (search.tolist(), DOLLARS),
        "Social ads": (social.tolist(), DOLLARS),
        "Unit price": (price.tolist(), f"{DOLLARS}.00"),
        "Promotion": (promotion.tolist(), "General"),
    }


def process_yield(random: np.random.Generator) -> Columns:
    count = 60
    temperature = random.uniform(160, 200, count).round()
    pressure = random.uniform(2, 5, count).round(1)
    minutes = random.integers(30, 91, count)
    catalyst = random.choice(["A", "B"], count)
    heat = temperature - 180
    percent = 68 + 0.24 * heat - 0.007 * heat**2 + 1.7 * pressure + 0.11 * minutes + 2.6 * (catalyst == "B")
    return {
        "Batch": ([f"B-{number}" for number in range(1001, 1001 + count)], "General"),
        "Yield": ((percent + random.normal(0, 1.2, count)).round(1).tolist(), "0.0"),
        "Temperature": (temperature.tolist(), '0 "°C"'),
        "Pressure": (pressure.tolist(), '0.0 "bar"'),
        "Minutes": (minutes.tolist(), "0"),
        "Catalyst": (catalyst.tolist(), "General"),
    }


def write(title: str, columns: Columns) -> None:
    workbook = Workbook()
    workbook.properties.creator = "MLR Desktop"
    sheet = workbook.active
    sheet.title = "Data"
    sheet["A1"], sheet["A2"] = title, "Made-up data, for trying out MLR Desktop"
    sheet["A1"].font = Font(name="Calibri", size=15, bold=True, color="1F6F54")
    sheet["A2"].font = Font(name="Calibri", size=11, italic=True, color="666666")
    sheet.row_dimensions[1].height = 23
    for column, (name, (values, number_format)) in enumerate(columns.items(), 1):
        alignment = Alignment(horizontal="left" if isinstance(values[0], str) else "right", indent=1)
        header = sheet.cell(4, column, name)
        header.font = Font(name="Calibri", size=11, bold=True, color="FFFFFF")
        header.fill, header.alignment = PatternFill("solid", fgColor="1F6F54"), alignment
        sheet.column_dimensions[get_column_letter(column)].width = max(len(name) + 3, 13)
        for row, value in enumerate(values, 5):
            cell = sheet.cell(row, column, value)
            cell.number_format, cell.alignment = number_format, alignment
    sheet.freeze_panes = "A5"
    sheet.sheet_properties.pageSetUpPr.fitToPage, sheet.page_setup.fitToHeight = True, 0
    workbook.save(FOLDER / f"{title}.xlsx")


if __name__ == "__main__":
    write("House prices", house_prices(np.random.default_rng(11)))
    write("Marketing mix", marketing_mix(np.random.default_rng(12)))
    write("Process yield", process_yield(np.random.default_rng(13)))
