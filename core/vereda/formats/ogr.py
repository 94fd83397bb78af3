"""Keep GDAL from reading other files, or addresses, on a vector file's behalf."""

import os

ALLOWED_DRIVERS = frozenset(
    [
        "MEM",
        "GPKG",
        "ESRI Shapefile",
        "GeoJSON",
        "FlatGeobuf",
        "KML",
        "LIBKML",
        "GPX",
        "CSV",
        "XLSX",
    ]
)
# GDAL takes only a list of drivers to leave out, and picks among the rest by a file's content.
_OTHER_DRIVERS = (
    "ADBC,AIVector,AVCBin,AVCE00,AmigoCloud,CSW,Carto,DGN,DXF,EDIGEO,EEDA,ESRIJSON,Elasticsearch,"
    "GDALG,GML,GPSBabel,GTFS,GeoJSONSeq,GeoRSS,HTTP,Idrisi,JML,JSONFG,LVBAG,MBTiles,MVT,"
    "MapInfo File,MapML,MiraMonVector,NGW,OAPIF,ODS,OGCAPI,OGR_GMT,OGR_PDS,OGR_VRT,OSM,OpenFileGDB,"
    "PCIDSK,PDF,PDS4,PGDUMP,PLSCENES,PMTiles,S57,SQLite,SXF,Selafin,TopoJSON,VDV,VFK,VICAR,WAsP,WFS"
)


def restrict_drivers() -> None:
    """Call this before anything imports pyogrio, in each process that opens uploads.

    The library does not, because it would take those drivers from the user's own notebook too.
    """
    os.environ["OGR_SKIP"] = _OTHER_DRIVERS
    try:
        import pyogrio
    finally:
        del os.environ["OGR_SKIP"]  # rasterio has a GDAL of its own, with other drivers
    if extra := pyogrio.list_drivers().keys() - ALLOWED_DRIVERS:
        raise RuntimeError(
            f"pyogrio {pyogrio.__version__} offers drivers that are not known to be safe on "
            f"uploads: {', '.join(sorted(extra))}. Install the version in constraints.txt."
        )
