"""Figures, tables and documents, and the report and the workbook that are made from them."""
