def test_pages_and_boxes_give_each_sample_once(project):
    water = project.post("classes", {"name": "Água"})
    points = [{"type": "Point", "coordinates": [-52 + n, -3]} for n in range(6)]
    drawn = [{"geometry": point, "class_id": water["id"]} for point in points]
    *kept, binned = project.post("samples/edits", {"create": drawn})["created"]
    project.delete(f"samples/{binned['id']}")
    empty = project.post("sample-sets", {"name": "Empty"})

    training, other = project.get("ogc/collections")["collections"]
    assert (training["extent"]["spatial"]["bbox"], other["extent"]) == ([[-52, -3, -48, -3]], {})
    found, address = [], training["links"][1]["href"] + "?limit=2&bbox=-51.5,-4,0,0"
    while address:
        page = project.http.get(address).json()
        found += page["features"]
        address = next((link["href"] for link in page["links"] if link["rel"] == "next"), None)
    assert [one["geometry"] for one in found] == points[1:5]
    assert (page["numberMatched"], found[0]["properties"]["class_name"]) == (4, "Água")
    assert (
        project.get(f"ogc/collections/{training['id']}/items/{kept[0]['id']}")["id"]
        == kept[0]["id"]
    )
    project.get(f"ogc/collections/{empty['id']}/items/{kept[0]['id']}", 404)
