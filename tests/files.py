"""Opens each format as its readers would."""

import csv
import io
import json

import docx
import openpyxl
from pypdf import PdfReader

FORMATS = ("pdf", "docx", "xlsx", "csv", "json")


def pdf_pages(content):
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(content)).pages]


def csv_rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def workbook(content):
    return openpyxl.load_workbook(io.BytesIO(content))


def sheet_rows(content, name):
    columns, *rows = workbook(content)[name].iter_rows(values_only=True)
    return [dict(zip(columns, row, strict=True)) for row in rows]


def text_of(format, content):
    if format == "pdf":
        pieces = pdf_pages(content)
    elif format == "docx":
        body = docx.Document(io.BytesIO(content)).element.body
        pieces = [paragraph.text for paragraph in body.xpath("//w:p")]
    elif format == "xlsx":
        pieces = [cell for sheet in workbook(content) for row in sheet.values for cell in row]
    elif format == "csv":
        pieces = [cell for row in csv_rows(content) for cell in row.values()]
    else:
        pieces = [
            json.dumps(json.loads(content), ensure_ascii=False)
            .replace("\\n", " ")
            .replace("\\", "")
        ]
    return " ".join(" ".join(str(piece) for piece in pieces if piece is not None).split())
