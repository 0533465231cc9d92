"""The tools that the Data Analysis list and the command line offer, beside Regression."""

from typing import Any

from mlr_desktop.tools.descriptive import DESCRIPTIVE
from mlr_desktop.tools.histogram import HISTOGRAM
from mlr_desktop.tools.matrices import CORRELATION, COVARIANCE
from mlr_desktop.tools.tool import Tool

_ALL: tuple[Tool[Any], ...] = CORRELATION, COVARIANCE, DESCRIPTIVE, HISTOGRAM
TOOLS = {tool.command: tool for tool in _ALL}
