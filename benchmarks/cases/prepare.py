from benchmarks.case import Case, operation, program


def _speckle(method: str, window: int, *otb_options: str) -> Case:
    radius = (f"-filter.{method}.rad", str(window // 2))
    files = ("-in", "{scene}/sar.tif", "-out", "out.tif")
    otb = program("otbcli_Despeckle", *files, "-filter", method, *radius, *otb_options)
    # Both get Orfeo ToolBox's default damping, so that they compute the same thing.
    ours = operation(
        "despeckle", {"image": "sar.tif"}, method=method, window=window, looks=4, damping=0.1
    )
    name = f"{method.capitalize()} filter {window}x{window}"
    return Case(name, 4096, ours, {"Orfeo ToolBox": otb}, target=4)


CASES = [
    *(_speckle("lee", window, "-filter.lee.nblooks", "4") for window in (5, 7)),
    *(_speckle("frost", window) for window in (5, 7)),
]
