"""A map and its tables as a report, a workbook, a figure or polygons."""
