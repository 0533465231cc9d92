"""Converts between a formula as the user types it and as the file stores it."""

import re

from mlr_desktop.workbook.book import Workbook
from mlr_desktop.workbook.formula_text import Token, address, tokens
from mlr_desktop.workbook.problems import Problem
from mlr_desktop.workbook.ranges import quote_sheet_name
from mlr_desktop.workbook.spellings.vocabulary import ERROR_CODES

from .addresses import defined_name, find_table, is_external, table_span
from .catalogue import SIGNATURES, Takes
from .syntax import MAX_CHARACTERS, Malformed, Node, function_name, parse

# Files put _xlfn. before the functions that came after Excel 2007.
_NEWER = set(
    """ACOT ACOTH ARABIC ARRAYTOTEXT BASE BETA.DIST BETA.INV BINOM.DIST BINOM.DIST.RANGE BINOM.INV BITAND
    BITLSHIFT BITOR BITRSHIFT BITXOR AGGREGATE CEILING.MATH CEILING.PRECISE CHISQ.DIST CHISQ.DIST.RT CHISQ.INV
    CHISQ.INV.RT CHISQ.TEST CHOOSECOLS CHOOSEROWS COMBINA CONCAT CONFIDENCE.NORM CONFIDENCE.T COT COTH
    COVARIANCE.P COVARIANCE.S CSC CSCH DAYS DECIMAL DROP ERF.PRECISE ERFC.PRECISE EXPAND EXPON.DIST F.DIST
    F.DIST.RT F.INV F.INV.RT F.TEST FLOOR.MATH FLOOR.PRECISE FORECAST.ETS FORECAST.LINEAR FORMULATEXT GAMMA
    GAMMA.DIST GAMMA.INV GAMMALN.PRECISE GAUSS HSTACK HYPGEOM.DIST IFNA IFS ISFORMULA ISOWEEKNUM LOGNORM.DIST
    LOGNORM.INV MAXIFS MINIFS MODE.MULT MODE.SNGL MUNIT NEGBINOM.DIST NORM.DIST NORM.INV NORM.S.DIST
    NORM.S.INV NUMBERVALUE PDURATION PERCENTILE.EXC PERCENTILE.INC PERCENTRANK.EXC PERCENTRANK.INC
    PERMUTATIONA PHI POISSON.DIST QUARTILE.EXC QUARTILE.INC RANDARRAY RANK.AVG RANK.EQ RRI SEC SECH SEQUENCE
    SHEET SHEETS SKEW.P SORTBY STDEV.P STDEV.S SWITCH T.DIST T.DIST.2T T.DIST.RT T.INV T.INV.2T T.TEST TAKE
    TEXTAFTER TEXTBEFORE TEXTJOIN TEXTSPLIT TOCOL TOROW UNICHAR UNICODE UNIQUE VALUETOTEXT VAR.P VAR.S VSTACK
    WEIBULL.DIST WRAPCOLS WRAPROWS XLOOKUP XMATCH XOR Z.TEST""".split()
)
_PREFIXES = {**dict.fromkeys(_NEWER, "_xlfn."), "FILTER": "_xlfn._xlws.", "SORT": "_xlfn._xlws."}
# Excel accepts one more argument for these than is computed here.
_LONGER_FORMS = {("INDEX", 4), ("INDIRECT", 2), ("CEILING.MATH", 3), ("FLOOR.MATH", 3)}
_NEED_CELLS = re.compile(r"(COUNT|SUM|AVERAGE|MIN|MAX)IFS?|COUNTBLANK|SUBTOTAL|OFFSET|ROW|COLUMN|RANK.*")
_MAX_STRING = 255
_LITERAL = r""""(?:[^"]|"")*+"|'(?:[^']|'')*+'|\[(?:[^][']|'.|\[(?:[^][']|'.)*+\])*+\]"""
_PUNCTUATION = re.compile(rf"{_LITERAL}|[{{}},;\\]")
_THIS_ROW = re.compile(r"\[\[#This Row\],(.*)\]", re.DOTALL)


def parse_typed(text: str, book: Workbook, *, decimal: str = ".") -> str:
    """The text to store for what was typed after "=". Refuses what would keep Excel from opening the file."""
    try:
        if len(text) > MAX_CHARACTERS:
            raise Malformed(f"is longer than {MAX_CHARACTERS:,} characters")
        text = _repunctuated(text, {",": ".", ";": ","}, {",": ".", "\\": ","}) if decimal == "," else text
        text = re.sub(rf"{_LITERAL}|(#[\w/]+[!?]?)", lambda found: (found[1] or "").upper() or found[0], text)
        pieces = tokens(text.strip())
        symbols = "".join(token.text for token in pieces if token.kind == "other")
        stored = "".join(_stored(token, book) for token in pieces) + ")" * (
            symbols.count("(") - symbols.count(")")
        )
        for node in parse(tokens(stored)).walk():
            _check(node)
    except Malformed as problem:
        raise Problem(
            f"This formula {problem}. Correct it, or press Esc to leave the cell as it was."
        ) from None
    return stored


def as_typed(text: str, *, decimal: str = ".") -> str:
    """A stored formula as the formula bar shows it."""
    shown = "".join(token.prefix + _shown(token, decimal) for token in tokens(text))
    if decimal != ",":
        return shown
    return _repunctuated(shown, {",": ";"}, {",": "\\"}).replace("\0", ",")


def _shown(token: Token, decimal: str) -> str:
    if token.kind == "function":
        return re.sub(r"^(_xlfn\.)?(_xlws\.)?", "", token.text)
    if token.kind == "brackets":
        return _THIS_ROW.sub(r"[@\1]", token.text)
    # The placeholder keeps a decimal comma apart from the commas that become semicolons.
    return token.text.replace(".", "\0") if token.kind == "number" and decimal == "," else token.text


def _repunctuated(text: str, usual: dict[str, str], in_braces: dict[str, str]) -> str:
    changes = usual

    def changed(found: re.Match[str]) -> str:
        nonlocal changes
        changes = {"{": in_braces, "}": usual}.get(found[0], changes)
        return changes.get(found[0], found[0])

    return _PUNCTUATION.sub(changed, text)


def _stored(token: Token, book: Workbook) -> str:
    prefix = _stored_prefix(token, book)
    if token.ends:
        return prefix + address(token.ends)
    if token.kind == "function":
        name = function_name(token)
        if name in ("LET", "LAMBDA"):
            raise Malformed(f"uses {name}, which can only be entered in Excel")
        is_own = name.startswith("_") or (book.sheets and defined_name(book, token, book.sheets[0]))
        return prefix + (token.text if is_own else _PREFIXES.get(name, "") + name)
    if token.kind == "brackets":
        return prefix + _stored_table_part(token, book)
    return prefix + (token.text.upper() if token.text.upper() in ("TRUE", "FALSE") else token.text)


def _stored_prefix(token: Token, book: Workbook) -> str:
    if is_external(token):
        raise Malformed("links to another workbook, which can only be set up in Excel")
    if not token.prefix:
        return ""
    names = [book.sheet(name).name for name in token.sheet.split(":")]
    is_plain = all(quote_sheet_name(name) == name for name in names)
    return (":".join(names) if is_plain else quote_sheet_name(":".join(names))) + "!"


def _stored_table_part(token: Token, book: Workbook) -> str:
    name, _, inside = token.text[:-1].partition("[")
    if inside.startswith("@"):
        columns = inside[1:] if inside[1:2] in ("[", "") else f"[{inside[1:]}]"
        inside = f"[#This Row],{columns}" if columns else "#This Row"
    inside = re.sub(r"\] *; *\[", "],[", inside)
    token = token._replace(text=f"{name}[{inside}]")
    found = find_table(book, token)
    if not found or not table_span(found[1], token):
        raise Malformed(f"has {name}[{inside}], which does not name a part of one table")
    return f"{found[1].name}[{inside}]"


def _check(node: Node) -> None:
    token, operands = node
    if token.kind == "error" and token.text not in ERROR_CODES:
        raise Malformed(f"has {token.text}, which is not an error value")
    if token.kind == "number" and float(token.text) >= 1e308:
        raise Malformed("has a number that is too large")
    if token.kind == "string" and len(token.text.replace('""', '"')) > _MAX_STRING + 2:
        raise Malformed(f"has a text of more than {_MAX_STRING} characters")
    cells = list(operands) if token.text == ":" else []
    if token.kind == "function" and (signature := SIGNATURES.get(name := function_name(token))):
        if not signature.accepts(len(operands)) and (name, len(operands)) not in _LONGER_FORMS:
            raise Malformed(f"has the wrong number of arguments for {signature.text}")
        if _NEED_CELLS.fullmatch(name):
            takes = signature.taking(len(operands))
            cells = [operand for operand, kind in zip(operands, takes, strict=True) if kind is Takes.RANGE]
    for operand in cells:
        if (
            operand.token.kind in ("number", "string", "array", "sign", "operator")
            and operand.token.text != ":"
        ):
            raise Malformed("has a value where a range of cells is needed")
