"""Small simulated vendor products, laid out as the vendors do."""

import numpy as np

from tests.support.rasters import grid_of, write_tiff

LANDSAT = "LC08_L2SP_224063_20200814_20200919_02_T1"
CLEAR, CLOUD = 21824, 22280  # QA_PIXEL values
TILE = "T22MGB_20230821T134711"


def write_mtl(path, root, groups):
    lines = [f"GROUP = {root}"]
    for name, values in groups.items():
        entries = [f"    {key} = {value}" for key, value in values.items()]
        lines += [f"  GROUP = {name}", *entries, f"  END_GROUP = {name}"]
    path.write_text("\n".join([*lines, f"END_GROUP = {root}", "END"]))
    return path


def landsat_level2(folder, file_name=lambda band: f"{LANDSAT}_SR_B{band}.TIF"):
    """32 x 32 pixels of DN 10000 in bands 2 to 5. Row 0 is fill and rows 1 to 3 are cloud."""
    folder.mkdir(exist_ok=True)
    values, quality = np.full((32, 32), 10000, "u2"), np.full((32, 32), CLEAR, "u2")
    values[0], quality[0], quality[1:4] = 0, 1, CLOUD
    for band in range(2, 6):
        write_tiff(folder / f"{LANDSAT}_SR_B{band}.TIF", values)
    write_tiff(folder / f"{LANDSAT}_QA_PIXEL.TIF", quality)
    write_tiff(folder / f"{LANDSAT}_SR_QA_AEROSOL.TIF", quality)
    files = {f"FILE_NAME_BAND_{band}": f'"{file_name(band)}"' for band in range(2, 7)}
    groups = {
        "PRODUCT_CONTENTS": {"LANDSAT_PRODUCT_ID": LANDSAT, "PROCESSING_LEVEL": "L2SP"} | files,
        "IMAGE_ATTRIBUTES": {
            "SPACECRAFT_ID": "LANDSAT_8",
            "SENSOR_ID": "OLI_TIRS",
            "DATE_ACQUIRED": "2020-08-14",
            "SUN_ELEVATION": 55.5,
        },
        "LEVEL2_SURFACE_REFLECTANCE_PARAMETERS": {"REFLECTANCE_MULT_BAND_4": 2.75e-05},
        "LEVEL1_RADIOMETRIC_RESCALING": {"REFLECTANCE_MULT_BAND_4": 2e-05},
    }
    return write_mtl(folder / f"{LANDSAT}_MTL.txt", "LANDSAT_METADATA_FILE", groups)


def write_jp2(path, values, size):
    path.parent.mkdir(parents=True, exist_ok=True)
    grid = grid_of(*values.shape[-2:], size)
    return write_tiff(path, values, grid, driver="JP2OpenJPEG", reversible="YES", quality=100)


def sentinel2_level2(folder, offset=-1000, dn=1500):
    """B4 at 10 m, B11 and SCL at 20 m, and B1 at 60 m. The top right 20 m pixel is cloud."""
    safe = folder / "S2A_MSIL2A_20230821T134711_N0509_R024_T22MGB_20230821T190000.SAFE"
    classes = np.full((18, 18), 4, "u1")
    classes[0, -1] = 9
    layers = {
        "B04_10m": np.full((36, 36), dn, "u2"),
        "B04_20m": np.full((18, 18), 9999, "u2"),
        "B11_20m": np.arange(2000, 2324, dtype="u2").reshape(18, 18),
        "B01_60m": np.arange(3000, 3036, dtype="u2").reshape(6, 6),
        "SCL_20m": classes,
        "TCI_10m": np.ones((3, 36, 36), "u1"),
    }
    listed = ""
    for name, values in layers.items():
        inner = f"GRANULE/L2A/IMG_DATA/R{name[-3:]}/{TILE}_{name}"
        write_jp2(safe / f"{inner}.jp2", values, int(name[-3:-1]))
        listed += f"<IMAGE_FILE>{inner}</IMAGE_FILE>"
    write_jp2(safe / "GRANULE/L2A/QI_DATA/MSK_DETFOO_B04.jp2", np.ones((36, 36), "u1"), 10)
    (safe / "GRANULE/L2A/MTD_TL.xml").write_text(
        "<Tile><Mean_Sun_Angle><ZENITH_ANGLE>30</ZENITH_ANGLE><AZIMUTH_ANGLE>55</AZIMUTH_ANGLE>"
        "</Mean_Sun_Angle></Tile>"
    )
    offsets = [
        f'<BOA_ADD_OFFSET band_id="{n}">{offset}</BOA_ADD_OFFSET>' for n in range(13) if offset
    ]
    (safe / "MTD_MSIL2A.xml").write_text(
        "<Level-2A_User_Product><PRODUCT_START_TIME>2023-08-21T13:47:11Z</PRODUCT_START_TIME>"
        f"<SPACECRAFT_NAME>Sentinel-2A</SPACECRAFT_NAME>{listed}{''.join(offsets)}"
        "<BOA_QUANTIFICATION_VALUE>10000</BOA_QUANTIFICATION_VALUE></Level-2A_User_Product>"
    )
    return safe
